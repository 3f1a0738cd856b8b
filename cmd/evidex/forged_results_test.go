package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/convert"
	"github.com/evidex-protocol/evidex/internal/formats/logs"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
	"github.com/evidex-protocol/evidex/internal/transfer/forge"
)

// A forgery is what a sender changes of a log's run before it signs the bundle.
type forgery struct {
	*pb.RunDeclaration
	submissions []*pb.Submission
}

func (f *forgery) drop(ids ...string) {
	f.submissions = slices.DeleteFunc(f.submissions, func(s *pb.Submission) bool { return slices.Contains(ids, s.GetObservation().GetScenarioId()) })
}

func forgeBundle(t *testing.T, log string, change func(*forgery)) (path, key string) {
	read, release, err := logs.Read([]string{log}, logs.Options{})
	must(t, err)
	defer release()
	source, err := convert.New(read[0])
	must(t, err)
	run := forge.New(nil, 0)
	f := &forgery{RunDeclaration: run.Declaration}
	f.Kind, f.System, f.GradedPlan = source.Request.GetKind(), source.Request.GetSystem(), source.Request.GetGradedPlan()
	f.Versions = runkind.Versions(f.RunDeclaration)
	for s, err := range source.Submissions {
		must(t, err)
		f.submissions = append(f.submissions, s)
	}
	change(f)
	for _, s := range f.submissions {
		run.Submit(s)
	}
	path = filepath.Join(t.TempDir(), "forged.evidex")
	must(t, os.WriteFile(path, run.Bundle(), 0o600))
	return path, run.Recorder.Public
}

func TestWhatASenderSignsAfreshIsFoundOut(t *testing.T) {
	log := filepath.Join(testenv.Root(t), "docs", "examples", "quiz.json")
	first := func(f *forgery) *pb.Observation { return f.submissions[0].GetObservation() }
	for name, c := range map[string]struct {
		change func(*forgery)
		// alone is what verify shows without the log, and source what it says with it.
		alone, source string
	}{
		"nothing":         {func(*forgery) {}, "claims matches", "source matches"},
		"a claim":         {func(f *forgery) { f.GradedPlan.Claims[0].Stated = 0.95 }, "0.95 0.875 differs", "claims are not the source's"},
		"a verdict":       {func(f *forgery) { first(f).Invariants[0].Value, first(f).Explanation = observation.String("P"), nil }, "claims differs", "verdicts on the sample"},
		"dropped samples": {func(f *forgery) { f.drop("canberra") }, "3 2 errors, 1 missing", `lacks the sample "canberra#1"`},
		"and the plan to fit": {func(f *forgery) {
			f.drop("canberra", "long%20proof", "long%20essay")
			f.GradedPlan.Samples, f.GradedPlan.Claims[0].Stated = 7, 1
		}, "source unchecked the plan is its owner's word; only --source LOG, or a dataset digest", "the run plans 7 × 1 observations, and the source 10 × 1"},
		"the scale":   {func(f *forgery) { f.GradedPlan.Scores[0].Scale.Labels["I"] = 1 }, "claims differs", "scales are not the source's"},
		"the model":   {func(f *forgery) { f.System.Model = "otter-2" }, "claims matches", `declared to be of "otter-2"`},
		"a rationale": {func(f *forgery) { first(f).Explanation = nil }, "claims matches", "rationale for the sample"},
		"padding": {func(f *forgery) {
			f.submissions = append(f.submissions, &pb.Submission{Content: f.submissions[0].GetContent()})
		}, "1 beyond the plan", "a sample that the source lacks"},
	} {
		t.Run(name, func(t *testing.T) {
			path, key := forgeBundle(t, log, c.change)
			verify := func(want string, more ...string) int {
				var out bytes.Buffer
				status := execute(t.Context(), append([]string{"verify", "--data", t.TempDir(), "--trust", key, path}, more...), nil, &out, &out)
				if got := strings.Join(strings.Fields(out.String()), " "); !strings.Contains(got, want) || !strings.Contains(got, "figures recomputed") {
					t.Errorf("no %q in:\n%s", want, &out)
				}
				return status
			}
			verify(c.alone)
			if status := verify(c.source, "--source", log); (status == 1) != (name != "nothing") {
				t.Errorf("with the source, the exit status is %d", status)
			}
		})
	}
}
