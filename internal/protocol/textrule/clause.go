package textrule

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxRepeats = 6

// A clause is a form of words that states or orders something.
type clause struct {
	voice  voice // the furthest in which it counts
	order  bool  // it counts under a condition too
	effect string
	items  []item
}

// An item of a clause takes between least and most tokens.
type item struct {
	least, most int
	class       class
	keys        []string
	marks       string
	kinds       kind
}

type kind uint16

const (
	kindSubject kind = 1 << iota
	kindDecision
	kindPart
	kindValue
	kindID
	kindNumber
	kindWord
	kindGap
	kindOld
	kindLine
	kindEnd
	kindStop

	// kindsOfPlace ask where a clause stands, and take no token.
	kindsOfPlace = kindLine | kindEnd | kindStop
)

var kindNames = []string{"SUBJECT", "DECISION", "PART", "VALUE", "ID", "NUMBER", "WORD", "GAP", "OLD", "LINE", "END", "STOP"}

func parseClause(row [4]string, classOf func(string) class) (clause, error) {
	strength := slices.Index([]string{"stressed", "plain", "continued", "firm", "order"}, row[1])
	c := clause{voice: min(voice(strength), unsure), order: row[1] == "order", effect: row[2]}
	if strength < 0 {
		return c, fmt.Errorf("the clause %s has no known strength", row[0])
	}
	for source := range strings.FieldsSeq(row[3]) {
		it := item{least: 1, most: 1}
		switch source[len(source)-1] {
		case '?':
			it.least, source = 0, source[:len(source)-1]
		case '*':
			it.least, it.most, source = 0, maxRepeats, source[:len(source)-1]
		}
		for choice := range strings.SplitSeq(source, "|") {
			first, _ := utf8.DecodeRuneInString(choice)
			switch {
			case choice == "":
				return c, fmt.Errorf("the clause %s has an empty choice", row[0])
			case slices.Contains(kindNames, choice):
				it.kinds |= 1 << slices.Index(kindNames, choice)
			case first == '@':
				it.class |= classOf(choice[1:])
			case isLetter(first):
				it.keys = append(it.keys, strings.ReplaceAll(choice, "_", " "))
			default:
				it.marks += choice
			}
		}
		c.items = append(c.items, it)
	}
	return c, nil
}

func (it *item) takes(t *token) bool {
	if !t.word() {
		return t.among(it.marks)
	}
	return t.is(it.class) || slices.Contains(it.keys, t.key) ||
		it.kinds&(kindValue|kindOld) != 0 ||
		it.kinds&kindSubject != 0 && t.subject() ||
		it.kinds&kindDecision != 0 && t.is(decision) ||
		it.kinds&kindPart != 0 && t.is(parts) ||
		it.kinds&kindID != 0 && (t.identifier && !t.source || t.is(exact)) ||
		it.kinds&kindNumber != 0 && t.numeral != "" ||
		it.kinds&kindGap != 0 && !t.is(hedging|so|because|fields|text) && !t.source && t.key != "and" ||
		it.kinds&kindWord != 0 && (!t.is(negation|conditional) || t.is(no))
}

// ends reports whether a clause may end before position i.
func ends(tokens []token, i int) bool {
	return i == len(tokens) || tokens[i].among(".!,;()}]—|") || tokens[i].is(because|tail)
}

// A match is where a clause was found, with its subject and value if it has them.
type match struct {
	start, end          int
	subject, value, old *token
}

// match returns the first clause that matches at position i. first says that the line begins there, and
// present has the classes of all the tokens.
func (r *reading) match(tokens []token, i int, first bool, present class) (*clause, match) {
	if t := &tokens[i]; !t.word() && !t.among(r.openers) {
		return nil, match{}
	}
	for rest := r.index.beginningWith(&tokens[i]); rest != 0; rest &= rest - 1 {
		n, m := bits.TrailingZeros64(uint64(rest)), match{start: i}
		if c := &r.clauses[n]; r.index.possible(n, present) && m.extend(c.items, tokens, i, first) {
			return c, m
		}
	}
	return nil, match{}
}

func classesOf(tokens []token) (all class) {
	for i := range tokens {
		all |= tokens[i].class
	}
	return all
}

// extend matches items from position i on, each taking as many tokens as it can.
func (m *match) extend(items []item, tokens []token, i int, first bool) bool {
	if len(items) == 0 {
		m.end = i
		return true
	}
	it := &items[0]
	if it.kinds&kindLine != 0 && first || it.kinds&kindEnd != 0 && ends(tokens, i) ||
		it.kinds&kindStop != 0 && (i == len(tokens) || tokens[i].among(".!")) {
		return m.extend(items[1:], tokens, i, first)
	}
	n := 0
	for n < it.most && i+n < len(tokens) && it.takes(&tokens[i+n]) {
		n++
	}
	for ; n >= it.least; n-- {
		if !m.extend(items[1:], tokens, i+n, first) {
			continue
		}
		if it.kinds&(kindValue|kindID|kindNumber) != 0 {
			m.value = &tokens[i]
		} else if it.kinds&kindOld != 0 {
			m.old = &tokens[i]
		} else if it.kinds&(kindSubject|kindDecision) != 0 {
			m.subject = &tokens[i]
		}
		return true
	}
	return false
}

// apply gives a match its effect.
func (r *reading) apply(c *clause, m match, tokens []token, s sentence, h hedge) {
	if m.subject != nil && m.subject.is(stress) && s.voice < reported {
		s.voice = stressed
	}
	firm := c.voice == unsure
	own := !s.negated && s.voice < reported && (c.order || !s.supposed && h&supposed == 0)
	outright := firm || s.voice == stressed || s.voice <= c.voice && h == 0
	heard := outright || c.voice > stressed && !s.aside && h == 0
	st := statement{effect: c.effect, subject: m.subject, value: m.value, firm: firm, passing: !outright}
	st.start, st.end = span(tokens[m.start:m.end])
	switch c.effect {
	case "opens":
		r.topic = m.value.invariant
		return
	case "retracts":
		if own {
			r.findings = r.findings[:r.lineStart]
		}
		return
	case "picks":
		st.subject = &token{class: verdict}
	case "adds", "removes":
		st.subject = &token{class: actions}
	case "states", "sets", "denies":
		switch {
		case st.subject == nil && r.mark > 0 && len(m.value.key) == 1:
			st.subject = &token{invariant: r.mark, class: markWord}
		case st.subject == nil && r.antecedent != nil && !m.value.identifier:
			st.subject = r.antecedent
		case st.subject == nil:
			st.subject = &token{class: verdict}
		case !st.subject.subject() && r.topic == 0:
			return
		case !st.subject.subject():
			st.subject = &token{invariant: r.topic, part: st.subject.class & parts}
		}
		r.antecedent = st.subject
	}
	if m.old != nil {
		_, rel := r.compare(statement{effect: "states", subject: st.subject, value: m.old, firm: true})
		own = own && (rel == agrees || r.members(0)[m.old.key]) && m.old.identifier == m.value.identifier
	}
	if !own || r.heading != nil && c.effect != "directs" { // One of several rationales speaks only of its own score.
		return
	}
	r.hear(st, heard)
	if m.value == nil || st.subject == nil || !st.subject.is(actions) && st.subject.part != provenance {
		return
	}
	for i := m.end; i+1 < len(tokens) && joins(&tokens[i]) && isName(&tokens[i+1]) && ends(tokens, i+2); i += 2 {
		st.value, st.end = &tokens[i+1], tokens[i+1].end
		r.hear(st, heard)
	}
}

// joins reports whether a token parts the members of a list.
func joins(t *token) bool { return t.mark == ',' || t.key == "and" || t.key == "plus" }

// span covers the words of a match, of which it has at least one.
func span(tokens []token) (start, end int) {
	start = -1
	for i := range tokens {
		if t := &tokens[i]; t.word() {
			if start < 0 {
				start = t.start
			}
			end = t.end
		}
	}
	return start, end
}
