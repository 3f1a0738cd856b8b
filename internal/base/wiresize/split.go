package wiresize

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// framing is more than the tags and lengths around one value take, in a map too.
const framing = 32

// Split cuts a message into parts of at most limit bytes which, merged in order, give the message. It
// cuts only between fields, and between the items of a list or map, so a larger item makes a larger part.
// Small fields come first. Equal messages are cut alike, and the parts share their values with m.
func Split[M proto.Message](m M, limit int) []M {
	if proto.Size(m) <= limit {
		return []M{m}
	}
	s := splitter{whole: m.ProtoReflect(), limit: limit}
	s.add(s.whole, nil)
	parts := make([]M, len(s.parts))
	for i, part := range s.parts {
		parts[i] = part.Interface().(M)
	}
	return parts
}

type splitter struct {
	whole       protoreflect.Message
	parts       []protoreflect.Message
	limit, room int
}

// place returns the message at a path in the last part, which is a new one if bytes would not have fitted.
func (s *splitter) place(path []protoreflect.FieldDescriptor, bytes int) protoreflect.Message {
	if bytes += framing * (1 + len(path)); bytes > s.room {
		s.parts, s.room = append(s.parts, s.whole.New()), s.limit
	}
	s.room -= bytes
	m := s.parts[len(s.parts)-1]
	for _, field := range path {
		m = m.Mutable(field).Message()
	}
	return m
}

func (s *splitter) add(m protoreflect.Message, path []protoreflect.FieldDescriptor) {
	var fields []protoreflect.FieldDescriptor
	sizes := map[protoreflect.FieldDescriptor]int{}
	m.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		alone := m.New()
		alone.Set(field, value)
		fields, sizes[field] = append(fields, field), proto.Size(alone.Interface())
		return true
	})
	slices.SortFunc(fields, func(a, b protoreflect.FieldDescriptor) int {
		return cmp.Or(cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a.Number(), b.Number()))
	})
	s.place(path, len(m.GetUnknown())).SetUnknown(m.GetUnknown())
	for _, field := range fields {
		switch value := m.Get(field); {
		case field.IsList():
			for i := range value.List().Len() {
				item := value.List().Get(i)
				s.place(path, sizeOf(item)).Mutable(field).List().Append(item)
			}
		case field.IsMap():
			for _, key := range sortedKeys(value.Map()) {
				item := value.Map().Get(key)
				s.place(path, sizeOf(key.Value())+sizeOf(item)).Mutable(field).Map().Set(key, item)
			}
		case field.Message() != nil && sizes[field] > s.limit/4:
			s.add(value.Message(), append(slices.Clip(path), field))
		default:
			s.place(path, sizes[field]).Set(field, value)
		}
	}
}

func sortedKeys(m protoreflect.Map) (keys []protoreflect.MapKey) {
	m.Range(func(key protoreflect.MapKey, _ protoreflect.Value) bool {
		keys = append(keys, key)
		return true
	})
	slices.SortFunc(keys, func(a, b protoreflect.MapKey) int { return cmp.Compare(a.String(), b.String()) })
	return keys
}

// sizeOf leaves a number to framing.
func sizeOf(value protoreflect.Value) int {
	switch v := value.Interface().(type) {
	case protoreflect.Message:
		return proto.Size(v.Interface())
	case string:
		return len(v)
	case []byte:
		return len(v)
	}
	return 0
}
