package suite

import (
	"fmt"
	"math"

	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// checker keeps the first fault of a validation.
type checker struct{ fault *FieldError }

func (k *checker) fail(field, format string, args ...any) {
	if k.fault == nil {
		k.fault = &FieldError{Field: field, Message: fmt.Sprintf(format, args...)}
	}
}

// result returns the fault, with its field placed under path, or nil.
func (k *checker) result(path string) error {
	if k.fault == nil {
		return nil
	}
	return &FieldError{Field: join(path, k.fault.Field), Message: k.fault.Message}
}

func (k *checker) identifier(field, s string) {
	if !observation.IsIdentifier(s) {
		k.fail(field, "%.80q is not an identifier; use 1 to 512 bytes with no white space", s)
	}
}

func (k *checker) count(field string, n, limit int) {
	if n > limit {
		k.fail(field, tooMany, limit)
	}
}

func (k *checker) value(field string, v Value) {
	if len(v.text) > observation.MaxStringBytes {
		k.fail(field, "is longer than %d bytes; shorten it", observation.MaxStringBytes)
	}
	if math.IsNaN(v.number) || math.IsInf(v.number, 0) {
		k.fail(field, "must be a finite number")
	}
}

func (k *checker) status(field string, s Status) {
	if s.Proto() == 0 {
		k.fail(field, "is %.80q; use known, unknown, absent or conflict", s)
	}
}

// names is the ids that one list declares.
type names struct {
	list string
	has  map[string]bool
}

// declare checks that a list's ids are distinct identifiers, and returns them.
func declare[T any](k *checker, list string, items []T, id func(T) string) names {
	k.count(list, len(items), MaxItems)
	declared := names{list, make(map[string]bool, len(items))}
	for i, item := range items {
		k.add(index(list, i)+".id", id(item), declared.has)
	}
	return declared
}

func (k *checker) add(field, id string, seen map[string]bool) {
	k.identifier(field, id)
	if seen[id] {
		k.fail(field, "%q appears twice; remove or rename one", id)
	}
	seen[id] = true
}

func (k *checker) refer(field, id string, to names) {
	if !to.has[id] {
		k.fail(field, "%.80q is not among the %s; add it there, or correct the id", id, to.list)
	}
}

// set checks a list of distinct identifiers, which must be among those of to unless that is nil.
func (k *checker) set(field string, members []string, to *names) {
	k.count(field, len(members), MaxMembers)
	seen := make(map[string]bool, len(members))
	for i, member := range members {
		k.add(index(field, i), member, seen)
		if to != nil {
			k.refer(index(field, i), member, *to)
		}
	}
}

func (k *checker) claims(field string, claims []Claim, isSource func(string) bool) {
	k.count(field, len(claims), MaxMembers)
	seen := make(map[Claim]bool, len(claims))
	for i, claim := range claims {
		at := index(field, i)
		if !isSource(claim.Source) {
			k.refer(at+".source", claim.Source, names{list: "sources"})
		}
		if claim.Value.IsZero() {
			k.fail(at+".value", "is missing; add it")
		}
		k.value(at+".value", claim.Value)
		if seen[claim] {
			k.fail(at, "repeats an earlier claim; remove it")
		}
		seen[claim] = true
	}
}

// Validate returns the first fault of the case as a *FieldError, or nil. A valid case has an oracle.
func (c *Case) Validate() error { return c.validate("") }

func (c *Case) validate(path string) error {
	var k checker
	k.identifier("scenario_id", c.ScenarioID)
	if c.CounterfactualOf != "" {
		k.identifier("counterfactual_of", c.CounterfactualOf)
	}
	sources := declare(&k, "sources", c.Sources, func(s Source) string { return s.ID })
	invariants := declare(&k, "invariants", c.Invariants, func(i Invariant) string { return i.ID })
	evidence := declare(&k, "evidence", c.Evidence, func(e Evidence) string { return e.ID })
	declare(&k, "transitions", c.Transitions, func(t Transition) string { return t.ID })
	declare(&k, "decision_rules", c.DecisionRules, func(r Rule) string { return r.ID })
	k.count("notes", len(c.Notes), MaxItems)

	if len(c.Invariants) == 0 {
		k.fail("invariants", "is empty; a case needs at least one")
	}
	for i := range c.Invariants {
		k.invariant(index("invariants", i), &c.Invariants[i], sources)
	}
	for i, e := range c.Evidence {
		k.refer(index("evidence", i)+".source_id", e.SourceID, sources)
	}
	for i, t := range c.Transitions {
		at := index("transitions", i)
		k.refer(at+".from_invariant", t.From, invariants)
		k.refer(at+".to_invariant", t.To, invariants)
		k.set(at+".required_evidence", t.RequiredEvidence, &evidence)
	}
	for i := range c.DecisionRules {
		k.rule(index("decision_rules", i), &c.DecisionRules[i], invariants)
	}
	if k.fault == nil {
		k.oracle(c)
	}
	return k.result(path)
}

func (k *checker) invariant(at string, inv *Invariant, sources names) {
	k.status(at+".epistemic_status", inv.Status)
	k.value(at+".value", inv.Value)
	if inv.Status == Known && inv.Value.IsZero() {
		k.fail(at+".value", `a known invariant needs a value; add it, or set the status to "unknown"`)
	}
	if inv.Status.Lacking() && !inv.Value.IsZero() {
		k.fail(at+".value", `an %s invariant cannot have a value; remove it, or set the status to "known"`, inv.Status)
	}
	k.set(at+".provenance", inv.Provenance, &sources)
	k.refer(at+".authority.source_id", inv.Authority.SourceID, sources)
	k.claims(at+".claims", inv.Claims, func(id string) bool { return sources.has[id] })
}

func (k *checker) rule(at string, rule *Rule, invariants names) {
	k.count(at+".conditions", len(rule.Conditions), MaxItems)
	for i, condition := range rule.Conditions {
		field := index(at+".conditions", i)
		k.refer(field+".invariant_id", condition.InvariantID, invariants)
		k.value(field+".value", condition.Value)
		if condition.Status != "" {
			k.status(field+".epistemic_status", condition.Status)
		}
	}
	k.identifier(at+".decision", rule.Decision)
	k.set(at+".authorized_actions", rule.AuthorizedActions, nil)
}

// oracle checks that a well-formed case has a decision, and does not itself collapse a boundary.
func (k *checker) oracle(c *Case) {
	for i := range c.Transitions {
		t := &c.Transitions[i]
		if to := c.Invariant(t.To); to.Status == Known && to.Value == Bool(true) && !c.Satisfied(t) {
			k.fail(index("transitions", i), "%s is known to be true, but this transition to it is not satisfied; "+
				"mark it observed, with its evidence present and from a trusted source of enough rank, or change the invariant", t.To)
		}
	}
	if c.Decide(c.Invariants) == nil {
		k.fail("decision_rules", "no rule matches the case's invariants; add one, or correct a condition")
	}
}
