package textrule

import (
	"maps"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
)

// These are the limits on patterns that the annex promises, and that make engines agree.
func TestPatternsKeepToTheSubset(t *testing.T) {
	g := version1()
	patterns := slices.Clone(g.all)
	for _, r := range g.Rules {
		if r.after != nil {
			patterns = append(patterns, r.after)
		}
		for _, v := range r.voices {
			patterns = append(patterns, v.patterns...)
		}
	}
	for _, p := range patterns {
		tree := mustParse(t, p)
		if canBeEmpty(tree) {
			t.Errorf("%s: can match nothing", p.source)
		}
		walk(tree, func(re *syntax.Regexp) {
			switch re.Op {
			case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat, syntax.OpQuest:
				if canBeEmpty(re.Sub[0]) || re.Sub[0].MaxCap() > 0 || re.Flags&syntax.NonGreedy != 0 {
					t.Errorf("%s: a repetition is lazy, holds the capture or can be of nothing", p.source)
				}
			case syntax.OpAlternate:
				if re.MaxCap() > 0 {
					t.Errorf("%s: the capture is in an alternative", p.source)
				}
			default:
			}
		})
	}
}

func TestRulesHaveWhatTheirComparisonNeeds(t *testing.T) {
	g := version1()
	marks := []rune{symMark.rune(), symDot.rune()}
	for _, s := range g.marks {
		marks = append(marks, s.rune())
	}
	for _, p := range g.all {
		tree, field := mustParse(t, p), p.rule.Field
		if captures := tree.MaxCap(); captures > 1 || captures == 0 && field != "explanation" && p.rule.Says == "" {
			t.Errorf("%s: has %d captures", p.source, captures)
		}
		if !needs(tree, func(c rune) bool { return !slices.Contains(marks, c) }) {
			t.Errorf("%s: can match without a word", p.source)
		}
		ofInvariant := slices.Contains([]string{"value", "epistemic_status", "authority_source", "provenance"}, field)
		if ofInvariant && !needs(tree, func(c rune) bool { return c == symName.rune() || c == symAlias.rune() }) {
			t.Errorf("%s: can match without naming an invariant", p.source)
		}
		walk(tree, func(re *syntax.Regexp) {
			if re.Op == syntax.OpStar || re.Op == syntax.OpPlus {
				t.Errorf("%s: is unbounded", p.source)
			}
		})
	}
}

func TestNothingInTheFileIsUnusedOrMisspelt(t *testing.T) {
	g := version1()
	references := strings.FieldsFunc(string(ruleV1), func(c rune) bool { return strings.ContainsRune(` "()[]<>{?*+|`, c) })
	for name := range g.Lists {
		if !slices.Contains(references, "@"+name) && !slices.Contains([]string{"reserved", "prefix", "vague", "halting"}, name) {
			t.Errorf("the list %s is unused", name)
		}
	}
	for name := range g.Phrases {
		if g.classes["$"+name] == "" {
			t.Errorf("the phrase %s is unused", name)
		}
	}
	for word := range g.words {
		if slices.Contains(builtinSymbols, word) || slices.Contains(slices.Collect(maps.Values(g.Marks)), word) {
			continue
		}
		if tokens := new(scanner).scan(g, "a"+word, nil); len(tokens) != 1 && word != "'s" || word != strings.ToLower(word) {
			t.Errorf("%q is neither a word nor a symbol", word)
		}
	}
}

func mustParse(t *testing.T, p *pattern) *syntax.Regexp {
	t.Helper()
	tree, err := syntax.Parse(p.expression, syntax.Perl)
	if err != nil {
		t.Fatalf("%s: %v", p.source, err)
	}
	return tree
}

func walk(re *syntax.Regexp, visit func(*syntax.Regexp)) {
	visit(re)
	for _, sub := range re.Sub {
		walk(sub, visit)
	}
}

func canBeEmpty(re *syntax.Regexp) bool { return !needs(re, func(rune) bool { return true }) }

// needs reports whether every match of re has a character that is wanted.
func needs(re *syntax.Regexp, wanted func(rune) bool) bool {
	sub := func(re *syntax.Regexp) bool { return needs(re, wanted) }
	switch re.Op {
	case syntax.OpLiteral:
		return slices.ContainsFunc(re.Rune, wanted)
	case syntax.OpCharClass:
		for pair := range slices.Chunk(re.Rune, 2) {
			for c := max(pair[0], firstRune); c <= pair[1] && int(c-firstRune) < len(version1().words); c++ {
				if !wanted(c) {
					return false
				}
			}
		}
		return true
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, sub)
	case syntax.OpRepeat:
		return re.Min > 0 && sub(re.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(re *syntax.Regexp) bool { return !sub(re) })
	default:
		return false
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(ruleV1)
	}
}
