package suite

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// object is a JSON object being read member by member. A member that is null counts as left out.
// The first fault is kept, and reading goes on with zero values, so that a reader is one literal.
type object struct {
	path    string
	members map[string]jsontext.Value
	asked   []string
	lacks   string
	fault   *error
}

// readObject applies read to the object in raw. A member that read does not ask for is a fault, and
// is reported ahead of a missing one, which it may be a misspelling of.
func readObject[T any](raw jsontext.Value, path string, fault *error, read func(*object) T) (v T) {
	if *fault != nil {
		return v
	}
	o := &object{path: path, fault: fault, asked: make([]string, 0, 16)}
	if raw.Kind() != '{' {
		o.fail(path, "must be an object")
		return v
	}
	if err := json.Unmarshal(raw, &o.members); err != nil {
		*fault = syntaxError(err, "")
		return v
	}
	v = read(o)
	if len(o.members) > 0 {
		name := slices.Min(slices.Collect(maps.Keys(o.members)))
		if members := strings.Join(o.asked, ", "); plainName.MatchString(name) {
			o.fail(o.at(name), "is an unknown member; the members are %s", members)
		} else {
			o.fail(path, "has an unknown member %.80q; the members are %s", name, members)
		}
	}
	if o.lacks != "" {
		o.fail(o.at(o.lacks), "is missing; add it")
	}
	return v
}

// plainName matches a member name that is safe to print as part of a path.
var plainName = regexp.MustCompile(`^[A-Za-z_][\w-]{0,79}$`)

func syntaxError(err error, advice string) error {
	var syntax *jsontext.SyntacticError
	if errors.As(err, &syntax) && syntax.Err != nil {
		return &FieldError{Message: fmt.Sprintf("is not valid JSON: %v at %.200q (byte %d)%s", syntax.Err, syntax.JSONPointer, syntax.ByteOffset, advice)}
	}
	return err
}

func (o *object) at(name string) string { return join(o.path, name) }

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func index(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

func (o *object) fail(field, format string, args ...any) {
	if *o.fault == nil {
		*o.fault = &FieldError{Field: field, Message: fmt.Sprintf(format, args...)}
	}
}

// need marks members that have no default.
func (o *object) need(names ...string) {
	for _, name := range names {
		if raw := o.members[name]; o.lacks == "" && (raw == nil || raw.Kind() == 'n') {
			o.lacks = name
		}
	}
}

// take returns a member, or nil.
func (o *object) take(name string) jsontext.Value {
	o.asked = append(o.asked, name)
	raw := o.members[name]
	delete(o.members, name)
	if raw.Kind() == 'n' {
		return nil
	}
	return raw
}

func (o *object) text(name, fallback string) string {
	raw := o.take(name)
	if raw == nil {
		return fallback
	}
	if raw.Kind() != '"' {
		o.fail(o.at(name), "must be a string; put it in quotes")
	}
	return unquote(raw)
}

func unquote(raw jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(make([]byte, 0, 64), raw) // The syntax has been checked.
	return string(text)
}

func (o *object) flag(name string, fallback bool) bool {
	raw := o.take(name)
	if raw == nil {
		return fallback
	}
	if raw.Kind() != 't' && raw.Kind() != 'f' {
		o.fail(o.at(name), "must be true or false")
	}
	return raw.Kind() == 't'
}

func (o *object) integer(name string, fallback int) int {
	raw := o.take(name)
	if raw == nil {
		return fallback
	}
	n, err := strconv.ParseFloat(string(raw), 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		o.fail(o.at(name), "must be a whole number, without quotes, between -%d and %[1]d", math.MaxInt32)
		return 0
	}
	return int(n)
}

func (o *object) value(name string) Value {
	switch raw := o.take(name); raw.Kind() {
	case 't', 'f':
		return Bool(raw.Kind() == 't')
	case '"':
		return String(unquote(raw))
	case '0':
		n, rejection := observation.ParseNumber(string(raw))
		if rejection != nil {
			o.fail(o.at(name), "is a number that a double cannot hold; write it as a string")
		}
		return Number(n)
	case '{', '[':
		o.fail(o.at(name), "must be a boolean, a number or a string")
	}
	return Value{}
}

func (o *object) status(name string) Status {
	status := Status(o.text(name, ""))
	if status == "conflicting" {
		return Conflicting
	}
	return status
}

func (o *object) elements(name string, limit int) (elements []jsontext.Value) {
	raw := o.take(name)
	if raw == nil {
		return nil
	}
	dec := jsontext.NewDecoder(strings.NewReader(string(raw)))
	if token, _ := dec.ReadToken(); token.Kind() != '[' {
		o.fail(o.at(name), "must be a list")
		return nil
	}
	for {
		element, err := dec.ReadValue()
		if err != nil { // The syntax has been checked, so this is the closing bracket.
			return elements
		}
		if len(elements) == limit {
			o.fail(o.at(name), tooMany, limit)
			return nil
		}
		elements = append(elements, element.Clone())
	}
}

const tooMany = "has more than %d items; split it"

func (o *object) texts(name string) (texts []string) {
	for i, raw := range o.elements(name, MaxItems) {
		if raw.Kind() != '"' {
			o.fail(index(o.at(name), i), "must be a string; put it in quotes")
		}
		texts = append(texts, unquote(raw))
	}
	return texts
}

// child reads a member that is an object, and returns the zero T if it is left out.
func child[T any](o *object, name string, read func(*object) T) (v T) {
	if raw := o.take(name); raw != nil {
		return readObject(raw, o.at(name), o.fault, read)
	}
	return v
}

// children reads a member that is a list of objects.
func children[T any](o *object, name string, limit int, read func(*object) T) (items []T) {
	for i, raw := range o.elements(name, limit) {
		items = append(items, readObject(raw, index(o.at(name), i), o.fault, read))
	}
	return items
}

func finite(number string) bool {
	_, err := strconv.ParseFloat(number, 64)
	return err == nil
}
