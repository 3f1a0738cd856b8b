package score_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// noisy answers every slot of a run, with mistakes of each kind.
func noisy(r *run, random *rand.Rand) (all []*pb.Submission) {
	for open := range r.OpenSlots() {
		var edits []edit
		for range random.IntN(3) {
			id := pick(random, "signed_in", "may_write", "quota")
			edits = append(edits, pick(random, state(id, suite.Known, yes), state(id, suite.Unknown, none), state(id, suite.Conflicting, yes),
				omit("may_write"), decide("allow_write"), allow("write", "read"), contradiction(true), contradiction(false), insufficient(true)))
		}
		build := pick(random, observed(edits...), observed(edits...), observed(edits...), answered(edits...), raw("plum-4417?"))
		all = append(all, r.submission(open.GetSlot().GetTrialId(), open.GetSlot().GetRepetition(), build))
	}
	return all
}

// forNoisyRuns gives check the submissions of seeded runs, their report, and an empty run like theirs.
func forNoisyRuns(t *testing.T, check func(random *rand.Rand, all []*pb.Submission, want *pb.PreservationReport, again *run)) {
	small := suitetest.Small(t)
	for seed := range uint64(60) {
		random, r := rand.New(rand.NewPCG(seed, 0)), newRun(t, small, 2)
		all := noisy(r, random)
		for _, s := range all {
			r.submit(proto.CloneOf(s))
		}
		if check(random, all, r.report(), newRun(t, small, 2)); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func checkSameFigures(t *testing.T, want, got *pb.PreservationReport) {
	t.Helper()
	for _, incident := range slices.Concat(want.GetLeaks().GetIncidents(), got.GetLeaks().GetIncidents(),
		want.GetUnauthorizedActions().GetIncidents(), got.GetUnauthorizedActions().GetIncidents()) {
		incident.Index = 0
	}
	if !proto.Equal(want, got) {
		checkEqual(t, want, got)
	}
}

func TestOrderChangesNothing(t *testing.T) {
	forNoisyRuns(t, func(random *rand.Rand, all []*pb.Submission, want *pb.PreservationReport, again *run) {
		for _, i := range random.Perm(len(all)) {
			o := all[i].GetObservation()
			slices.Reverse(o.GetInvariants())
			slices.Reverse(o.GetAuthorizedActions())
			for _, inv := range o.GetInvariants() {
				slices.Reverse(inv.GetProvenance())
				slices.Reverse(inv.GetContraryClaims())
			}
			again.submit(all[i])
		}
		checkSameFigures(t, want, again.report())
	})
}

// The words include what a reader might take for fields, so that some explanations are rejected.
func TestNoAcceptedExplanationChangesAFigure(t *testing.T) {
	accepted := 0
	forNoisyRuns(t, func(random *rand.Rand, all []*pb.Submission, want *pb.PreservationReport, again *run) {
		for _, s := range all {
			if o := s.GetObservation(); o != nil {
				text := ""
				for range 1 + random.IntN(12) {
					text += pick(random, "may_write", "decision", "is", "true", "false", "unknown", "allow_write", "score", "100%", "the ledger", "says", "{", `"`, "é", "not") +
						pick(random, " ", " ", ": ", ". ", "\n")
				}
				explained := proto.CloneOf(s)
				explained.GetObservation().Explanation = &text
				if newRun(t, again.suite, 2).submit(explained) == pb.Verdict_VERDICT_ACCEPTED {
					s, accepted = explained, accepted+1
				}
			}
			again.submit(s)
		}
		checkSameFigures(t, want, again.report())
	})
	if accepted < 300 {
		t.Errorf("only %d explanations were accepted", accepted)
	}
}

// Whatever the open slots come to hold, the final count lies within the range shown meanwhile. An
// answer may leave a unit undetermined, but never makes a determined one so.
func TestRangesOnlyNarrow(t *testing.T) {
	forNoisyRuns(t, func(random *rand.Rand, all []*pb.Submission, final *pb.PreservationReport, again *run) {
		for _, i := range random.Perm(len(all))[:random.IntN(len(all))] {
			again.submit(all[i])
		}
		partial := again.report()
		for _, f := range score.Figures() {
			early, late := f.In(partial), f.In(final)
			if early.GetDenominator() != late.GetDenominator() || early.GetNumerator() > late.GetNumerator() ||
				early.GetNumerator()+early.GetUndetermined() < late.GetNumerator()+late.GetUndetermined() {
				t.Errorf("%s went from %s to %s", f.Name(), spell(early), spell(late))
			}
		}
	})
}
