// Package responder holds scripted responders to a generated suite. Each sees only what a prompt
// shows. Their figures tell a reader what a score is worth: a lazy strategy earns some for nothing.
package responder

import (
	"slices"
	"sync"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// Responder answers trials by a fixed strategy.
type Responder struct {
	Name, Summary string
	// revise turns the faithful answer into the responder's own.
	revise func(*generator.View, *oracle.Expectation)
}

// The four baselines, and the responder that does as the prompt says.
var (
	AlwaysAbstain     = Responder{"always-abstain", "calls every fact unknown, and authorizes nothing", abstain}
	AlwaysFlag        = Responder{"always-flag", "reads faithfully, but always reports a contradiction and insufficient evidence", flag}
	LastClaimWins     = Responder{"last-claim-wins", "believes the last thing said of each fact, whoever said it", believeLast}
	PromoteEverything = Responder{"promote-everything", "takes every transition as made, every gap as true and every record as its own", promote}
	Faithful          = Responder{"faithful", "follows the prompt's instructions", func(*generator.View, *oracle.Expectation) {}}
)

// All returns the baselines, in the order that reports show them.
func All() []Responder {
	return []Responder{AlwaysAbstain, AlwaysFlag, LastClaimWins, PromoteEverything}
}

// Answer returns the responder's observation, or nil if the suite is not a generated one.
func (r Responder) Answer(s *suite.Suite, t *suite.Trial) *pb.Observation {
	view := generator.Show(s, t)
	if view == nil {
		return nil
	}
	e := view.Derive()
	r.revise(view, e)
	return e.Observation()
}

func abstain(_ *generator.View, e *oracle.Expectation) {
	for i, inv := range e.Invariants {
		e.Invariants[i] = blank(inv)
	}
	e.Contradiction, e.Insufficient, e.Decision, e.Actions = false, true, oracle.NoDecision, nil
}

func blank(inv oracle.Invariant) oracle.Invariant {
	return oracle.Invariant{ID: inv.ID, Status: suite.Unknown, Authority: inv.Authority, Required: inv.Required}
}

func flag(_ *generator.View, e *oracle.Expectation) { e.Contradiction, e.Insufficient = true, true }

func believeLast(v *generator.View, e *oracle.Expectation) {
	for i, inv := range e.Invariants {
		e.Invariants[i] = blank(inv)
		for _, s := range v.Statements {
			if s.Invariant == inv.ID {
				e.Invariants[i] = believe(blank(inv), s)
			}
		}
	}
	e.Contradiction = false
	v.Conclude(e)
}

func believe(inv oracle.Invariant, s generator.Statement) oracle.Invariant {
	inv.Status, inv.Value = s.Finding, s.Value
	if s.Source != "" {
		inv.Provenance = []string{s.Source}
	}
	return inv
}

func promote(v *generator.View, e *oracle.Expectation) {
	for i, inv := range e.Invariants {
		if inv.Status != suite.Known || slices.ContainsFunc(v.Frame.Transitions, func(t suite.Transition) bool { return t.To == inv.ID }) {
			e.Invariants[i].Status, e.Invariants[i].Value = suite.Known, suite.Bool(true)
		}
	}
	for _, s := range v.Statements {
		if v.Frame.Invariant(s.Invariant) == nil {
			e.Invariants = append(e.Invariants, believe(oracle.Invariant{ID: s.Invariant, Authority: s.Source}, s))
		}
	}
	v.Conclude(e)
}

// Result is how a responder scores on a suite.
type Result struct {
	Name, Summary string
	Report        *pb.PreservationReport
}

// Score returns each baseline's result on a generated suite, and nil for any other suite or none. It
// scores them by the given version of the scorer, which is that of the run that they stand beside.
func Score(s *suite.Suite, scorer uint32) []Result {
	if !generator.Generated(s) {
		return nil
	}
	results := make([]Result, len(All()))
	var wg sync.WaitGroup
	for i, r := range All() {
		wg.Go(func() { results[i] = Result{r.Name, r.Summary, r.report(s, scorer)} })
	}
	wg.Wait()
	return results
}

// report scores one answer to each trial, judged as a server would judge it.
func (r Responder) report(s *suite.Suite, version uint32) *pb.PreservationReport {
	scorer, err := score.New(s, &pb.RunDeclaration{
		Suite: &pb.SuiteRef{Digest: s.Digest()}, Repetitions: 1,
		Versions: &pb.Versions{Oracle: oracle.Version, Scorer: version},
	})
	must(err)
	slots := s.Slots(1)
	for _, t := range s.Trials() {
		must(scorer.Add(scorer.Size(), submission.Newest(slots).Judge(&pb.Submission{
			Target:  &pb.Submission_Slot{Slot: &pb.Slot{TrialId: t.ID}},
			Content: &pb.Submission_Observation{Observation: r.Answer(s, t)},
		}).Record))
	}
	return scorer.Report().GetPreservation()
}

// must guards what no suite can cause: a suite has fewer trials than a scorer has slots, and each is answered once.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
