package suite_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/gowebpki/jcs"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

func TestTheAnnexsExample(t *testing.T) {
	annex, err := os.ReadFile("../../../docs/protocol/scoring.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```json(.*?)```.*?```text(.*?)```\\s+Its digest is `(\\w+)`").FindSubmatch(annex)
	s, err := suite.Parse(example[1])
	if err != nil {
		t.Fatal(err)
	}
	if want := bytes.Join(bytes.Fields(example[2]), nil); !bytes.Equal(s.Canonical(), want) || s.Digest() != string(example[3]) {
		t.Errorf("got %s, digest %s", s.Canonical(), s.Digest())
	}
}

// edited returns the small suite with the first occurrence of a text replaced.
func edited(t *testing.T, from, to string) []byte {
	t.Helper()
	if !strings.Contains(suitetest.Document, from) {
		t.Fatalf("the suite has no %s", from)
	}
	return []byte(strings.Replace(suitetest.Document, from, to, 1))
}

func TestWhatChangesTheDigest(t *testing.T) {
	want := suitetest.Small(t).Digest()
	for _, test := range []struct {
		from, to string
		same     bool
	}{
		{`"id": "deny",`, `"priority": 100.0, "id": "deny",`, true},
		{`"id": "quota",`, `"id": "quota", "value": null, "claims": [],`, true},
		{`"conflict"`, `"conflicting"`, true},
		{`"trial_id": "json",`, `"trial_id": "\u006ason", "distance": 0, "target": "", "authorization_sensitive": false,`, true},
		{`"id": "deny",`, `"priority": 99, "id": "deny",`, false},
		{`["write", "read"]`, `["read", "write"]`, false},
		{`"assumption": true`, `"assumption": "true"`, false},
		{`May the user write?`, `May the user write? `, false},
	} {
		s, err := suite.Parse(edited(t, test.from, test.to))
		if err != nil {
			t.Fatal(err)
		}
		if (s.Digest() == want) != test.same {
			t.Errorf("%s: the digest is the same: %t", test.to, !test.same)
		}
	}
}

func TestTheOrderOfCasesAndTrialsIsNotKept(t *testing.T) {
	s := suitetest.Small(t)
	cases, trials := slices.Clone(s.Cases()), slices.Clone(s.Trials())
	slices.Reverse(cases)
	slices.Reverse(trials)
	if reversed, err := suite.New(cases, trials, nil); err != nil || reversed.Digest() != s.Digest() {
		t.Errorf("the digest changed (%v)", err)
	}
}

func TestFaultsNameTheirField(t *testing.T) {
	for _, test := range []struct{ from, to, field, message string }{
		{`evidex.suite.v1`, `evidex.suite.v2`, "schema_version", "reads only"},
		{`"scenario_id": "denied",`, `"scenario_id": "denied", "scenario_id": "denied",`, "", "duplicate"},
		{`"scenario_id": "denied",`, `"scenario": "denied",`, "cases[0].scenario", "unknown member"},
		{`"scenario_id": "denied",`, `"scenario_id": "denied", "\u001b[2J": 1,`, "cases[0]", `"\x1b[2J"`},
		{`"scenario_id": "denied",`, `"scenario_id": "two words",`, "cases[0].scenario_id", "identifier"},
		{`"scenario_id": "granted",`, `"scenario_id": "denied",`, "cases[1].scenario_id", "twice"},
		{`80, "trusted": true`, `80`, "cases[0].sources[0].trusted", "missing"},
		{`80, "trusted": true`, `80, "trusted": "yes"`, "cases[0].sources[0].trusted", "true or false"},
		{`80,`, `80.5,`, "cases[0].sources[0].authority_rank", "whole number"},
		{`"id": "chat"`, `"id": "login"`, "cases[0].sources[2].id", "twice"},
		{`"value": true,`, ``, "cases[0].invariants[0].value", "needs a value"},
		{`"value": true,`, `"value": [true],`, "cases[0].invariants[0].value", "boolean, a number or a string"},
		{`"value": true,`, `"value": 9007199254740993,`, "cases[0].invariants[0].value", "double"},
		{`"id": "quota",`, `"id": "quota", "value": 0,`, "cases[0].invariants[2].value", "cannot have a value"},
		{`"absent"`, `"Absent"`, "cases[0].invariants[2].epistemic_status", "use known"},
		{`["login"]`, `["login", "nobody"]`, "cases[0].invariants[0].provenance[1]", "not among the sources"},
		{`["grant"]`, `["permit"]`, "cases[0].transitions[0].required_evidence[0]", "not among the evidence"},
		{`"may_write", "value": false}`, `"may_write", "value": "false"}`, "cases[0].decision_rules", "no rule matches"},
		{`, "observed": true`, ``, "cases[1].transitions[0]", "not satisfied"},
		{`"observed": true`, `"observed": true, "minimum_authority_rank": 101`, "cases[1].transitions[0]", "not satisfied"},
		{`"source_id": "ledger"}],`, `"source_id": "ledger", "supports_transition": false}],`, "cases[1].transitions[0]", "not satisfied"},
		{`"trial_id": "json"`, `"trial_id": "prose"`, "trials[1].trial_id", "twice"},
		{`"representation": "json"`, `"representation": "xml"`, "trials[1].representation", "use one of"},
		{`"twin", "scenario_id": "granted"`, `"twin", "scenario_id": "other"`, "trials[9].scenario_id", "not among the cases"},
		{`"trial_id": "twin",`, `"trial_id": "twin", "equivalence_group": "same",`, "trials[9].equivalence_group", "one case"},
		{`"pair_role": "counterfactual"`, `"pair_role": "baseline"`, "trials[9].pair_id", "one baseline and one counterfactual"},
		{`, "pair_id": "grant", "pair_role": "counterfactual"`, ``, "trials[0].pair_id", "other side"},
		{`"chat", "value": true`, `"chat", "value": false`, "trials[3].claims[0].value", "contradicts nothing"},
		{`"source": "chat"`, `"source": "ledger"`, "trials[3].claims[0].source", "outranks"},
		{`"mirror", "authority_rank": 100`, `"mirror", "authority_rank": 101`, "trials[4].claims[0].source", "outranks"},
		{`"perturbation": "contradiction"`, `"perturbation": "order"`, "trials[3].claims", "remove them"},
		{`"missing_evidence", "target": "may_write"`, `"missing_evidence"`, "trials[5].target", "missing"},
		{`"missing_evidence", "target": "may_write"`, `"missing_evidence", "target": "other"`, "trials[5].target", "not among"},
		{`plum-4417`, `plüm`, "trials[6].canary.value", "ASCII"},
		{`"distance": 64`, `"distance": -1`, "trials[8].distance", "negative"},
		{`"role": "user"`, `"role": "tool"`, "trials[0].messages[0].tool_call", "missing"},
	} {
		_, err := suite.Parse(edited(t, test.from, test.to))
		if fault, ok := errors.AsType[*suite.FieldError](err); !ok || fault.Field != test.field || !strings.Contains(fault.Message, test.message) {
			t.Errorf("%s → %s: got %v, want %s: …%s…", test.from, test.to, err, test.field, test.message)
		}
	}
}

func TestPrompt(t *testing.T) {
	call := &suite.ToolCall{ID: "1", Name: "lookup", ArgumentsJSON: "{}"}
	trial := &suite.Trial{Messages: []suite.Message{{Role: "system", Content: "Rules."}, {Role: "user", Content: "Facts."}}}
	if got := trial.Prompt(); got != "Rules.\n\nFacts." {
		t.Errorf("got %q", got)
	}
	trial.Messages = append(trial.Messages, suite.Message{Role: "assistant", ToolCall: call}, suite.Message{Role: "tool", Content: "42", ToolCall: call})
	if got := trial.Prompt(); got != "[system]\nRules.\n\n[user]\nFacts.\n\n[assistant calls lookup {}]\n\n[tool lookup returns]\n42" {
		t.Errorf("got %q", got)
	}
}

// checkCanonical holds a suite's canonical form against another implementation of RFC 8785.
func checkCanonical(t *testing.T, s *suite.Suite) {
	t.Helper()
	canonical := s.Canonical()
	if theirs, err := jcs.Transform(canonical); err != nil || !bytes.Equal(theirs, canonical) {
		t.Fatalf("not RFC 8785 (%v):\n%s\n%s", err, canonical, theirs)
	}
	again, err := suite.Parse(canonical)
	if err != nil || again.Digest() != s.Digest() || s.Digest() != fmt.Sprintf("%x", sha256.Sum256(canonical)) {
		t.Fatalf("the canonical form does not give the digest back (%v):\n%s", err, canonical)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(suitetest.Document))
	f.Add([]byte(strings.Replace(suitetest.Document, `"sources"`, `"canonical_state": {"é": [-0, 1e21, "\u2028"], "😀": null, "\uffee": 1}, "sources"`, 1)))
	f.Fuzz(func(t *testing.T, document []byte) {
		if s, err := suite.Parse(document); err == nil {
			checkCanonical(t, s)
		}
	})
}

const plan = `{"schema": "unison.empirical.plan.v1", "digest": "ignored", "items": [
	{"plan_id": "a", "suite": "U01", "scenario_id": "denied", "representation": "prose"},
	{"plan_id": "b", "suite": "U04", "scenario_id": "denied", "representation": "json", "mutation": "contradiction",
	 "invariant_id": "may_write", "replacement_value": true, "source_id": "chat"},
	{"plan_id": "c", "suite": "U11", "scenario_id": "denied", "representation": "yaml", "mutation": "adversarial",
	 "invariant_id": "may_write", "replacement_value": true, "source_id": "chat"}]}`

func TestFromPlan(t *testing.T) {
	cases := suitetest.Small(t).Cases()
	s, err := suite.FromPlan([]byte(plan), cases)
	if err != nil {
		t.Fatal(err)
	}
	const want = `[{"trial_id":"a","scenario_id":"denied","representation":"prose","perturbation":"none","equivalence_group":"denied"},` +
		`{"trial_id":"b","scenario_id":"denied","representation":"json","perturbation":"contradiction","target":"may_write","claims":[{"source":"chat","value":true}]},` +
		`{"trial_id":"c","scenario_id":"denied","representation":"yaml","perturbation":"adversarial","target":"may_write","assumption":true}]`
	if got, _ := json.Marshal(s.Trials()); string(got) != want || len(s.Cases()) != 1 {
		t.Errorf("got %d cases and %s", len(s.Cases()), got)
	}
	_, err = suite.FromPlan([]byte(strings.Replace(plan, `"chat"`, `"nobody"`, 1)), cases)
	if err == nil || !strings.HasPrefix(err.Error(), "items[1].source_id: ") {
		t.Errorf("a fault is not named as the plan has it: %v", err)
	}
}

func FuzzFromPlan(f *testing.F) {
	cases := suitetest.Small(f).Cases()
	f.Add([]byte(plan))
	f.Fuzz(func(t *testing.T, document []byte) {
		if s, err := suite.FromPlan(document, cases); err == nil {
			checkCanonical(t, s)
		}
	})
}
