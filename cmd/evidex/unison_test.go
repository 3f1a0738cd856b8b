package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// evidexJSON runs a command that must succeed, in this process, and decodes each line that it prints.
func evidexJSON[T any](t *testing.T, args ...string) []T {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := execute(t.Context(), append(args, "--json"), nil, &stdout, &stderr); status != 0 {
		t.Fatalf("evidex %s: exit status %d\n%s", strings.Join(args, " "), status, &stderr)
	}
	return decodeLines[T](t, stdout.Bytes())
}

func decodeLines[T any](t *testing.T, data []byte) (values []T) {
	t.Helper()
	for line := range bytes.Lines(data) {
		var v T
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		values = append(values, v)
	}
	return values
}

func readLines[T any](t *testing.T, path string) []T {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return decodeLines[T](t, data)
}

// unisonRuns builds the suite of UNISON-StateBench's plan, and returns it with their record files.
func unisonRuns(t *testing.T) (suitePath string, records []string) {
	t.Helper()
	root, suitePath := testenv.Outside(t, "unison"), filepath.Join(t.TempDir(), "suite.json")
	evidexJSON[any](t, "suite", "build", filepath.Join(root, "cases"), "--plan", filepath.Join(root, "plan.json"), "-o", suitePath)
	records, _ = filepath.Glob(filepath.Join(root, "runs", "*.records.jsonl"))
	if len(records) != 12 {
		t.Fatalf("found %d runs, want 12", len(records))
	}
	return suitePath, records
}

type unisonMetrics map[string]struct {
	Numerator   int `json:"numerator"`
	Denominator int `json:"denominator"`
}

// checkUnisonMetrics wants a command to report the eight figures that UNISON computed for the records.
func checkUnisonMetrics(t *testing.T, records string, args ...string) {
	t.Helper()
	type report struct {
		Metrics unisonMetrics `json:"metrics"`
	}
	want := readLines[unisonMetrics](t, strings.Replace(records, ".records.jsonl", ".metrics.json", 1))[0]
	if diff := cmp.Diff(want, evidexJSON[report](t, args...)[0].Metrics); diff != "" || len(want) != 8 {
		t.Errorf("%s (-theirs +ours):\n%s", filepath.Base(records), diff)
	}
}

func TestScoreGivesUnisonsFigures(t *testing.T) {
	suitePath, runs := unisonRuns(t)
	for _, records := range runs {
		checkUnisonMetrics(t, records, "score", "--suite", suitePath, records)
	}
}

func TestDigestsEqualUnisonsSignatures(t *testing.T) {
	type record struct {
		Score struct {
			Signature string `json:"observation_signature"`
		} `json:"score"`
	}
	_, runs := unisonRuns(t)
	var want, got []string
	for _, records := range runs {
		for _, r := range readLines[record](t, records) {
			want = append(want, r.Score.Signature)
		}
		for _, line := range evidexJSON[map[string]any](t, "validate", records) {
			got = append(got, line["scoring_digest"].(string))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 1944 {
		t.Errorf("%d digests (-theirs +ours):\n%s", len(got), diff)
	}
}

// serveProcess starts `evidex serve` on a data folder, and returns its address and a way to kill it.
func serveProcess(t *testing.T, data string) (address string, kill func()) {
	t.Helper()
	server := exec.Command("evidex", "serve", "--listen", "127.0.0.1:0", "--data", data, "--json")
	stdout, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatalf("the server did not start (%v)", err)
	}
	t.Cleanup(func() { crash(server) })
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	if err != nil {
		t.Fatal(err)
	}
	return decodeLines[map[string]any](t, line)[0]["listen"].(string), func() { crash(server) }
}

func TestARestartedServerGivesUnisonsFigures(t *testing.T) {
	suitePath, runs := unisonRuns(t)
	data, ids := t.TempDir(), map[string]string{}
	address, kill := serveProcess(t, data)
	for _, records := range runs {
		ids[records] = evidexJSON[map[string]any](t, "submit", "--server", address, "--suite", suitePath, records)[0]["run_id"].(string)
	}
	kill()
	address, _ = serveProcess(t, data)
	for _, records := range runs {
		checkUnisonMetrics(t, records, "report", "--server", address, ids[records])
	}
}
