package v1

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed rule-v1.json
var ruleV1 []byte

// version1 panics if the embedded file is faulty, which no input can cause and every test would show.
var version1 = sync.OnceValue(func() *grammar { return load(ruleV1) })

// A symbol is a word of the vocabulary, a kind of mark, or a kind of other word.
type symbol uint16

// The symbols that the interpreter itself gives or looks for.
const (
	symNone symbol = iota
	symWord
	symParticiple
	symIdentifier
	symNumber
	symName
	symAlias
	symQuote
	symMark
	symDot
	symNewline
	symQuoteMark
	symColon
	symBar
)

var builtinSymbols = []string{"", "WORD", "PARTICIPLE", "ID", "NUMBER", "NAME", "ALIAS", "QUOTE", "MARK", "DOT", "NL", "QUOTEMARK", ":", "BAR"}

// Each symbol is one character to the regexp package, and all are of one width in UTF-8.
const (
	firstRune   = 0x1000
	symbolBytes = 3
)

func (s symbol) rune() rune { return firstRune + rune(s) }

// A grammar is the data file, and the tables made from it.
type grammar struct {
	Fold     []foldRange
	Marks    map[string]string
	Lists    map[string][]string
	Meanings map[string]wordSet
	Synonyms []wordSet
	Phrases  map[string][]string
	Voices   map[string][]string
	Rules    []*rule

	foldASCII                         [utf8.RuneSelf]rune
	marks                             [utf8.RuneSelf]symbol
	words                             map[string]symbol
	meanings                          map[string]string
	reserved, prefixes, states, vague wordSet
	goes, halts                       wordSet
	classes                           map[string]string // translated lists and phrases, by reference
	listed                            map[string][]rune // the members of lists, by reference
	all                               []*pattern        // of the rules, in order
	filter                            *filter
}

type rule struct {
	Name, Field, Says, After string
	Unless, Patterns         []string

	after  *pattern
	voices []*voice
}

// A voice is a way of speaking that asserts nothing, such as quoting or supposing.
type voice struct{ patterns []*pattern }

type pattern struct {
	source, expression string
	rule               *rule
	regexp             func() *regexp.Regexp // compiled when first needed
}

// A wordSet is written as one string, with spaces between the words.
type wordSet map[string]bool

func (s *wordSet) UnmarshalText(text []byte) error {
	*s = wordSet{}
	for word := range strings.FieldsSeq(string(text)) {
		(*s)[word] = true
	}
	return nil
}

// A foldRange is written as ["FIRST-LAST", "replacements"], with code points in hexadecimal.
type foldRange struct {
	first, last rune
	to          string
}

func (f *foldRange) UnmarshalJSON(data []byte) error {
	var pair [2]string
	if err := json.Unmarshal(data, &pair); err != nil {
		return err
	}
	f.to = pair[1]
	_, err := fmt.Sscanf(pair[0], "%x-%x", &f.first, &f.last)
	return err
}

const dropped rune = -1

func (g *grammar) fold(c rune) rune {
	for _, f := range g.Fold {
		switch {
		case c < f.first || c > f.last:
		case f.to == "":
			return dropped
		default:
			return rune(f.to[int(c-f.first)%len(f.to)])
		}
	}
	return c
}

func load(data []byte) *grammar {
	g := &grammar{words: map[string]symbol{}, meanings: map[string]string{}, classes: map[string]string{}, listed: map[string][]rune{}}
	if err := json.Unmarshal(data, g); err != nil {
		panic(err)
	}
	for _, name := range builtinSymbols {
		g.intern(name)
	}
	for c := range rune(utf8.RuneSelf) {
		g.foldASCII[c], g.marks[c] = g.fold(c), symMark
		if name, ok := g.Marks[string(c)]; ok {
			g.marks[c] = g.intern(name)
		}
	}
	for meaning, words := range g.Meanings {
		for word := range words {
			g.meanings[word] = meaning
		}
	}
	g.reserved, g.prefixes, g.states, g.vague = g.list("reserved"), g.list("prefix"), g.list("state"), g.list("vague")
	g.goes, g.halts = g.list("go"), g.list("halting")
	for name := range g.Lists {
		g.translate("@" + name)
	}
	voices := map[string]*voice{}
	for name, sources := range g.Voices {
		voices[name] = &voice{}
		for _, source := range sources {
			voices[name].patterns = append(voices[name].patterns, g.pattern(source, "", nil))
		}
	}
	for _, r := range g.Rules {
		if r.After != "" {
			r.after = g.pattern("("+r.After+")", "$", r)
		}
		for _, name := range r.Unless {
			r.voices = append(r.voices, voices[name])
		}
		for _, source := range r.Patterns {
			g.all = append(g.all, g.pattern(source, "", r))
		}
	}
	g.filter = newFilter(g.all, len(g.words))
	return g
}

func (g *grammar) intern(word string) symbol {
	s, ok := g.words[word]
	if !ok {
		s = symbol(len(g.words)) //nolint:gosec // a few thousand
		g.words[word] = s
	}
	return s
}

// list returns the members of a list, with those of the lists that it names.
func (g *grammar) list(name string) wordSet {
	lines, ok := g.Lists[name]
	if !ok {
		panic("text rule: no list @" + name)
	}
	set := wordSet{}
	for word := range strings.FieldsSeq(strings.Join(lines, " ")) {
		if inner, ok := strings.CutPrefix(word, "@"); ok {
			for w := range g.list(inner) {
				set[w] = true
			}
		} else {
			set[word] = true
		}
	}
	return set
}

func (g *grammar) pattern(source, suffix string, r *rule) *pattern {
	p := &pattern{source: source, expression: g.translate(source) + suffix, rule: r}
	p.regexp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(p.expression) })
	return p
}

var patternItem = regexp.MustCompile(`\[[^\]]*\]|\{[0-9,]+\}|[@$]?[A-Za-z0-9_'-]+|[^ ]`)

// translate rewrites a pattern over words as a regular expression over their characters.
func (g *grammar) translate(source string) string {
	var b strings.Builder
	for _, item := range patternItem.FindAllString(source, -1) {
		switch item[0] {
		case '(':
			b.WriteString("(?:")
		case '<':
			b.WriteByte('(')
		case '>':
			b.WriteByte(')')
		case ')', '|', '?', '*', '+', '{':
			b.WriteString(item)
		case '[', '@', '$':
			if _, ok := g.classes[item]; !ok {
				g.classes[item] = g.expand(item)
			}
			b.WriteString(g.classes[item])
		default:
			b.WriteRune(g.intern(item).rune())
		}
	}
	return b.String()
}

// expand translates a class, or a reference to a list or phrase.
func (g *grammar) expand(item string) string {
	if item[0] == '$' {
		alternatives, ok := g.Phrases[item[1:]]
		if !ok {
			panic("text rule: no phrase " + strconv.Quote(item))
		}
		return g.translate("(" + strings.Join(alternatives, "|") + ")")
	}
	body, negated := strings.CutPrefix(strings.Trim(item, "[]"), "^")
	var members []rune
	for word := range strings.FieldsSeq(body) {
		if word[0] != '@' {
			members = append(members, g.intern(word).rune())
			continue
		}
		if g.listed[word] == nil {
			for w := range g.list(word[1:]) {
				g.listed[word] = append(g.listed[word], g.intern(w).rune())
			}
		}
		members = append(members, g.listed[word]...)
	}
	slices.Sort(members)
	if negated {
		return "[^" + string(members) + "]"
	}
	return "[" + string(members) + "]"
}
