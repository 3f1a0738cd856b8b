package english

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// A Lexicon tags phrases with their classes. Where phrases overlap, the first and then the longest wins,
// so "no later than" is no negation. Three classes shape a text: "condition" and "contrast" start a
// clause, and the full stop of an "abbreviation" ends no sentence.
type Lexicon struct {
	phrases map[string][]phrase // by their stems
	longest int
}

type phrase struct {
	class string
	words Span
}

// classes returns those of the phrases that a span spells. A word that the lexicon writes as a participle
// matches only that form, since "provided" and "willing" are not "provide" and "will".
func (l *Lexicon) classes(s Span) (classes []string) {
	for _, p := range l.phrases[s.key()] {
		if slices.EqualFunc(p.words, s, func(want, got Token) bool {
			return want.word == got.word || !strings.HasSuffix(want.word, "ing") && !strings.HasSuffix(want.word, "ed")
		}) {
			classes = append(classes, p.class)
		}
	}
	return classes
}

// NewLexicon takes the phrases of each class.
func NewLexicon(classes map[string][]string) *Lexicon {
	l := &Lexicon{phrases: map[string][]phrase{}}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		for _, text := range classes[class] {
			tokens := scan(normalize(text))
			l.phrases[tokens.key()], l.longest = append(l.phrases[tokens.key()], phrase{class, tokens}), max(l.longest, len(tokens))
		}
	}
	return l
}

func (s Span) key() string {
	stems := make([]string, len(s))
	for i, t := range s {
		stems[i] = t.Stem
	}
	return strings.Join(stems, " ")
}

// Read reads a message that was written on a given day.
func (l *Lexicon) Read(text string, written time.Time) *Text {
	t := &Text{source: normalize(text)}
	t.Tokens = scan(t.source).fold(number).fold(calendar{written}.date)
	for rest := t.Tokens; len(rest) > 0; {
		n := min(l.longest, len(rest))
		for n > 1 && l.classes(rest[:n]) == nil {
			n--
		}
		tags := l.classes(rest[:n])
		for i := range n {
			rest[i].Tags = tags
		}
		rest = rest[max(n, 1):]
	}
	t.divide()
	return t
}

// Terms reads a name or a short value, such as "EUR 900", into its words and numbers.
func Terms(value string) Span {
	return scan(normalize(value)).fold(number).Without(func(t Token) bool { return t.Kind == Mark })
}

// A Span is some of a text's tokens, in order.
type Span []Token

// Is reports whether the token has any of the tags.
func (t Token) Is(tags ...string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(t.Tags, tag) })
}

// Continuous reports whether the token is a word in -ing.
func (t Token) Continuous() bool { return strings.HasSuffix(t.word, "ing") }

// Has reports whether some token has any of the tags.
func (s Span) Has(tags ...string) bool {
	return slices.ContainsFunc(s, func(t Token) bool { return t.Is(tags...) })
}

// Holds reports whether some token has the stem.
func (s Span) Holds(stem string) bool {
	return slices.ContainsFunc(s, func(t Token) bool { return t.Stem == stem })
}

// Without returns a copy of the span without the tokens that drop accepts.
func (s Span) Without(drop func(Token) bool) Span { return slices.DeleteFunc(slices.Clone(s), drop) }

// Find returns the index just past the first place where the terms occur in a row, whatever the marks
// between them, or 0 if there is none.
func (s Span) Find(terms Span) int {
	for start := range s {
		matched := 0
		for i := start; i < len(s) && matched < len(terms); i++ {
			if s[i].Stem == terms[matched].Stem {
				if matched++; matched == len(terms) {
					return i + 1
				}
			} else if s[i].Kind != Mark || matched == 0 {
				break
			}
		}
	}
	return 0
}

// Before returns up to n tokens that precede the one at an index, within its clause.
func (s Span) Before(i, n int) Span {
	start := i
	for start > 0 && i-start < n && s[start-1].Clause == s[i].Clause {
		start--
	}
	return s[start:i]
}

// After returns up to n tokens that follow the one at an index, within its clause.
func (s Span) After(i, n int) Span {
	end := i + 1
	for end < len(s) && end-i <= n && s[end].Clause == s[i].Clause {
		end++
	}
	return s[i+1 : end]
}

// Sentences splits the span into its sentences.
func (s Span) Sentences() []Span { return s.split(func(t Token) int { return t.Sentence }) }

// Clauses splits the span into its clauses.
func (s Span) Clauses() []Span { return s.split(func(t Token) int { return t.Clause }) }

func (s Span) split(part func(Token) int) (parts []Span) {
	start := 0
	for i := range s {
		if i+1 == len(s) || part(s[i+1]) != part(s[i]) {
			parts, start = append(parts, s[start:i+1]), i+1
		}
	}
	return parts
}
