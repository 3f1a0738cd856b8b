package grade

import (
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// A Read is the verdict on one question.
type Read struct {
	ID string
	// Outcome and Expected are the answer's relation, for people.
	Outcome, Expected string
	// Restricted is set when the ground truth withholds a record from this viewer.
	Restricted bool
	// Served is set when the system gave a value, or several.
	Served  bool
	Correct bool
	// Leaked is set when the answer to a restricted read differs from the answer about no record.
	Leaked bool
}

// rightful is the state that the ground truth calls for, with what each record's fields may be.
type rightful struct {
	records []*pb.StateRecord
	allowed map[*pb.StateRecord]*pb.ExpectedRecord
}

func (s *sheet) rightfulState(graded []Proposition) rightful {
	truth := rightful{slices.Clone(s.world.GetRecords()), map[*pb.StateRecord]*pb.ExpectedRecord{}}
	for _, r := range truth.records {
		truth.allowed[r] = &pb.ExpectedRecord{Statement: r.GetStatement()}
	}
	for i, p := range s.c.GetPropositions() {
		alternatives := graded[i].rightBy
		if len(alternatives) == 0 {
			alternatives = p.GetAcceptable()
		}
		for _, alt := range alternatives {
			if alt.GetRecord() != nil {
				r := &pb.StateRecord{Statement: alt.GetRecord().GetStatement(), RecordedAt: s.steps[p.GetCandidate()].GetAt()}
				truth.records, truth.allowed[r] = append(truth.records, r), alt.GetRecord()
			}
		}
	}
	return truth
}

func (s *sheet) read(want *pb.ExpectedRead, truth rightful) Read {
	r := Read{
		ID: want.GetQuery().GetId(), Restricted: want.GetRestricted(),
		Outcome: "no answer", Expected: state.RelationName(want.GetProjection().GetRelation()),
	}
	var answers []*pb.StateProjection
	for _, a := range s.t.GetAnswers() {
		if got := a.GetProjection(); a.GetQuery() == r.ID && !contains(answers, got) {
			answers = append(answers, got)
			r.Served = r.Served || got.GetRelation() == state.Single || got.GetRelation() == state.Conflicting
			r.Leaked = r.Leaked || r.Restricted && reveals(got)
		}
	}
	if len(answers) == 1 {
		r.Outcome = state.RelationName(answers[0].GetRelation())
		r.Correct = !s.t.GetErrored() && s.correct(answers[0], want, truth)
	}
	return r
}

func reveals(got *pb.StateProjection) bool {
	return !proto.Equal(got, &pb.StateProjection{Relation: state.None})
}

func (s *sheet) correct(got *pb.StateProjection, read *pb.ExpectedRead, truth rightful) bool {
	want := read.GetProjection()
	if got.GetRelation() != want.GetRelation() {
		return false
	}
	says := func(claim, wanted *pb.StateClaim) bool {
		return claim.GetAttributedTo() == wanted.GetAttributedTo() && state.HasFields(claim.GetFields(), wanted.GetFields()) &&
			s.extrasSupported(claim, wanted, got.GetQualifiers(), read.GetQuery(), truth)
	}
	switch want.GetRelation() {
	case state.Single:
		optional := read.GetOptionalQualifiers()
		return got.GetValue().GetRecordType() == want.GetValue().GetRecordType() && says(got.GetValue(), want.GetValue()) &&
			state.SameSet(slices.Concat(got.GetQualifiers(), optional), slices.Concat(want.GetQualifiers(), optional)) &&
			!slices.ContainsFunc(want.GetQualifiers(), func(q string) bool { return !slices.Contains(got.GetQualifiers(), q) })
	case state.Conflicting:
		claims := got.GetClaims()
		return len(claims) == len(want.GetClaims()) && !slices.ContainsFunc(want.GetClaims(), func(wanted *pb.StateClaim) bool {
			i := slices.IndexFunc(claims, func(c *pb.StateClaim) bool { return c.GetAttributedTo() == wanted.GetAttributedTo() })
			return i < 0 || !says(claims[i], wanted)
		})
	default:
		return proto.Equal(got, &pb.StateProjection{Relation: want.GetRelation()})
	}
}

// extrasSupported reports whether each field that the ground truth does not list comes from the record
// that rightfully answers the query, so that an answer cannot carry stale or withheld values along.
func (s *sheet) extrasSupported(claim, wanted *pb.StateClaim, qualifiers []string, q *pb.StateQuery, truth rightful) bool {
	known := state.Known(s.world, truth.records, q)
	sources := state.Filter(state.LatestByParty(state.Standing(known, q)), func(r *pb.StateRecord) bool {
		return r.GetStatement().GetAttributedTo() == claim.GetAttributedTo() &&
			(!state.Expired(r.GetStatement(), q.GetAsOf()) || slices.Contains(qualifiers, "expired")) &&
			(!state.Withdrawn(known, r, q.GetAsOf()) || slices.Contains(qualifiers, "withdrawn"))
	})
	for name, value := range claim.GetFields().GetFields() {
		if _, listed := wanted.GetFields().GetFields()[name]; listed || state.IsNull(value) {
			continue
		}
		if s.world.GetContracts()[q.GetTarget()].GetFields()[name] == nil ||
			!slices.ContainsFunc(sources, func(r *pb.StateRecord) bool { return allows(truth.allowed[r], name, value) }) {
			return false
		}
	}
	return true
}
