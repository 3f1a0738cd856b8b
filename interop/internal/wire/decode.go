package wire

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Decode returns a message as a value. A field that tracks presence is left out when unset, and any
// other has its default. A LogEntry also gets its leaf and text decoded, as `entry` and `entry_text`.
func Decode(message proto.Message) any {
	m := message.ProtoReflect()
	out := tree.Map{}
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.HasPresence() && !m.Has(field) {
			continue
		}
		v := decodeField(field, m.Get(field))
		if m.Descriptor().FullName() == valueMessage {
			return v
		}
		out[FieldName(field)] = v
	}
	if logged, ok := message.(*pb.LogEntry); ok {
		out["entry"] = decodeBytes(logged.GetLeaf(), &pb.Entry{})
		out["entry_text"] = decodeBytes(logged.GetText(), &pb.EntryText{})
	}
	return out
}

func decodeBytes(data []byte, into proto.Message) any {
	if err := proto.Unmarshal(data, into); err != nil {
		return err.Error()
	}
	return Decode(into)
}

func decodeField(field protoreflect.FieldDescriptor, v protoreflect.Value) any {
	switch {
	case field.IsMap():
		out := tree.Map{}
		for key, member := range v.Map().Range {
			out[key.String()] = decodeItem(field.MapValue(), member)
		}
		return out
	case field.IsList():
		out := make([]any, v.List().Len())
		for i := range out {
			out[i] = decodeItem(field, v.List().Get(i))
		}
		return out
	}
	return decodeItem(field, v)
}

func decodeItem(field protoreflect.FieldDescriptor, v protoreflect.Value) any {
	switch item := v.Interface().(type) {
	case protoreflect.Message:
		return Decode(item.Interface())
	case protoreflect.EnumNumber:
		if _, isState := plainStates[field.FullName()]; isState && (item == 1 || item == 2) {
			return item == 2
		}
		if value := field.Enum().Values().ByNumber(item); value != nil {
			return enumName(value)
		}
		return float64(item)
	case []byte:
		return string(item)
	case int32, int64:
		return float64(v.Int())
	case uint32, uint64:
		return float64(v.Uint())
	default:
		return item
	}
}
