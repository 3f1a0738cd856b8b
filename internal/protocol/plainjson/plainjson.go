// Package plainjson writes protocol messages as the command line prints them. It differs from
// ProtoJSON in what scripts want: snake_case keys, counts as numbers, zeros written out, null for
// what is unset, enums by their short lower-case names, and observations as plain JSON.
package plainjson

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// Marshal returns v as one line of JSON, with map keys sorted. v may be a protocol message, or any
// Go value that holds some.
func Marshal(v any) ([]byte, error) {
	return json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), json.WithMarshalers(marshalers))
}

var marshalers = json.MarshalToFunc(func(e *jsontext.Encoder, m proto.Message) error {
	return json.MarshalEncode(e, plain(m.ProtoReflect()))
})

// Fields returns the members of m, for a caller that adds to them before it calls Marshal. Of a
// oneof, only the member that is set appears.
func Fields(m proto.Message) map[string]any {
	message := m.ProtoReflect()
	object := map[string]any{}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.HasPresence() && !message.Has(field) {
			if oneof := field.ContainingOneof(); oneof == nil || oneof.IsSynthetic() {
				object[string(field.Name())] = nil
			}
			continue
		}
		object[string(field.Name())] = fieldValue(field, message.Get(field))
	}
	return object
}

// EnumName returns the short name of an enum value: "accepted" for VERDICT_ACCEPTED.
func EnumName(e protoreflect.Enum) string { return enumName(e.Descriptor(), e.Number()) }

func enumName(enum protoreflect.EnumDescriptor, number protoreflect.EnumNumber) string {
	value := enum.Values().ByNumber(number)
	if value == nil {
		return "unrecognized"
	}
	prefix := strings.TrimSuffix(string(enum.Values().Get(0).Name()), "UNSPECIFIED")
	return strings.ToLower(strings.TrimPrefix(string(value.Name()), prefix))
}

func plain(m protoreflect.Message) any {
	if !m.IsValid() {
		return nil
	}
	switch typed := m.Interface().(type) {
	case *pb.Observation:
		return jsontext.Value(observation.AppendJSON(nil, typed))
	case *pb.Value:
		return jsontext.Value(observation.AppendValue(nil, typed))
	}
	if m.Descriptor().ParentFile().Package() == "google.protobuf" {
		data, err := protojson.Marshal(m.Interface())
		if err != nil {
			return nil // a time out of range
		}
		return jsontext.Value(data)
	}
	return Fields(m.Interface())
}

func fieldValue(field protoreflect.FieldDescriptor, v protoreflect.Value) any {
	switch {
	case field.IsMap():
		object := map[string]any{}
		for key, value := range v.Map().Range {
			object[key.String()] = singular(field.MapValue(), value)
		}
		return object
	case field.IsList():
		list := make([]any, v.List().Len())
		for i := range list {
			list[i] = singular(field, v.List().Get(i))
		}
		return list
	}
	return singular(field, v)
}

func singular(field protoreflect.FieldDescriptor, v protoreflect.Value) any {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return plain(v.Message())
	case protoreflect.EnumKind:
		return enumName(field.Enum(), v.Enum())
	}
	return v.Interface()
}
