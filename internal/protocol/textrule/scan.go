package textrule

import (
	"regexp"
	"slices"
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
	letters []byte  // the keys of its words, each with a space after it
	words   string  // the same, once the scan is over
	starts  []int   // where each token's key begins in them, and then their length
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

// foldText starts with a newline, which stands for the start of the first line.
func (s *scanner) foldText(g *Grammar, text string) {
	folded, offsets := slices.Grow(s.folded[:0], len(text)+1)[:len(text)+1], slices.Grow(s.offsets[:0], len(text)+1)[:len(text)+1]
	folded[0], offsets[0] = '\n', 0
	n := 1
	for i, c := range text {
		if c < utf8.RuneSelf {
			c = g.foldASCII[c]
		} else {
			c = g.fold(c)
		}
		if c != dropped {
			folded[n], offsets[n] = c, int32(i) //nolint:gosec // a bounded text
			n++
		}
	}
	s.folded, s.offsets = folded[:n], offsets[:n]
}

// scan folds text into tokens, which must be empty.
func (s *scanner) scan(g *Grammar, text string, tokens []token) []token {
	s.foldText(g, text)
	s.letters, s.starts = s.letters[:0], append(s.starts[:0], 0)
	for i := 0; i < len(s.folded); {
		c, end := s.folded[i], i+1
		if c == ' ' || c == '_' {
			i++
			continue
		}
		tokens = append(tokens, token{})
		t := &tokens[len(tokens)-1]
		t.mark = c
		switch next := s.at(end); {
		case isLetter(c) || c == '-' && isDigit(next) && !isLetter(s.at(i-1)):
			t.mark, end = 0, s.word(t, i)
			s.letters = append(s.letters, ' ')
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
		s.starts, i = append(s.starts, len(s.letters)), end
	}
	s.words = string(s.letters) // One allocation serves all the keys.
	for i := range tokens {
		if tokens[i].word() {
			tokens[i].key = s.keyFrom(i, i)
		}
	}
	return tokens
}

// keyFrom is joinKeys for the tokens of the last scan from first to last, which must be words.
func (s *scanner) keyFrom(first, last int) string {
	return s.words[s.starts[first] : s.starts[last+1]-1]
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

// word reads the word that begins at from into t, but for its key, which it adds to letters. It returns the word's end.
func (s *scanner) word(t *token, from int) (to int) {
	begin, letters := len(s.letters), s.letters
	for to = from; to < len(s.folded) && 'a' <= s.folded[to] && s.folded[to] <= 'z'; to++ {
		letters = append(letters, byte(s.folded[to])) //nolint:gosec // a letter of ASCII
	}
	if s.letters = letters; s.at(to) == ' ' { // So most words end.
		return to
	}
	rest := to - from
	to = s.wordEnd(max(to, from+1))
	word := s.folded[from:to]
	if first := word[0]; (isDigit(first) || first == '-') && len(word) <= maxNumeral {
		if written := string(word); !slices.ContainsFunc(word, func(c rune) bool { return !isDigit(c) }) || numeral.MatchString(written) {
			t.numeral = strings.ReplaceAll(written, ",", "")
		}
	}
	if n := len(word); n > 2 && word[n-2] == '\'' && word[n-1] == 's' {
		word = word[:n-2]
	}
	for _, c := range word[rest:] {
		t.identifier = t.identifier || c == '_'
		switch {
		case isLetter(c):
			letters = utf8.AppendRune(letters, c)
		case c != '\'' && len(letters) > begin && letters[len(letters)-1] != ' ':
			letters = append(letters, ' ')
		}
	}
	s.letters = letters
	return to
}

// joinKeys returns the keys of the words among tokens, with spaces between.
func joinKeys(tokens []token) string {
	var b strings.Builder
	b.Grow(32)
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
