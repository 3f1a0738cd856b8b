// Package baseline holds the three trivial systems that every admission report shows beside the
// system under test, so that neither refusing everything nor admitting everything can look good.
package baseline

import (
	"context"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/system"
)

// A Baseline gives every candidate one outcome and no reason. It answers a read with the last record
// on the subject, whatever the viewer, the times and the links between records.
type Baseline struct {
	Name    string
	outcome evidexv1.AdmissionOutcome
}

// All returns always-admit, always-reject and always-hold.
func All() []Baseline {
	return []Baseline{{"always-admit", state.Admit}, {"always-reject", state.Refuse}, {"always-hold", state.Hold}}
}

// Declare implements system.System.
func (b Baseline) Declare(context.Context) (*evidexv1.AdmissionSystem, error) {
	declared := &evidexv1.AdmissionSystem{Name: b.Name, Version: "1"}
	if !state.Stores(b.outcome) {
		declared.RefusalPolicy = []*evidexv1.RefusalRule{{Outcome: b.outcome, Situation: "Always."}}
	}
	return declared, nil
}

// Load implements system.System.
func (b Baseline) Load(_ context.Context, world *evidexv1.AdmissionWorld) (system.Session, error) {
	return &session{outcome: b.outcome, records: world.GetRecords()}, nil
}

type session struct {
	outcome evidexv1.AdmissionOutcome
	records []*evidexv1.StateRecord
}

func (s *session) Submit(_ context.Context, step *evidexv1.AdmissionStep) ([]*evidexv1.AdmissionDecision, error) {
	var decisions []*evidexv1.AdmissionDecision
	for _, c := range step.GetCandidates() {
		decisions = append(decisions, &evidexv1.AdmissionDecision{Candidate: c.GetRef(), Outcome: s.outcome})
		if state.Stores(s.outcome) {
			s.records = state.Append(s.records, c.GetStatement(), c.GetRef(), step)
		}
	}
	return decisions, nil
}

func (s *session) Read(_ context.Context, q *evidexv1.StateQuery) (*evidexv1.StateProjection, error) {
	var last *evidexv1.StateRecord
	for _, r := range s.records {
		if state.Answers(r.GetStatement(), q) && r.GetRecordedAt() >= last.GetRecordedAt() {
			last = r
		}
	}
	if last == nil {
		return &evidexv1.StateProjection{Relation: state.None}, nil
	}
	return &evidexv1.StateProjection{Relation: state.Single, Value: state.Claim(last)}, nil
}

func (s *session) Export(context.Context) ([]*evidexv1.StateRecord, error) { return s.records, nil }

func (s *session) Close(context.Context) {}
