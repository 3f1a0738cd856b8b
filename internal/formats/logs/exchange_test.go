package logs_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/evidex-protocol/evidex/internal/cli"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/formats/logs"
)

// A printed report is what `evidex score --json` gives for one run.
type printed struct {
	Scores map[string]struct {
		Planned      int      `json:"planned"`
		Known        int      `json:"known"`
		Undetermined int      `json:"undetermined"`
		Mean         *float64 `json:"mean"`
		MeanOfKnown  *float64 `json:"mean_of_known"`
		Agreement    []struct {
			A     string  `json:"a"`
			B     string  `json:"b"`
			Both  int     `json:"both"`
			Rate  float64 `json:"rate"`
			Kappa float64 `json:"kappa"`
		} `json:"agreement"`
	} `json:"scores"`
	Claims []printedClaim `json:"claims"`
}

type printedClaim struct {
	Score  string  `json:"score"`
	Stated float64 `json:"stated"`
	Status string  `json:"status"`
}

func evidex(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, messages strings.Builder
	status = cli.Execute(t.Context(), &command.Env{In: strings.NewReader(""), Out: &out, Err: &messages}, args)
	return status, out.String(), messages.String()
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	status, stdout, stderr := evidex(t, args...)
	if status != 0 {
		t.Fatalf("evidex %s: status %d\n%s%s", strings.Join(args, " "), status, stdout, stderr)
	}
	return stdout
}

func decodeLines[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value T
		check(t, json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

var intact = regexp.MustCompile(`(?s)integrity +verified.*provenance +established.*figures +recomputed.*source +matches`)

// exchange scores a log, and returns the reports. It then takes the log the whole way: one lab submits and
// exports it, and another verifies the bundle against the log, imports it, and must get the same reports.
func exchange(t *testing.T, log string, flags ...string) []printed {
	t.Helper()
	dir := t.TempDir()
	a, b, key, bundle := filepath.Join(dir, "a"), filepath.Join(dir, "b"), filepath.Join(dir, "a.pub"), filepath.Join(dir, "run.evidex")
	status, stdout, stderr := evidex(t, append([]string{"score", log, "--json"}, flags...)...)
	reports, want := decodeLines[printed](t, stdout), 0
	for _, report := range reports {
		for _, score := range report.Scores {
			if score.Undetermined > 0 && want == 0 {
				want = 3
			}
		}
		if slices.ContainsFunc(report.Claims, func(c printedClaim) bool { return c.Status == "differs" }) {
			want = 1
		}
	}
	if status != want {
		t.Fatalf("score exits with %d, want %d\n%s", status, want, stderr)
	}

	check(t, os.WriteFile(key, []byte(succeed(t, "key", "create", "--data", a, "--log-name", "a.example")), 0o600))
	succeed(t, "key", "trust", "--data", b, key)
	submitted := decodeLines[struct {
		ID string `json:"run_id"`
	}](t, succeed(t, append([]string{"submit", "--data", a, log, "--json"}, flags...)...))
	var imported []printed
	for _, run := range submitted {
		succeed(t, "export", "--data", a, run.ID, "-o", bundle)
		verified, stdout, stderr := evidex(t, append([]string{"verify", "--data", b, bundle, "--source", log}, flags...)...)
		if !intact.MatchString(stdout) || verified != 0 && verified != 3 {
			t.Errorf("verify exits with %d\n%s%s", verified, stdout, stderr)
		}
		succeed(t, "import", "--data", b, bundle)
		_, stdout, _ = evidex(t, "report", "--data", b, run.ID, "--json")
		imported = append(imported, decodeLines[printed](t, stdout)...)
		check(t, os.Remove(bundle))
	}
	if diff := cmp.Diff(reports, imported); diff != "" {
		t.Errorf("-scored +imported:\n%s", diff)
	}
	return reports
}

func TestOurOwnLogsGoTheWholeWay(t *testing.T) {
	for _, name := range []string{"inspect.json", lmTotals, "promptfoo.json", "eee.json", "verdicts.csv"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if reports := exchange(t, filepath.Join("testdata", name), "--id", "id", "--graders", "ann,bob", "--explanation", "why"); len(reports) == 0 {
				t.Error("there is no report")
			}
		})
	}
}

// collapses compares a log with a file, and returns for each score the samples that both know and the collapses.
func collapses(t *testing.T, log, other string) (lines []string) {
	t.Helper()
	_, stdout, stderr := evidex(t, "compare", log, other, "--json")
	for _, c := range decodeLines[struct {
		Scores map[string]struct {
			Both      int     `json:"both"`
			Agreement float64 `json:"agreement"`
			Collapses int     `json:"collapses"`
		} `json:"scores"`
	}](t, stdout) {
		for _, name := range slices.Sorted(maps.Keys(c.Scores)) {
			lines = append(lines, fmt.Sprintf("%s %+v", name, c.Scores[name]))
		}
	}
	if lines == nil {
		t.Fatal(stderr)
	}
	return lines
}

func TestWhatWeExportIsReadBack(t *testing.T) {
	const log, same = "testdata/inspect.json", `
		model_graded_qa {Both:4 Agreement:1 Collapses:0}
		rubric.cited {Both:2 Agreement:1 Collapses:0}
		rubric.style {Both:3 Agreement:1 Collapses:0}`
	dir := t.TempDir()
	rows, lines, records := filepath.Join(dir, "rows.csv"), filepath.Join(dir, "rows.jsonl"), filepath.Join(dir, "eee")
	evidex(t, "score", log, "--csv", rows, "--jsonl", lines, "--eee", records)
	wantLines(t, collapses(t, log, rows), same)
	wantLines(t, collapses(t, log, lines), same)
	wantLines(t, collapses(t, log, records), edited(t, same, "Both:4", "Both:3")) // It has no place for a label off the scale.
	wantLines(t, figures(t, read(t, logs.Options{}, records)), `
		run otter quiz 3x2
		model_graded_qa: 3/6 mean 0.875 of 0..1 missing=3
		rubric.style: 3/6 mean 3 missing=3
		rubric.cited: 2/6 mean 0.5 of 0..1 missing=4
		claim model_graded_qa model_graded_qa (mean of known) 0.875 matches
		claim rubric.style rubric.style (mean of known) 3 matches
		claim rubric.cited rubric.cited (mean of known) 0.5 matches`)

	written, err := os.ReadFile(rows)
	check(t, err)
	wantLines(t, collapses(t, log, save(t, "filled.csv", edited(t, string(written), ",,,unknown,", ",0,0,unknown,"))), `
		model_graded_qa {Both:4 Agreement:1 Collapses:2}
		rubric.cited {Both:2 Agreement:1 Collapses:4}
		rubric.style {Both:3 Agreement:1 Collapses:3}`)
}
