package tree

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

func parse(t *testing.T, source string) any {
	t.Helper()
	var v any
	if err := yaml.Unmarshal([]byte(source), &v); err != nil {
		t.Fatal(err)
	}
	return Normalize(v)
}

func scope() *Scope {
	return &Scope{Variables: Map{"n": 2.0, "o": Map{"a": []any{"x", "y"}}}, Fixtures: Map{"f": "n is ${n}"}}
}

func TestEval(t *testing.T) {
	for expression, want := range map[string]string{
		`"${n}"`:                                `2`,
		`"${f}, ${o.a.1}"`:                      `n is 2, y`,
		`{$from: o, a.0: $omit, b: 1}`:          `{a: [y], b: 1}`,
		`{$from: o, a.2: z}`:                    `{a: [x, y, z]}`,
		`{$list: "k${i}", start: 1, times: 2}`:  `[k1, k2]`,
		`{$pad: ab, with: "-", to: 4}`:          `ab--`,
		`{$replace: aa, old: a, new: b}`:        `ba`,
		`{$substitute: aa, old: a, new: b}`:     `bb`,
		`{$concat: [[1], [2]]}`:                 `[1, 2]`,
		`{$json: {b: null, a: {$sum: [1, 2]}}}`: `'{"a":3,"b":null}'`,
	} {
		got, err := scope().Eval(parse(t, expression))
		if diff := cmp.Diff(parse(t, want), got); diff != "" || err != nil {
			t.Errorf("%s: %v %s", expression, err, diff)
		}
	}
	for _, expression := range []string{`"${none}"`, `"${o.b}"`, `{$typo: 1}`, `{$from: o, a.5: z}`, `{$replace: a, old: b, new: c}`, `{$repeat: a, times: 1.0e+12}`} {
		if got, err := scope().Eval(parse(t, expression)); err == nil {
			t.Errorf("%s gives %.80v, and should be an error", expression, got)
		}
	}
}

func TestEachPatternCanPassAndFail(t *testing.T) {
	for _, c := range []struct{ pattern, passes, fails string }{
		{`1`, `1`, `true`},
		{`false`, `false`, `null`},
		{`null`, `[]`, `""`},
		{`{}`, `{a: 1}`, `null`},
		{`{a: 1}`, `{a: 1, b: 2}`, `{b: 2}`},
		{`[1]`, `[1]`, `[1, 1]`},
		{`"${o}"`, `{a: [x, y]}`, `{a: [x, y], b: 2}`},
		{`{$exactly: {a: 1}}`, `{a: 1}`, `{a: 1, b: 2}`},
		{`{$not: 1}`, `2`, `1`},
		{`{$all: [{a: 1}, {b: 2}]}`, `{a: 1, b: 2}`, `{a: 1}`},
		{`{$oneOf: [1, 2]}`, `2`, `3`},
		{`{$every: 1}`, `[1, 1]`, `[1, 2]`},
		{`{$contains: b}`, `abc`, `ac`},
		{`{$contains: 2}`, `[1, 2]`, `[1]`},
		{`{$where: {match: {k: 1}, are: [{v: 2}]}}`, `[{k: 0}, {k: 1, v: 2}]`, `[{k: 0, v: 2}]`},
		{`{$len: 2}`, `ab`, `[1]`},
		{`{$regex: a+}`, `aa`, `aab`},
		{`{$atLeast: 0}`, `0`, `null`},
		{`{$atMost: "${n}"}`, `2`, `3`},
		{`{$near: 1}`, `1.0000000001`, `1.00000001`},
		{`[{$save: x}, "${x}"]`, `[5, 5]`, `[5, 6]`},
	} {
		for got, want := range map[string]bool{c.passes: true, c.fails: false} {
			problems, err := scope().Match(parse(t, c.pattern), parse(t, got))
			if err != nil || (len(problems) == 0) != want {
				t.Errorf("%s on %s: %q, %v", c.pattern, got, problems, err)
			}
		}
	}
	if _, err := scope().Match(Map{"$typo": 1.0}, 1.0); err == nil {
		t.Error("an unknown matcher matches")
	}
}

func FuzzExpand(f *testing.F) {
	f.Add("${o.a.1} and ${n}${")
	f.Fuzz(func(t *testing.T, s string) {
		if v, err := scope().Eval(s); err == nil {
			if problems, err := scope().Match(s, v); len(problems) > 0 || err != nil {
				t.Errorf("%q does not match its own value: %q, %v", s, problems, err)
			}
		}
	})
}
