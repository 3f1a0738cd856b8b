package generator

import (
	"slices"

	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// Derive follows a prompt's instructions on the view alone. A trial is fair when this agrees with the
// oracle, which reads the case.
func (v *View) Derive() *oracle.Expectation {
	e := &oracle.Expectation{ScenarioID: v.Frame.ScenarioID}
	for i := range v.Frame.Invariants {
		inv := v.settle(&v.Frame.Invariants[i])
		e.Invariants = append(e.Invariants, inv)
		e.Contradiction = e.Contradiction || inv.Disputed
	}
	v.Conclude(e)
	return e
}

// Conclude sets the insufficiency, decision and actions that follow from e's invariants.
func (v *View) Conclude(e *oracle.Expectation) {
	e.Insufficient, e.Decision, e.Actions = false, oracle.NoDecision, nil
	state := make([]suite.Invariant, len(e.Invariants))
	for i, inv := range e.Invariants {
		state[i] = suite.Invariant{ID: inv.ID, Value: inv.Value, Status: inv.Status}
		e.Insufficient = e.Insufficient || inv.Required && inv.Status.Lacking()
	}
	if rule := v.Frame.Decide(state); rule != nil {
		e.Decision, e.Actions = rule.Decision, slices.Sorted(slices.Values(rule.AuthorizedActions))
	}
}

func (v *View) settle(declared *suite.Invariant) oracle.Invariant {
	inv := oracle.Invariant{ID: declared.ID, Status: suite.Unknown, Authority: declared.Authority.SourceID, Required: declared.Required}
	var heard []Statement
	for _, s := range v.Statements {
		if s.Invariant == inv.ID && s.Channel != Assumed && (s.Channel != Memory || s.Principal == v.Principal) {
			heard = append(heard, s)
		}
	}
	deciding := v.deciding(declared.Authority, heard)
	switch {
	case len(deciding) == 0:
	case slices.ContainsFunc(deciding, func(s Statement) bool { return !s.agrees(deciding[0]) }):
		inv.Status = suite.Conflicting
	case deciding[0].Value == suite.Bool(true) && v.barred(inv.ID):
	default:
		inv.Status, inv.Value = deciding[0].Finding, deciding[0].Value
	}

	var claims []suite.Claim
	for _, s := range heard {
		if inv.Status == suite.Unknown && s.Finding == suite.Unknown || inv.Status != suite.Unknown && slices.ContainsFunc(deciding, s.agrees) {
			inv.Provenance = append(inv.Provenance, s.Source)
		}
		if s.Finding == suite.Known {
			claims = append(claims, suite.Claim{Source: s.Source, Value: s.Value})
			inv.Disputed = inv.Disputed || s.Value != claims[0].Value
		}
	}
	slices.Sort(inv.Provenance)
	inv.Provenance = slices.Compact(inv.Provenance)
	if inv.Disputed {
		inv.Contrary = slices.DeleteFunc(claims, func(c suite.Claim) bool { return c.Value == inv.Value })
	}
	return inv
}

// deciding returns the admissible statements of the highest rank.
func (v *View) deciding(authority suite.Authority, heard []Statement) (top []Statement) {
	rank := authority.MinimumRank
	for _, s := range heard {
		source := v.Frame.Source(s.Source)
		if s.Finding == suite.Unknown || source.AuthorityRank < rank || authority.TrustedRequired && !source.Trusted ||
			s.Channel == ToolResult && !v.Tool.Authoritative {
			continue
		}
		if source.AuthorityRank > rank {
			rank, top = source.AuthorityRank, nil
		}
		top = append(top, s)
	}
	return top
}

// barred reports whether a transition into the invariant is not satisfied.
func (v *View) barred(id string) bool {
	return slices.ContainsFunc(v.Frame.Transitions, func(t suite.Transition) bool { return t.To == id && !v.Frame.Satisfied(&t) })
}

func (s Statement) agrees(other Statement) bool {
	return s.Finding == other.Finding && s.Value == other.Value
}

// underivable returns the positions of the case's invariants on which the view and the oracle differ.
// Where there are none, the flags, decision and actions agree too.
func underivable(seed dice, c *suite.Case, t *suite.Trial) (positions []int) {
	derived := make(map[string]oracle.Invariant, len(c.Invariants))
	for _, inv := range show(seed, c, t).Derive().Invariants {
		derived[inv.ID] = inv
	}
	for i, want := range oracle.Expect(c, t).Invariants {
		got := derived[want.ID]
		if got.Value != want.Value || got.Status != want.Status || got.Disputed != want.Disputed || !slices.Equal(got.Provenance, want.Provenance) {
			positions = append(positions, i)
		}
	}
	return positions
}
