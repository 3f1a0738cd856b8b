package tree

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The most that an expression may generate. A server chooses some of the sizes, through its limits.
const (
	MaxGeneratedBytes = 128 << 20
	maxGeneratedItems = 200_000
)

// ErrTooLarge means that an expression asks for more than the runner is willing to build.
var ErrTooLarge = errors.New("the case needs a larger message than the runner builds")

// Scope gives names their values. A fixture is an expression, evaluated where it is used, so it can
// refer to variables; a variable of the same name hides it.
type Scope struct {
	Variables Map
	Fixtures  Map
}

// With returns a scope that also has the given variables, and whose changes stay its own.
func (s *Scope) With(variables Map) *Scope {
	all := maps.Clone(s.Variables)
	maps.Copy(all, variables)
	return &Scope{Variables: all, Fixtures: s.Fixtures}
}

// A Function computes the value of an object that has its name as a key. It gets the value of that
// key and the object's other members, all evaluated.
type Function func(argument any, options Map) (any, error)

// Functions holds the functions by name. Add to it only from an init function.
var Functions = map[string]Function{
	"$repeat": func(unit any, options Map) (any, error) {
		n, _ := options["times"].(float64)
		if n*float64(len(text(unit))) > MaxGeneratedBytes {
			return nil, ErrTooLarge
		}
		return strings.Repeat(text(unit), max(0, int(n))), nil
	},
	"$concat": concat,
	"$replace": func(original any, options Map) (any, error) {
		before, after, found := strings.Cut(text(original), text(options["old"]))
		if !found {
			return nil, fmt.Errorf("%s does not hold %s", Show(original), Show(options["old"]))
		}
		return before + text(options["new"]) + after, nil
	},
	"$substitute": func(original any, options Map) (any, error) {
		return strings.ReplaceAll(text(original), text(options["old"]), text(options["new"])), nil
	},
	"$at": func(list any, options Map) (any, error) { return Get(list, text(options["index"])), nil },
	"$sum": func(terms any, _ Map) (any, error) {
		list, _ := terms.([]any)
		var sum float64
		for _, term := range list {
			n, ok := term.(float64)
			if !ok {
				return nil, fmt.Errorf("%s is not a number", Show(term))
			}
			sum += n
		}
		return sum, nil
	},
	"$object": func(pairs any, _ Map) (any, error) {
		list, _ := pairs.([]any)
		out := Map{}
		for _, pair := range list {
			out[text(Get(pair, "0"))] = Get(pair, "1")
		}
		return out, nil
	},
	"$json": func(v any, _ Map) (any, error) {
		data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		return string(data), err
	},
	"$pad": func(start any, options Map) (any, error) {
		n, _ := options["to"].(float64)
		if n > MaxGeneratedBytes {
			return nil, ErrTooLarge
		}
		return text(start) + strings.Repeat(text(options["with"]), max(0, int(n)-len(text(start)))), nil
	},
	"$hex": func(digits any, _ Map) (any, error) {
		data, err := hex.DecodeString(strings.ReplaceAll(text(digits), " ", ""))
		return string(data), err
	},
	"$base64": func(data any, _ Map) (any, error) {
		return base64.StdEncoding.EncodeToString([]byte(text(data))), nil
	},
	"$sha256": func(data any, _ Map) (any, error) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(text(data)))), nil
	},
}

func concat(parts any, _ Map) (any, error) {
	list, _ := parts.([]any)
	if _, ok := Get(parts, "0").([]any); !ok {
		var joined strings.Builder
		for _, part := range list {
			joined.WriteString(text(part))
		}
		return joined.String(), nil
	}
	var joined []any
	for _, part := range list {
		items, ok := part.([]any)
		if !ok {
			return nil, fmt.Errorf("%s is not a list", Show(part))
		}
		joined = append(joined, items...)
	}
	return joined, nil
}

// function returns the name of the function that an object calls, if any. $from and $list are not
// in Functions since they need the scope.
func function(m Map) string {
	for key := range m {
		if Functions[key] != nil || key == "$from" || key == "$list" {
			return key
		}
	}
	return ""
}

// IsCall reports whether an object calls a function.
func IsCall(m Map) bool { return function(m) != "" }

// Eval returns the value of an expression.
func (s *Scope) Eval(expression any) (any, error) {
	switch e := expression.(type) {
	case string:
		return s.expand(e)
	case []any:
		out := make([]any, len(e))
		for i, item := range e {
			var err error
			if out[i], err = s.Eval(item); err != nil {
				return nil, err
			}
		}
		return out, nil
	case Map:
		return s.evalObject(e)
	}
	return expression, nil
}

func (s *Scope) evalObject(e Map) (any, error) {
	name := function(e)
	if name == "$list" {
		return s.list(e)
	}
	members := make(Map, len(e))
	for key, member := range e {
		if key != name && strings.HasPrefix(key, "$") {
			return nil, fmt.Errorf("%s is not a function", key)
		}
		var err error
		if members[key], err = s.Eval(member); err != nil {
			return nil, err
		}
	}
	if name == "" {
		return members, nil
	}
	argument := members[name]
	delete(members, name)
	if name == "$from" {
		base, err := s.lookUp(text(argument))
		if err != nil {
			return nil, err
		}
		return Patch(base, members)
	}
	v, err := Functions[name](argument, members)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return v, nil
}

// list evaluates a template `times` times, with the variable i counting up from `start`.
func (s *Scope) list(e Map) (any, error) {
	bounds, err := s.Eval([]any{e["times"], e["start"]})
	if err != nil {
		return nil, err
	}
	times, _ := Get(bounds, "0").(float64)
	start, _ := Get(bounds, "1").(float64)
	if times > maxGeneratedItems {
		return nil, ErrTooLarge
	}
	inner := s.With(nil)
	out := make([]any, max(0, int(times)))
	for i := range out {
		inner.Variables["i"] = start + float64(i)
		if out[i], err = inner.Eval(e["$list"]); err != nil {
			return nil, err
		}
	}
	return out, nil
}

var reference = regexp.MustCompile(`\$\{[\w.-]+\}`)

// expand replaces each ${name.path}. A string that is one reference and nothing else takes the type
// of its value.
func (s *Scope) expand(e string) (any, error) {
	if !strings.Contains(e, "${") {
		return e, nil
	}
	if reference.FindString(e) == e {
		return s.lookUp(e[2 : len(e)-1])
	}
	var errs []error
	expanded := reference.ReplaceAllStringFunc(e, func(ref string) string {
		v, err := s.lookUp(ref[2 : len(ref)-1])
		errs = append(errs, err)
		return text(v)
	})
	return expanded, errors.Join(errs...)
}

func (s *Scope) lookUp(ref string) (any, error) {
	name, path, nested := strings.Cut(ref, ".")
	v, ok := s.Variables[name]
	if !ok {
		fixture, ok := s.Fixtures[name]
		if !ok {
			return nil, fmt.Errorf("no variable or fixture is named %q", name)
		}
		var err error
		if v, err = s.Eval(fixture); err != nil {
			return nil, err
		}
	}
	if nested {
		if v = Get(v, path); v == nil {
			return nil, fmt.Errorf("%s has no %s", name, path)
		}
	}
	return v, nil
}

// Names returns the variables and fixtures that an expression or pattern refers to.
func Names(expression any) (names []string) {
	add := func(ref string) {
		name, _, _ := strings.Cut(ref, ".")
		names = append(names, name)
	}
	switch e := expression.(type) {
	case string:
		for _, ref := range reference.FindAllString(e, -1) {
			add(ref[2 : len(ref)-1])
		}
	case []any:
		for _, item := range e {
			names = append(names, Names(item)...)
		}
	case Map:
		if base, ok := e["$from"].(string); ok {
			add(base)
		}
		for _, member := range e {
			names = append(names, Names(member)...)
		}
	}
	return names
}
