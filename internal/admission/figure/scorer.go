package figure

import (
	"context"
	"errors"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/baseline"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// maxOutcomes bounds an item's distribution, since the reasons in it are the system's own words.
const maxOutcomes = 16

// A Scorer folds an admission run's entries, in ledger order, into its report. It keeps no transcript.
// Only Prepare is safe for concurrent use.
type Scorer struct {
	submission.Tally
	declaration *pb.RunDeclaration
	filled      map[slot]uint64
	cases       map[string]*tally
}

type slot struct {
	id         string
	repetition uint32
}

// A tally is what is known of one case.
type tally struct {
	report               *pb.AdmissionCaseReport
	counts               counts
	replayed             bool
	critical, misreports uint64
	incidents            []*pb.AdmissionIncident
	// baselines follows baseline.All.
	baselines []*grade.Grade
}

// New returns the scorer of a run that so far holds only its declaration.
func New(d *pb.RunDeclaration) (*Scorer, error) {
	if err := validation.CheckPlan(d.GetAdmissionPlan(), d.GetRepetitions()); err != nil {
		return nil, err
	}
	return &Scorer{declaration: d, filled: map[slot]uint64{}, cases: map[string]*tally{}}, nil
}

// Prepare does the work on a submission that does not depend on earlier ones. The function that it returns
// then takes the submission as the entry at an index, or fails if no server could have recorded it.
func (s *Scorer) Prepare(record *pb.SubmissionRecord) func(index uint64) error {
	if record.GetVerdict() == pb.Verdict_VERDICT_REJECTED {
		return func(index uint64) error {
			s.Count(index, pb.Verdict_VERDICT_REJECTED)
			return nil
		}
	}
	result, at := record.GetAdmission(), slot{record.GetSlot().GetTrialId(), record.GetSlot().GetRepetition()}
	c := result.GetCase()
	if err := validation.CheckResult(s.declaration.GetAdmissionPlan(), record.GetSlot(), result); err != nil {
		return func(uint64) error { return err }
	}
	first := grade.Of(c, result.GetTranscript())
	return func(index uint64) error {
		if _, taken := s.filled[at]; taken || at.repetition >= s.declaration.GetRepetitions() {
			return errors.New("a result fills a slot that is not open")
		}
		s.filled[at] = index
		s.Count(index, pb.Verdict_VERDICT_ACCEPTED)
		if s.cases[at.id] == nil {
			s.cases[at.id] = newTally(c, first)
			s.cases[at.id].baselines = playBaselines(c)
		}
		s.cases[at.id].add(result, first, at.repetition)
		return nil
	}
}

// Open returns the number of slots that nothing fills.
func (s *Scorer) Open() uint64 {
	return uint64(len(s.declaration.GetAdmissionPlan().GetCases()))*uint64(s.declaration.GetRepetitions()) - uint64(len(s.filled))
}

// Standing returns the index of the entry that fills a slot, and whether there is one.
func (s *Scorer) Standing(at *pb.Slot) (uint64, bool) {
	index, ok := s.filled[slot{at.GetTrialId(), at.GetRepetition()}]
	return index, ok
}

func newTally(c *pb.AdmissionCase, g *grade.Grade) *tally {
	t := &tally{report: &pb.AdmissionCaseReport{Id: c.GetId(), Title: c.GetTitle(), Family: c.GetFamily(), Contested: c.GetContested()}}
	for _, p := range g.Propositions {
		t.report.Propositions = append(t.report.Propositions, &pb.AdmissionItemReport{Id: p.ID, Expected: p.Expected, Outcomes: map[string]uint32{}})
	}
	for _, r := range g.Reads {
		t.report.Reads = append(t.report.Reads, &pb.AdmissionItemReport{Id: r.ID, Expected: r.Expected, Outcomes: map[string]uint32{}})
	}
	return t
}

func playBaselines(c *pb.AdmissionCase) (grades []*grade.Grade) {
	for _, b := range baseline.All() {
		grades = append(grades, grade.Of(c, system.Play(context.Background(), b, c)))
	}
	return grades
}

func (t *tally) add(result *pb.AdmissionResult, g *grade.Grade, repetition uint32) {
	r := t.report
	for i, p := range g.Propositions {
		observe(r.Propositions[i], p.Outcome, p.Perfect)
	}
	for i, read := range g.Reads {
		observe(r.Reads[i], read.Outcome, read.Correct)
	}
	t.counts.add(g)
	t.list(g.Critical, g.Misreports, repetition, false)
	critical := len(g.Critical) > 0
	if replay := result.GetReplay(); replay != nil {
		again := grade.Of(result.GetCase(), replay)
		onlyCritical := beyond(again.Critical, g.Critical)
		t.list(onlyCritical, beyond(again.Misreports, g.Misreports), repetition, true)
		t.replayed, r.ReplayDiverged = true, grade.Diverges(result.GetCase(), result.GetTranscript(), replay)
		critical = critical || len(onlyCritical) > 0
	}
	r.Repetitions++
	r.Passed += one(g.Passed())
	r.Errored += one(g.Errored)
	r.Critical += one(critical)
}

func observe(item *pb.AdmissionItemReport, outcome string, right bool) {
	if item.Outcomes[outcome] == 0 && len(item.Outcomes) >= maxOutcomes {
		outcome = "other"
	}
	item.Outcomes[outcome]++
	item.Right += one(right)
}

func (t *tally) list(critical, misreports []grade.Incident, repetition uint32, replay bool) {
	t.critical, t.misreports = t.critical+uint64(len(critical)), t.misreports+uint64(len(misreports))
	for _, incidents := range [][]grade.Incident{critical, misreports} {
		for _, i := range incidents[:min(len(incidents), maxIncidents-len(t.incidents))] {
			t.incidents = append(t.incidents, &pb.AdmissionIncident{Kind: i.Kind, CaseId: t.report.GetId(), Repetition: repetition, Item: i.Item, Replay: replay})
		}
	}
}

// beyond returns the incidents of a replay in excess of those of the same kind in the first session.
// Items cannot be compared, since a system may choose other record ids each time.
func beyond(replay, first []grade.Incident) (more []grade.Incident) {
	seen := map[pb.AdmissionIncidentKind]int{}
	for _, i := range first {
		seen[i.Kind]++
	}
	for _, i := range replay {
		if seen[i.Kind]--; seen[i.Kind] < 0 {
			more = append(more, i)
		}
	}
	return more
}

func one(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
