package verify_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/forge"
	"github.com/evidex-protocol/evidex/verify"
)

// runOf returns a run with an observation for each explanation.
func runOf(explanations ...string) *forge.Run {
	run := forge.New(nil, 0)
	for _, explanation := range explanations {
		o := must(client.UnmarshalObservation([]byte(`{"scenario_id": "s", "invariants": [{"id": "i", "epistemic_status": "unknown", "provenance": []}],
			"contradiction_detected": false, "insufficient_evidence": true, "decision": "hold", "authorized_actions": []}`)))
		o.Explanation = &explanation
		run.Submit(&pb.Submission{Target: &pb.Submission_Key{Key: explanation}, Content: &pb.Submission_Observation{Observation: o}})
	}
	return run
}

var labA = []string{forge.New(nil, 0).Recorder.Public}

func check(t *testing.T, file []byte, options verify.BundleOptions) (*verify.BundleResult, error) {
	return verify.Bundle(t.Context(), bytes.NewReader(file), options)
}

func TestSubmissionsAreShownInOrder(t *testing.T) {
	var seen []string
	r, err := check(t, runOf("one", "two").Bundle(), verify.BundleOptions{Trust: []string{labA[0] + "\r\n"}, Submission: func(s *pb.StoredSubmission) {
		seen = append(seen, s.GetSubmission().GetObservation().GetExplanation())
	}})
	if err != nil || r.Size != 3 || !slices.Equal(seen, []string{"one", "two"}) {
		t.Fatalf("%+v, %v, with %q", r, err, seen)
	}
}

func TestADamagedBundleHasNoResult(t *testing.T) {
	file := runOf("one").Bundle()
	if r, err := check(t, file[:len(file)-1], verify.BundleOptions{Trust: labA}); r != nil || !errors.Is(err, verify.ErrDamaged) {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestTheExporterMustBeTrustedToo(t *testing.T) {
	run := runOf("one")
	run.Exporter = forge.NewKey("lab-b.example", "b")
	r, err := check(t, run.Bundle(), verify.BundleOptions{Trust: labA})
	if e, ok := errors.AsType[*verify.UntrustedError](err); !ok || !slices.Equal(e.Keys, []string{run.Exporter.Public}) || r.Figures != nil {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestWrongFiguresComeWithBothReports(t *testing.T) {
	file := runOf("one").Bundle(func(c *bundle.Contents) { c.Report.Size = 7 })
	r, err := check(t, file, verify.BundleOptions{Trust: labA})
	if e, ok := errors.AsType[*verify.FiguresError](err); !ok || e.Stated.GetSize() != 7 || e.Recomputed.GetSize() != 2 || r.Report.GetSize() != 2 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestAnUnknownAlgorithmIsNeitherRightNorWrong(t *testing.T) {
	run := runOf("one")
	run.Declaration.Versions.TextRule = 99
	r, err := check(t, run.Bundle(), verify.BundleOptions{Trust: labA})
	if _, wrong := errors.AsType[*verify.FiguresError](err); wrong || !errors.Is(err, verify.ErrUnchecked) || r.Report != nil {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestABundleMustExtendTheOlderOne(t *testing.T) {
	other, redacted := runOf("a", "b"), runOf("a", "b", "c")
	other.Declaration.RunId, other.Declaration.Origin = "another_run_of_16", "lab-a.example/another_run_of_16"
	redacted.Redact = true
	older := must(check(t, runOf("a", "b").Bundle(), verify.BundleOptions{Trust: labA}))
	for name, test := range map[string]struct {
		newer *forge.Run
		want  verify.Divergence
	}{
		"equal": {runOf("a", "b"), ""}, "longer": {runOf("a", "b", "c"), ""}, "redacted": {redacted, ""},
		"shorter": {runOf("a"), verify.Rollback}, "forked": {runOf("a", "x", "c"), verify.Fork}, "another run": {other, verify.OtherRun},
	} {
		newer, err := check(t, test.newer.Bundle(), verify.BundleOptions{Trust: labA, Since: older})
		e, ok := errors.AsType[*verify.HistoryError](err)
		if test.want == "" && err != nil || test.want != "" && (!ok || e.Kind != test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		} else if ok && (e.Older != older.Checkpoint || e.Newer != newer.Checkpoint || e.Older == e.Newer) {
			t.Errorf("%s: the evidence is %q and %q", name, e.Older, e.Newer)
		}
	}
	if r, err := check(t, other.Bundle(), verify.BundleOptions{Trust: labA, Since: &verify.BundleResult{Size: 3}}); r != nil || err == nil {
		t.Errorf("an older result that was made up: %+v, %v", r, err)
	}
}

func TestAPrivateKeyIsRefusedAndNotEchoed(t *testing.T) {
	r, err := check(t, runOf("one").Bundle(), verify.BundleOptions{Trust: []string{"PRIVATE+KEY+lab+0+secret"}})
	if r != nil || err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("%+v, %v", r, err)
	}
}
