package python_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// dice are the one source of chance, so that a seed repeats a test.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) oddString() string {
	if d.oneIn(6) {
		limit := pick(d, 64, 512, 512, 1024, 4096, 16<<10)
		return pick(d, strings.Repeat("x", limit-2)+"é", strings.Repeat("é", limit/2)+"x", "see_text"+strings.Repeat("_", limit-8))
	}
	return pick(d, "", "", "a", "b", "A", "a b", "a\u00a0b", "a\u200bb", "\u3000", "\x00", "a\x7f", "a\n", "é", "e\u0301", "\uffff", "\U00010000",
		"\ufffd", "\u2028", `<"&\/>`, "true", "1", "null", "see_explanation", "See the text.", "per-my-free-text-below", "in_text",
		"ſee_above", "seé_above", "known", "unknown", "absent", "conflict", "conflicting", "Known")
}

func (d dice) oddNumber() float64 {
	return pick(d, 0, math.Copysign(0, -1), 1, -1, 0.1, 0.5, 1e21, 1e-7, 1e20, 1<<53, 1<<63, 5e-324, math.MaxFloat64,
		math.Inf(1), math.NaN(), math.Float64frombits(d.Uint64()), d.Float64(), float64(d.Int64()))
}

// mutate changes one field of m or of a message within it.
func (d dice) mutate(root proto.Message) {
	m := pick(d, messages(root.ProtoReflect())...)
	fields := m.Descriptor().Fields()
	if fields.Len() == 0 {
		return
	}
	switch field := fields.Get(d.IntN(fields.Len())); {
	case field.Number() >= 10: // Those belong to other levels.
	case d.oneIn(25):
		m.SetUnknown([]byte{0xf8, 0x07, 0x01})
	case d.oneIn(5):
		m.Clear(field)
	case field.IsMap():
		for i := range pick(d, 1, 1, 1, 64, 65) {
			key := fmt.Sprint("k", i)
			if i == 0 && d.oneIn(2) {
				key = d.oddString()
			}
			m.Mutable(field).Map().Set(protoreflect.ValueOfString(key).MapKey(), protoreflect.ValueOfString(d.oddString()))
		}
	case field.IsList():
		d.mutateList(m.Mutable(field).List(), field)
	default:
		m.Set(field, d.oddValue(field, m.NewField(field)))
	}
}

func (d dice) mutateList(list protoreflect.List, field protoreflect.FieldDescriptor) {
	switch {
	case field.Kind() == protoreflect.StringKind && d.oneIn(6):
		for n := pick(d, 256, 257); list.Len() < n; {
			list.Append(protoreflect.ValueOfString(fmt.Sprint("m", list.Len())))
		}
	case list.Len() == 0 || d.oneIn(2):
		list.Append(d.oddValue(field, list.NewElement()))
	case field.Message() == nil:
		list.Append(list.Get(d.IntN(list.Len())))
	default:
		list.Append(protoreflect.ValueOfMessage(proto.Clone(list.Get(d.IntN(list.Len())).Message().Interface()).ProtoReflect()))
	}
}

func (d dice) oddValue(field protoreflect.FieldDescriptor, zero protoreflect.Value) protoreflect.Value {
	switch zero.Interface().(type) {
	case string:
		return protoreflect.ValueOfString(d.oddString())
	case []byte:
		return protoreflect.ValueOfBytes([]byte(d.oddString()))
	case bool:
		return protoreflect.ValueOfBool(d.oneIn(2))
	case float64:
		return protoreflect.ValueOfFloat64(d.oddNumber())
	case uint32:
		return protoreflect.ValueOfUint32(pick[uint32](d, 0, 1, 2, 3, math.MaxUint32))
	case uint64:
		return protoreflect.ValueOfUint64(pick[uint64](d, 0, 1, 2, 3, 1<<63, math.MaxUint64))
	case protoreflect.EnumNumber:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(d.IntN(field.Enum().Values().Len()+2) - 1))
	}
	return zero
}

// A literal is written into JSON as it stands, whether or not it is JSON.
type literal string

type object = map[string]any

func parse(data []byte) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		panic(err)
	}
	return tree
}

// write gives a tree as JSON, with its members in any order.
func (d dice) write(tree any) string {
	var parts []string
	switch tree := tree.(type) {
	case literal:
		return string(tree)
	case object:
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			parts = append(parts, d.write(name)+pick(d, ":", ": ")+d.write(tree[name]))
		}
		d.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		return "{" + pick(d, "", "", "\r\n\t") + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range tree {
			parts = append(parts, d.write(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	data, err := json.Marshal(tree)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (d dice) oddJSON() any {
	switch d.IntN(8) {
	case 0, 1:
		return d.oddString()
	case 2:
		depth := pick(d, 30, 31, 32, 60, 61, 62, 63, 64)
		return literal(`{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}")
	case 3:
		return pick[literal](d, "NaN", "-Infinity", "01", "1.", "+1", "'a'", `"\ud800"`, `"\udc00\ud800"`, `"\ud83d\ude00"`, `"\u0061"`,
			`"\x"`, "\"\t\"", "\"\xff\"", "\"\xed\xa0\x80\"", `{"a":1,"\u0061":2}`, "[1,]", "[null]", `{"a":1e999}`, `{"b":9007199254740993,"a":null}`)
	case 4:
		return pick[literal](d, "-0", "-0.0", "1.0", "1e0", "1E2", "1.5", "1e400", "1e-400", "2147483647", "2147483648", "-2147483647", "-2147483648",
			"9007199254740992", "9007199254740993", "9007199254740993.0", "18446744073709551616", "18446744073709552000", "-18446744073709552000",
			"1000000000000000000000", "100000000000000000000000", "1.00000000000000000001", literal(fmt.Sprint(d.Uint64())), literal(fmt.Sprint(d.NormFloat64())))
	}
	return pick[any](d, nil, nil, true, false, "", 0, 1, 100, -1, []any{}, object{})
}

// places returns every object in a tree, and the values that each name has in it.
func places(tree any, values map[string][]any) (objects []object) {
	switch tree := tree.(type) {
	case object:
		objects = append(objects, tree)
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			values[name] = append(values[name], tree[name])
			objects = append(objects, places(tree[name], values)...)
		}
	case []any:
		for _, item := range tree {
			objects = append(objects, places(item, values)...)
		}
	}
	return objects
}

// mutateJSON changes one member of an object in the tree. A value borrowed from elsewhere often leaves it valid.
func (d dice) mutateJSON(tree any) {
	values := map[string][]any{}
	holder := pick(d, places(tree, values)...)
	name := pick(d, slices.Sorted(maps.Keys(values))...)
	if len(holder) > 0 && !d.oneIn(6) {
		name = pick(d, slices.Sorted(maps.Keys(holder))...)
	}
	list, _ := holder[name].([]any)
	switch {
	case d.oneIn(8):
		delete(holder, name)
	case d.oneIn(25):
		holder[d.oddString()] = d.oddJSON()
	case len(list) > 0 && d.oneIn(2):
		holder[name] = pick(d, list[1:], append(slices.Clone(list), pick(d, d.oddJSON(), list[0])))
	case d.oneIn(2):
		holder[name] = literal(d.write(pick(d, values[name]...)))
	default:
		holder[name] = d.oddJSON()
	}
}

// splice puts text in at any byte, perhaps in place of what was there.
func (d dice) splice(text, insert string) string {
	at := d.IntN(len(text) + 1)
	return text[:at] + insert + text[min(len(text), at+pick(d, 0, 0, 1, 5)):]
}
