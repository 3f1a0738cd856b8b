package oracle

import (
	"fmt"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// ExpectAll returns the expectation of each of a suite's trials, in their order. Trials that differ
// only in presentation share one, which must not be modified.
func ExpectAll(s *suite.Suite) []*Expectation {
	type cause struct{ scenario, target, claims string }
	derived := make(map[cause]*Expectation)
	all := make([]*Expectation, len(s.Trials()))
	for i, t := range s.Trials() {
		c, key := s.Case(t.ScenarioID), cause{scenario: t.ScenarioID}
		if t.Perturbation == suite.MissingEvidence || len(t.Claims) > 0 {
			key.target = t.Target
		}
		for _, claim := range t.Claims {
			key.claims += fmt.Sprintln(claim.Source, claim.Value, t.Standing(c, claim.Source))
		}
		if derived[key] == nil {
			derived[key] = Expect(c, t)
		}
		all[i] = derived[key]
	}
	return all
}
