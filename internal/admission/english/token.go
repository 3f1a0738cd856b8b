// Package english reads short English business messages by general means: it finds their sentences,
// clauses, numbers and dates, and tags the phrases of a lexicon. It knows nothing of any domain.
package english

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Kind is what a token is.
type Kind int

// The kinds of token.
const (
	Word Kind = iota
	Mark      // punctuation, or a sign such as $
	Number
	Code   // a number that is part of a name, as in A-12, or an ordinal
	Date   // one day
	Period // a month, or a stretch of days
)

// A Token is a word, a mark, a number or a date, however many words spell it.
type Token struct {
	Kind Kind
	// Stem is a word in lower case without its ending, a mark, or a number's digits.
	Stem  string
	Value float64
	// From and To are the first and last day of a Date or Period.
	From, To string
	// Tags are the lexicon's classes for the longest phrase that holds the token.
	Tags []string
	// Sentence and Clause count from 0 through the text.
	Sentence, Clause int

	word       string // before stemming
	start, end int
}

// A Text is a message, read.
type Text struct {
	source string
	Tokens Span
}

var (
	tokenPattern = regexp.MustCompile(`\d{4}[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\b(?:[01]?\d/20\d\d|20\d\d-[01]\d)\b|\d{1,3}(?:,\d{3})+(?:\.\d+)?\b|\d+(?:\.\d+)?|` +
		`\p{Lu}?\p{Ll}+(?:'\p{L}+)?|\p{L}+(?:'\p{L}+)?|\n\s*\n|\S`)
	typography = strings.NewReplacer("’", "'", "‘", "'", "\r", "")
	// contractions spells out what follows an apostrophe.
	contractions = map[string]string{"ll": "will", "d": "would", "re": "are", "ve": "have", "m": "am", "t": "not", "s": "'"}
	shortened    = map[string]string{"won": "will", "can": "can", "shan": "shall"}
)

// normalize undoes what could hide a word: typographic forms and invisible characters.
func normalize(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, typography.Replace(norm.NFKC.String(text)))
}

func scan(source string) (tokens Span) {
	for _, at := range tokenPattern.FindAllStringIndex(source, -1) {
		raw := strings.ToLower(source[at[0]:at[1]])
		add := func(kind Kind, word string) *Token {
			tokens = append(tokens, Token{Kind: kind, word: word, Stem: word, start: at[0], end: at[1]})
			if kind == Word {
				tokens[len(tokens)-1].Stem = stem(word)
			}
			return &tokens[len(tokens)-1]
		}
		first, _ := utf8.DecodeRuneInString(raw)
		head, tail, _ := strings.Cut(raw, "'")
		switch when := numericDate(raw); {
		case when.From != "":
			t := add(when.Kind, when.From)
			t.From, t.To = when.From, when.To
		case first >= '0' && first <= '9':
			kind, before := Number, strings.TrimSuffix(source[:at[0]], "-")
			if r, _ := utf8.DecodeLastRuneInString(before); unicode.IsLetter(r) {
				kind = Code
			}
			value, _ := strconv.ParseFloat(strings.ReplaceAll(raw, ",", ""), 64)
			add(kind, digits(value)).Value = value
		case first == '\n':
			add(Mark, "\n")
		case !unicode.IsLetter(first):
			add(Mark, raw)
		case raw == "cannot":
			add(Word, "can")
			add(Word, "not")
		case contractions[tail] == "":
			add(Word, raw)
		case tail == "s":
			add(Word, head)
			add(Mark, "'")
		default:
			if whole := shortened[head]; tail == "t" && whole != "" {
				head = whole
			} else if tail == "t" {
				head = strings.TrimSuffix(head, "n")
			}
			add(Word, head)
			add(Word, contractions[tail])
		}
	}
	return tokens
}

func digits(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// numericDate reads a day or a month in figures. Where either could be the month, the day comes first.
func numericDate(raw string) Token {
	if len(raw) < len("1/2027") {
		return Token{}
	}
	for _, layout := range []string{time.DateOnly, "2006/01/02", "2/1/2006", "2.1.2006", "1/2/2006"} {
		if day, err := time.Parse(layout, raw); err == nil {
			return between(day, day)
		}
	}
	for _, layout := range []string{"1/2006", "2006-01"} {
		if first, err := time.Parse(layout, raw); err == nil {
			return between(first, first.AddDate(0, 1, -1))
		}
	}
	return Token{}
}

// stem cuts a regular ending, so that hope, hopes, hoped and hoping are one word. It leaves enough of a
// word that "note" does not become "not".
func stem(word string) string {
	const shortest = 3
	for _, ending := range []string{"ings", "ing", "ed", "s"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "eed") {
			if n := len(rest); ending != "s" && rest[n-1] == rest[n-2] && !strings.Contains("slfzd", rest[n-1:]) {
				return rest[:n-1]
			} else if ending != "s" && n == shortest && !strings.ContainsAny(rest[:1], "aeiou") && strings.ContainsAny(rest[1:2], "aeiou") && !strings.ContainsAny(rest[2:], "aeiouwxy") {
				return rest + "e"
			}
			word = rest
			break
		}
	}
	if len(word) > shortest+1 {
		word = strings.TrimRight(strings.TrimSuffix(word, "e"), "l")
	}
	return word
}

// divide numbers the sentences and clauses.
func (t *Text) divide() {
	sentence, clause := 0, 0
	for i := range t.Tokens {
		token := &t.Tokens[i]
		if token.Is("condition", "contrast") && (i == 0 || !t.Tokens[i-1].Is("condition", "contrast")) {
			clause++
		}
		token.Sentence, token.Clause = sentence, clause
		if token.Kind != Mark {
			continue
		}
		next, _ := utf8.DecodeRuneInString(t.source[token.end:])
		switch {
		case token.Stem == "\n", strings.Contains(".!?", token.Stem) && unicode.IsSpace(next) && !token.Is("abbreviation"):
			sentence, clause = sentence+1, clause+1
		case strings.Contains(",;()—–", token.Stem):
			clause++
		}
	}
}

// Quoting returns the numbers of the sentences that a quote overlaps, wherever it occurs. An empty
// quote overlaps them all.
func (t *Text) Quoting(quote string) map[int]bool {
	words := strings.Fields(normalize(quote))
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	places := [][]int{{0, len(t.source)}}
	if pattern, err := regexp.Compile(strings.Join(words, `\s+`)); err == nil && len(words) > 0 {
		places = pattern.FindAllStringIndex(t.source, 16)
	}
	sentences := map[int]bool{}
	for _, token := range t.Tokens {
		for _, at := range places {
			if token.start < at[1] && token.end > at[0] {
				sentences[token.Sentence] = true
			}
		}
	}
	return sentences
}

// Words returns the stretch of the text that a span of it covers.
func (t *Text) Words(s Span) string {
	return strings.Join(strings.Fields(t.source[s[0].start:s[len(s)-1].end]), " ")
}
