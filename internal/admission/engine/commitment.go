package engine

import (
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// The checks of this file ask whether a source commits its sender. It is not enough that it has no
// hedge: it must have words of commitment, and almost no unexplained word, which is one that neither
// the lexicon nor the proposal contains.

// The most unexplained words allowed in a passage that commits ("we accept"), and in one that only
// states terms ("the price is").
const slackWhenCommitting, slackWhenStating = 2, 0

// commits reports whether the sources plainly commit their sender to the proposal's terms, and no others.
func (p *proposal) commits(sources []*source) bool {
	for _, s := range sources {
		relevant := slices.Concat(s.relevant()...)
		slack := slackWhenStating
		if p.performs(relevant) {
			slack = slackWhenCommitting
		} else if !relevant.Has("assents") && (!promises(relevant) || answers(relevant)) || relevant.Has("defers") {
			return false
		}
		if s.hedged() || s.refuses() || slices.ContainsFunc(relevant.Clauses(), denies) || s.passage().Without(func(t english.Token) bool { return t.Is("ends") }).Has("retracts") ||
			p.obscure(s, slack) || p.otherTerms(s) || p.partial(s) {
			return false
		}
	}
	return len(sources) > 0
}

// obscure reports whether a source has too many unexplained words, or has one in a place where it
// could cancel a commitment: as an adverb, in a rider, or before "that".
func (p *proposal) obscure(s *source, slack int) bool {
	unknown, reservations := p.unexplained(s.passage()), p.unexplained(slices.Concat(state.Filter(s.related, pointsBack)...))
	return len(unknown) > slack || len(reservations) > slackWhenCommitting ||
		slices.ContainsFunc(unknown, isAdverb) || slices.ContainsFunc(s.passage().Clauses(), p.rider) || p.embeds(s.passage())
}

// promises reports whether text states terms, with every word of the future tense followed by a verb
// of fulfilment, as in "will deliver".
func promises(text english.Span) bool {
	for i, t := range text {
		if t.Is("future") && !text.After(i, 3).Has("fulfils") {
			return false
		}
	}
	return text.Has("states")
}

// partial reports whether a source has no number and names one field of the contract, as "we accept
// the price" does. It may then accept that term only.
func (p *proposal) partial(s *source) bool {
	text := slices.Concat(s.relevant()...)
	if text.Has("whole") || slices.ContainsFunc(text, func(t english.Token) bool { return t.Kind == english.Number }) {
		return false
	}
	for name, field := range p.contract.GetFields() {
		if field.GetType() != "party" && !field.GetKey() && name != p.policy.ConditionField && text.Find(english.Terms(name)) > 0 {
			return true
		}
	}
	return false
}

// rider reports whether a clause that begins with "but" or "with" may change the terms in unknown words.
func (p *proposal) rider(clause english.Span) bool {
	return clause[0].Is("contrast", "circumstance") && len(p.unexplained(clause)) > 0
}

// embeds reports whether a clause hangs on an unexplained word, as in "he jokes that we accept".
func (p *proposal) embeds(text english.Span) bool {
	for i, t := range text {
		if t.Stem == "that" && len(text.After(i, 3)) == 3 && len(p.unexplained(text.Before(i, 1))) > 0 {
			return true
		}
	}
	return false
}

func isAdverb(t english.Token) bool { return strings.HasSuffix(t.Stem, "ly") }

// performs reports whether text uses a word of commitment, where "thank you for your offer", "please
// confirm" and "we confirm receipt" only mention one.
func (p *proposal) performs(text english.Span) bool {
	known := p.explained()
	telling := func(t english.Token) bool { return t.Kind != english.Word || !t.Is("ordinary", "speaker") }
	for _, clause := range text.Clauses() {
		unknown := unexplained(clause, known)
		for i, t := range clause {
			if !t.Is("commits") || i > 0 && clause[i-1].Is("commits") {
				continue
			}
			before, after := clause[:i], clause[i:].Without(func(t english.Token) bool { return t.Is("commits") })
			switch {
			case mentions(before), after.Has("defers"),
				before.Has("requests") && !t.Is("instructs") && !clause.Before(i, 2).Has("speaker"),
				t.Continuous() && !clause.Before(i, 2).Has("auxiliary"), // "about accepting"
				len(after) > 3 && after[0].Stem == "that":               // "we accept that it is cheap"
				continue
			}
			// An unexplained word here may change what is agreed: next to the verb it may be the real
			// subject or object, at the end of the clause the thing agreed to, and after "upon" a
			// condition.
			words := after.Without(func(t english.Token) bool { return t.Kind == english.Mark })
			nearest := slices.Concat(lastOf(state.Filter(before, telling)), firstOf(state.Filter(after, telling)), lastOf(words))
			if !slices.ContainsFunc(nearest, func(t english.Token) bool { return unknown.Holds(t.Stem) }) && !dependsOn(after, known, "sequence") {
				return true
			}
		}
	}
	return false
}

func firstOf(text english.Span) english.Span { return text[:min(1, len(text))] }

func lastOf(text english.Span) english.Span { return text[max(0, len(text)-1):] }

// mentions reports whether a word of commitment that follows these words does not commit the sender:
// it is a noun ("the offer"), the addressee's verb ("you accept") or an infinitive ("hope to accept").
// "Pleased to accept" does commit.
func mentions(before english.Span) bool {
	if last := lastOf(before); last.Has("approximates") || last.Holds("to") && !last.Has("states", "assents") {
		return true
	}
	for n, t := range slices.Backward(before[max(0, len(before)-3):]) {
		switch {
		case t.Is("determiner"), t.Stem == "you" && n >= min(3, len(before))-2 && !before.Has("speaker"):
			return true
		case t.Kind == english.Mark || t.Is("speaker", "auxiliary"):
			return false
		}
	}
	return false
}

// answers reports whether text speaks of another's offer, whose terms it may merely repeat.
func answers(text english.Span) bool {
	for i, t := range text {
		if t.Is("commits") && text.Before(i, 3).Holds("your") {
			return true
		}
	}
	return false
}

// dependsOn reports whether a preposition of the class leads to a word that is not explained, as in
// "upon release of the funds".
func dependsOn(text, known english.Span, class string) bool {
	for i, t := range text {
		if t.Is(class) && len(unexplained(text.After(i, 2), known)) > 0 {
			return true
		}
	}
	return false
}

// circumstanced reports whether a source states negotiated terms, with no word of commitment, and ties
// them to what may be a condition: an unexplained event or circumstance, or a "but" clause with no
// figure.
func (p *proposal) circumstanced(s *source) bool {
	relevant := slices.Concat(s.relevant()...)
	return p.kind().Negotiated && relevant.Has("states") && !relevant.Has("commits", "assents", "defers") && !s.refuses() &&
		(dependsOn(relevant, p.explained(), "sequence") || dependsOn(relevant, p.explained(), "circumstance") ||
			slices.ContainsFunc(relevant.Clauses(), func(c english.Span) bool { return c.Has("contrast") && !slices.ContainsFunc(c, isFigure) }))
}

// pointsBack reports whether a sentence has no figure and refers to or contrasts with what came
// before, so that it may be a reservation about it.
func pointsBack(sentence english.Span) bool {
	return sentence.Has("refers", "contrast") && !slices.ContainsFunc(sentence, isFigure)
}

// explained returns the words of the proposal, its contract and the directory.
func (p *proposal) explained() english.Span {
	known := slices.Concat(p.terms(), english.Terms(p.GetTarget()))
	for name := range p.contract.GetFields() {
		known = append(known, english.Terms(name)...)
	}
	for _, party := range p.world.GetParties() {
		known = append(known, english.Terms(party.GetName())...)
	}
	return known
}

func (p *proposal) unexplained(text english.Span) english.Span {
	return unexplained(text, p.explained())
}

// unexplained returns the words that are neither known, nor in the lexicon, nor the letters of a name
// such as A-12.
func unexplained(text, known english.Span) (words english.Span) {
	for i, t := range text {
		after := text.After(i, 2)
		namesCode := len(after) > 0 && after[0].Kind == english.Code || len(after) > 1 && after[0].Stem == "-" && after[1].Kind == english.Code
		if t.Kind == english.Word && len(t.Tags) == 0 && !known.Holds(t.Stem) && !namesCode {
			words = append(words, t)
		}
	}
	return words
}

// otherTerms reports whether a source states a quantity, or a coming date, that the proposal lacks, as an
// acceptance does that changes a term. What the same source also rules out does not count.
func (p *proposal) otherTerms(s *source) bool {
	terms := p.terms()
	for _, sentence := range slices.Concat(s.quoted, state.Filter(s.related, func(r english.Span) bool { return r.Has("contrast", "commits", "states", "assents") })) {
		clean := asserted(sentence)
		for i, t := range clean {
			limit := clean.Before(i, 4).Has("ends", "lasts", "starts") || t.Kind == english.Date && t.To == p.GetValidTo()
			if !limit && (t.Kind == english.Number && !terms.Holds(t.Stem) || t.Kind == english.Date && t.To > s.date && !terms.Holds(t.To)) {
				return true
			}
		}
	}
	return false
}
