package logs_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/logs"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/testkit/resultstest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save writes pairs of a name and its content into a new folder, and returns the path of the first.
func save(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(file[1]), 0o600))
	}
	return filepath.Join(dir, files[0])
}

func read(t testing.TB, o logs.Options, paths ...string) []*results.Run {
	t.Helper()
	runs, cleanup, err := logs.Read(paths, o)
	check(t, err)
	t.Cleanup(cleanup)
	return runs
}

// figures gives a line for each run, score, pair of graders, claim and warning.
func figures(t testing.TB, runs []*results.Run) (lines []string) {
	t.Helper()
	add := func(format string, args ...any) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
	}
	for _, run := range runs {
		report := resultstest.Scored(t, run).Figures()
		add("run %s %s %dx%d", run.System.GetModel(), run.Plan.GetTask(), run.Plan.GetSamples(), run.Plan.GetEpochs())
		for _, score := range run.Plan.GetScores() {
			f, mean := report.GetScores()[score.GetName()], ""
			if f.MeanOfKnown != nil {
				mean = fmt.Sprintf("mean %.4g", f.GetMeanOfKnown())
			}
			if b := score.GetScale().GetBounds(); b != nil {
				mean += fmt.Sprintf(" of %g..%g", b.GetLower(), b.GetUpper())
			}
			add("%s: %d/%d %s %s", score.GetName(), f.GetKnown(), f.GetPlanned(), mean, counts("", f.GetCauses()))
			for _, pair := range f.GetAgreement() {
				add("%s ~ %s: %.4g of %d", pair.GetA(), pair.GetB(), pair.GetRate(), pair.GetBoth())
			}
		}
		for _, c := range report.GetClaims() {
			add("claim %s %s %.4g %s %s %s %s", c.GetScore(), c.GetName(), c.GetStated(), statuses[c.GetStatus()],
				counts("without ", c.GetLeftOut()), counts("zero ", c.GetCountedAsZero()), counts("as written ", c.GetCountedAsWritten()))
		}
		for _, warning := range run.Warnings {
			_, text, _ := strings.Cut(warning, ": ")
			add("warning %.40s", text)
		}
	}
	return lines
}

var statuses = map[pb.ClaimStatus]string{
	pb.ClaimStatus_CLAIM_STATUS_MATCHES: "matches", pb.ClaimStatus_CLAIM_STATUS_DIFFERS: "differs", pb.ClaimStatus_CLAIM_STATUS_UNCHECKED: "unchecked",
}

func counts(prefix string, m map[string]uint64) (text string) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		text += fmt.Sprintf(" %s%s=%d", prefix, key, m[key])
	}
	return text
}

// verdicts gives a line for each sample and score: id#epoch, the name, and each verdict and edit.
func verdicts(t testing.TB, run *results.Run) (lines []string) {
	t.Helper()
	for s, err := range run.Samples {
		check(t, err)
		for _, score := range s.Scores {
			line := fmt.Sprintf("%s#%d %s:", s.ID, s.Epoch, score.Name)
			for _, v := range slices.Concat(score.Verdicts, score.Edits) {
				var value any = v.Cause
				if v.Value != nil {
					m := v.Value.ProtoReflect()
					value = m.Get(m.WhichOneof(m.Descriptor().Oneofs().Get(0)))
				}
				if line += fmt.Sprintf(" %s=%v", v.Grader, value); v.Rationale != "" {
					line += fmt.Sprintf(" %q", v.Rationale)
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func inputs(t testing.TB, run *results.Run) map[string]results.Digest {
	t.Helper()
	digests := map[string]results.Digest{}
	for s, err := range run.Samples {
		check(t, err)
		digests[s.ID] = s.Input
	}
	return digests
}

func wantLines(t testing.TB, got []string, want string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(want), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	if diff := cmp.Diff(lines, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantError(t testing.TB, o logs.Options, path, want string) {
	t.Helper()
	runs, cleanup, err := logs.Read([]string{path}, o)
	if cleanup(); runs != nil || err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %d runs and the error %v, want one that says %q", len(runs), err, want)
	}
}

// edited replaces the first of each pair of texts, which must be there, by the second.
func edited(t testing.TB, text string, pairs ...string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("there is no %s to replace", pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	return string(data)
}
