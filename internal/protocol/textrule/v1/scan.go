package v1

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A token is a word or a mark.
type token struct {
	text       string // folded
	start, end int32  // in the text as it was sent
	invariant  int32  // for symName and symAlias
	symbol     symbol
	word       bool
	quoted     bool // it stood alone between quotation marks
}

// key is the form in which names and values are compared.
func key(text string) string {
	if strings.IndexByte(text, '_') < 0 && strings.IndexByte(text, '-') < 0 {
		return text
	}
	var buf [64]byte
	return string(appendKey(buf[:0], text))
}

func appendKey(b []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c != '_' && c != '-' {
			b = append(b, c)
		}
	}
	return b
}

func joinKeys(tokens []token) string {
	var buf [64]byte
	b := buf[:0]
	for _, t := range tokens {
		b = appendKey(b, t.text)
	}
	return string(b)
}

// A scanner holds the buffers of scan.
type scanner struct {
	folded  []byte
	offsets []int32 // for each folded byte, where its character began in the text
}

// scan folds text and appends its tokens, which have no symbols yet.
func (s *scanner) scan(g *grammar, text string, tokens []token) []token {
	f := s.fold(g, text)
	for i := 0; i < len(f); {
		if f[i] == ' ' || f[i] == '_' {
			i++
			continue
		}
		end := i + 1
		word := isLetter[f[i]] || f[i] == '-' && isDigit(at(f, i+1)) && !isLetter[at(f, i-1)]
		if word {
			end = wordEnd(f, end)
		} else if isClitic(f, i) {
			word, end = true, i+2
		}
		t := token{text: f[i:end], start: s.offsets[i], end: s.offsets[end-1] + 1, word: word}
		for int(t.end) < len(text) && !utf8.RuneStart(text[t.end]) {
			t.end++
		}
		if f[i] == '.' && isLetter[at(f, i-1)] && isLetter[at(f, i+1)] {
			t.symbol = symDot
		}
		tokens = append(tokens, t)
		i = end
	}
	return tokens
}

func (s *scanner) fold(g *grammar, text string) string {
	folded, offsets := s.folded[:0], s.offsets[:0]
	for i, c := range text {
		if c < utf8.RuneSelf {
			c = g.foldASCII[c]
		} else {
			c = g.fold(c)
		}
		switch {
		case c == dropped:
		case c < utf8.RuneSelf:
			folded, offsets = append(folded, byte(c)), append(offsets, int32(i)) //nolint:gosec // ASCII, in a bounded text
		default:
			for folded = utf8.AppendRune(folded, c); len(offsets) < len(folded); {
				offsets = append(offsets, int32(i)) //nolint:gosec // a bounded text
			}
		}
	}
	s.folded, s.offsets = folded, offsets
	return string(folded)
}

// wordEnd returns the end of the word whose last character so far is f[i-1].
func wordEnd(f string, i int) int {
	for i < len(f) {
		if isLetter[f[i]] {
			i++
			continue
		}
		next := i + 1
		switch c := f[i]; {
		case c == '_':
			for at(f, next) == '_' {
				next++
			}
			if !isLetter[at(f, next)] {
				return i
			}
		case (c == '-' || c == '\'') && isLetter[at(f, next)] && !isClitic(f, i):
		case (c == '.' || c == ',') && isDigit(f[i-1]) && isDigit(at(f, next)):
		default:
			return i
		}
		i = next
	}
	return i
}

// isClitic reports whether f[i:] begins with the 's that ends a word, which is a word of its own.
func isClitic(f string, i int) bool {
	return f[i] == '\'' && isLetter[at(f, i-1)] && at(f, i+1) == 's' && !isLetter[at(f, i+2)]
}

// isLetter tells the bytes of the characters that words are made of.
var isLetter = func() (is [256]bool) {
	for c := range is {
		is[c] = c >= utf8.RuneSelf || 'a' <= c && c <= 'z' || '0' <= c && c <= '9'
	}
	return is
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return ' '
	}
	return s[i]
}

var numeral = regexp.MustCompile(`^-?[0-9]+(,[0-9]{3})*(\.[0-9]+)?(e-?[0-9]{1,2})?$`)

// classify gives each token that has none its symbol.
func (g *grammar) classify(tokens []token) {
	for i := range tokens {
		t := &tokens[i]
		switch {
		case t.symbol != symNone:
		case !t.word:
			t.symbol = g.marks[t.text[0]]
		case (isDigit(t.text[0]) || t.text[0] == '-') && len(t.text) <= 32 && numeral.MatchString(t.text):
			t.symbol = symNumber
		default:
			if t.symbol = g.words[t.text]; t.symbol != symNone {
				break
			}
			t.symbol = shape(t.text)
		}
	}
}

// shape returns the symbol of a word outside the vocabulary.
func shape(word string) symbol {
	switch {
	case strings.IndexByte(word, '_') >= 0:
		return symIdentifier
	case strings.HasSuffix(word, "ed"):
		return symParticiple
	default:
		return symWord
	}
}
