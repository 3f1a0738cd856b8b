package tree

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// tolerance is how far a figure may lie from the one written down for $near.
const tolerance = 1e-9

// Match returns every way in which got differs from a pattern, each as "path: wanted X, got Y".
// An object in a pattern names only the members that matter, a list must match item by item, and a
// variable or function must equal got in full. The error is for a pattern that is itself at fault.
func (s *Scope) Match(pattern, got any) ([]string, error) {
	m := matching{scope: s}
	m.match("", pattern, got)
	return m.problems, m.err
}

type matching struct {
	scope    *Scope
	problems []string
	err      error
}

func (m *matching) differ(path, wanted string, got any) {
	if path = strings.TrimPrefix(path, "."); path != "" {
		path += ": "
	}
	m.problems = append(m.problems, fmt.Sprintf("%swanted %s, got %s", path, wanted, Show(got)))
}

func (m *matching) eval(expression any) any {
	v, err := m.scope.Eval(expression)
	if err != nil {
		m.err = err
	}
	return v
}

// holds tries a pattern without recording its problems.
func (m *matching) holds(pattern, got any) bool {
	problems, err := m.scope.Match(pattern, got)
	if err != nil {
		m.err = err
	}
	return len(problems) == 0
}

func (m *matching) match(path string, pattern, got any) {
	if text := m.hashed(pattern); text != nil {
		if want := m.eval(pattern); want != got {
			m.differ(path, Show(want), got)
			m.problems[len(m.problems)-1] += fmt.Sprintf("; the canonical text is %.4000s", m.eval(text))
		}
		return
	}
	switch p := pattern.(type) {
	case []any:
		m.items(path, p, got, m.match)
	case Map:
		if function(p) != "" {
			m.equal(path, m.eval(p), got)
		} else {
			m.members(path, p, got)
		}
	default:
		m.equal(path, m.eval(p), got)
	}
}

// hashed returns the text that a pattern is the digest of, itself or through a fixture, or nil.
func (m *matching) hashed(pattern any) any {
	if ref, ok := pattern.(string); ok && strings.HasPrefix(ref, "${") {
		pattern = m.scope.Fixtures[strings.TrimSuffix(ref[2:], "}")]
	}
	call, _ := pattern.(Map)
	return call["$sha256"]
}

func (m *matching) items(path string, want []any, got any, compare func(path string, want, got any)) {
	list, ok := got.([]any)
	if len(list) != len(want) || !ok && got != nil {
		m.differ(path, fmt.Sprintf("%d items", len(want)), got)
		return
	}
	for i := range want {
		compare(fmt.Sprintf("%s[%d]", path, i), want[i], list[i])
	}
}

func (m *matching) members(path string, pattern Map, got any) {
	object, isObject := got.(Map)
	if len(pattern) == 0 && !isObject {
		m.differ(path, "an object", got)
	}
	for _, key := range Keys(pattern) {
		switch {
		case strings.HasPrefix(key, "$"):
			m.matcher(path, key, pattern[key], got)
		case !isObject:
			m.differ(path, Show(pattern), got)
			return
		default:
			m.match(path+"."+key, pattern[key], object[key])
		}
	}
}

// equal compares two values in full. A missing member, null and an empty list are all the same.
func (m *matching) equal(path string, want, got any) {
	switch w := want.(type) {
	case []any:
		m.items(path, w, got, m.equal)
	case Map:
		object, ok := got.(Map)
		if !ok {
			m.differ(path, Show(w), got)
			return
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(append(Keys(w), Keys(object)...)))) {
			m.equal(path+"."+key, w[key], object[key])
		}
	default:
		if list, ok := got.([]any); ok && len(list) == 0 && want == nil {
			return
		}
		if want != got {
			m.differ(path, Show(want), got)
		}
	}
}

func (m *matching) matcher(path, name string, argument, got any) {
	options, _ := argument.([]any)
	list, _ := got.([]any)
	number, isNumber := got.(float64)
	bound := func() float64 { n, _ := m.eval(argument).(float64); return n }
	ok := true
	switch name {
	case "$any":
	case "$save":
		m.scope.Variables[text(argument)] = got
	case "$exactly":
		m.equal(path, m.eval(argument), got)
	case "$not":
		ok = !m.holds(argument, got)
	case "$all":
		for _, option := range options {
			m.match(path, option, got)
		}
	case "$oneOf":
		ok = slices.ContainsFunc(options, func(option any) bool { return m.holds(option, got) })
	case "$every":
		for i, item := range list {
			m.match(fmt.Sprintf("%s[%d]", path, i), argument, item)
		}
	case "$contains":
		if s, isString := got.(string); isString {
			ok = strings.Contains(s, text(m.eval(argument)))
		} else {
			ok = slices.ContainsFunc(list, func(item any) bool { return m.holds(argument, item) })
		}
	case "$where":
		kept := slices.DeleteFunc(slices.Clone(list), func(item any) bool { return !m.holds(Get(argument, "match"), item) })
		m.match(path, Get(argument, "are"), kept)
	case "$ascending":
		ok = ascending(list, options)
	case "$len":
		m.match(path+".length", argument, float64(length(got)))
	case "$regex":
		expression, err := regexp.Compile(`^(?s:` + text(argument) + `)$`)
		if err != nil {
			m.err = err
			return
		}
		s, isString := got.(string)
		ok = isString && expression.MatchString(s)
	case "$atLeast":
		ok = isNumber && number >= bound()
	case "$atMost":
		ok = isNumber && number <= bound()
	case "$near":
		ok = isNumber && math.Abs(number-bound()) <= tolerance
	default:
		m.err = fmt.Errorf("%s is not a matcher", name)
	}
	if !ok {
		m.differ(path, name[1:]+" "+Show(m.scope.Resolve(argument)), got)
	}
}

// Resolve returns a pattern with its variables and functions replaced, for showing to a person.
func (s *Scope) Resolve(pattern any) any {
	if v, err := s.Eval(pattern); err == nil {
		return v
	}
	return rebuild(pattern, s.Resolve)
}

func length(v any) int {
	switch v := v.(type) {
	case string:
		return len(v)
	case []any:
		return len(v)
	case Map:
		return len(v)
	}
	return 0
}

// ascending reports whether each item comes after the one before, by the strings at the paths in turn.
func ascending(items, paths []any) bool {
	var last []string
	for _, item := range items {
		var key []string
		for _, path := range paths {
			key = append(key, text(Get(item, text(path))))
		}
		if slices.Compare(last, key) >= 0 {
			return false
		}
		last = key
	}
	return true
}
