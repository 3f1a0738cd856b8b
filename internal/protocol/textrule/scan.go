package textrule

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A token is a word, which has a key, or a mark.
type token struct {
	key        string
	numeral    string // of a number, without its commas
	per        string // what the number is out of, if it says
	start, end int    // in the text as it was sent
	indent     int    // of a newline: the spaces after it
	class      class
	invariant  int // one more than the position of the invariant that it names
	part       class
	mark       rune
	source     bool // it names a source
	identifier bool // it was written with an underscore
	quoted     bool
}

func (t *token) is(c class) bool { return t.class&c != 0 }
func (t *token) word() bool      { return t.mark == 0 }
func (t *token) subject() bool   { return t.invariant > 0 || t.is(subjects) }

// foreign reports whether t has a letter beyond ASCII, and so is likely in another language.
func (t *token) foreign() bool { return utf8.RuneCountInString(t.key) != len(t.key) }

// among reports whether t is one of the given marks.
func (t *token) among(marks string) bool { return t.mark != 0 && strings.ContainsRune(marks, t.mark) }

const dropped rune = -1

func (g *Grammar) fold(c rune) rune {
	if 0xFF01 <= c && c <= 0xFF5E { // full width
		c -= 0xFEE0
	}
	for _, f := range g.folds {
		switch {
		case c < f.first || c > f.last:
		case len(f.to) == 0:
			return dropped
		default:
			return f.to[int(c-f.first)%len(f.to)]
		}
	}
	return c
}

// A scanner holds a folded text.
type scanner struct {
	folded  []rune
	offsets []int32 // where each folded character began in the text
	keys    []byte  // of its words, one after another
	keyEnds []int   // where each token's ends
}

func (s *scanner) at(i int) rune {
	if i < 0 || i >= len(s.folded) {
		return ' '
	}
	return s.folded[i]
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func isLetter(c rune) bool {
	return 'a' <= c && c <= 'z' || isDigit(c) || c >= utf8.RuneSelf && c != '—' && c != '→'
}

// scan folds text into tokens, which must be empty, after a newline that stands for the start of the first line.
func (s *scanner) scan(g *Grammar, text string, tokens []token) []token {
	s.folded, s.offsets = append(s.folded[:0], '\n'), append(s.offsets[:0], 0)
	for i, c := range text {
		if c < utf8.RuneSelf {
			c = g.foldASCII[c]
		} else {
			c = g.fold(c)
		}
		if c != dropped {
			s.folded, s.offsets = append(s.folded, c), append(s.offsets, int32(i)) //nolint:gosec // a bounded text
		}
	}
	s.keys, s.keyEnds = s.keys[:0], s.keyEnds[:0]
	for i := 0; i < len(s.folded); {
		c, next := s.folded[i], s.at(i+1)
		t, end := token{mark: c}, i+1
		switch {
		case c == ' ' || c == '_':
			i++
			continue
		case isLetter(c) || c == '-' && isDigit(next) && !isLetter(s.at(i-1)):
			end = s.wordEnd(end)
			t = s.word(i, end)
		case c == '\n':
			for s.at(end+t.indent) == ' ' && end+t.indent < len(s.folded) {
				t.indent++
			}
		case (c == '-' || c == '=') && next == '>':
			t.mark, end = '→', i+2
		case c == '/' && next == '>':
			t.mark, end = ',', i+2
		case c == '-':
			t.mark = '—'
		case c == '\'' && isLetter(s.at(i-1)):
			t.mark = closingQuote
		}
		last := int(s.offsets[end-1])
		_, size := utf8.DecodeRuneInString(text[last:])
		t.start, t.end = int(s.offsets[i]), last+size
		tokens, s.keyEnds, i = append(tokens, t), append(s.keyEnds, len(s.keys)), end
	}
	keys, from := string(s.keys), 0 // One allocation serves them all.
	for i, to := range s.keyEnds {
		tokens[i].key, from = keys[from:to], to
	}
	return tokens
}

// closingQuote is the mark of a ' after a letter, which cannot open a quotation. No folded text has it.
const closingQuote = '’'

// wordEnd returns the end of the word whose last character so far is at i-1.
func (s *scanner) wordEnd(i int) int {
	for {
		c, next := s.at(i), i+1
		for c == '_' && s.at(next) == '_' {
			next++
		}
		joins := (c == '_' || c == '-' || c == '.' || c == '\'') && isLetter(s.at(next)) ||
			c == ',' && isDigit(s.at(i-1)) && isDigit(s.at(next))
		if !isLetter(c) && !joins {
			return i
		}
		i = next
	}
}

var numeral = regexp.MustCompile(`^-?[0-9]+(,[0-9]{3})*(\.[0-9]+)?$`)

const maxNumeral = 20

// word returns a token without its key, which it adds to keys.
func (s *scanner) word(from, to int) (t token) {
	word := s.folded[from:to]
	if first := word[0]; (isDigit(first) || first == '-') && len(word) <= maxNumeral && numeral.MatchString(string(word)) {
		t.numeral = strings.ReplaceAll(string(word), ",", "")
	}
	if n := len(word); n > 2 && word[n-2] == '\'' && word[n-1] == 's' {
		word = word[:n-2]
	}
	begin := len(s.keys)
	for _, c := range word {
		t.identifier = t.identifier || c == '_'
		switch {
		case isLetter(c):
			s.keys = utf8.AppendRune(s.keys, c)
		case c != '\'' && len(s.keys) > begin && s.keys[len(s.keys)-1] != ' ':
			s.keys = append(s.keys, ' ')
		}
	}
	return t
}

// joinKeys returns the keys of the words among tokens, with spaces between.
func joinKeys(tokens []token) string {
	var b strings.Builder
	for i := range tokens {
		if tokens[i].word() {
			if b.Len() > 0 {
				b.WriteByte(' ')
			}
			b.WriteString(tokens[i].key)
		}
	}
	return b.String()
}
