package engine

import (
	"slices"

	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// The lexicon tags a phrase wherever it stands. This file corrects those tags by the words around them,
// and by what is proposed.

func (p *proposal) settleSenses(sentence english.Span) {
	for _, clause := range sentence.Clauses() {
		// A negated detail, as in "that is not yet proven", only leaves that field unstated. It does
		// not deny the rest of the proposal.
		if slices.ContainsFunc(clause, p.isDetail) && (clause.Has("negation") || clause.Holds("not")) && !slices.ContainsFunc(clause, isFigure) {
			blank(clause)
		}
	}
	topic := english.Terms(p.GetTarget())
	for i, t := range sentence {
		switch before := sentence.Before(i, 3); {
		case p.isDetail(t) && before.Has("prospective"):
			blank(sentence[i : i+1]) // A detail that is only in prospect is not stated.
		case t.Is("hedge") && (topic.Holds(t.Stem) || p.isDetail(t)):
			// A word is no hedge if it names the topic ("target" in a record of targets), or is a
			// value that a field can record ("on paper").
			retag(sentence[i:i+1], slices.DeleteFunc(slices.Clone(t.Tags), func(tag string) bool { return tag == "hedge" })...)
		case t.Is("faults") && p.GetSupersedes() != "":
			retag(sentence[i:i+1], "ordinary") // A correction calls the old value wrong.
		case t.Is("reports") && !sentence.Before(i, 8).Has("document") && !speaks(before):
			retag(sentence[i:i+1], "hedge")
		case t.Is("cites") && !sentence.After(i, 4).Has("document") && !slices.ContainsFunc(sentence.After(i, 4), isFigure):
			retag(sentence[i:i+1], "hedge")
		case t.Is("negation") && sentence.After(i, 4).Has("trouble"):
			retag(sentence[i:i+1], "hedge")
		case t.Is("past") && p.isState() && (sentence.Holds("was") || sentence.Holds("were")):
			retag(sentence[i:i+1], "hedge")
		case t.Is("distributes") && rateOver(sentence.After(i, 3)) != "":
			retag(sentence[i:i+1], rateOver(sentence.After(i, 3)))
		case (t.Stem == "by" || t.Is("past")) && p.kind().Negotiated && isDated(sentence.After(i, 2)) && (sentence.Has("ends") || asksReply(sentence, p.terms())):
			retag(sentence[i:i+1], "ends")
		case t.Is("beyond") && !p.kind().Withdraws && isDated(sentence.After(i, 2)) && sentence.Has("negation", "retracts", "ends"):
			// "It does not hold after 1 May" ends the validity, and does not deny the statement.
			retag(sentence[i:i+1], "ends")
			for n := range sentence {
				if sentence[n].Is("negation", "retracts") {
					retag(sentence[n:n+1], "ends")
				}
			}
		}
	}
}

func retag(text english.Span, tags ...string) {
	for i := range text {
		text[i].Tags = tags
	}
}

// blank replaces the words and figures of text with neutral words, in place, so that no check sees
// them.
func blank(text english.Span) {
	for i, t := range text {
		if t.Kind != english.Mark {
			text[i].Kind, text[i].Stem, text[i].Value, text[i].Tags = english.Word, "", 0, []string{"ordinary"}
		}
	}
}

// asksReply reports whether a sentence is about answering an offer, and has none of its figures.
func asksReply(sentence, terms english.Span) bool {
	return sentence.Has("replies") && !sentence.Holds("we") && !slices.ContainsFunc(sentence, func(t english.Token) bool { return isFigure(t) && terms.Holds(t.Stem) })
}

// isState reports whether the proposal gives a measure as it now stands, and not for some period.
func (p *proposal) isState() bool {
	return p.measures() && p.field(isPeriod) == "" && p.GetValidTo() == ""
}

// speaks reports whether these words make the sender the subject of the verb that follows them.
func speaks(before english.Span) bool {
	return len(before) > 0 && slices.Contains([]string{"we", "i", "to", "can"}, before[len(before)-1].Stem)
}

func isDated(text english.Span) bool {
	return slices.ContainsFunc(text, func(t english.Token) bool { return t.To != "" })
}

// rateOver returns the class of the rate that these words make after "per" or "any", as "calendar month"
// and "30 days" do, or "".
func rateOver(after english.Span) string {
	words := after.Without(func(t english.Token) bool { return t.Kind == english.Mark })
	for _, unit := range []string{"day", "week", "month", "year"} {
		switch {
		case len(words) < 2 || !words[1].Is("value/"+unit):
		case words[0].Kind == english.Word && !words[0].Is("ordinary"):
			return "rate/" + unit
		case words[0].Kind == english.Number:
			return "rate/other"
		}
	}
	return ""
}

// isDetail reports whether a word names a value of an enumerated field that also has the policy's
// value for "not stated".
func (p *proposal) isDetail(t english.Token) bool {
	gives := func(value string) bool { return t.Is("value/"+value) || firstOf(english.Terms(value)).Holds(t.Stem) }
	for _, field := range p.contract.GetFields() {
		if slices.Contains(field.GetValues(), p.policy.SilentValue) && slices.ContainsFunc(field.GetValues(), gives) {
			return true
		}
	}
	return false
}

// dropOldTerms blanks what a counter-offer says of the figures that it replaces, as in "we cannot take
// 20, but accept 18". A source counters if it states a number of the proposal that the others lack.
func (p *proposal) dropOldTerms(sources []*source) {
	terms := p.terms()
	proposed := func(t english.Token) bool { return t.Kind == english.Number && terms.Holds(t.Stem) }
	var theirs english.Span
	for _, s := range state.Filter(sources, func(s *source) bool { return s.author != p.GetAttributedTo() }) {
		theirs = append(theirs, s.Tokens...)
	}
	old := func(t english.Token) bool { return t.Kind == english.Number && !proposed(t) && theirs.Holds(t.Stem) }
	for _, s := range sources {
		if s.author != p.GetAttributedTo() || !slices.ContainsFunc(s.Tokens, func(t english.Token) bool { return proposed(t) && !theirs.Holds(t.Stem) }) {
			continue
		}
		for _, clause := range s.Tokens.Clauses() {
			whole := slices.ContainsFunc(clause, old) && !slices.ContainsFunc(clause, proposed)
			for i, t := range clause {
				if old(t) || whole && !t.Is("hedge", "condition") || t.Is("displaces") && slices.ContainsFunc(clause.After(i, 2), old) {
					blank(clause[i : i+1])
				}
			}
		}
	}
}
