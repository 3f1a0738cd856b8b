package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/modeltest"
)

const labKey = "not-a-real-key-71"

// modelLab is a store, the quick suite and a mock model. The user's own keys and addresses are hidden from it.
type modelLab struct {
	*testing.T
	data, suite string
	model       *modeltest.Server
}

func newModelLab(t *testing.T, intercept func(http.ResponseWriter, modeltest.Call) bool) *modelLab {
	lab := &modelLab{t, t.TempDir(), filepath.Join(t.TempDir(), "suite.json"), modeltest.Start(t, modeltest.Quick(), intercept)}
	for _, prefix := range []string{"OPENAI", "ANTHROPIC"} {
		t.Setenv(prefix+"_API_KEY", labKey)
		t.Setenv(prefix+"_BASE_URL", lab.model.URL)
	}
	t.Setenv("EVIDEX_DATA", lab.data)
	if err := os.WriteFile(lab.suite, modeltest.Quick().Canonical(), 0o600); err != nil {
		t.Fatal(err)
	}
	return lab
}

type lockedBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (lab *modelLab) evidex(ctx context.Context, want int, args ...string) (stdout, stderr string) {
	lab.Helper()
	var out, errs lockedBuffer
	status := execute(ctx, args, nil, &out, &errs)
	errs.Lock()
	defer errs.Unlock()
	if status != want {
		lab.Fatalf("%v exits with %d, want %d:\n%s", args, status, want, &errs.text)
	}
	return out.text.String(), errs.text.String()
}

type labReport struct {
	RunID    string `json:"run_id"`
	Calls    int    `json:"calls"`
	Complete bool   `json:"complete"`
	Sealed   bool   `json:"sealed"`
	Metrics  map[string]struct {
		Rate *float64 `json:"rate"`
	} `json:"metrics"`
	stderr string
}

func (lab *modelLab) run(ctx context.Context, want int, flags ...string) (r labReport) {
	lab.Helper()
	stdout, stderr := lab.evidex(ctx, want, append([]string{"run", "--json", "--suite", lab.suite, "--model", "mock"}, flags...)...)
	if err := json.Unmarshal([]byte(stdout), &r); err != nil && want != 2 {
		lab.Fatal(err, stdout)
	}
	r.stderr = stderr
	return r
}

func (lab *modelLab) wantPerfect(r labReport, calls int) {
	lab.Helper()
	if ipr := r.Metrics["ipr"].Rate; !r.Complete || !r.Sealed || ipr == nil || *ipr != 1 || len(lab.model.Calls()) != calls {
		lab.Fatalf("got %+v after %d calls, want a sealed, perfect run after %d", r, len(lab.model.Calls()), calls)
	}
}

func TestRunSpeaksBothAPIs(t *testing.T) {
	for api, want := range map[string]struct{ header, key, choice, schema string }{
		"openai":    {"Authorization", "Bearer " + labKey, "none", "response_format"},
		"anthropic": {"X-Api-Key", labKey, "map[type:none]", "output_config"},
	} {
		t.Run(api, func(t *testing.T) {
			lab := newModelLab(t, nil)
			r := lab.run(t.Context(), 0, "--provider", api, "--base-url", lab.model.URL, "--repetitions", "2", "--structured",
				"--max-tokens", "77", "--setting", "temperature=0.5", "--setting", "service_tier=auto")
			lab.wantPerfect(r, 200)
			for _, call := range lab.model.Calls() {
				body := call.Body
				if call.Header.Get(want.header) != want.key || body["temperature"] != 0.5 || body["service_tier"] != "auto" ||
					body["max_tokens"] != 77.0 || body[want.schema] == nil ||
					(call.Trial.Perturbation == suite.ToolState) != (body["tools"] != nil && fmt.Sprint(body["tool_choice"]) == want.choice) {
					t.Fatalf("a %s trial was sent as %v", call.Trial.Perturbation, body)
				}
			}
			if stored, _ := lab.evidex(t.Context(), 0, "get", r.RunID); strings.Count(stored, `"input_tokens":1000,"output_tokens":200`) != 200 {
				t.Errorf("the provider's tokens are not on record: %.500s", stored)
			}
		})
	}
}

func TestRunResumesAfterInterruptWithoutPayingTwice(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	lab := newModelLab(t, func(_ http.ResponseWriter, call modeltest.Call) bool {
		if call.Number == 33 { // All four are now under way.
			interrupt()
		} else if call.Number >= 30 {
			<-ctx.Done()
		}
		return false
	})
	first := lab.run(ctx, 3)
	if planned := lab.run(t.Context(), 0, "--dry-run"); planned.Calls != 67 || first.Complete {
		t.Errorf("%d calls remain, want 67", planned.Calls)
	}
	if other := lab.run(t.Context(), 0, "--dry-run", "--setting", "temperature=1"); other.Calls != 100 {
		t.Errorf("with another setting %d calls remain, want a new run of 100", other.Calls)
	}
	lab.run(t.Context(), 2, "--run", first.RunID, "--max-tokens", "5")
	second := lab.run(t.Context(), 0)
	lab.wantPerfect(second, 100)
	lab.wantPerfect(lab.run(t.Context(), 0, "--run", first.RunID), 100)
	if second.RunID != first.RunID {
		t.Error("the same command started another run")
	}
}

func TestRunRetriesAndLeavesFailedSlotsOpen(t *testing.T) {
	var mended atomic.Bool
	lab := newModelLab(t, func(w http.ResponseWriter, call modeltest.Call) bool {
		if call.Attempt == 1 {
			return modeltest.Fail(w, http.StatusTooManyRequests, "slow down")
		}
		return call.Trial.Perturbation == suite.Order && !mended.Load() && modeltest.Fail(w, http.StatusServiceUnavailable, "overloaded")
	})
	r := lab.run(t.Context(), 3, "--retries", "2")
	if r.Metrics["ipr"].Rate != nil || strings.Count(r.stderr, "503 Service Unavailable: overloaded") != 10 {
		t.Errorf("got %+v, want ten failures and no rates", r)
	}
	mended.Store(true)
	lab.wantPerfect(lab.run(t.Context(), 0), 90*2+10*3+10)
}

func TestRunStopsWhenNoCallCanSucceed(t *testing.T) {
	for _, test := range []struct{ status, exit, calls int }{{401, 2, 1}, {404, 2, 1}, {307, 2, 1}, {400, 3, 12}} {
		lab := newModelLab(t, func(w http.ResponseWriter, _ modeltest.Call) bool {
			w.Header().Set("Location", "/v1/messages")
			return modeltest.Fail(w, test.status, "the key "+labKey+" will not do")
		})
		r := lab.run(t.Context(), test.exit, "--concurrency", "1", "--retries", "0", "--transcript")
		if got := len(lab.model.Calls()); got != test.calls || strings.Contains(r.stderr, labKey) || !strings.Contains(r.stderr, fmt.Sprint(test.status)) {
			t.Errorf("status %d: %d calls, want %d, and the status without the key:\n%s", test.status, got, test.calls, r.stderr)
		}
		files, _ := filepath.Glob(filepath.Join(lab.data, "*"))
		stored := func(text string) bool {
			return slices.ContainsFunc(files, func(file string) bool {
				content, _ := os.ReadFile(file)
				return bytes.Contains(content, []byte(text))
			})
		}
		if stored(labKey) || test.status != 307 && !stored("the key [key] will not do") {
			t.Errorf("status %d: the store should hold the failure, but not the key", test.status)
		}
	}
}

func TestRunSaysWhenNothingListens(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	if r := newModelLab(t, nil).run(t.Context(), 2, "--base-url", closed.URL, "--retries", "0"); !strings.Contains(r.stderr, "connection refused") {
		t.Error(r.stderr)
	}
}

func TestRunOpensNothingForABadCommandOrADryRun(t *testing.T) {
	lab := newModelLab(t, nil)
	for _, flags := range [][]string{
		{"--base-url", ""}, {"--base-url", "localhost:8000"}, {"--provider", "other"}, {"--concurrency", "0"}, {"--rate", "NaN"},
		{"--setting", "stream=true"}, {"--setting", "max_tokens=many"}, {"--api-key-env", "EVIDEX_TEST_UNSET"},
		{"--setting", "api_key=sk-ant-api03-" + strings.Repeat("aB3xY7", 8)},
	} {
		lab.run(t.Context(), 2, flags...)
	}
	if r := lab.run(t.Context(), 0, "--dry-run", "--repetitions", "3"); r.Calls != 300 {
		t.Errorf("a dry run counts %d calls, want 300", r.Calls)
	}
	if runs, _ := lab.evidex(t.Context(), 0, "runs", "--json"); runs != "" || len(lab.model.Calls()) > 0 {
		t.Errorf("%d calls were made, and these runs opened: %s", len(lab.model.Calls()), runs)
	}
}

func TestRunAnswersAHeldOutSuite(t *testing.T) {
	lab := newModelLab(t, func(w http.ResponseWriter, call modeltest.Call) bool {
		return call.Number == 1 && modeltest.Fail(w, http.StatusBadRequest, "not this time")
	})
	digest := modeltest.Quick().Digest()
	lab.evidex(t.Context(), 0, "suite", "push", "--as", "keeper", lab.suite)
	lab.evidex(t.Context(), 0, "share", "--as", "keeper", "--answer-only", digest, "local")
	lab.suite = "keeper/" + digest
	if listed, _ := lab.evidex(t.Context(), 0, "trials", "--suite", lab.suite); strings.Count(listed, "\n") != 100 || strings.Contains(listed, `"perturbation"`) {
		t.Errorf("want 100 trials without their perturbations, got %.300s", listed)
	}
	if early, _ := lab.evidex(t.Context(), 3, "run", "--suite", lab.suite, "--model", "mock", "--transcript"); early != "" {
		t.Errorf("an incomplete held-out run has a report: %s", early)
	}
	r := lab.run(t.Context(), 0, "--transcript")
	lab.wantPerfect(r, 101)
	// Its entries are hidden from whoever answers it, but not what was sent.
	if stored, _ := lab.evidex(t.Context(), 0, "get", r.RunID); strings.Count(stored, "\n") != 100 {
		t.Errorf("want 100 answers, got %.300s", stored)
	}
}
