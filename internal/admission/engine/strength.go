package engine

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// The checks of this file ask how firmly a source speaks. A known hedge weakens a proposal.

// maxUnexplained is the most words that the engine may not know in one clause of a firm statement.
const maxUnexplained = 5

func hedges(sentence english.Span) bool {
	for i, t := range sentence {
		if t.Is("hedge", "condition") || t.Kind == english.Number && (sentence.Before(i, 1).Has("approximates") || opensRange(sentence, i)) ||
			t.Is("approximates") && t.Stem != "about" && isDated(sentence.After(i, 2)) {
			return true
		}
	}
	return false
}

// opensRange reports whether the number at an index starts a range, as in "6 to 8". After "from" it
// does not, since "from 6 to 8" may describe a change.
func opensRange(sentence english.Span, i int) bool {
	after := sentence[i+1:]
	return len(after) > 1 && after[1].Kind == english.Number && !sentence.Before(i, 1).Holds("from") &&
		(after[0].Stem == "or" || after[1].Value > sentence[i].Value && after[1].Value <= 3*sentence[i].Value &&
			(slices.Contains([]string{"to", "-", "–"}, after[0].Stem) || after[0].Stem == "and" && sentence.Before(i, 1).Holds("between")))
}

// denies reports whether a clause is negated. A negated condition denies nothing, nor does "not 12".
func denies(clause english.Span) bool {
	for i, t := range clause {
		if t.Is("negation") && !clause[0].Is("condition") && (!t.Is("displaces") || !slices.ContainsFunc(clause.After(i, 2), isFigure)) {
			return true
		}
	}
	return false
}

func isFigure(t english.Token) bool { return t.Kind != english.Word && t.Kind != english.Mark }

func (s *source) hedged() bool { return slices.ContainsFunc(s.relevant(), hedges) }

// refuses reports whether the quoted passage is a question or has a denial, and so asserts nothing.
func (s *source) refuses() bool {
	return s.passage().Holds("?") || slices.ContainsFunc(s.passage().Clauses(), denies)
}

// rulesOut reports whether the quoted passage is a question, or denies the figure or commitment
// itself. Such a source does not support even a tentative record.
func rulesOut(s *source) bool {
	return s.passage().Holds("?") || slices.ContainsFunc(s.passage().Clauses(), func(clause english.Span) bool {
		return denies(clause) && (clause.Has("refers", "commits", "assents") || slices.ContainsFunc(clause, isFigure))
	})
}

// retracts reports whether the source has a word that retracts, and neither asks nor negates one.
func (s *source) retracts() bool {
	for i, t := range s.Tokens {
		if t.Is("retracts") && (s.Tokens.Before(i, i).Has("negation") || s.Tokens.After(i, 1).Has("negation")) {
			return false
		}
	}
	return s.Tokens.Has("retracts") && !s.passage().Holds("?")
}

func (p *proposal) weakenHedged() bool {
	weaker := slices.IndexFunc(p.kind().Hedged, func(name string) bool { return p.contract.GetRecordTypes()[name] > 0 })
	if weaker < 0 || !slices.ContainsFunc(p.own(), func(s *source) bool { return s.hedged() || p.circumstanced(s) }) {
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
	p.restOnOwn()
	p.RecordType = p.kind().Hedged[weaker]
	return true
}

func (p *proposal) notFirm() bool {
	kind, own := p.kind(), p.own()
	switch {
	case kind.Tentative:
		return kind.Negotiated && slices.ContainsFunc(own, rulesOut)
	case kind.AdmittedAs == "" || len(own) == 0 || slices.ContainsFunc(own, (*source).hedged):
		return true
	case kind.Withdraws:
		return slices.ContainsFunc(own, func(s *source) bool { return !s.retracts() })
	case kind.Scope == state.ScopeCommit:
		return !p.commits(own)
	}
	_, passage := p.text()
	return slices.ContainsFunc(passage.Clauses(), p.opaque) || p.embeds(passage)
}

// opaque reports whether a clause has too many unknown words, or calls its figure something unknown, as
// "12 is a guesstimate" does.
func (p *proposal) opaque(clause english.Span) bool {
	terms := p.terms()
	figure := slices.IndexFunc(clause, func(t english.Token) bool { return t.Kind == english.Number && terms.Holds(t.Stem) })
	return len(p.unexplained(clause)) > maxUnexplained || figure >= 0 && p.measures() && dependsOn(clause[figure:], p.explained(), "auxiliary")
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
		last := lastRecorded(state.Filter(p.known, func(r *pb.StateRecord) bool {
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
	p.restOnOwn()
	return true
}

// restOnOwn drops the other parties' sources, from a proposal that is now one party's word.
func (p *proposal) restOnOwn() {
	p.sources = p.own()
	p.Evidence = state.Filter(p.GetEvidence(), func(c *pb.StateCitation) bool {
		return slices.ContainsFunc(p.sources, func(s *source) bool { return s.id == c.GetMaterial() })
	})
}
