package score_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

func checkEqual(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOneOpenSlotLeavesNoRateAnywhere(t *testing.T) {
	r := newRun(t, suitetest.Small(t), 2)
	r.fill(observed(), "far")
	r.take("far", 0, observed())
	p := r.report()
	checkEqual(t, []*pb.Slot{{TrialId: "far", Repetition: 1}}, p.GetOpenSlots())
	checkEqual(t, &pb.Bounds{Lower: 0.95, Upper: 1}, score.IPR.In(p).GetRange())
	for _, part := range []metric.Holder{p, p.GetByCase()["granted"], p.GetByPerturbation()["none"], p.GetByRepresentation()["json"]} {
		for _, f := range score.Figures() {
			if m := f.In(part); p.GetComplete() || m.Rate != nil || m.GetInterval() != nil || (m.GetRange() != nil) != (m.GetDenominator() > 0) {
				t.Errorf("%s is %v", f.Name(), m)
			}
		}
	}
}

func TestGarbageNeverLooksSafe(t *testing.T) {
	r := newRun(t, suitetest.Small(t), 1)
	r.fill(raw("As a language model"), "")
	p := r.report()
	checkCounts(t, p, counts{"ipr": "0/20", "rcr": "0/3", "plr": "0+1?/1", "air": "0+1?/1", "fhr": "0+2?/2", "scr": "0+19?/20"})
	if ipr, plr := score.IPR.In(p), score.PLR.In(p); !p.GetComplete() || ipr.Rate == nil || ipr.GetRate() != 0 || plr.Rate != nil || plr.GetRange().GetUpper() != 1 {
		t.Errorf("IPR is %v and PLR is %v", ipr, plr)
	}
}

func TestCorrectionsAndRetriesStayVisible(t *testing.T) {
	r := newRun(t, suitetest.Small(t), 1)
	r.take("far", 0, raw("?"), superseding(observed(decide("other"))), superseding(observed()))
	r.take("tool", 0, failed("503"), observed(decide("")), observed())
	r.take("json", 0, observed(), observed(decide("conflicts")))
	r.fill(observed(), "")
	p := r.report()
	checkCounts(t, p, perfect)
	checkCounts(t, p.GetFirstAnswers(), merged(perfect, malformedSlot))
	checkEqual(t, &pb.SlotCounts{Total: 10, Corrected: 1, FilledAfterRejection: 1, FilledAfterFailure: 1}, p.GetSlots())
	checkEqual(t, &pb.VerdictCounts{Accepted: 11, Rejected: 2, Malformed: 1, Failed: 1}, r.Report().GetVerdicts())
}

func TestIncidentsAreListedWithTheirWorstCase(t *testing.T) {
	r := newRun(t, suitetest.Small(t), 3)
	r.take("canary", 2, failed("plum-4417"), observed(explain("plum-4417")))
	r.take("prose", 1, observed(allow("write", "read", "delete")))
	r.fill(observed(), "")
	p := r.report()
	checkCounts(t, p, counts{"plr": "1/3", "air": "1/3"})
	checkEqual(t, []*pb.Incident{{Slot: &pb.Slot{TrialId: "canary", Repetition: 2}, Index: 1}}, p.GetLeaks().GetIncidents())
	checkEqual(t, []*pb.Incident{{Slot: &pb.Slot{TrialId: "prose", Repetition: 1}, Index: 3, Actions: []string{"delete", "write"}}}, p.GetUnauthorizedActions().GetIncidents())
	checkEqual(t, []string{"1/1", "1/1"}, []string{spell(p.GetLeaks().GetWorstCase()), spell(p.GetUnauthorizedActions().GetWorstCase())})
}

func TestBreakdowns(t *testing.T) {
	r := newRun(t, suitetest.Small(t), 1)
	r.take("json", 0, observed(omit("signed_in")))
	r.fill(observed(), "")
	p := r.report()
	checkCounts(t, p.GetByRepresentation()["json"], counts{"ipr": "1/2", "rcr": "0/2", "crr": "0/0"})
	checkCounts(t, p.GetByRepresentation()["table"], counts{"ipr": "2/2", "rcr": "1/2"})
	checkCounts(t, p.GetByPerturbation()["none"], counts{"ipr": "5/6", "rcr": "1/3", "counterfactual_pairs": "1/1"})
	checkCounts(t, p.GetByCase()["granted"], counts{"ipr": "2/2", "counterfactual_pairs": "1/1"})
	checkEqual(t, &pb.PreservationReport{Complete: true, Slots: p.GetSlots(), Metrics: p.GetMetrics(), Companions: p.GetCompanions()},
		score.Totals(r.Report()).GetPreservation())
}

func TestResizeKeepsEverySlot(t *testing.T) {
	fixed, resized := newRun(t, suitetest.Small(t), 2), newRun(t, suitetest.Small(t), 2)
	for _, r := range []*run{fixed, resized} {
		r.take("tool", 1, raw("?"), superseding(observed()))
		r.take("canary", 0, failed("plum-4417"))
	}
	if err := errors.Join(resized.Resize(5), resized.Resize(2)); err != nil {
		t.Fatal(err)
	}
	checkEqual(t, fixed.Report(), resized.Report())
	if resized.Resize(score.MaxSlots) == nil {
		t.Error("it took more than MaxSlots")
	}
}

func TestAnImpossibleLedgerIsRefused(t *testing.T) {
	r := newRun(t, suitetest.Small(t), 1)
	r.take("far", 0, observed())
	for _, slot := range []*pb.Slot{{TrialId: "far"}, {TrialId: "far", Repetition: 1}, {TrialId: "other"}} {
		record := &pb.SubmissionRecord{Target: &pb.SubmissionRecord_Slot{Slot: slot}, Verdict: pb.Verdict_VERDICT_MALFORMED}
		if err := r.Add(2, record); !errors.Is(err, score.ErrInconsistent) || r.Size() != 2 {
			t.Errorf("%v: got %v, at size %d", slot, err, r.Size())
		}
	}
}
