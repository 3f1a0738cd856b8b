package english

import (
	"math"
	"slices"
	"strings"
	"time"
)

var (
	numberWords = func() map[string]float64 {
		words := map[string]float64{}
		for i, w := range strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen") {
			words[w] = float64(i)
		}
		for i, w := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
			words[w] = float64(20 + 10*i)
		}
		return words
	}()
	scales   = map[string]float64{"dozen": 12, "hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}
	ordinals = []string{"st", "nd", "rd", "th"}
	// ordinalWords is indexed by value.
	ordinalWords = strings.Fields("zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth " +
		"thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")
)

// at returns the token at an index, or an empty mark beyond either end.
func (s Span) at(i int) Token {
	if i < 0 || i >= len(s) {
		return Token{Kind: Mark}
	}
	return s[i]
}

// skip returns the index past any of these words.
func (s Span) skip(i int, words ...string) int {
	for slices.Contains(words, s.at(i).word) {
		i++
	}
	return i
}

// fold replaces each run of tokens that read accepts by the one that it returns.
func (s Span) fold(read func(rest Span) (Token, int)) (folded Span) {
	for len(s) > 0 {
		t, n := read(s)
		if n == 0 {
			t, n = s[0], 1
		}
		t.start, t.end = s[0].start, s[n-1].end
		folded, s = append(folded, t), s[n:]
	}
	return folded
}

// number reads "thirty-two thousand", "32k", "32 000" and the like.
func number(s Span) (Token, int) {
	var total, group float64
	n := 0
	if s[0].Kind == Number {
		group, n = s[0].Value, 1
		for ; s[0].end-s[0].start <= 3 && s.isThousands(n); n++ {
			group = 1000*group + s[n].Value
		}
	} else if s[0].word == "a" && scales[s.at(1).word] > 0 {
		group, n = 1, 1
	}
	for {
		next := n
		if n > 0 && (s.at(n).word == "-" || s.at(n).word == "and" && scales[s[n-1].word] > 0) {
			next++
		}
		small, isSmall := numberWords[s.at(next).word]
		switch scale := scales[s.at(next).word]; {
		case isSmall && (n == 0 || scales[s[n-1].word] > 0 || small < 10 && numberWords[s[n-1].word] >= 20):
			group += small
		case scale > 100 && n > 0:
			total, group = total+group*scale, 0
		case scale > 0 && n > 0:
			group *= scale
		default:
			value := math.Round((total+group)*1e9) / 1e9
			if n == 1 && s[0].word == "one" {
				return Token{Kind: Word, Stem: "one", word: "one", Value: 1}, 1 // It is as often a pronoun.
			}
			return Token{Kind: Number, Stem: digits(value), word: digits(value), Value: value}, n
		}
		n = next + 1
	}
}

// isThousands reports whether the token at an index is three digits, one space after the token before.
func (s Span) isThousands(i int) bool {
	t := s.at(i)
	return t.Kind == Number && t.end-t.start == 3 && t.Value == math.Trunc(t.Value) && t.start == s[i-1].end+1
}

func month(word string) time.Month {
	for m := time.January; m <= time.December; m++ {
		if name := strings.ToLower(m.String()); word == name || word == name[:3] || word == "sept" && m == time.September {
			return m
		}
	}
	return 0
}

// day reads a day of the month at an index, and returns the index after it.
func (s Span) day(i int) (day, next int) {
	t, unit := s.at(i), s.skip(i+1, "-")
	if n := slices.Index(ordinalWords[:10], s.at(unit).word); n > 0 && (t.Value == 20 || t.Value == 30) {
		return int(t.Value) + n, unit + 1
	}
	if t.Kind == Number && t.Value >= 1 && t.Value <= 31 && t.Value == math.Trunc(t.Value) {
		return int(t.Value), s.skip(i+1, ordinals...)
	}
	if n := slices.Index(ordinalWords, t.word); n > 0 {
		return n, i + 1
	} else if t.word == "thirtieth" {
		return 30, i + 1
	}
	return 0, i
}

// calendar reads dates in a message of a given day. A date without a year is the nearest such.
type calendar struct{ today time.Time }

func between(from, to time.Time) Token {
	t := Token{Kind: Period, From: from.Format(time.DateOnly), To: to.Format(time.DateOnly)}
	if t.Stem = t.From; t.From == t.To {
		t.Kind = Date
	}
	return t
}

func (c calendar) date(s Span) (Token, int) {
	if t, n := c.days(s); n > 0 {
		return t, n
	}
	edge, i := "", 0
	switch next := s.skip(1, "-", "of", "the"); {
	case s[0].word == "last" && s.at(1).word == "day":
		edge, i = "end", s.skip(2, "of", "the")
	case slices.Contains([]string{"end", "close"}, s[0].word):
		edge, i = "end", next
	case slices.Contains([]string{"start", "beginning"}, s[0].word):
		edge, i = "start", next
	}
	t, n := c.plain(s[min(i, len(s)):], edge != "")
	if n == 0 {
		return t, 0
	}
	n += i
	if next := s.skip(n, "-", "'", "month"); t.Kind == Period && s.at(next).word == "end" {
		edge, n = "end", next+1
	} else if t.Kind == Period && s.at(n).word == "is" && s.at(n+1).word == "out" {
		edge, n = "end", n+2
	}
	switch edge {
	case "end":
		t.Kind, t.From, t.Stem = Date, t.To, t.To
	case "start":
		t.Kind, t.To = Date, t.From
	}
	return t, n
}

// days reads a stretch within one month, such as "1 to 28 February".
func (c calendar) days(s Span) (Token, int) {
	first, i := s.day(0)
	if first == 0 || !slices.Contains([]string{"to", "and", "-", "–"}, s.at(i).word) {
		return Token{}, 0
	}
	last, _ := s.day(i + 1)
	t, n := c.plain(s[i+1:], false)
	if last <= first || t.Kind != Date {
		return Token{}, 0
	}
	to, _ := time.Parse(time.DateOnly, t.To) // between wrote it.
	return between(to.AddDate(0, 0, first-last), to), i + 1 + n
}

// plain reads a single day or month. sure says that the preceding words call for a date, so that an
// ambiguous word is read as one.
func (c calendar) plain(s Span, sure bool) (Token, int) {
	if shift, ok := map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}[s.at(0).word]; ok {
		return between(c.today.AddDate(0, 0, shift), c.today.AddDate(0, 0, shift)), 1
	}
	thisMonth := c.today.AddDate(0, 0, 1-c.today.Day())
	if shift, ok := map[string]int{"last": -1, "this": 0, "next": 1}[s.at(0).word]; ok && s.at(1).word == "month" {
		return between(thisMonth.AddDate(0, shift, 0), thisMonth.AddDate(0, shift+1, -1)), 2
	} else if sure && s.at(0).word == "month" {
		return between(thisMonth, thisMonth.AddDate(0, 1, -1)), 1
	}
	day, i := s.day(0)
	if day > 0 {
		i = s.skip(i, "of", "-")
	}
	name := s.at(i).word
	m := month(name)
	if m == 0 {
		return Token{}, 0
	}
	if i++; len(name) < len(m.String()) && s.at(i).word == "." && s.at(i+1).Kind == Number {
		i++
	}
	if after, next := s.day(s.skip(i, "the")); day == 0 && after > 0 {
		day, i = after, next
	}
	first := time.Date(c.today.Year(), m, 1, 0, 0, 0, 0, time.UTC)
	switch next := s.skip(i, ",", "-", "of"); {
	case s.at(next).Value >= 1900 && s.at(next).Value < 2200:
		first, i = first.AddDate(int(s.at(next).Value)-first.Year(), 0, 0), next+1
	case name == "may" && day == 0 && !sure:
		return Token{}, 0 // Alone, it is taken for the verb, which is the safer mistake.
	case m-c.today.Month() > 6:
		first = first.AddDate(-1, 0, 0)
	case c.today.Month()-m > 6:
		first = first.AddDate(1, 0, 0)
	}
	if day == 0 {
		return between(first, first.AddDate(0, 1, -1)), i
	}
	return between(first.AddDate(0, 0, day-1), first.AddDate(0, 0, day-1)), i
}
