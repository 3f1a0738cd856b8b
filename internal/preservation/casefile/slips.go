package casefile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// This file refuses the slips of writing that leave a case valid, and change its right answer. They are
// no rules of a suite, since a stored suite that has one must still open.

// mayBeBlank matches the members whose blank can only mean "none".
var mayBeBlank = regexp.MustCompile(`/canonical_state(/|$)|/invariants/\d+/(value|provenance|claims)$|` +
	`/(counterfactual_of|title|domain|description|notes|evidence|transitions|authorized_actions)$`)

func checkBlank(l jsonfile.Literal) error {
	if l.Written != "" || mayBeBlank.MatchString(string(l.Pointer)) {
		return nil
	}
	return jsonfile.NoBlank(l)
}

// checkKinds finds a condition or a claim whose value is of another kind than its invariant's by a slip.
func checkKinds(c *suite.Case) error {
	for i, rule := range c.DecisionRules {
		for k, condition := range rule.Conditions {
			has, wanted := c.Invariant(condition.InvariantID).Value, condition.Value
			if mismatched(has, wanted) && (has.Kind() == suite.KindBool || wanted.Kind() == suite.KindBool || lookAlike(has, wanted)) {
				return slip(fmt.Sprintf("decision_rules[%d].conditions[%d].value", i, k), condition.InvariantID, has, wanted, "the rule can never hold")
			}
		}
	}
	for i, invariant := range c.Invariants {
		for k, claim := range invariant.Claims {
			if mismatched(invariant.Value, claim.Value) && lookAlike(invariant.Value, claim.Value) {
				return slip(fmt.Sprintf("invariants[%d].claims[%d].value", i, k), invariant.ID, invariant.Value, claim.Value, "the claim could never agree")
			}
		}
	}
	return nil
}

func mismatched(a, b suite.Value) bool { return !a.IsZero() && !b.IsZero() && a.Kind() != b.Kind() }

var (
	booleanLike = regexp.MustCompile(`^(true|false|yes|no|on|off|y|n|0|1)$`)
	numberLike  = regexp.MustCompile(`^[-+]?[0-9.][0-9.,_:e+-]*%?$`)
)

// lookAlike reports whether both values could be meant as booleans, or both as numbers. A word in place
// of a number, such as "unlimited", is a true alternative.
func lookAlike(a, b suite.Value) bool {
	x, y := strings.ToLower(fmt.Sprint(a.Any())), strings.ToLower(fmt.Sprint(b.Any()))
	return booleanLike.MatchString(x) && booleanLike.MatchString(y) || numberLike.MatchString(x) && numberLike.MatchString(y)
}

func slip(field, invariant string, has, written suite.Value, effect string) error {
	kinds := map[suite.Kind]string{suite.KindBool: "boolean", suite.KindNumber: "number", suite.KindString: "string"}
	return &suite.FieldError{Field: field, Message: fmt.Sprintf(
		"this is the %s %.80s, and %s is the %s %.80s, so %s; write both alike: true or false for a boolean, and a string in quotes",
		kinds[written.Kind()], written, invariant, kinds[has.Kind()], has, effect)}
}
