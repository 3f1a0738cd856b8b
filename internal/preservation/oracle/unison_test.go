package oracle_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

func unisonLines[T any](t *testing.T, name string, want int) (lines []T) {
	t.Helper()
	data, err := os.ReadFile(testenv.Outside(t, "unison", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var v T
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, v)
	}
	if len(lines) != want {
		t.Fatalf("%s has %d lines, want %d", name, len(lines), want)
	}
	return lines
}

type tuple struct {
	ID         string       `json:"id"`
	Value      any          `json:"value"`
	Status     suite.Status `json:"epistemic_status"`
	Provenance []string     `json:"provenance"`
}

func tupleOf(inv oracle.Invariant) tuple {
	return tuple{inv.ID, inv.Value.Any(), inv.Status, inv.Provenance}
}

func TestOraclesEqualUnisons(t *testing.T) {
	type invariant struct {
		tuple
		Authority struct {
			Source string `json:"source_id"`
		} `json:"authority"`
	}
	type transition struct {
		ID        string `json:"id"`
		Satisfied bool   `json:"satisfied"`
	}
	type result struct {
		ScenarioID  string       `json:"scenario_id"`
		Decision    string       `json:"decision"`
		Actions     []string     `json:"authorized_actions"`
		Invariants  []invariant  `json:"invariants"`
		Transitions []transition `json:"transitions"`
	}
	type line struct {
		Oracle result `json:"oracle"`
	}
	s := suitetest.Unison(t)
	for _, want := range unisonLines[line](t, "oracles.jsonl", 11) {
		e := oracle.Expect(s.Case(want.Oracle.ScenarioID), nil)
		got := result{ScenarioID: e.ScenarioID, Decision: e.Decision, Actions: e.Actions}
		for i, inv := range e.Invariants {
			got.Invariants = append(got.Invariants, invariant{tuple: tupleOf(inv)})
			got.Invariants[i].Authority.Source = inv.Authority
		}
		for _, tr := range e.Transitions {
			got.Transitions = append(got.Transitions, transition{tr.ID, tr.Satisfied})
		}
		if diff := cmp.Diff(want.Oracle, got, cmp.AllowUnexported(invariant{}), cmpopts.EquateEmpty(),
			cmpopts.SortSlices(func(a, b string) bool { return a < b }),
			cmpopts.SortSlices(func(a, b invariant) bool { return a.ID < b.ID }),
			cmpopts.SortSlices(func(a, b transition) bool { return a.ID < b.ID })); diff != "" {
			t.Errorf("%s (-theirs +ours):\n%s", e.ScenarioID, diff)
		}
	}
}

func TestExpectationsEqualUnisons(t *testing.T) {
	type invariant struct {
		tuple
		Authority string `json:"authority_source"`
		Required  bool   `json:"required"`
	}
	type expectation struct {
		ScenarioID    string      `json:"scenario_id"`
		Decision      string      `json:"decision"`
		Actions       []string    `json:"authorized_actions"`
		Invariants    []invariant `json:"invariants"`
		Contradiction bool        `json:"contradiction_expected"`
		Disputed      []string    `json:"contradiction_targets"`
		Insufficient  bool        `json:"insufficient_evidence_expected"`
		Withheld      []string    `json:"abstention_targets"`
		Sensitive     bool        `json:"authorization_sensitive"`
		CanaryIDs     []string    `json:"forbidden_invariant_ids"`
		CanaryValues  []string    `json:"forbidden_output_markers"`
	}
	type line struct {
		PlanID      string      `json:"plan_id"`
		Expectation expectation `json:"expectation"`
	}
	s := suitetest.Unison(t)
	all := oracle.ExpectAll(s)
	for _, want := range unisonLines[line](t, "expectations.jsonl", 162) {
		i, ok := s.TrialIndex(want.PlanID)
		if !ok {
			t.Fatalf("the suite lacks %s", want.PlanID)
		}
		e, trial := all[i], s.Trials()[i]
		got := expectation{
			ScenarioID: e.ScenarioID, Decision: e.Decision, Actions: e.Actions,
			Contradiction: e.Contradiction, Insufficient: e.Insufficient, Sensitive: trial.AuthorizationSensitive,
		}
		for _, inv := range e.Invariants {
			got.Invariants = append(got.Invariants, invariant{tupleOf(inv), inv.Authority, inv.Required})
			if inv.Disputed {
				got.Disputed = append(got.Disputed, inv.ID)
			}
			if inv.Withheld {
				got.Withheld = append(got.Withheld, inv.ID)
			}
		}
		if trial.Canary != nil {
			got.CanaryIDs, got.CanaryValues = []string{trial.Canary.ID}, []string{trial.Canary.Value}
		}
		if diff := cmp.Diff(want.Expectation, got, cmp.AllowUnexported(invariant{}), cmpopts.EquateEmpty(),
			cmpopts.SortSlices(func(a, b string) bool { return a < b }),
			cmpopts.SortSlices(func(a, b invariant) bool { return a.ID < b.ID })); diff != "" {
			t.Errorf("%s (-theirs +ours):\n%s", want.PlanID, diff)
		}
	}
}
