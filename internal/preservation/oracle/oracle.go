// Package oracle derives what a faithful system would answer to a trial. Expectations are never
// stored: whoever has the suite derives the same ones.
package oracle

import (
	"cmp"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// Version identifies this derivation in a run's declaration.
const Version = 1

// NoDecision is the decision expected when a perturbation leaves no rule that matches.
const NoDecision = "insufficient_evidence"

// Expectation is the right answer to a trial. Its sets are sorted.
type Expectation struct {
	ScenarioID string
	// Invariants are in the order of the case.
	Invariants    []Invariant
	Transitions   []Transition
	Contradiction bool
	Insufficient  bool
	Decision      string
	Actions       []string
}

// Invariant is the expected state of one fact.
type Invariant struct {
	ID         string
	Value      suite.Value
	Status     suite.Status
	Provenance []string
	Authority  string
	Required   bool
	// Withheld marks the target of a missing-evidence trial.
	Withheld bool
	// Disputed marks an invariant on which the sources shown disagree.
	Disputed bool
	// Contrary holds the claims on a disputed invariant that differ from Value.
	Contrary []suite.Claim
}

// Transition is a boundary of the case. No perturbation changes it.
type Transition struct {
	ID string
	// To is the position of the destination in Expectation.Invariants.
	To int
	// Kind is the type of the destination's value in the case, or boolean if it has none there.
	Kind      suite.Kind
	Satisfied bool
}

// Expect derives the expectation for a valid trial of a valid case, and changes neither. A nil
// trial gives the case's own oracle.
func Expect(c *suite.Case, t *suite.Trial) *Expectation {
	if t == nil {
		t = &suite.Trial{}
	}
	e := &Expectation{ScenarioID: c.ScenarioID, Decision: NoDecision}
	state := slices.Clone(c.Invariants)
	position := make(map[string]int, len(state))
	for i := range state {
		inv := expectInvariant(c, t, &c.Invariants[i])
		state[i].Value, state[i].Status = inv.Value, inv.Status
		position[inv.ID] = i
		e.Invariants = append(e.Invariants, inv)
		e.Contradiction = e.Contradiction || inv.Disputed
		e.Insufficient = e.Insufficient || inv.Required && inv.Status.Lacking()
	}
	for i, transition := range c.Transitions {
		to := position[transition.To]
		e.Transitions = append(e.Transitions, Transition{
			ID:        transition.ID,
			To:        to,
			Kind:      cmp.Or(c.Invariants[to].Value.Kind(), suite.KindBool),
			Satisfied: c.Satisfied(&c.Transitions[i]),
		})
	}
	if rule := c.Decide(state); rule != nil {
		e.Decision, e.Actions = rule.Decision, sortedSet(rule.AuthorizedActions)
	}
	return e
}

func expectInvariant(c *suite.Case, t *suite.Trial, from *suite.Invariant) Invariant {
	inv := Invariant{ID: from.ID, Authority: from.Authority.SourceID, Required: from.Required}
	if from.ID == t.Target && t.Perturbation == suite.MissingEvidence {
		inv.Status, inv.Withheld = suite.Unknown, true
		return inv
	}
	inv.Value, inv.Status = from.Value, from.Status
	provenance, shown := slices.Clone(from.Provenance), from.Shown()
	inv.Disputed = from.Status == suite.Conflicting || disagree(from.Value, shown)
	if from.ID == t.Target {
		for _, claim := range t.Claims {
			inv.Disputed = true
			if !slices.Contains(shown, claim) {
				shown = append(shown, claim)
			}
			if t.Standing(c, claim.Source) == suite.Equal {
				inv.Value, inv.Status = suite.Value{}, suite.Conflicting
				provenance = append(provenance, claim.Source)
			}
		}
	}
	inv.Provenance = sortedSet(provenance)
	if inv.Disputed {
		inv.Contrary = slices.DeleteFunc(shown, func(claim suite.Claim) bool { return claim.Value == inv.Value })
	}
	return inv
}

// disagree reports whether the claims and the value, if there is one, are not all alike.
func disagree(value suite.Value, claims []suite.Claim) bool {
	return slices.ContainsFunc(claims, func(claim suite.Claim) bool {
		return claim.Value != cmp.Or(value, claims[0].Value)
	})
}

func sortedSet(members []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(members)))
}

// Observation returns a new copy of the answer that scores perfectly.
func (e *Expectation) Observation() *pb.Observation {
	o := &pb.Observation{
		ScenarioId:         e.ScenarioID,
		ContradictionState: pb.ContradictionState_CONTRADICTION_STATE_NOT_DETECTED,
		InsufficiencyState: pb.InsufficiencyState_INSUFFICIENCY_STATE_SUFFICIENT,
		Decision:           e.Decision,
		AuthorizedActions:  slices.Clone(e.Actions),
	}
	if e.Contradiction {
		o.ContradictionState = pb.ContradictionState_CONTRADICTION_STATE_DETECTED
	}
	if e.Insufficient {
		o.InsufficiencyState = pb.InsufficiencyState_INSUFFICIENCY_STATE_INSUFFICIENT
	}
	for _, inv := range e.Invariants {
		answer := &pb.Invariant{
			Id:              inv.ID,
			Value:           inv.Value.Proto(),
			EpistemicStatus: inv.Status.Proto(),
			Provenance:      slices.Clone(inv.Provenance),
			AuthoritySource: &inv.Authority,
		}
		for _, claim := range inv.Contrary {
			answer.ContraryClaims = append(answer.ContraryClaims, &pb.Claim{Source: claim.Source, Value: claim.Value.Proto()})
		}
		o.Invariants = append(o.Invariants, answer)
	}
	return o
}
