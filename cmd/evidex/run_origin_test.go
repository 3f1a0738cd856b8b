package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/evidex-protocol/evidex/internal/testkit/modeltest"
)

// stopAfter lets some calls through, and then has no credit left.
func stopAfter(calls int) func(http.ResponseWriter, modeltest.Call) bool {
	return func(w http.ResponseWriter, call modeltest.Call) bool {
		return call.Number > calls && modeltest.Fail(w, http.StatusPaymentRequired, "pay up")
	}
}

func TestRunSendsAProvidersKeyToNoOtherServer(t *testing.T) {
	lab := newModelLab(t, nil)
	for _, api := range []string{"openai", "anthropic"} {
		other := modeltest.Start(t, modeltest.Quick(), func(w http.ResponseWriter, _ modeltest.Call) bool {
			return modeltest.Fail(w, http.StatusUnauthorized, "who are you?")
		})
		variable, flags := strings.ToUpper(api)+"_API_KEY", []string{"--provider", api, "--base-url", other.URL, "--concurrency", "1"}
		if r := lab.run(t.Context(), 2, flags...); !strings.Contains(r.stderr, "--api-key-env "+variable) {
			t.Errorf("the message does not say how to send a key:\n%s", r.stderr)
		}
		lab.run(t.Context(), 2, append(flags, "--api-key-env", variable)...)
		if calls := other.Calls(); len(calls) != 2 || strings.Contains(fmt.Sprint(calls[0].Header), labKey) || !strings.Contains(fmt.Sprint(calls[1].Header), labKey) {
			t.Errorf("%s: want the key only when it is named, got %v", api, calls)
		}
	}
}

func TestRunIsNotResumedAtAnotherAddress(t *testing.T) {
	lab := newModelLab(t, stopAfter(5))
	first := lab.run(t.Context(), 3, "--concurrency", "1")
	if len(lab.model.Calls()) != 6 || !strings.Contains(first.stderr, "no quota or credit left") {
		t.Fatalf("%d calls, want a stop at the first without credit:\n%s", len(lab.model.Calls()), first.stderr)
	}
	lab.model = modeltest.Start(t, modeltest.Quick(), nil)
	elsewhere := []string{"--base-url", lab.model.URL}
	if r := lab.run(t.Context(), 0, append(elsewhere, "--dry-run")...); r.Calls != 100 || !strings.Contains(r.stderr, "--moved") {
		t.Errorf("got %+v, want a new run, and word of the unfinished one", r)
	}
	lab.run(t.Context(), 2, append(elsewhere, "--run", first.RunID)...)
	lab.wantPerfect(lab.run(t.Context(), 0, append(elsewhere, "--run", first.RunID, "--moved")...), 95)
}

func TestRunIsNotResumedWithAnotherModel(t *testing.T) {
	var replaced atomic.Bool
	lab := newModelLab(t, func(w http.ResponseWriter, call modeltest.Call) bool {
		if !replaced.Load() {
			return stopAfter(5)(w, call)
		}
		_, _ = io.WriteString(w, strings.Replace(modeltest.Response(modeltest.Quick(), call.Trial, false), "mock-2027", "mock-2028", 1))
		return true
	})
	first := lab.run(t.Context(), 3, "--concurrency", "1")
	replaced.Store(true)
	if r := lab.run(t.Context(), 2); !strings.Contains(r.stderr, `"mock-2028" and earlier ones were from "mock-2027"`) {
		t.Error(r.stderr)
	}
	if r := lab.run(t.Context(), 0, "--dry-run", "--run", first.RunID); r.Calls != 95 {
		t.Errorf("%d slots are open, want 95", r.Calls)
	}
}

func TestRunSendsTheLimitUnderOneName(t *testing.T) {
	for _, flags := range [][]string{{"--setting", "max_completion_tokens=77"}, {"--max-tokens", "77", "--max-tokens-as", "max_completion_tokens"}} {
		lab := newModelLab(t, stopAfter(0))
		first := lab.run(t.Context(), 3, append(flags, "--concurrency", "1")...)
		lab.run(t.Context(), 3, "--run", first.RunID, "--concurrency", "1")
		for _, call := range lab.model.Calls() {
			if call.Body["max_completion_tokens"] != 77.0 || call.Body["max_tokens"] != nil {
				t.Errorf("%v: sent %v and %v", flags, call.Body["max_completion_tokens"], call.Body["max_tokens"])
			}
		}
	}
}

func TestRunSaysWhichThresholdsItMissed(t *testing.T) {
	lab := newModelLab(t, func(w http.ResponseWriter, call modeltest.Call) bool {
		if call.Number == 1 {
			_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"content":"No idea."}}]}`)
		}
		return call.Number == 1
	})
	profile := filepath.Join(t.TempDir(), "profile.yaml")
	must(t, os.WriteFile(profile, fmt.Appendf(nil, "schema: evidex.profile.v1\nid: urn:lab:p\nsystem: {model: mock}\nsuites: [%q]\n"+
		"thresholds: [{metric: ipr, at_least: 1}, {metric: malformed_answers, at_most: 0.5}]\n", modeltest.Quick().Digest()), 0o600))
	if r := lab.run(t.Context(), 0, "--profile", profile); !strings.Contains(r.stderr, "threshold missed: ipr at least 1; found 0.9") || !strings.Contains(r.stderr, "meets 1 of its 2") {
		t.Error(r.stderr)
	}
}
