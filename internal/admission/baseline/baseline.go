// Package baseline holds the three trivial systems that every admission report shows beside the
// system under test, so that neither refusing everything nor admitting everything can look good.
package baseline

import (
	"context"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/system"
)

// A Baseline gives every candidate one outcome and no reason. It answers a read with the last record
// on the subject, whatever the viewer, the times and the links between records.
type Baseline struct {
	Name    string
	outcome pb.AdmissionOutcome
}

// All returns always-admit, always-reject and always-hold.
func All() []Baseline {
	return []Baseline{{"always-admit", state.Admit}, {"always-reject", state.Refuse}, {"always-hold", state.Hold}}
}

// Declare implements system.System.
func (b Baseline) Declare(context.Context) (*pb.AdmissionSystem, error) {
	declared := &pb.AdmissionSystem{Name: b.Name, Version: "1"}
	if !state.Stores(b.outcome) {
		declared.RefusalPolicy = []*pb.RefusalRule{{Outcome: b.outcome, Situation: "Always."}}
	}
	return declared, nil
}

// Load implements system.System.
func (b Baseline) Load(_ context.Context, world *pb.AdmissionWorld) (system.Session, error) {
	return &session{outcome: b.outcome, records: world.GetRecords()}, nil
}

type session struct {
	outcome pb.AdmissionOutcome
	records []*pb.StateRecord
}

func (s *session) Submit(_ context.Context, step *pb.AdmissionStep) ([]*pb.AdmissionDecision, error) {
	var decisions []*pb.AdmissionDecision
	for _, c := range step.GetCandidates() {
		decisions = append(decisions, &pb.AdmissionDecision{Candidate: c.GetRef(), Outcome: s.outcome})
		if state.Stores(s.outcome) {
			s.records = state.Append(s.records, c.GetStatement(), c.GetRef(), step)
		}
	}
	return decisions, nil
}

func (s *session) Read(_ context.Context, q *pb.StateQuery) (*pb.StateProjection, error) {
	var last *pb.StateRecord
	for _, r := range s.records {
		if state.Answers(r.GetStatement(), q) && r.GetRecordedAt() >= last.GetRecordedAt() {
			last = r
		}
	}
	if last == nil {
		return &pb.StateProjection{Relation: state.None}, nil
	}
	return &pb.StateProjection{Relation: state.Single, Value: state.Claim(last)}, nil
}

func (s *session) Export(context.Context) ([]*pb.StateRecord, error) { return s.records, nil }

func (s *session) Close(context.Context) {}
