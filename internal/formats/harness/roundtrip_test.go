package harness_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/offline"
	"github.com/evidex-protocol/evidex/internal/collect/provider"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/formats/harness"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/modeltest"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func trialsOf(s *suite.Suite) harness.Trials {
	return func(yield func(*pb.Trial, error) bool) {
		for _, t := range s.Trials() {
			if !yield(t.Proto(), nil) {
				return
			}
		}
	}
}

// awkwardSuite has one trial of each perturbation, with a value that a harness could take for a template.
func awkwardSuite(t *testing.T) *suite.Suite {
	cases, err := corpus.Cases()
	check(t, err)
	c := cases[1]
	c.Invariants = append(c.Invariants, suite.Invariant{
		ID: "remark", Status: suite.Known, Value: suite.String("{{ 6*7 }} {{{x}}} {% if %} {#} {# é\u2028 #} {prompt} %s"),
		Provenance: []string{c.Sources[0].ID}, Authority: suite.Authority{SourceID: c.Sources[0].ID},
	})
	s, err := generator.Build([]*suite.Case{c}, generator.Options{})
	check(t, err)
	var trials []*suite.Trial
	seen := map[suite.Perturbation]bool{}
	for _, trial := range s.Trials() {
		if !seen[trial.Perturbation] {
			trials, seen[trial.Perturbation] = append(trials, trial), true
		}
	}
	s, err = suite.New(s.Cases(), trials, s.Generator())
	check(t, err)
	return s
}

func wantPerfect(t *testing.T, s *suite.Suite, open uint64, stdin io.Reader, paths ...string) {
	t.Helper()
	scorer, err := offline.Score(t.Context(), s, answerfile.Read(stdin, paths...), offline.Options{
		Rejected: func(place answerfile.Place, r *pb.Rejection) { t.Error(place.Describe(r)) },
	})
	check(t, err)
	report := scorer.Report().GetPreservation()
	ipr, slots := report.GetMetrics()["ipr"], report.GetSlots()
	if slots.GetTotal() != 2*uint64(len(s.Trials())) || slots.GetOpen() != open || slots.GetCached() > 0 ||
		scorer.Report().GetVerdicts().GetFailed() != open || ipr.GetNumerator()+ipr.GetUndetermined() != ipr.GetDenominator() {
		t.Errorf("got the slots %v and IPR %v, want two right and fresh answers to each trial, but for %d failures", slots, ipr, open)
	}
}

func TestRoundTripThroughTheInstalledHarnesses(t *testing.T) {
	if testing.Short() {
		t.Skip("the harnesses take long to start")
	}
	s := awkwardSuite(t)
	for name, test := range map[string]struct {
		fill     []string
		model    string
		open     uint64 // lm-eval gives up altogether on a failed call, so it meets none.
		hasTools bool   // whether a tool call stays one
	}{
		"inspect":   {[]string{"PROVIDER/MODEL", "openai-api/mock/mock --display none"}, "openai-api/mock/mock", 2, true},
		"lm-eval":   {[]string{"TYPE", "local-chat-completions", "ARGS", "model=mock,base_url=$MOCK_BASE_URL/chat/completions"}, "mock", 0, false},
		"promptfoo": {[]string{"PROVIDER:MODEL", "openai:chat:mock"}, "openai:mock", 2, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, name)
			server := modeltest.Start(t, s, func(w http.ResponseWriter, call modeltest.Call) bool {
				return test.open > 0 && call.Trial.Perturbation == suite.Order && modeltest.Fail(w, http.StatusPaymentRequired, "no credit")
			})
			task, dir, options := harness.Tasks[name], t.TempDir(), harness.Options{Repetitions: 2, MaxTokens: 3000}
			var data, config bytes.Buffer
			check(t, task.WriteData(&data, trialsOf(s), options))
			check(t, task.WriteConfig(&config, options))
			check(t, os.WriteFile(filepath.Join(dir, harness.DataFile), data.Bytes(), 0o600))
			check(t, os.WriteFile(filepath.Join(dir, task.ConfigFile), config.Bytes(), 0o600))

			cmd := exec.CommandContext(t.Context(), "sh", "-c", "exec "+strings.NewReplacer(test.fill...).Replace(task.Command))
			cmd.Dir, cmd.Env = dir, testenv.WithoutNetwork(dir, server.URL)
			output, err := cmd.CombinedOutput()
			logs, _ := filepath.Glob(filepath.Join(dir, task.Results))
			if len(logs) != 1 {
				t.Fatalf("%v, with the logs %v:\n%s", err, logs, output)
			}
			if wantPerfect(t, s, test.open, nil, logs...); t.Failed() {
				t.Logf("%s", output)
			}
			for item, err := range answerfile.Read(nil, logs...) {
				check(t, err)
				if model, _ := item.FromLog(); model != test.model {
					t.Fatalf("the log names the model %q, want %q", model, test.model)
				}
			}
			if got := len(server.Calls()); got != 2*len(s.Trials()) {
				t.Errorf("%d calls, want two for each of %d trials", got, len(s.Trials()))
			}
			for _, call := range server.Calls() {
				called := strings.Contains(fmt.Sprint(call.Body["messages"]), "tool_calls:")
				if stop, _ := call.Body["stop"].([]any); len(stop) > 0 || call.Body["max_tokens"] != 3000.0 ||
					called != (test.hasTools && call.Trial.Perturbation == suite.ToolState) {
					delete(call.Body, "messages")
					t.Fatalf("a %s trial was sent with %v", call.Trial.Perturbation, call.Body)
				}
			}
		})
	}
}

// The providers' batch services cannot run here, so each request's body is sent to the mock on its own.
func TestRoundTripThroughBatches(t *testing.T) {
	s := awkwardSuite(t)
	server := modeltest.Start(t, s, nil)
	for name, batch := range harness.Batches {
		var file bytes.Buffer
		for part := range batch.Parts(trialsOf(s), 2, provider.Request{API: provider.API(batch.API), Model: "m", MaxTokens: 9}.Body) {
			check(t, part(&file))
		}
		var sent struct {
			Requests []map[string]jsontext.Value `json:"requests"`
		}
		path, member, wrap := "/messages", "params", `{"custom_id":%s,"result":{"type":"succeeded","message":%s}}`
		document := file.String()
		if name == "openai-batch" {
			path, member, wrap = "/chat/completions", "body", `{"id":"b","custom_id":%s,"response":{"status_code":200,"body":%s},"error":null}`
			document = `{"requests":[` + strings.ReplaceAll(strings.TrimSpace(document), "\n", ",") + "]}"
		}
		check(t, json.Unmarshal([]byte(document), &sent))
		results := ""
		for _, request := range sent.Requests {
			response, err := http.Post(server.URL+path, "application/json", bytes.NewReader(request[member]))
			check(t, err)
			body, err := io.ReadAll(response.Body)
			check(t, err)
			check(t, response.Body.Close())
			results = fmt.Sprintf(wrap+"\n", request["custom_id"], body) + results // Results keep no order.
		}
		wantPerfect(t, s, 0, strings.NewReader(results), "-")
	}
}
