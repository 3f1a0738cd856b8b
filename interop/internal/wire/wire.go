// Package wire turns the values of a case into protobuf bytes, and messages back into values.
//
// Fields have their .proto names and enums their short names, such as ACCEPTED. Observations are
// written as in plain JSON. Encoding goes straight to bytes, so that a case can send what generated
// code refuses to: invalid UTF-8, undefined enum numbers and, under the key _raw, any bytes at all.
package wire

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

const protoPackage protoreflect.FullName = "evidex.v1"

// The names that plain JSON spells in its own way.
const (
	valueMessage protoreflect.FullName = "evidex.v1.Value"
	statusEnum   protoreflect.FullName = "evidex.v1.EpistemicStatus"
)

// plainStates names the two states that plain JSON writes as booleans. Both number false 1 and true 2.
var plainStates = map[protoreflect.FullName]string{
	"evidex.v1.Observation.contradiction_state": "contradiction_detected",
	"evidex.v1.Observation.insufficiency_state": "insufficient_evidence",
}

// FieldName returns the name by which cases know a field.
func FieldName(field protoreflect.FieldDescriptor) string {
	if name, ok := plainStates[field.FullName()]; ok {
		return name
	}
	return string(field.Name())
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// enumNames caches enumName, which large responses ask for thousands of times.
var enumNames sync.Map

// enumName returns an enum value's name without its type's prefix.
func enumName(value protoreflect.EnumValueDescriptor) string {
	if name, ok := enumNames.Load(value); ok {
		return name.(string)
	}
	prefix := strings.ToUpper(wordStart.ReplaceAllString(string(value.Parent().Name()), "_$0")) + "_"
	name := strings.TrimPrefix(string(value.Name()), prefix)
	if value.Parent().FullName() == statusEnum {
		name = strings.Replace(strings.ToLower(name), "conflicting", "conflict", 1)
	}
	enumNames.Store(value, name)
	return name
}

// Method returns the evidex RPC of that name, which is bare, as in "Submit", or gRPC's full path.
func Method(name string) (protoreflect.MethodDescriptor, error) {
	var found protoreflect.MethodDescriptor
	protoregistry.GlobalFiles.RangeFilesByPackage(protoPackage, func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			method := file.Services().Get(i).Methods().ByName(protoreflect.Name(name[strings.LastIndex(name, "/")+1:]))
			if method != nil && (!strings.Contains(name, "/") || Path(method) == name) {
				found = method
			}
		}
		return found == nil
	})
	if found == nil {
		return nil, fmt.Errorf("%s has no RPC named %s", protoPackage, name)
	}
	return found, nil
}

// Message returns the evidex message of that bare name.
func Message(name string) (protoreflect.MessageDescriptor, error) {
	generated, err := protoregistry.GlobalTypes.FindMessageByName(protoPackage.Append(protoreflect.Name(name)))
	if err != nil {
		return nil, fmt.Errorf("%s has no message named %s", protoPackage, name)
	}
	return generated.Descriptor(), nil
}

// Path returns the name by which gRPC knows a method.
func Path(method protoreflect.MethodDescriptor) string {
	return fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())
}

// New returns an empty message of a generated type.
func New(message protoreflect.MessageDescriptor) proto.Message {
	generated, err := protoregistry.GlobalTypes.FindMessageByName(message.FullName())
	if err != nil {
		panic(err) // Descriptors and types are registered together.
	}
	return generated.New().Interface()
}

// Codec is gRPC's protobuf codec, except that it passes a []byte through as it is.
type Codec struct{}

// Name implements encoding.Codec.
func (Codec) Name() string { return "proto" }

// Marshal implements encoding.Codec.
func (Codec) Marshal(v any) ([]byte, error) {
	if data, ok := v.([]byte); ok {
		return data, nil
	}
	return proto.Marshal(v.(proto.Message))
}

// Unmarshal implements encoding.Codec.
func (Codec) Unmarshal(data []byte, v any) error {
	if raw, ok := v.(*[]byte); ok {
		*raw = data
		return nil
	}
	return proto.Unmarshal(data, v.(proto.Message))
}
