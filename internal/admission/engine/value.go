package engine

import (
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// The checks of this file ask whether a source states a proposal's values, in the sense of its contract.

func quantity(value float64) english.Span {
	return english.Terms(strconv.FormatFloat(value, 'f', -1, 64))
}

// asserted returns text without its negated clauses and the figures that it rules out.
func asserted(text english.Span) (kept english.Span) {
	for _, clause := range text.Clauses() {
		if denies(clause) {
			continue
		}
		for i, t := range clause {
			if !isFigure(t) || !clause.Before(i, 2).Has("displaces") {
				kept = append(kept, t)
			}
		}
	}
	return kept
}

// stated returns what the sources assert: anywhere, and in the sentences that bear on the proposal.
func (p *proposal) stated() (all, relevant english.Span) {
	for _, s := range p.cited {
		all, relevant = append(all, asserted(s.Tokens)...), append(relevant, asserted(slices.Concat(s.relevant()...))...)
	}
	return all, relevant
}

func (p *proposal) unsupported() bool {
	all, relevant := p.stated()
	if !p.kind().Withdraws && !p.kind().Negotiated && (slices.ContainsFunc(p.sources, p.takesBack) || p.offTopic(relevant)) {
		return true
	}
	for name, field := range p.contract.GetFields() {
		value := p.GetFields().GetFields()[name]
		supported := true
		switch {
		case state.IsNull(value):
			supported = p.kind().Withdraws || !field.GetRequired() && !field.GetKey()
		case name == p.policy.ConditionField:
		case field.GetType() == "number":
			supported = p.statesNumber(relevant, value.GetNumberValue())
		case field.GetType() == "date":
			supported = slices.ContainsFunc(all, func(t english.Token) bool { return t.To == value.GetStringValue() })
		case field.GetType() == "string":
			supported = p.names(all, value.GetStringValue())
		case field.GetType() == "boolean":
			supported = value.GetBoolValue() == (relevant.Find(english.Terms(name)) > 0)
		case field.GetType() == "" && !slices.Contains(field.GetValues(), p.policy.SilentValue):
			supported = len(field.GetValues()) == 1 || says(relevant, value.GetStringValue()) || p.converted(relevant) > 0
		}
		if !supported {
			return true
		}
	}
	return false
}

// measures reports whether the proposal's answer is a number.
func (p *proposal) measures() bool {
	return !p.kind().Negotiated && p.field(func(f *pb.StateField) bool { return f.GetType() == "number" && !f.GetKey() }) != ""
}

// offTopic reports whether the proposed number may measure something other than the target, as "six
// weeks of warranty" does for a lead time. That is so if another measure is named next to it, or if
// the target is not named and either the passage has unexplained words or the contract counts over a
// period.
func (p *proposal) offTopic(relevant english.Span) bool {
	named := slices.ContainsFunc(strings.Split(p.GetTarget(), "_"), func(word string) bool {
		return relevant.Has("about/"+word) || relevant.Find(english.Terms(word)) > 0
	})
	_, passage := p.text()
	topic, terms := english.Terms(p.GetTarget()), p.terms()
	other := false
	for i, t := range passage {
		near := slices.Concat(passage.Before(i, 4), passage.After(i, 3)).Without(func(t english.Token) bool { return topic.Holds(t.Stem) })
		other = other || t.Kind == english.Number && terms.Holds(t.Stem) && near.Has("other_measure")
	}
	return p.measures() && (other || !named && p.GetSupersedes() == "" && (p.field(isPeriod) != "" || len(p.unexplained(passage)) > 0))
}

// takesBack reports whether a source puts the proposal as a question, or denies or retracts it.
func (p *proposal) takesBack(s *source) bool {
	terms, topic := p.terms(), english.Terms(p.GetTarget())
	return s.passage().Holds("?") || slices.ContainsFunc(slices.Concat(s.relevant()...).Clauses(), func(clause english.Span) bool {
		about := clause.Has("refers") || slices.ContainsFunc(clause, func(t english.Token) bool { return isFigure(t) && terms.Holds(t.Stem) || topic.Holds(t.Stem) })
		retracts := slices.ContainsFunc(clause, func(t english.Token) bool { return t.Is("retracts") && !t.Is("ends") })
		return about && (denies(clause) || retracts) && p.GetSupersedes() == ""
	})
}

// says reports whether text states a value of an enumeration, in its own words or the lexicon's. Of a
// rate such as units/week, what matters is the unit of time.
func says(text english.Span, value string) bool {
	if _, per, isRate := strings.Cut(value, "/"); isRate {
		return text.Has("rate/"+per, "frequency/"+per)
	}
	return text.Has("value/"+value) || text.Find(english.Terms(value)) > 0
}

// statesNumber reports whether text has the number, and not with another unit than the proposal's.
func (p *proposal) statesNumber(text english.Span, value float64) bool {
	for i, t := range text {
		if t.Value == value && (t.Kind == english.Number || t.Value == 1) && !p.otherUnit(text.After(i, 3)) {
			return true
		}
	}
	return value != 0 && p.converted(text) == value
}

func (p *proposal) otherUnit(after english.Span) bool {
	for name, field := range p.contract.GetFields() {
		unit := p.GetFields().GetFields()[name].GetStringValue()
		if !slices.Contains(field.GetValues(), p.policy.SilentValue) && !says(after, unit) &&
			slices.ContainsFunc(field.GetValues(), func(other string) bool { return says(after, other) }) {
			return true
		}
	}
	return false
}

// converted returns the length of time that text states, in weeks or days if the proposal counts in the
// other, and otherwise 0.
func (p *proposal) converted(text english.Span) float64 {
	terms := p.terms()
	for i, t := range text {
		switch after := text.After(i, 1); {
		case t.Stem == "fortnight" && terms.Holds("week"):
			return 2
		case t.Kind != english.Number:
		case terms.Holds("week") && after.Has("value/day"):
			return t.Value / 7
		case terms.Holds("day") && after.Has("value/week"):
			return t.Value * 7
		}
	}
	return 0
}

// names reports whether the sources give a string value, such as "batch 12". Each of its numbers must
// occur, and the quote must not give the same label with another number. One of its words is enough.
func (p *proposal) names(all english.Span, value string) bool {
	_, passage := p.text()
	terms := english.Terms(value)
	found := all.Find(terms) > 0
	for i, t := range terms {
		if t.Kind == english.Word {
			found = found || all.Holds(t.Stem) && len(t.Stem) > 2
			continue
		}
		label := terms[max(0, i-1):i]
		currency := len(label) > 0 && slices.Contains(currencies, label[0].Stem)
		switch name := terms[max(0, i-1) : i+1]; {
		case currency && (!all.Holds(t.Stem) || !all.Has("value/"+label[0].Stem) && slices.ContainsFunc(currencies, func(c string) bool { return all.Has("value/" + c) })):
			return false
		case !currency && passage.Find(name) == 0 && (all.Find(name) == 0 && !all.Holds(t.Stem) || hasSibling(passage, label)):
			return false
		}
		found = true
	}
	return found || slices.ContainsFunc(all, func(t english.Token) bool { return t.Kind == english.Period && strings.Contains(value, t.From[:7]) })
}

var currencies = []string{"usd", "eur", "gbp"}

// hasSibling reports whether text has the label followed by some number.
func hasSibling(text, label english.Span) bool {
	end := text.Find(label)
	return end > 0 && slices.ContainsFunc(text.After(end-1, 2), func(t english.Token) bool { return t.Kind == english.Code || t.Kind == english.Number })
}

// weakenValues corrects each enumerated field that can be left unstated: it takes the one value that
// the sources give or, if they give none or several, the value for "not stated".
func (p *proposal) weakenValues() (weakened bool) {
	_, relevant := p.stated()
	for name, value := range p.GetFields().GetFields() {
		values, proposed := p.contract.GetFields()[name].GetValues(), value.GetStringValue()
		if proposed == "" || proposed == p.policy.SilentValue || !slices.Contains(values, p.policy.SilentValue) {
			continue
		}
		said := state.Filter(values, func(v string) bool { return says(relevant, v) })
		if len(said) != 1 {
			said = []string{p.policy.SilentValue}
		}
		if said[0] != proposed {
			p.Fields.Fields[name], weakened = structpb.NewStringValue(said[0]), true
		}
	}
	return weakened
}

// field returns the name of one of the contract's fields that match accepts, or "".
func (p *proposal) field(match func(*pb.StateField) bool) (first string) {
	for name, field := range p.contract.GetFields() {
		if match(field) && (first == "" || name < first) {
			first = name
		}
	}
	return first
}

func isPeriod(f *pb.StateField) bool { return f.GetType() == "period" }

func isRate(f *pb.StateField) bool {
	return slices.ContainsFunc(f.GetValues(), func(v string) bool { return strings.Contains(v, "/") })
}

func hasClass(text english.Span, prefix string) bool {
	return slices.ContainsFunc(text, func(t english.Token) bool {
		return slices.ContainsFunc(t.Tags, func(tag string) bool { return strings.HasPrefix(tag, prefix) })
	})
}

// otherMeaning tells a rate from a count. A contract with a period counts; one with a unit per time does not.
func (p *proposal) otherMeaning() bool {
	_, passage := p.text()
	dated := slices.ContainsFunc(passage, func(t english.Token) bool { return t.Kind == english.Period })
	rate := hasClass(passage, "rate/") || passage.Has("capacity") || (hasClass(passage, "frequency/") || passage.Holds("can")) && !dated
	return p.field(isPeriod) != "" && rate || p.field(isRate) != "" && !rate && dated
}

func (p *proposal) noPeriod() bool {
	name := p.field(isPeriod)
	if name == "" || p.kind().Withdraws {
		return false
	}
	from, to := period(p.GetFields().GetFields()[name])
	all, _ := p.stated()
	if old := p.linked(); old != nil && from != "" && sameFields(p.contract, old, p.StateStatement, true) && !slices.ContainsFunc(all, func(t english.Token) bool { return t.Kind == english.Period }) {
		return false // A correction need not repeat its period.
	}
	return from == "" || !slices.ContainsFunc(all, func(t english.Token) bool { return t.From == from }) || !slices.ContainsFunc(all, func(t english.Token) bool { return t.To == to })
}
