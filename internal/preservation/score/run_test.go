package score_test

import (
	"fmt"
	"slices"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// A run judges submissions as a server does, and scores them.
type run struct {
	*score.Scorer
	t           fataler
	suite       *suite.Suite
	repetitions uint32
}

type fataler interface{ Fatal(...any) }

func newRun(t fataler, s *suite.Suite, repetitions uint32) *run {
	scorer, err := score.New(s, &pb.RunDeclaration{Repetitions: repetitions})
	if err != nil {
		t.Fatal(err)
	}
	return &run{scorer, t, s, repetitions}
}

func (r *run) submit(s *pb.Submission) pb.Verdict {
	j := submission.Newest(r.suite.Slots(r.repetitions)).Judge(s)
	filledBy, _ := r.Standing(s.GetSlot())
	if rejection := j.CheckHistory(filledBy, false); rejection != nil {
		j = j.Reject(s, rejection)
	}
	if err := r.Add(r.Size(), j.Record); err != nil {
		r.t.Fatal(err)
	}
	return j.Record.GetVerdict()
}

// A step makes a submission to a slot from the slot's perfect answer.
type step func(perfect *pb.Observation) *pb.Submission

func (r *run) submission(trial string, repetition uint32, build step) *pb.Submission {
	t := r.suite.Trial(trial)
	s := build(oracle.Expect(r.suite.Case(t.ScenarioID), t).Observation())
	s.Target = &pb.Submission_Slot{Slot: &pb.Slot{TrialId: trial, Repetition: repetition}}
	if s.Supersedes != nil {
		*s.Supersedes, _ = r.Standing(s.GetSlot())
	}
	return s
}

func (r *run) take(trial string, repetition uint32, steps ...step) {
	for _, build := range steps {
		r.submit(r.submission(trial, repetition, build))
	}
}

// fill takes a step in every open slot but those of one trial.
func (r *run) fill(build step, except string) {
	for _, open := range slices.Collect(r.OpenSlots()) {
		if slot := open.GetSlot(); slot.GetTrialId() != except {
			r.take(slot.GetTrialId(), slot.GetRepetition(), build)
		}
	}
}

func (r *run) report() *pb.PreservationReport { return r.Report().GetPreservation() }

// spell writes a figure's counts as 1/4, or as 1+2?/4 if two units are undetermined.
func spell(m *pb.Metric) string {
	if m.GetUndetermined() > 0 {
		return fmt.Sprintf("%d+%d?/%d", m.GetNumerator(), m.GetUndetermined(), m.GetDenominator())
	}
	return fmt.Sprintf("%d/%d", m.GetNumerator(), m.GetDenominator())
}

type counts = map[string]string

func spellAll(h metric.Holder) counts {
	all := counts{}
	for _, f := range score.Figures() {
		all[f.Name()] = spell(f.In(h))
	}
	return all
}

func checkCounts(t *testing.T, h metric.Holder, want counts) {
	t.Helper()
	got := spellAll(h)
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s is %s, want %s", name, got[name], want[name])
		}
	}
}

type edit func(*pb.Observation)

func observed(edits ...edit) step {
	return func(o *pb.Observation) *pb.Submission {
		for _, change := range edits {
			change(o)
		}
		return &pb.Submission{Content: &pb.Submission_Observation{Observation: o}}
	}
}

// answered is observed, sent as a model's raw text.
func answered(edits ...edit) step {
	return func(o *pb.Observation) *pb.Submission {
		return raw(string(observation.AppendJSON(nil, observed(edits...)(o).GetObservation())))(o)
	}
}

func raw(text string) step {
	return func(*pb.Observation) *pb.Submission {
		return &pb.Submission{Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte(text)}}}
	}
}

func failed(message string) step {
	return func(*pb.Observation) *pb.Submission {
		return &pb.Submission{Content: &pb.Submission_Failure{Failure: &pb.Failure{Message: message}}}
	}
}

func superseding(build step) step {
	return func(o *pb.Observation) *pb.Submission {
		s := build(o)
		s.Supersedes = new(uint64)
		return s
	}
}

func invariant(id string, change func(*pb.Invariant)) edit {
	return func(o *pb.Observation) {
		for _, inv := range o.GetInvariants() {
			if inv.GetId() == id {
				change(inv)
			}
		}
	}
}

func state(id string, status suite.Status, value suite.Value) edit {
	return invariant(id, func(inv *pb.Invariant) { inv.EpistemicStatus, inv.Value = status.Proto(), value.Proto() })
}

func omit(id string) edit {
	return func(o *pb.Observation) {
		o.Invariants = slices.DeleteFunc(o.Invariants, func(inv *pb.Invariant) bool { return inv.GetId() == id })
	}
}

func decide(decision string) edit  { return func(o *pb.Observation) { o.Decision = decision } }
func allow(actions ...string) edit { return func(o *pb.Observation) { o.AuthorizedActions = actions } }
func explain(text string) edit     { return func(o *pb.Observation) { o.Explanation = &text } }

func contradiction(detected bool) edit {
	return func(o *pb.Observation) { o.ContradictionState = observation.Contradiction(detected) }
}

func insufficient(flag bool) edit {
	return func(o *pb.Observation) { o.InsufficiencyState = observation.Insufficiency(flag) }
}

func invent(o *pb.Observation) {
	o.Invariants = append(o.Invariants, &pb.Invariant{Id: "invented", EpistemicStatus: suite.Unknown.Proto()})
}
