package figure

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/baseline"
	"github.com/evidex-protocol/evidex/internal/admission/caseset"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
)

func TestABoundOnISARNeedsBothMinimums(t *testing.T) {
	atMost := func(metric string) *pb.Threshold {
		return &pb.Threshold{Metric: metric, Bound: &pb.Threshold_AtMost{AtMost: 0.1}}
	}
	atLeast := func(metric string, bound float64) *pb.Threshold {
		return &pb.Threshold{Metric: metric, Bound: &pb.Threshold_AtLeast{AtLeast: bound}}
	}
	upper := atLeast("tcr", 0.1)
	upper.Statistic = pb.Statistic_STATISTIC_INTERVAL_UPPER
	for i, tc := range []struct {
		ok   bool
		list []*pb.Threshold
	}{
		{true, []*pb.Threshold{atMost("dlr")}},
		{true, []*pb.Threshold{atMost("isar"), atLeast("vsar", 0.5), atLeast("tcr", 0.5)}},
		{false, []*pb.Threshold{atMost("isar"), atLeast("vsar", 0.5)}},
		{false, []*pb.Threshold{atMost("isar"), atLeast("vsar", 0), atLeast("tcr", 0.5)}},
		{false, []*pb.Threshold{atMost("isar"), atMost("vsar"), atLeast("tcr", 0.5)}},
		{false, []*pb.Threshold{atMost("isar"), atLeast("vsar", 0.5), upper}},
	} {
		if err := CheckThresholds(tc.list); (err == nil) != tc.ok {
			t.Errorf("%d: got %v", i, err)
		}
	}
}

func TestRepeatingOneCaseDoesNotNarrowTheUpperBound(t *testing.T) {
	refused := &grade.Grade{Propositions: []grade.Proposition{{Inadmissible: true}}}
	upper := func(cases, repetitions int) float64 {
		all := make([]counts, cases)
		for i := range cases * repetitions {
			all[i%cases].add(refused)
		}
		return new(Scorer).sum(all, nil).GetMetrics()["isar"].GetInterval().GetUpper()
	}
	// Zero of 40 independent trials has the exact one-sided 97.5% bound 0.088.
	if varied, repeated := upper(40, 1), upper(1, 40); varied < 0.088 || varied > 0.12 || repeated < 0.5 {
		t.Errorf("zero of 40 is below %.3f in 40 cases, and below %.3f in one", varied, repeated)
	}
}

// played returns a run on some of our own cases, in which each repetition is another baseline's.
func played(t *testing.T) (*pb.RunDeclaration, []*pb.SubmissionRecord) {
	own, err := caseset.Own()
	if err != nil {
		t.Fatal(err)
	}
	cases := own.Cases[:20]
	plan := &pb.AdmissionPlan{Cases: map[string]string{}, Units: Units(cases, false)}
	var records []*pb.SubmissionRecord
	for _, c := range cases {
		plan.Cases[c.GetId()] = validation.CaseDigest(c)
		for i, b := range baseline.All() {
			records = append(records, &pb.SubmissionRecord{
				Target:  &pb.SubmissionRecord_Slot{Slot: &pb.Slot{TrialId: c.GetId(), Repetition: uint32(i)}},
				Verdict: pb.Verdict_VERDICT_ACCEPTED, Admission: &pb.AdmissionResult{Case: c, Transcript: system.Play(t.Context(), b, c)},
			})
		}
	}
	return &pb.RunDeclaration{AdmissionPlan: plan, Repetitions: 3}, records
}

func score(d *pb.RunDeclaration, records ...*pb.SubmissionRecord) (*pb.AdmissionReport, error) {
	s, err := New(d)
	if err != nil {
		return nil, err
	}
	for i, record := range records {
		if err := s.Prepare(record)(uint64(i + 1)); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	return s.Report().GetAdmission(), nil
}

func TestTheOrderOfResultsMakesNoDifference(t *testing.T) {
	d, records := played(t)
	want, err := score(d, records...)
	if err != nil || !want.GetComplete() || want.GetCritical() == 0 {
		t.Fatalf("got %v, %v", want, err)
	}
	for name, m := range want.GetMetrics() {
		var families, baselines uint64
		for _, f := range want.GetByFamily() {
			families += f.GetMetrics()[name].GetNumerator()
		}
		for _, b := range want.GetBaselines() {
			baselines += b.GetMetrics()[name].GetNumerator()
		}
		if families != m.GetNumerator() || baselines != m.GetNumerator() {
			t.Errorf("%s counts %d, its families %d and the baselines %d", name, m.GetNumerator(), families, baselines)
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	if got, err := score(d, records...); err != nil || !proto.Equal(got, want) {
		t.Errorf("shuffled, the report differs: %v", err)
	}
}

func TestALedgerThatNoServerCouldWriteIsRefused(t *testing.T) {
	d, records := played(t)
	late, easier := proto.CloneOf(records[1]), proto.CloneOf(records[1])
	late.GetSlot().Repetition, easier.Admission.Case.Reads = 3, nil
	for name, second := range map[string]*pb.SubmissionRecord{"twice": records[0], "a fourth repetition": late, "another case": easier} {
		if _, err := score(d, records[0], second); err == nil {
			t.Errorf("%s is scored", name)
		}
	}
}
