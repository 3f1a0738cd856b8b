package logs_test

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// expected is what another program computed from a public file.
type expected struct {
	File    string          `json:"file"`
	Format  string          `json:"format"`
	Planned int             `json:"planned"`
	Present int             `json:"present"`
	Scores  []expectedScore `json:"scores"`
	Table   *struct {
		Columns struct {
			Item      []string `json:"item"`
			Graders   []string `json:"graders"`
			Reference string   `json:"reference"`
			Blank     []string `json:"blank"`
		} `json:"columns"`
		Graders []struct {
			Name      string `json:"name"`
			WithValue int    `json:"with_value"`
		} `json:"graders"`
		Pairs []struct {
			A         string  `json:"a"`
			B         string  `json:"b"`
			Both      int     `json:"both"`
			Agreement float64 `json:"agreement"`
			Kappa     float64 `json:"kappa"`
		} `json:"pairs"`
	} `json:"table"`
}

type expectedScore struct {
	Name      string   `json:"name"`
	Group     string   `json:"group"`
	Stated    *float64 `json:"stated"`
	WithValue int      `json:"with_value"`
	Mean      *float64 `json:"mean"`
}

// undetermined has the scores for which the expected figures count what we hold to be undetermined, a label
// off the scale or a result that rests on a broken grader, with the count and the mean without those.
var undetermined = map[string]expectedScore{
	"inspect/made/dict-nan-labels.json 0 labels":      {WithValue: 8, Mean: new(3.75 / 8)},
	"promptfoo/made/two-models-output.json 0 success": {WithValue: 4, Mean: new(4.0 / 4)},
	"promptfoo/made/two-models-output.json 0 score":   {WithValue: 4, Mean: new(4.0 / 4)},
	"promptfoo/made/two-models-output.json 1 success": {WithValue: 5, Mean: new(3.0 / 5)},
	"promptfoo/made/two-models-output.json 1 score":   {WithValue: 5, Mean: new((3.933333333333333 - 2.0/3) / 5)},
}

func near(got, want *float64) bool {
	return got == nil && want == nil || got != nil && want != nil && math.Abs(*got-*want) < 1e-9
}

func TestPublicLogsAndTables(t *testing.T) {
	root := testenv.Outside(t, "graded")
	data, err := os.ReadFile(filepath.Join(root, "expected.json"))
	check(t, err)
	var all struct {
		Files []expected `json:"files"`
	}
	check(t, json.Unmarshal(data, &all))
	for _, want := range all.Files {
		t.Run(want.File, func(t *testing.T) {
			t.Parallel()
			switch path := filepath.Join(root, want.File); {
			case want.Present == 0:
				if status, _, stderr := evidex(t, "submit", "--data", t.TempDir(), path); status != 2 || !strings.Contains(stderr, "it holds no sample") {
					t.Errorf("got the status %d and %s", status, stderr)
				}
			case want.Table != nil:
				want.checkTable(t, path)
			default:
				want.checkLog(t, exchange(t, path))
			}
		})
	}
}

func (e *expected) checkLog(t *testing.T, reports []printed) {
	for _, want := range e.Scores {
		run, name, planned := 0, want.Name, e.Planned
		switch {
		case strings.HasPrefix(e.Format, "promptfoo"):
			column, _, _ := strings.Cut(want.Group, ":")
			run, _ = strconv.Atoi(column)
			planned = e.Present / len(reports)
		case strings.HasPrefix(e.Format, "lm-eval"):
			name += "," + want.Group
		case strings.HasPrefix(e.Format, "every-eval-ever"):
			planned = map[string]int{"test": 9, "valid": 1}[strings.Split(name, ":")[1]]
		}
		if ours, ok := undetermined[e.File+" "+strconv.Itoa(run)+" "+name]; ok {
			want.WithValue, want.Mean = ours.WithValue, ours.Mean
		}
		got := reports[run].Scores[name]
		if got.Planned != planned || got.Known != want.WithValue || got.Undetermined != planned-want.WithValue ||
			!near(got.MeanOfKnown, want.Mean) || (got.Mean != nil) != (got.Known == planned) {
			t.Errorf("%s: got %+v, want %d of %d with the mean %v", name, got, want.WithValue, planned, *cmp.Or(want.Mean, new(math.NaN())))
		}
		if want.Stated == nil {
			continue
		}
		// Each tool's own counting gives its figure, unless the rows were cut, or the metric is a task's own.
		status := "matches"
		if want.WithValue == 0 || e.Present < e.Planned && !strings.Contains(e.File, "cancelled") {
			status = "unchecked"
		} else if strings.Contains(e.File, "ifeval") {
			name, status = "instruction_following", "unchecked"
		}
		if !slices.ContainsFunc(reports[run].Claims, func(c printedClaim) bool {
			return c.Score == name && near(&c.Stated, want.Stated) && c.Status == status
		}) {
			t.Errorf("%s: want a claim of %v that is %s among %+v", name, *want.Stated, status, reports[run].Claims)
		}
	}
}

func (e *expected) checkTable(t *testing.T, path string) {
	columns := e.Table.Columns
	graders := strings.Trim(strings.Join(columns.Graders, ",")+","+columns.Reference, ",")
	flags := []string{"--unknown", columns.Blank[0]}
	if columns.Item[0] != "(row number)" {
		flags = append(flags, "--id", columns.Item[0])
	}
	if strings.Contains(e.File, "pandalm") {
		flags = append(flags, "--scale", "Tie=0")
	}
	_, stdout, _ := evidex(t, append([]string{"score", path, "--json", "--score", graders}, flags...)...)
	for _, want := range e.Table.Graders {
		if got := decodeLines[printed](t, stdout)[0].Scores[want.Name]; got.Planned != e.Present || got.Known != want.WithValue {
			t.Errorf("%s: got %+v, want %d of %d", want.Name, got, want.WithValue, e.Present)
		}
	}
	pairs := exchange(t, path, append(flags, "--graders", graders)...)[0].Scores["verdict"].Agreement
	for _, want := range e.Table.Pairs {
		found := false
		for _, got := range pairs {
			found = found || (got.A == want.A && got.B == want.B || got.A == want.B && got.B == want.A) &&
				got.Both == want.Both && near(&got.Rate, &want.Agreement) && near(&got.Kappa, &want.Kappa)
		}
		if !found {
			t.Errorf("want %+v among %+v", want, pairs)
		}
	}
}
