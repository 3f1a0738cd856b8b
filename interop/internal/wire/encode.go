package wire

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// rawKey names bytes to append to a message as they are.
const rawKey = "_raw"

// Encode returns the bytes of a message. Every member given is written, even a default; null is not.
func Encode(message protoreflect.MessageDescriptor, v any) ([]byte, error) {
	if message.FullName() == valueMessage {
		switch v.(type) {
		case bool:
			v = tree.Map{"bool_value": v}
		case float64:
			v = tree.Map{"number_value": v}
		case string:
			v = tree.Map{"string_value": v}
		}
	}
	members, ok := v.(tree.Map)
	if !ok && v != nil {
		return nil, fmt.Errorf("%s is not a %s", tree.Show(v), message.Name())
	}
	isLogEntry := message.Name() == "LogEntry"
	known := map[string]bool{rawKey: true, "entry": isLogEntry, "entry_text": isLogEntry}
	var out []byte
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		name := FieldName(field)
		known[name] = true
		if members[name] == nil {
			continue
		}
		var err error
		if out, err = appendField(out, field, members[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	for name := range members {
		if !known[name] {
			return nil, fmt.Errorf("%s has no field %s", message.Name(), name)
		}
	}
	raw, _ := members[rawKey].(string)
	return append(out, raw...), nil
}

func appendField(out []byte, field protoreflect.FieldDescriptor, v any) ([]byte, error) {
	items := []any{v}
	if pairs, ok := v.(tree.Map); ok && field.IsMap() {
		items = nil
		for _, key := range tree.Keys(pairs) {
			items = append(items, tree.Map{"key": key, "value": pairs[key]})
		}
	} else if list, ok := v.([]any); ok && field.IsList() {
		items = list
	}
	for _, item := range items {
		var err error
		if out, err = appendItem(out, field, item); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func appendItem(out []byte, field protoreflect.FieldDescriptor, v any) ([]byte, error) {
	tagged := func(wireType protowire.Type) []byte { return protowire.AppendTag(out, field.Number(), wireType) }
	switch field.Kind() {
	case protoreflect.MessageKind:
		inner, err := Encode(field.Message(), v)
		return protowire.AppendBytes(tagged(protowire.BytesType), inner), err
	case protoreflect.StringKind, protoreflect.BytesKind:
		if s, ok := v.(string); ok {
			return protowire.AppendString(tagged(protowire.BytesType), s), nil
		}
	case protoreflect.DoubleKind:
		if n, ok := v.(float64); ok {
			return protowire.AppendFixed64(tagged(protowire.Fixed64Type), math.Float64bits(n)), nil
		}
	case protoreflect.BoolKind, protoreflect.EnumKind, protoreflect.Int32Kind, protoreflect.Int64Kind,
		protoreflect.Uint32Kind, protoreflect.Uint64Kind:
		if n, ok := varint(field, v); ok {
			return protowire.AppendVarint(tagged(protowire.VarintType), n), nil
		}
	}
	return nil, fmt.Errorf("%s does not fit a field of kind %s", tree.Show(v), field.Kind())
}

// varint reads a number, a boolean, an enum's name or, for what a double cannot hold, decimal digits.
func varint(field protoreflect.FieldDescriptor, v any) (uint64, bool) {
	switch v := v.(type) {
	case float64:
		return uint64(int64(v)), true
	case bool:
		if _, isState := plainStates[field.FullName()]; isState {
			return 1 + protowire.EncodeBool(v), true
		}
		return protowire.EncodeBool(v), field.Kind() == protoreflect.BoolKind
	case string:
		if field.Enum() == nil {
			n, err := strconv.ParseUint(v, 10, 64)
			return n, err == nil
		}
		for i := range field.Enum().Values().Len() {
			if value := field.Enum().Values().Get(i); enumName(value) == v {
				return uint64(value.Number()), true
			}
		}
	}
	return 0, false
}

// init lets a case write {$encode: value, as: Observation} for the bytes of a message, and $fit for a
// message of an exact size.
func init() {
	tree.Functions["$encode"] = func(v any, options tree.Map) (any, error) {
		data, err := encodeAs(options["as"], v)
		return string(data), err
	}
	tree.Functions["$fit"] = fit
}

func encodeAs(name, v any) ([]byte, error) {
	message, err := Message(fmt.Sprint(name))
	if err != nil {
		return nil, err
	}
	return Encode(message, v)
}

// fit sets the string at the path `pad` to as many spaces as make the message, `as` its type, encode
// `to` that many bytes.
func fit(v any, options tree.Map) (any, error) {
	size, _ := options["to"].(float64)
	if size > tree.MaxGeneratedBytes {
		return nil, tree.ErrTooLarge
	}
	// A longer string may have longer length prefixes, so the first guess can be a few bytes over.
	for spaces, tries := 0, 0; spaces >= 0 && tries < 4; tries++ {
		padded, err := tree.Patch(v, tree.Map{fmt.Sprint(options["pad"]): strings.Repeat(" ", spaces)})
		if err != nil {
			return nil, err
		}
		data, err := encodeAs(options["as"], padded)
		if err != nil || len(data) == int(size) {
			return padded, err
		}
		spaces += int(size) - len(data)
	}
	return nil, fmt.Errorf("no padding gives %.0f bytes", size)
}
