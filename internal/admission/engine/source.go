package engine

import (
	"maps"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// A source is a cited material, read with a proposal in mind.
type source struct {
	*english.Text
	id string
	// sender is an account, and author its party. Both are empty if the sender was not authenticated.
	sender, author string
	date           string
	// quoted is the whole sentences that the proposal quotes from, so that a quote cannot cut a hedge off.
	quoted []english.Span
	// related is the other sentences that bear on the proposal.
	related []english.Span
}

func (s *source) passage() english.Span { return slices.Concat(s.quoted...) }

func (s *source) relevant() []english.Span { return slices.Concat(s.quoted, s.related) }

func (p *proposal) readSources() (sources []*source) {
	terms, topic := p.terms(), english.Terms(p.GetTarget())
	for _, id := range state.Materials(p.StateStatement) {
		m := state.Find(p.world.GetMaterials(), id)
		s := &source{
			Text: p.lexicon.Read(m.GetText(), state.Instant(m.GetReceivedAt())),
			id:   id, sender: m.GetSender(), author: state.Party(p.world, m.GetSender()), date: state.Date(m.GetReceivedAt()),
		}
		quoted := map[int]bool{}
		for _, c := range state.Filter(p.GetEvidence(), func(c *pb.StateCitation) bool { return c.GetMaterial() == id }) {
			maps.Copy(quoted, s.Quoting(c.GetQuote()))
		}
		for _, sentence := range s.Tokens.Sentences() {
			p.settleSenses(sentence)
			if quoted[sentence[0].Sentence] {
				s.quoted = append(s.quoted, sentence)
			} else if p.bearsOn(sentence, terms, topic, s.date) {
				s.related = append(s.related, sentence)
			}
		}
		sources = append(sources, s)
	}
	if p.kind().Negotiated {
		p.dropOldTerms(sources)
	}
	return sources
}

// terms returns the words and numbers of the proposal's values.
func (p *proposal) terms() (terms english.Span) {
	for name, value := range p.GetFields().GetFields() {
		if p.contract.GetFields()[name].GetType() == "number" {
			terms = append(terms, quantity(value.GetNumberValue())...)
		} else if name != p.policy.ConditionField {
			terms = append(terms, english.Terms(value.GetStringValue())...)
		}
	}
	return terms
}

// bearsOn reports whether a sentence outside the quote may qualify the proposal. One that has other
// figures, and does not refer back, is taken to be about something else. For a commitment, every other
// sentence counts.
func (p *proposal) bearsOn(sentence, terms, topic english.Span, sent string) bool {
	var shared, foreign, otherName bool
	for i, t := range sentence {
		switch {
		case t.Kind == english.Word:
			shared = shared || topic.Holds(t.Stem) && !t.Is("ordinary")
		case t.Kind != english.Number && t.Kind != english.Code:
		case terms.Holds(t.Stem):
			shared = true
		case !isTerm(sentence, i):
			foreign, otherName = true, otherName || t.Kind == english.Code || i > 0 && hasSibling(terms, sentence[i-1:i])
		}
	}
	if p.kind().Negotiated {
		return shared || !foreign || sentence.Has("refers", "condition")
	}
	// A date may be an end that the lexicon cannot name, above all where the proposal reaches back in time.
	dated := isDated(sentence) && (len(sentence) <= 6 || p.GetValidFrom() < sent)
	return !otherName && (shared || sentence.Has("refers")) || !foreign && (dated || sentence.Has("ends", "lasts") || len(sentence) <= 6 && sentence.Has("hedge", "condition"))
}

// text returns all that the sources say, and the sentences that are quoted.
func (p *proposal) text() (all, passage english.Span) {
	for _, s := range p.sources {
		all, passage = append(all, s.Tokens...), append(passage, s.passage()...)
	}
	return all, passage
}

// by returns the sources that a party sent through an account that has the scope.
func (p *proposal) by(party, scope string) []*source {
	return state.Filter(p.sources, func(s *source) bool { return state.Granted(p.world, s.sender, party, scope) })
}

// own returns the sources whose wording sets the proposal's strength: for a record that needs a special
// grant, only those that were sent with it.
func (p *proposal) own() []*source {
	if scope := p.kind().Scope; scope != "" {
		return p.by(p.GetAttributedTo(), scope)
	}
	return p.sources
}
