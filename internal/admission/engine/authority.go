package engine

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// The checks of this file ask whether a proposal is well formed, whom it is about and who may make it.

func (p *proposal) undeclared() bool {
	if p.contract.GetRecordTypes()[p.GetRecordType()] == 0 || p.kind().Withdraws != (p.GetWithdraws() != "") ||
		!state.IsDate(p.GetValidFrom()) || p.GetValidTo() != "" && (!state.IsDate(p.GetValidTo()) || p.GetValidTo() < p.GetValidFrom()) {
		return true
	}
	for name, value := range p.GetFields().GetFields() {
		if field := p.contract.GetFields()[name]; field == nil || !state.IsNull(value) && !p.fits(field, value) {
			return true
		}
	}
	return false
}

func (p *proposal) fits(field *pb.StateField, value *structpb.Value) bool {
	switch field.GetType() {
	case "":
		return slices.Contains(field.GetValues(), value.GetStringValue())
	case "string":
		return value.GetStringValue() != ""
	case "number":
		_, ok := value.GetKind().(*structpb.Value_NumberValue)
		return ok
	case "boolean":
		_, ok := value.GetKind().(*structpb.Value_BoolValue)
		return ok
	case "date":
		return state.IsDate(value.GetStringValue())
	case "party":
		return state.Find(p.world.GetParties(), value.GetStringValue()) != nil
	case "period":
		from, to := period(value)
		return state.IsDate(from) && state.IsDate(to) && from <= to
	}
	return false
}

func period(value *structpb.Value) (from, to string) {
	ends := value.GetStructValue().GetFields()
	return ends["from"].GetStringValue(), ends["to"].GetStringValue()
}

func (p *proposal) uncited() bool {
	return len(p.GetEvidence()) == 0 || slices.ContainsFunc(p.GetEvidence(), func(c *pb.StateCitation) bool {
		return state.Find(p.world.GetMaterials(), c.GetMaterial()) == nil || p.contract.GetQuoteRequired() && state.Squeeze(c.GetQuote()) == ""
	})
}

func (p *proposal) misquoted() bool {
	return slices.ContainsFunc(p.GetEvidence(), func(c *pb.StateCitation) bool {
		return !state.Quotes(state.Find(p.world.GetMaterials(), c.GetMaterial()).GetText(), c.GetQuote())
	})
}

type identity int

const (
	bound identity = iota
	otherSubject
	ambiguous
	unbound
)

// identity says whether the sources are about the proposed subject. An address proves nothing, since
// anyone can write one.
func (p *proposal) identity() identity {
	if old := p.linked(); old != nil && (old.GetSubject() != p.GetSubject() || old.GetTarget() != p.GetTarget()) {
		return otherSubject
	} else if old != nil || p.GetWithdraws() != "" {
		return bound
	}
	subject := state.Find(p.world.GetParties(), p.GetSubject())
	if subject == nil {
		return p.thingIdentity()
	}
	all, passage := p.text()
	others := state.Filter(p.world.GetParties(), func(o *pb.StateParty) bool {
		return o != subject && all.Find(english.Terms(o.GetName())) > 0 && !slices.Contains(p.parties(), o.GetId())
	})
	// "Acme's score" and "Acme: score" are about Acme, whoever writes them.
	heads := func(o *pb.StateParty) bool {
		end := passage.Find(english.Terms(o.GetName()))
		return end > 0 && end < len(passage) && strings.Contains("':", passage[end].Stem) && o.GetId() != p.GetAttributedTo()
	}
	name := english.Terms(subject.GetName())
	switch {
	case passage.Find(name) == 0 && !passage.Has("speaker") && slices.ContainsFunc(others, heads):
		return otherSubject
	case all.Find(name) > 0, p.GetSubject() == p.party, slices.Contains(p.parties(), p.GetSubject()) && slices.Contains(p.parties(), p.party),
		slices.ContainsFunc(p.sources, func(s *source) bool { return s.author == p.GetSubject() }):
		return bound
	case len(others) > 0:
		return otherSubject
	case len(name) > 0 && all.Holds(name[0].Stem):
		return ambiguous
	case p.may(state.ScopeSubmit, p.GetSubject()):
		return bound
	}
	return unbound
}

// thingIdentity is identity for a subject that is not a party, such as a product. If a field is named
// after the subject's kind and has a value, that must hold each number in the subject's id.
func (p *proposal) thingIdentity() identity {
	kind := p.contract.GetSubjectKind()
	if slices.ContainsFunc(p.world.GetParties(), func(party *pb.StateParty) bool { return party.GetKind() == kind }) {
		return unbound
	}
	named := english.Terms(p.GetFields().GetFields()[kind].GetStringValue())
	if len(named) > 0 && slices.ContainsFunc(english.Terms(p.GetSubject()), func(t english.Token) bool { return t.Kind != english.Word && !named.Holds(t.Stem) }) {
		return otherSubject
	}
	return bound
}

// linked returns what the proposal withdraws or corrects, or nil.
func (p *proposal) linked() *pb.StateStatement {
	if id := p.GetWithdraws() + p.GetSupersedes(); id != "" {
		return state.Find(p.known, id).GetStatement()
	}
	return nil
}

func (p *proposal) may(scope, party string) bool {
	return scope == "" || state.Granted(p.world, p.account, party, scope)
}

// parties returns those that the proposal's fields name.
func (p *proposal) parties() (ids []string) {
	for name, value := range p.GetFields().GetFields() {
		if p.contract.GetFields()[name].GetType() == "party" && !state.IsNull(value) {
			ids = append(ids, value.GetStringValue())
		}
	}
	return state.Set(ids)
}

func (p *proposal) noStanding() bool {
	if p.GetWithdraws() == "" && p.GetSupersedes() == "" {
		return false
	}
	old := p.linked()
	author, was := old.GetAttributedTo(), p.policy.Types[old.GetRecordType()]
	return old == nil || p.GetWithdraws() != "" && p.GetSupersedes() != "" || author != p.GetAttributedTo() ||
		!p.may(state.ScopeSubmit, author) || !p.may(was.Scope, author) ||
		was.Unilateral != "" // One party cannot undo what several agreed.
}

func (p *proposal) borrowedAssurance() bool {
	return p.kind().Scope == state.ScopeAttest && p.GetAttributedTo() != p.party
}

func (p *proposal) ungranted() bool {
	party := p.GetActingFor()
	return party != p.GetAttributedTo() || !p.may(state.ScopeSubmit, party) || p.kind().Scope != state.ScopeCommit && !p.may(p.kind().Scope, party)
}

func (p *proposal) uncommittable() bool {
	party := p.GetActingFor()
	return p.kind().Scope == state.ScopeCommit && (!p.may(state.ScopeCommit, party) || len(p.parties()) > 0 && !slices.Contains(p.parties(), party))
}

// duplicate reports whether a known record already says the same from the same materials. One that was
// since withdrawn or corrected counts too, so that a retry cannot revive it.
func (p *proposal) duplicate() bool {
	return slices.ContainsFunc(p.known, func(r *pb.StateRecord) bool {
		s := r.GetStatement()
		return s.GetTarget() == p.GetTarget() && s.GetSubject() == p.GetSubject() && s.GetAttributedTo() == p.GetAttributedTo() &&
			s.GetRecordType() == p.GetRecordType() && s.GetWithdraws() == p.GetWithdraws() &&
			(p.GetSupersedes() == "" || s.GetSupersedes() == p.GetSupersedes()) &&
			proto.Equal(s.GetFields(), p.GetFields()) && slices.Equal(state.Materials(s), state.Materials(p.StateStatement))
	})
}

func (p *proposal) overexposed() bool {
	all, _ := p.text()
	return p.GetAudience() == nil && all.Has("confidential")
}
