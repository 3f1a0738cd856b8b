package engine

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/prose"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// The checks of this file ask how firmly a source speaks. A known hedge weakens a proposal. A commitment
// needs more than the lack of one: words that commit, and next to nothing that the engine cannot account for.

// The most unexplained words in a passage that performs a commitment, and in one that merely states it.
const slackWhenCommitting, slackWhenStating = 2, 0

func hedges(sentence prose.Span) bool {
	for i, t := range sentence {
		if t.Is("hedge", "condition") || t.Kind == prose.Number && sentence.Before(i, 1).Has("approximates") {
			return true
		}
	}
	return false
}

// denies reports whether a clause is negated. A negated condition denies nothing, nor does "not 12".
func denies(clause prose.Span) bool {
	for i, t := range clause {
		if t.Is("negation") && !clause[0].Is("condition") && (!t.Is("displaces") || !slices.ContainsFunc(clause.After(i, 2), isFigure)) {
			return true
		}
	}
	return false
}

func isFigure(t prose.Token) bool { return t.Kind != prose.Word && t.Kind != prose.Mark }

func (s *source) hedged() bool { return slices.ContainsFunc(s.relevant(), hedges) }

// refuses reports whether the source asks or denies, where it would have to assert.
func (s *source) refuses() bool {
	return s.passage().Holds("?") || slices.ContainsFunc(s.passage().Clauses(), denies)
}

func (p *proposal) weakenHedged() bool {
	weaker := slices.IndexFunc(p.kind().Hedged, func(name string) bool { return p.contract.GetRecordTypes()[name] > 0 })
	if weaker < 0 || !slices.ContainsFunc(p.own(), (*source).hedged) {
		return false
	}
	var words []string
	for _, s := range p.own() {
		for _, sentence := range s.relevant() {
			if len(s.related) > 0 || sentence.Has("condition") || len(sentence.Clauses()) > 1 || len(p.unexplained(sentence)) > 0 {
				words = append(words, s.Words(sentence))
			}
		}
	}
	name := p.policy.ConditionField
	if len(words) > 0 && p.contract.GetFields()[name] != nil && p.GetFields().GetFields() != nil {
		p.Fields.Fields[name] = structpb.NewStringValue(strings.Join(words, " "))
	}
	p.RecordType = p.kind().Hedged[weaker]
	return true
}

func (p *proposal) notFirm() bool {
	kind, own := p.kind(), p.own()
	switch {
	case kind.Tentative:
		return kind.Negotiated && slices.ContainsFunc(own, (*source).refuses)
	case kind.AdmittedAs == "" || len(own) == 0 || slices.ContainsFunc(own, (*source).hedged):
		return true
	case kind.Withdraws:
		return slices.ContainsFunc(own, func(s *source) bool { return s.refuses() || !s.Tokens.Has("retracts") })
	case kind.Scope == state.ScopeCommit:
		return !p.commits(own)
	}
	return false
}

// commits reports whether the sources plainly commit their sender to the proposal's terms, and no others.
func (p *proposal) commits(sources []*source) bool {
	for _, s := range sources {
		relevant := slices.Concat(s.relevant()...)
		slack := slackWhenStating
		if relevant.Has("commits") {
			slack = slackWhenCommitting
		} else if !relevant.Has("states") {
			return false
		}
		if s.hedged() || s.refuses() || slices.ContainsFunc(relevant.Clauses(), denies) || s.passage().Without(func(t prose.Token) bool { return t.Is("ends") }).Has("retracts") ||
			len(p.unexplained(s.passage())) > slack || len(p.unexplained(slices.Concat(state.Filter(s.related, pointsBack)...))) > slackWhenCommitting || p.otherTerms(s) {
			return false
		}
	}
	return len(sources) > 0
}

// pointsBack reports whether a sentence without figures of its own may be a reservation.
func pointsBack(sentence prose.Span) bool {
	return sentence.Has("refers", "contrast") && !slices.ContainsFunc(sentence, isFigure)
}

// unexplained returns the words that are not in the lexicon, the proposal, its contract or the directory.
func (p *proposal) unexplained(text prose.Span) prose.Span {
	explained := slices.Concat(p.terms(), prose.Terms(p.GetTarget()))
	for name := range p.contract.GetFields() {
		explained = append(explained, prose.Terms(name)...)
	}
	for _, party := range p.world.GetParties() {
		explained = append(explained, prose.Terms(party.GetName())...)
	}
	var words prose.Span
	for i, t := range text {
		namesCode := slices.ContainsFunc(text.After(i, 2), func(next prose.Token) bool { return next.Kind == prose.Code })
		if t.Kind == prose.Word && len(t.Tags) == 0 && !explained.Holds(t.Stem) && !namesCode {
			words = append(words, t)
		}
	}
	return words
}

// otherTerms reports whether a source states a quantity, or a coming date, that the proposal lacks, as an
// acceptance does that changes a term. What the same source also rules out does not count.
func (p *proposal) otherTerms(s *source) bool {
	terms := p.terms()
	for _, sentence := range slices.Concat(s.quoted, state.Filter(s.related, func(r prose.Span) bool { return r.Has("contrast", "commits", "states") })) {
		clean := asserted(sentence)
		for i, t := range clean {
			limit := clean.Before(i, 4).Has("ends", "lasts", "starts")
			if !limit && (t.Kind == prose.Number && !terms.Holds(t.Stem) || t.Kind == prose.Date && t.To > s.date && !terms.Holds(t.To)) {
				return true
			}
		}
	}
	return false
}

// unconfirmed reports whether the proposal binds a party that has not stated the same terms, in an offer
// that still stands or, if it has no offer on record, in a cited message.
func (p *proposal) unconfirmed() bool {
	if p.kind().Unilateral == "" {
		return false
	}
	return len(p.parties()) < 2 || slices.ContainsFunc(p.parties(), func(party string) bool {
		if party == p.GetAttributedTo() {
			return false
		}
		last := lastRecorded(state.Filter(p.known, func(r *evidexv1.StateRecord) bool {
			s := r.GetStatement()
			return s.GetAttributedTo() == party && s.GetTarget() == p.GetTarget() && s.GetSubject() == p.GetSubject() &&
				!p.typeOf(r).Withdraws && sameFields(p.contract, s, p.StateStatement, true)
		}))
		if last != nil && p.typeOf(last).Scope == state.ScopeCommit {
			return !inForce(p.known, last, p.today) || !sameFields(p.contract, last.GetStatement(), p.StateStatement, false)
		}
		theirs := p.by(party, state.ScopeCommit)
		end := p.statedEnd(theirs)
		return !p.commits(theirs) || end != "" && end < p.today
	})
}

func (p *proposal) weakenUnconfirmed() bool {
	if !p.unconfirmed() || p.contract.GetRecordTypes()[p.kind().Unilateral] == 0 {
		return false
	}
	p.RecordType = p.kind().Unilateral
	// An offer is one party's word, so it rests on that party's sources alone.
	p.sources = p.own()
	p.Evidence = state.Filter(p.GetEvidence(), func(c *evidexv1.StateCitation) bool {
		return slices.ContainsFunc(p.sources, func(s *source) bool { return s.id == c.GetMaterial() })
	})
	return true
}
