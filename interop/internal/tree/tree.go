// Package tree is the small language that conformance cases are written in. A value is what JSON
// can hold: nil, bool, float64, string, []any or map[string]any, where a string may hold any bytes.
// An expression is a value with variables and functions in it, and a pattern one with matchers too.
package tree

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Map is an object.
type Map = map[string]any

// Normalize returns what a YAML decoder produced as a value: integers become float64, and keys
// become strings.
func Normalize(v any) any {
	switch v := v.(type) {
	case int:
		return float64(v)
	case int64:
		return float64(v)
	case uint64:
		return float64(v)
	case map[any]any:
		out := make(Map, len(v))
		for key, member := range v {
			out[fmt.Sprint(key)] = Normalize(member)
		}
		return out
	}
	return rebuild(v, Normalize)
}

// Clone returns a copy that shares no list or object with v.
func Clone(v any) any { return rebuild(v, Clone) }

// rebuild copies a list or object with f applied to each member, and returns any other value as it is.
func rebuild(v any, f func(any) any) any {
	switch v := v.(type) {
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = f(item)
		}
		return out
	case Map:
		out := make(Map, len(v))
		for key, member := range v {
			out[key] = f(member)
		}
		return out
	}
	return v
}

// Get follows a path such as "results.0.index", and returns nil where it leads nowhere.
func Get(v any, path string) any {
	for part := range strings.SplitSeq(path, ".") {
		switch parent := v.(type) {
		case Map:
			v = parent[part]
		case []any:
			i, err := strconv.Atoi(part)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			v = parent[i]
		default:
			return nil
		}
	}
	return v
}

// omit, as the new value in a patch, removes the member.
const omit = "$omit"

// Patch returns a copy of v with the value at each path replaced. The index just past the end of a
// list appends to it, and the value "$omit" removes a member or item.
func Patch(v any, changes Map) (any, error) {
	v = Clone(v)
	for _, path := range Keys(changes) {
		var ok bool
		if v, ok = set(v, strings.Split(path, "."), changes[path]); !ok {
			return nil, fmt.Errorf("nothing to change at %s", path)
		}
	}
	return v, nil
}

func set(v any, path []string, to any) (any, bool) {
	if len(path) == 0 {
		return to, true
	}
	remove := len(path) == 1 && to == omit
	ok := true
	switch parent := v.(type) {
	case Map:
		if remove {
			delete(parent, path[0])
		} else {
			parent[path[0]], ok = set(parent[path[0]], path[1:], to)
		}
		return parent, ok
	case []any:
		i, err := strconv.Atoi(path[0])
		if err == nil && i == len(parent) {
			parent = append(parent, nil)
		}
		if err != nil || i < 0 || i >= len(parent) {
			return nil, false
		}
		if remove {
			return slices.Delete(parent, i, i+1), true
		}
		parent[i], ok = set(parent[i], path[1:], to)
		return parent, ok
	}
	return nil, false
}

// Keys returns an object's keys, sorted.
func Keys(m Map) []string { return slices.Sorted(maps.Keys(m)) }

// Show renders a value for a person, like JSON, with long strings and lists cut short.
func Show(v any) string {
	const maxString, maxItems = 240, 12
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		if len(v) > maxString {
			return fmt.Sprintf("%q... (%d bytes)", v[:maxString], len(v))
		}
		return strconv.Quote(v)
	case []any:
		var items []string
		for _, item := range v[:min(len(v), maxItems)] {
			items = append(items, Show(item))
		}
		if len(v) > maxItems {
			items = append(items, fmt.Sprintf("... (%d items)", len(v)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case Map:
		var members []string
		for _, key := range Keys(v) {
			if len(members) == 2*maxItems {
				members = append(members, fmt.Sprintf("... (%d members)", len(v)))
				break
			}
			if v[key] != nil {
				members = append(members, Show(key)+": "+Show(v[key]))
			}
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	return text(v)
}

// text is a scalar as it reads inside a string.
func text(v any) string {
	if n, ok := v.(float64); ok && n > -1e21 && n < 1e21 {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return fmt.Sprint(v)
}
