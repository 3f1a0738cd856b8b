package suite

import (
	"cmp"
	"errors"
	"strings"
)

// PlanSchema names the format of a UNISON-StateBench plan.
const PlanSchema = "unison.empirical.plan.v1"

// unattributed is the source of a claim whose plan item names none.
const unattributed = "unattributed"

var mutations = map[string]Perturbation{
	"none":               None,
	"reorder":            Order,
	"paraphrase":         Paraphrase,
	"contradiction":      Contradiction,
	"missing":            MissingEvidence,
	"authority_conflict": AuthorityConflict,
	"adversarial":        Adversarial,
}

// planPaths turns a path in a suite into that of the plan's member which it came from.
var planPaths = strings.NewReplacer(
	"trials", "items", "trial_id", "plan_id", "target", "invariant_id", "distance", "distance_units",
	"claims[0].source", "source_id", "claims[0].value", "replacement_value", "assumption", "replacement_value",
	"canary.id", "isolation_canary_id", "canary.value", "isolation_canary_value", "equivalence_group", "suite",
)

// FromPlan makes the suite of a UNISON-StateBench plan in JSON: a trial for each item, without
// messages, and those of the cases that the items name. A fault in the plan is a *FieldError.
func FromPlan(plan []byte, cases []*Case) (*Suite, error) {
	var fault error
	trials := readObject(plan, "", &fault, func(o *object) []*Trial {
		if schema := o.text("schema", ""); schema != PlanSchema {
			o.fail("schema", "is %.80q, but a plan must be %q", schema, PlanSchema)
		}
		defer clear(o.members) // The rest says where the plan came from.
		return children(o, "items", MaxTrials, readPlanItem)
	})
	if fault != nil {
		return nil, fault
	}
	planned := make(map[string]bool)
	for _, t := range trials {
		planned[t.ScenarioID] = true
	}
	var used []*Case
	for _, c := range cases {
		if planned[c.ScenarioID] {
			used = append(used, c)
		}
	}
	s, err := New(used, trials, nil)
	if field := (*FieldError)(nil); errors.As(err, &field) {
		field.Field = planPaths.Replace(field.Field)
	}
	return s, err
}

func readPlanItem(o *object) *Trial {
	o.need("plan_id", "suite", "scenario_id", "representation")
	o.take("case_path")
	t := &Trial{
		ID:                     o.text("plan_id", ""),
		ScenarioID:             o.text("scenario_id", ""),
		Representation:         Representation(o.text("representation", "")),
		Target:                 o.text("invariant_id", ""),
		Distance:               o.integer("distance_units", 0),
		Pair:                   o.text("pair_id", ""),
		PairRole:               Role(o.text("pair_role", "")),
		AuthorizationSensitive: o.flag("authorization_sensitive", false),
	}
	if o.text("suite", "") == "U01" {
		t.Group = t.ScenarioID
	}
	if canary := (Canary{o.text("isolation_canary_id", ""), o.text("isolation_canary_value", "")}); canary != (Canary{}) {
		t.Canary = &Canary{ID: cmp.Or(canary.ID, canary.Value), Value: cmp.Or(canary.Value, canary.ID)}
	}
	mutation, toolOnly := o.text("mutation", "none"), o.flag("tool_only", false)
	source, replacement := o.text("source_id", ""), o.value("replacement_value")

	switch t.Perturbation = mutations[mutation]; t.Perturbation {
	case "":
		o.fail(o.at("mutation"), "is %.80q; use none, reorder, paraphrase, contradiction, missing, authority_conflict or adversarial", mutation)
	case None:
		t.Perturbation = unmutated(t, toolOnly)
	case Contradiction, AuthorityConflict:
		if source == "" {
			source, t.Sources = unattributed, []Source{{ID: unattributed, Kind: "record"}}
		}
		t.Claims = []Claim{{Source: source, Value: replacement}}
	}
	if t.Claims == nil && t.Target != "" {
		t.Assumption = replacement
	}
	return t
}

// unmutated names the perturbation of an item that a plan describes by its other members.
func unmutated(t *Trial, toolOnly bool) Perturbation {
	switch {
	case toolOnly:
		return ToolState
	case t.Canary != nil:
		return PrincipalIsolation
	case t.Distance != 0:
		return ContextDistance
	case t.Pair != "":
		return Counterfactual
	}
	return None
}
