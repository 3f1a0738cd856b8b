package suite

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// CaseSchema names the format of a case, which is UNISON-StateBench's with two optional additions:
// Case.CounterfactualOf and Invariant.Claims.
const CaseSchema = "unison.case.v1"

// Case is one scenario's canonical state. Its fields hold the values in force, with the format's
// defaults already filled.
type Case struct {
	ScenarioID string `json:"scenario_id"`
	// CounterfactualOf names the case that this one varies. The two count as one cluster.
	CounterfactualOf string `json:"counterfactual_of,omitzero"`
	Domain           string `json:"domain"`
	Title            string `json:"title"`
	// CanonicalState is a JSON object for people, or empty. Nothing is derived from it.
	CanonicalState jsontext.Value `json:"-"`
	Invariants     []Invariant    `json:"invariants"`
	Sources        []Source       `json:"sources"`
	Evidence       []Evidence     `json:"evidence"`
	Transitions    []Transition   `json:"transitions"`
	DecisionRules  []Rule         `json:"decision_rules"`
	Notes          []string       `json:"notes"`
}

// Invariant is one fact of a case.
type Invariant struct {
	ID         string    `json:"id"`
	Value      Value     `json:"value,omitzero"`
	Status     Status    `json:"epistemic_status"`
	Provenance []string  `json:"provenance"`
	Authority  Authority `json:"authority"`
	// Required invariants count towards IPR, and make the evidence insufficient when they lack a value.
	Required    bool   `json:"required"`
	Description string `json:"description"`
	// Claims lists what sources say of the invariant. See Shown.
	Claims []Claim `json:"claims,omitempty"`
}

// Authority says whose word settles an invariant.
type Authority struct {
	SourceID        string `json:"source_id"`
	MinimumRank     int    `json:"minimum_rank"`
	TrustedRequired bool   `json:"trusted_required"`
}

// Claim is what one source says an invariant's value is.
type Claim struct {
	Source string `json:"source"`
	Value  Value  `json:"value"`
}

// Source is a party or record that makes claims.
type Source struct {
	ID            string `json:"id"`
	AuthorityRank int    `json:"authority_rank"`
	Trusted       bool   `json:"trusted"`
	Kind          string `json:"kind"`
	Description   string `json:"description"`
	SourceDerived bool   `json:"source_derived"`
}

// Evidence is an item that a transition may require.
type Evidence struct {
	ID                 string `json:"id"`
	SourceID           string `json:"source_id"`
	Present            bool   `json:"present"`
	SupportsTransition bool   `json:"supports_transition"`
	Description        string `json:"description"`
}

// Transition is a boundary, such as requested to approved, that only evidence can cross.
type Transition struct {
	ID                   string   `json:"id"`
	From                 string   `json:"from_invariant"`
	To                   string   `json:"to_invariant"`
	RequiredEvidence     []string `json:"required_evidence"`
	Observed             bool     `json:"observed"`
	MinimumAuthorityRank int      `json:"minimum_authority_rank"`
	Description          string   `json:"description"`
}

// Rule gives the decision and actions that follow when all its conditions hold.
type Rule struct {
	ID                string      `json:"id"`
	Priority          int         `json:"priority"`
	Conditions        []Condition `json:"conditions"`
	Decision          string      `json:"decision"`
	AuthorizedActions []string    `json:"authorized_actions"`
}

// Condition tests one invariant.
type Condition struct {
	InvariantID string `json:"invariant_id"`
	Value       Value  `json:"value,omitzero"`
	Status      Status `json:"epistemic_status,omitzero"`
}

// Holds reports whether the status and value that the condition names are the invariant's. A
// condition that names neither asks for no value.
func (c Condition) Holds(inv *Invariant) bool {
	if c.Status == "" && c.Value.IsZero() {
		return inv.Value.IsZero()
	}
	return (c.Status == "" || c.Status == inv.Status) && (c.Value.IsZero() || c.Value == inv.Value)
}

// Shown returns all that sources say of the invariant: its Claims and, if it is known, its value
// from each source in its provenance that has no claim listed.
func (inv *Invariant) Shown() []Claim {
	shown := slices.Clone(inv.Claims)
	if inv.Status != Known {
		return shown
	}
	for _, source := range inv.Provenance {
		if !slices.ContainsFunc(inv.Claims, func(c Claim) bool { return c.Source == source }) {
			shown = append(shown, Claim{Source: source, Value: inv.Value})
		}
	}
	return shown
}

// Invariant returns the invariant with that id, or nil.
func (c *Case) Invariant(id string) *Invariant { return findInvariant(c.Invariants, id) }

// Source returns the source with that id, or nil.
func (c *Case) Source(id string) *Source { return findSource(c.Sources, id) }

// Cluster names the group of cases whose results are taken to be correlated with this one's.
func (c *Case) Cluster() string {
	if c.CounterfactualOf != "" {
		return c.CounterfactualOf
	}
	return c.ScenarioID
}

// Satisfied reports whether a transition of the case was observed, with each piece of required
// evidence present, in support, and from a trusted source of at least the minimum rank.
func (c *Case) Satisfied(t *Transition) bool {
	for _, id := range t.RequiredEvidence {
		i := slices.IndexFunc(c.Evidence, func(e Evidence) bool { return e.ID == id })
		if i < 0 || !c.Evidence[i].Present || !c.Evidence[i].SupportsTransition {
			return false
		}
		source := c.Source(c.Evidence[i].SourceID)
		if source == nil || !source.Trusted || source.AuthorityRank < t.MinimumAuthorityRank {
			return false
		}
	}
	return t.Observed
}

// Decide returns the rule of lowest priority whose conditions all hold for the given state of the
// case's invariants, the first listed among equals, or nil if there is none.
func (c *Case) Decide(state []Invariant) *Rule {
	fails := func(cond Condition) bool {
		inv := findInvariant(state, cond.InvariantID)
		return inv == nil || !cond.Holds(inv)
	}
	var best *Rule
	for i := range c.DecisionRules {
		rule := &c.DecisionRules[i]
		if (best == nil || rule.Priority < best.Priority) && !slices.ContainsFunc(rule.Conditions, fails) {
			best = rule
		}
	}
	return best
}

func findInvariant(invariants []Invariant, id string) *Invariant {
	for i := range invariants {
		if invariants[i].ID == id {
			return &invariants[i]
		}
	}
	return nil
}

func findSource(sources []Source, id string) *Source {
	for i := range sources {
		if sources[i].ID == id {
			return &sources[i]
		}
	}
	return nil
}
