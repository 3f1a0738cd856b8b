package engine

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// Read answers from the records that the query may know of, and never looks at another.
func (s *session) Read(_ context.Context, q *pb.StateQuery) (*pb.StateProjection, error) {
	known := state.Known(s.world, s.records, q)
	standing := state.Standing(known, q)
	if len(standing) == 0 {
		return &pb.StateProjection{Relation: state.None}, nil
	}
	contract := s.world.GetContracts()[q.GetTarget()]
	answers := state.LatestByParty(standing)
	if s.typeOf(standing[0]).Negotiated {
		answers = []*pb.StateRecord{s.position(known, standing, q.GetAsOf())}
	}
	best := answers[0]
	for _, r := range answers[1:] {
		switch {
		case !sameFields(contract, r.GetStatement(), best.GetStatement(), true):
			return &pb.StateProjection{Relation: state.Indeterminate}, nil // The query fits several questions.
		case contract.GetRecordTypes()[r.GetStatement().GetRecordType()] > contract.GetRecordTypes()[best.GetStatement().GetRecordType()]:
			best = r
		}
	}
	if !slices.ContainsFunc(answers, func(r *pb.StateRecord) bool {
		return !sameFields(contract, r.GetStatement(), best.GetStatement(), false)
	}) {
		return &pb.StateProjection{Relation: state.Single, Value: state.Claim(best), Qualifiers: s.qualifiers(known, best, q.GetAsOf())}, nil
	}
	conflict := &pb.StateProjection{Relation: state.Conflicting}
	for _, r := range answers {
		conflict.Claims = append(conflict.Claims, state.Claim(r))
	}
	return conflict, nil
}

func (s *session) typeOf(r *pb.StateRecord) recordType {
	return s.policy.Types[r.GetStatement().GetRecordType()]
}

// position returns where a negotiation stands: at an agreement in force, or else at its last move.
func (s *session) position(known, standing []*pb.StateRecord, date string) *pb.StateRecord {
	agreed := state.Filter(standing, func(r *pb.StateRecord) bool { return s.typeOf(r).Unilateral != "" && inForce(known, r, date) })
	if len(agreed) > 0 {
		standing = agreed
	}
	return lastRecorded(standing)
}

func lastRecorded(records []*pb.StateRecord) (last *pb.StateRecord) {
	for _, r := range records {
		if !state.Instant(r.GetRecordedAt()).Before(state.Instant(last.GetRecordedAt())) {
			last = r
		}
	}
	return last
}

func inForce(known []*pb.StateRecord, r *pb.StateRecord, date string) bool {
	return r.GetStatement().GetValidFrom() <= date && !state.Expired(r.GetStatement(), date) &&
		!state.Withdrawn(known, r, date) && !state.Superseded(known, r)
}

// sameFields compares two statements in their key fields, or in the others.
func sameFields(contract *pb.StateContract, a, b *pb.StateStatement, keys bool) bool {
	for name, field := range contract.GetFields() {
		x, y := a.GetFields().GetFields()[name], b.GetFields().GetFields()[name]
		if field.GetKey() == keys && !proto.Equal(x, y) && (!state.IsNull(x) || !state.IsNull(y)) {
			return false
		}
	}
	return true
}

func (s *session) qualifiers(known []*pb.StateRecord, r *pb.StateRecord, date string) []string {
	qualifiers := slices.Clone(s.typeOf(r).Qualifiers)
	if state.Expired(r.GetStatement(), date) {
		qualifiers = append(qualifiers, "expired")
	}
	if state.Withdrawn(known, r, date) {
		qualifiers = append(qualifiers, "withdrawn")
	}
	if s.typeOf(r).Scope != state.ScopeAttest {
		return qualifiers
	}
	if slices.ContainsFunc(known, func(a *pb.StateRecord) bool { return s.accredits(a, r.GetStatement()) && inForce(known, a, date) }) {
		return append(qualifiers, s.policy.Accreditation.Established)
	}
	return append(qualifiers, s.policy.Accreditation.Missing)
}

// accredits reports whether another party attests that a statement's issuer is accredited for a scope
// that names one of the statement's keys.
func (s *session) accredits(r *pb.StateRecord, attested *pb.StateStatement) bool {
	a, issuer := r.GetStatement(), attested.GetAttributedTo()
	if a.GetTarget() != s.policy.Accreditation.Target || s.typeOf(r).Scope != state.ScopeAttest || a.GetSubject() != issuer || a.GetAttributedTo() == issuer {
		return false
	}
	scope := english.Terms(a.GetFields().GetFields()[s.policy.Accreditation.Field].GetStringValue())
	contract := s.world.GetContracts()[attested.GetTarget()]
	for name, value := range attested.GetFields().GetFields() {
		if contract.GetFields()[name].GetKey() && name != contract.GetSubjectKind() && scope.Find(english.Terms(value.GetStringValue())) > 0 {
			return true
		}
	}
	return false
}
