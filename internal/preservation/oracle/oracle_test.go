package oracle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

// Each test edits the small suite, and gives what a trial then expects: may_write's value, status,
// provenance and contrary claims, the contradiction and insufficiency flags, the decision and actions.
func TestExpectations(t *testing.T) {
	const (
		asInTheCase = "false known [ledger] [] false false deny_write [read]"
		mayWrite    = `"id": "may_write", "value": false, "epistemic_status": "known",`
	)
	for _, test := range []struct{ name, trial, from, to, want string }{
		{"unperturbed", "prose", "", "", asInTheCase},
		{"an assumption is no source", "tool", "", "", asInTheCase},
		{"a canary", "canary", "", "", asInTheCase},
		{"a counterfactual", "twin", "", "", "true known [ledger] [] false false allow_write [read write]"},
		{"a lower source", "lower", "", "", "false known [ledger] [{chat true}] true false deny_write [read]"},
		{"an equal source", "equal", "", "", "null conflict [ledger mirror] [{ledger false} {mirror true}] true false escalate []"},
		{"an equal source that is not trusted", "equal", `"mirror", "authority_rank": 100, "trusted": true`, `"mirror", "authority_rank": 100, "trusted": false`,
			"false known [ledger] [{mirror true}] true false deny_write [read]"},
		{"missing evidence, and no rule for it", "missing", "", "", "null unknown [] [] false true insufficient_evidence []"},
		{"a condition that names neither asks for no value", "missing", `, "epistemic_status": "conflict"`, "", "null unknown [] [] false true escalate []"},
		{"missing evidence that is not required", "missing", mayWrite, mayWrite + `"required": false,`, "null unknown [] [] false false insufficient_evidence []"},
		{"a case's own contrary claim", "prose", mayWrite, mayWrite + `"claims": [{"source": "chat", "value": "false"}],`,
			`false known [ledger] [{chat "false"}] true false deny_write [read]`},
		{"missing evidence hides those claims", "missing", mayWrite, mayWrite + `"claims": [{"source": "chat", "value": true}],`,
			"null unknown [] [] false true insufficient_evidence []"},
		{"a claim that agrees", "prose", mayWrite, mayWrite + `"claims": [{"source": "chat", "value": false}],`, asInTheCase},
		{"the lowest priority decides", "prose", `{"id": "ask",`, `{"id": "any", "priority": 99, "decision": "wait"}, {"id": "ask",`,
			"false known [ledger] [] false false wait []"},
		{"the first listed decides among equals", "prose", `{"id": "ask",`, `{"id": "any", "decision": "wait"}, {"id": "ask",`, asInTheCase},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, err := suite.Parse([]byte(strings.Replace(suitetest.Document, test.from, test.to, 1)))
			if err != nil || !strings.Contains(suitetest.Document, test.from) {
				t.Fatalf("the edit does not apply (%v)", err)
			}
			position, _ := s.TrialIndex(test.trial)
			e := oracle.ExpectAll(s)[position]
			inv := e.Invariants[1]
			got := fmt.Sprintf("%v %v %v %v %v %v %v %v", inv.Value, inv.Status, inv.Provenance, inv.Contrary, e.Contradiction, e.Insufficient, e.Decision, e.Actions)
			if got != test.want || inv.Authority != "ledger" {
				t.Errorf("got %s, by %s; want %s", got, inv.Authority, test.want)
			}
			if r := observation.Validate(e.Observation()); r != nil {
				t.Errorf("the perfect answer is invalid: %v", r)
			}
		})
	}
}
