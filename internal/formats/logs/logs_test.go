package logs_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/collect/convert"
	"github.com/evidex-protocol/evidex/internal/formats/logs"
	"github.com/evidex-protocol/evidex/internal/formats/table"
)

func gzipped(t testing.TB, text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	check(t, err)
	check(t, w.Close())
	return out.String()
}

func zstded(t testing.TB, text string) string {
	w, err := zstd.NewWriter(nil)
	check(t, err)
	return string(w.EncodeAll([]byte(text), nil))
}

func TestPlanDependsOnContentAlone(t *testing.T) {
	archive := zipped(t, "header.json", archiveHeader, "samples/1.json", archived("1", "C"))
	for _, content := range []string{sample(t, "inspect.json"), archive, sample(t, "promptfoo.json"), sample(t, lmSamples), sample(t, "eee_samples.jsonl"), sample(t, "verdicts.csv")} {
		want, options := read(t, wide, save(t, "plain", content))[0], wide
		for _, form := range []string{content, gzipped(t, content), zstded(t, content)} {
			options.Stdin = iotest.OneByteReader(strings.NewReader(form))
			for _, path := range []string{save(t, "another.name", form), "-"} {
				got := read(t, options, path)[0]
				if !proto.Equal(got.Plan, want.Plan) || !proto.Equal(got.System, want.System) {
					t.Errorf("%s: got %v, want %v", path, got.Plan, want.Plan)
				}
				wantLines(t, verdicts(t, got), strings.Join(verdicts(t, want), "\n"))
			}
		}
		packed := gzipped(t, content)
		if _, _, err := logs.Read([]string{save(t, "cut", packed[:len(packed)-6])}, wide); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Errorf("a packed %s log that is cut off gives %v", want.Plan.GetSource().GetTool(), err)
		}
	}
}

func TestFolders(t *testing.T) {
	tools := func(o logs.Options, paths ...string) (names []string) {
		for _, run := range read(t, o, paths...) {
			names = append(names, run.Plan.GetSource().GetTool())
		}
		return []string{strings.Join(names, " ")}
	}
	wantLines(t, tools(logs.Options{}, "testdata", "testdata/"+lmTotals), "every-eval-ever inspect promptfoo promptfoo lm-eval")
	wantLines(t, tools(wide, "testdata"), "every-eval-ever inspect promptfoo promptfoo lm-eval table")

	log := inspectLog("C", "", 1)
	others := []string{"notes.md", "a, b", "logs.json", "{}", "book.xlsx", zipped(t, "xl/workbook.xml", ""), ".trash/x.json", inspectLog("I", "", 0), lmTotals, sample(t, lmTotals)}
	wantLines(t, tools(logs.Options{}, filepath.Dir(save(t, append(others, "a/b/log", log, "copy.gz", gzipped(t, log))...))), "inspect")
	wantError(t, logs.Options{}, filepath.Dir(save(t, others...)), "the folder holds no log")
	wantError(t, logs.Options{}, filepath.Dir(save(t, "good", log, "cut", log[:len(log)-5])), "cut: the log is broken")
}

func TestFolderWithRetriesAndEmptyLogs(t *testing.T) {
	try := func(id, status, grades string) string {
		return edited(t, inspectLog(grades, "", 1), `"success","eval":{`, fmt.Sprintf(`%q,"eval":{"task":%q,"task_id":%[2]q,`, status, id))
	}
	const crashed, unscored = `{"status":"error","eval":{"task_id":"a"}}`, `{"status":"success","eval":{},"samples":[{"id":1}]}`
	folder := filepath.Dir(save(t, "1", crashed, "2", try("a", "error", "I"), "3", try("a", "success", "C C"), "4", try("a", "success", "C C C"),
		"5", try("b", "cancelled", "C"), "6", unscored, "7", edited(t, crashed, `"a"`, `"c"`)))
	var got []string
	passOver := func(why error) {
		path, _, _ := strings.Cut(why.Error(), ": ")
		got = append(got, fmt.Sprint(filepath.Base(path), " retried: ", errors.Is(why, logs.ErrRetried)))
	}
	for _, run := range read(t, logs.Options{PassOver: passOver}, folder) {
		got = append(got, filepath.Base(run.Files[0]))
	}
	wantLines(t, got, "1 retried: true\n 2 retried: true\n 6 retried: false\n 7 retried: false\n 3\n 4\n 5")
	if runs := read(t, logs.Options{}, filepath.Join(folder, "2"), filepath.Join(folder, "3")); len(runs) != 2 {
		t.Errorf("a try that is named makes no run: got %d", len(runs))
	}
	wantError(t, logs.Options{}, filepath.Dir(save(t, "1", crashed, "2", unscored)), "1: it holds no sample")
}

func TestAre(t *testing.T) {
	for content, want := range map[string]bool{
		sample(t, "inspect.json"): true, gzipped(t, sample(t, lmTotals)): true, sample(t, "verdicts.csv"): true,
		`{"scenario_id":"s","invariants":[]}`: false, `{"scenario_id":"s","invarients":[]}`: false, `{"trial_id":"t","answer":"a"}`: false,
		`{"scenario_id":"s",`: false, "[INFO] a, b\n{\"trial_id\":1}": false, `{"custom_id":"c","response":{}}`: false, "": false, "hello": false,
	} {
		if got := logs.Are(save(t, "file", content), logs.Options{}); got != want {
			t.Errorf("%.40q: got %v", content, got)
		}
		_, whole := logs.Peek(strings.NewReader(content), logs.Options{})
		if rest, err := io.ReadAll(whole); err != nil || string(rest) != content && string(rest) != sample(t, lmTotals) {
			t.Errorf("%.40q: after a peek there is %.40q, %v", content, rest, err)
		}
	}
}

// The spool turns to a file after a megabyte, and a sample's parts then lie far apart in it.
func TestSamplesOutgrowMemory(t *testing.T) {
	const items = 6000
	why := func(i int) string { return strings.Repeat(fmt.Sprint(i), 1+i%300) }
	var content strings.Builder
	content.WriteString("id,judge,grade,why\n")
	for i := range 2 * items {
		fmt.Fprintf(&content, "%d,j%d,%d,%s\n", i%items, i/items, i, why(i))
	}
	run := read(t, logs.Options{Table: table.Options{ID: "id", GraderColumn: "judge", Score: []string{"grade"}, Explanation: "why"}}, save(t, "table", content.String()))[0]
	for range 2 {
		lines := verdicts(t, run)
		for i := range items {
			if want := fmt.Sprintf("%d#1 grade: j0=%d %q j1=%d %q", i, i, why(i), i+items, why(i+items)); lines[i] != want {
				t.Fatalf("got %s, want %s", lines[i], want)
			}
		}
	}
}

// fuzz wants any content to be refused, or to give runs whose samples can all be converted.
func fuzz(f *testing.F, o logs.Options, name, companion string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		files := []string{name, content}
		if companion != "" {
			files = append(files, companion, sample(t, companion))
		}
		runs, cleanup, _ := logs.Read([]string{save(t, files...)}, o)
		defer cleanup()
		for _, run := range runs {
			if converted, err := convert.New(run); err == nil {
				for _, err := range converted.Submissions {
					check(t, err)
				}
			}
			for s, err := range run.Samples {
				check(t, err)
				for _, score := range s.Scores {
					if s.Epoch == 0 || len(score.Verdicts) == 0 {
						t.Fatalf("got the sample %+v", s)
					}
				}
			}
		}
	})
}

func FuzzInspect(f *testing.F) {
	fuzz(f, logs.Options{}, "log", "", sample(f, "inspect.json"), zipped(f, "header.json", archiveHeader, "samples/1.json", archived("1", "C")))
}
func FuzzLMEvalSamples(f *testing.F) {
	fuzz(f, logs.Options{}, lmSamples, lmTotals, sample(f, lmSamples))
}
func FuzzLMEvalTotals(f *testing.F) {
	fuzz(f, logs.Options{}, lmTotals, lmSamples, sample(f, lmTotals))
}
func FuzzPromptfoo(f *testing.F) { fuzz(f, logs.Options{}, "log", "", sample(f, "promptfoo.json")) }
func FuzzEEESamples(f *testing.F) {
	fuzz(f, logs.Options{}, "eee_samples.jsonl", "eee.json", sample(f, "eee_samples.jsonl"))
}
func FuzzEEEAggregate(f *testing.F) {
	fuzz(f, logs.Options{}, "eee.json", "eee_samples.jsonl", sample(f, "eee.json"))
}
func FuzzTable(f *testing.F) {
	fuzz(f, wide, "table", "", sample(f, "verdicts.csv"), "id\tann\tbob\tok\tmark\twhy\n1\t\"a\t\"\"\t1,5\n", `{"id":1,"ann":{"a":1},"bob":1,"ok":true,"mark":NaN,"why":""}`)
}
