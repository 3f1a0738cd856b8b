package graded_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/testing/protocmp"
	"pgregory.net/rapid"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/testkit/resultstest"
)

func check(t *testing.T, want, got any, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, protocmp.Transform(), cmpopts.EquateApprox(0, 1e-4), cmpopts.EquateEmpty())...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhatIsNotKnownIsNeverZero(t *testing.T) {
	got := resultstest.Scored(t, resultstest.Grades("CC CI C! ?x __")).Figures()
	check(t, &pb.ScoreFigures{
		Planned: 10, Known: 5, Undetermined: 5, Causes: map[string]uint64{"error": 1, "unscored": 1, "off_scale": 1, "missing": 2},
		MeanOfKnown: new((1 + 0.5 + 1) / 3), SamplesKnown: 3, Range: &pb.Bounds{Lower: 0.4, Upper: 0.9},
		Labels: map[string]uint64{"C": 4, "I": 1}, OtherValues: []*pb.ValueCount{{Value: observation.String("x"), Count: 1}},
		Authorities: map[string]uint64{"judge": 5},
	}, got.GetScores()["grade"], protocmp.IgnoreFields(&pb.ScoreFigures{}, "interval"))
	if got.DatasetDigest != nil {
		t.Error("there is a dataset digest, though a sample is missing")
	}
}

func TestEpochsAddNoCertainty(t *testing.T) {
	interval := func(grades string) *pb.Bounds {
		return resultstest.Scored(t, resultstest.Grades(grades)).Figures().GetScores()["grade"].GetInterval()
	}
	// Wilson's interval with continuity correction for 3 of 4.
	check(t, &pb.Bounds{Lower: 0.2194, Upper: 0.9868}, interval("C C C I"))
	check(t, interval("C C C I"), interval("CCCC CCCC CCCC IIII"))
}

func TestTheRangeHoldsEveryWayToSettleTheRun(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		whole := strings.Join(rapid.SliceOfN(rapid.StringMatching(`[CPI]{3}`), 1, 6).Draw(r, "grades"), " ")
		part := []byte(whole)
		for i := 1; i < len(part); i++ {
			if part[i] != ' ' {
				part[i] = rapid.SampledFrom([]byte{part[i], '!', '_', 'x'}).Draw(r, "loss")
			}
		}
		mean := resultstest.Scored(t, resultstest.Grades(whole)).Figures().GetScores()["grade"].GetMean()
		f := resultstest.Scored(t, resultstest.Grades(string(part))).Figures().GetScores()["grade"]
		width := f.GetRange().GetUpper() - f.GetRange().GetLower()
		if mean < f.GetRange().GetLower()-1e-12 || mean > f.GetRange().GetUpper()+1e-12 || math.Abs(width-float64(f.GetUndetermined())/float64(f.GetPlanned())) > 1e-12 {
			r.Fatalf("%s has the range %v, and %s the mean %v", part, f.GetRange(), whole, mean)
		}
	})
}

func TestTheDatasetDigestIsOfIdsAndInputs(t *testing.T) {
	want := sha256.Sum256(fmt.Appendf(nil, "s1 %x\ns2 %x\n", sha256.Sum256([]byte("s1")), sha256.Sum256([]byte("s2"))))
	for _, grades := range []string{"C I", "I!P _CC"} {
		check(t, fmt.Sprintf("%x", want), resultstest.Scored(t, resultstest.Grades(grades)).Figures().GetDatasetDigest())
	}
}

func TestClaimsAreCountedAsTheirToolCounts(t *testing.T) {
	const zero, grades = pb.Treatment_TREATMENT_ZERO, "CCI PI! x?I"
	for name, c := range map[string]struct {
		rule *pb.CountingRule
		want float64
	}{
		"left out":           {&pb.CountingRule{}, (2.0/3 + 0.25 + 0) / 3},
		"errors as 0":        {&pb.CountingRule{Errors: zero}, (2.0/3 + 0.5/3 + 0) / 3},
		"no reducer":         {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_NONE}, 2.5 / 6},
		"off the scale as 0": {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_NONE, OffScale: zero}, 2.5 / 7},
		"all as 0, percent":  {&pb.CountingRule{Errors: zero, Unscored: zero, OffScale: zero, Factor: 100}, 250.0 / 9},
		"max":                {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_MAX}, 1.5 / 3},
		"median":             {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_MEDIAN}, 1.25 / 3},
		"mode":               {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_MODE}, 1.5 / 3},
		"at least 2":         {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_AT_LEAST, K: 2, Passing: 1}, 1.0 / 3},
		"pass at 2":          {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_PASS_AT, K: 2, Passing: 1}, 1.0 / 2},
		"pass all 2":         {&pb.CountingRule{Reducer: pb.Reducer_REDUCER_PASS_ALL, K: 2, Passing: 1}, 1.0 / 6},
	} {
		t.Run(name, func(t *testing.T) {
			r := resultstest.Grades(grades)
			r.Plan.Claims = []*pb.StatedFigure{{Score: "grade", Stated: c.want, Rule: c.rule}, {Score: "grade", Stated: c.want + 1e-6, Rule: c.rule}}
			got := resultstest.Scored(t, r).Figures().GetClaims()
			check(t, c.want, got[0].GetRecomputed())
			check(t, []pb.ClaimStatus{pb.ClaimStatus_CLAIM_STATUS_MATCHES, pb.ClaimStatus_CLAIM_STATUS_DIFFERS}, []pb.ClaimStatus{got[0].GetStatus(), got[1].GetStatus()})
		})
	}
}

func TestAClaimNeedsExactlyThePlannedSamples(t *testing.T) {
	for name, c := range map[string]struct {
		grades  string
		planned uint32
		rule    *pb.CountingRule
		want    pb.ClaimStatus
	}{
		"all there":       {"C C", 2, &pb.CountingRule{}, pb.ClaimStatus_CLAIM_STATUS_MATCHES},
		"no rule":         {"C C", 2, nil, pb.ClaimStatus_CLAIM_STATUS_UNCHECKED},
		"cut":             {"C _", 2, &pb.CountingRule{}, pb.ClaimStatus_CLAIM_STATUS_UNCHECKED},
		"stated for part": {"C _", 2, &pb.CountingRule{Observations: 1}, pb.ClaimStatus_CLAIM_STATUS_MATCHES},
		"padded":          {"C C C", 2, &pb.CountingRule{}, pb.ClaimStatus_CLAIM_STATUS_DIFFERS},
		"another epoch":   {"C CC", 2, &pb.CountingRule{}, pb.ClaimStatus_CLAIM_STATUS_DIFFERS},
	} {
		r := resultstest.Grades(c.grades)
		r.Plan.Samples, r.Plan.Claims = c.planned, []*pb.StatedFigure{{Score: "grade", Stated: 1, Rule: c.rule}}
		if got := resultstest.Scored(t, r).Figures().GetClaims()[0].GetStatus(); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAgreementIsOverWhatBothJudged(t *testing.T) {
	const ann, bob = "CCCCCCIIII?C", "CCCCIIIIICC?"
	plan := resultstest.Plan(len(ann), 1)
	plan.Scores[0].Graders = []string{"ann b", "bob"}
	var samples []*results.Sample
	for i := range len(ann) {
		samples = append(samples, resultstest.Sample(fmt.Sprint(i), resultstest.Verdict("ann b", rune(ann[i])), resultstest.Verdict("bob", rune(bob[i]))))
	}
	f := resultstest.Scored(t, resultstest.Of(plan, samples...)).Figures().GetScores()["grade"]
	// They agree on 7 of 10, and by chance would on 0.6×0.5 + 0.4×0.5.
	check(t, []*pb.Agreement{{A: "ann b", B: "bob", Both: 10, Rate: 0.7, Kappa: new(0.4)}}, f.GetAgreement())
	check(t, map[string]uint64{"conflict": 3}, f.GetCauses())
}

func TestACorrectionReplacesItsObservationAndCountsAsAnEdit(t *testing.T) {
	var first *pb.SubmissionRecord
	run := resultstest.Scored(t, resultstest.Grades("! C"), func(index uint64, j submission.Judged) {
		if index == 1 {
			first = j.Record
		}
	})
	inv := first.GetObservation().GetInvariants()[0]
	inv.EpistemicStatus, inv.Value, first.Supersedes = pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN, observation.String("I"), new(uint64(1))
	if err := run.Prepare(first)(3); err != nil {
		t.Fatal(err)
	}
	f := run.Figures().GetScores()["grade"]
	check(t, []any{0.5, uint64(1), uint64(0)}, []any{f.GetMean(), f.GetEdited(), run.Figures().GetBeyondPlan()})
	if run.Prepare(first)(4) == nil {
		t.Error("an entry was superseded twice")
	}
}

func TestPlainObservationsAreOverWhatIsPresent(t *testing.T) {
	run, _ := graded.New(&pb.RunDeclaration{Kind: pb.RunKind_RUN_KIND_OBSERVATIONS})
	for i, value := range []*pb.Value{observation.Bool(true), observation.Bool(false), nil, observation.Bool(true)} {
		inv := &pb.Invariant{Id: "approved", Value: value, EpistemicStatus: pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN}
		if value == nil {
			inv.EpistemicStatus = pb.EpistemicStatus_EPISTEMIC_STATUS_ABSENT
		}
		o := &pb.Observation{ScenarioId: fmt.Sprint(i), Invariants: []*pb.Invariant{inv}}
		if err := run.Prepare(&pb.SubmissionRecord{Verdict: pb.Verdict_VERDICT_ACCEPTED, Observation: o})(uint64(i + 1)); err != nil {
			t.Fatal(err)
		}
	}
	check(t, &pb.ScoreFigures{
		Planned: 4, Known: 3, Undetermined: 1, Causes: map[string]uint64{"absent": 1}, MeanOfKnown: new(2.0 / 3), SamplesKnown: 3, Range: &pb.Bounds{Lower: 0.5, Upper: 0.75},
	}, run.Figures().GetScores()["approved"], protocmp.IgnoreFields(&pb.ScoreFigures{}, "interval"))
	if run.Report().GetNotScored() == nil {
		t.Error("the protocol's report of a plain run has changed")
	}
}
