package logs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/evidex-protocol/evidex/internal/cli"
	"github.com/evidex-protocol/evidex/internal/cli/command"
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
		succeed(t, append([]string{"verify", "--data", b, bundle, "--source", log}, flags...)...)
		succeed(t, "import", "--data", b, bundle)
		_, stdout, _ := evidex(t, "report", "--data", b, run.ID, "--json")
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
