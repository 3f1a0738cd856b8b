package rules

import (
	"fmt"

	"github.com/evidex-protocol/evidex/internal/promotion/policy"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// usedUp returns why a rule allows no further execution on a receipt, if it allows none. Executions are
// counted, whatever their outcome, and grants are not, so a grant that lapses costs nothing.
func (j Journal) usedUp(rule policy.Rule, r *receipt.Receipt) (standing, bool) {
	most := rule.Uses()
	if uint64(most) >= j.entries.Size() { //nolint:gosec // A rule allows at least one.
		return standing{}, false
	}
	for _, use := range r.Uses() {
		executions := j.all(using(rule.Name, use), 0, most)
		if len(executions) < most {
			continue
		}
		last, what, remedy := executions[most-1], "the receipt", "a new receipt"
		if use.Subject != "" {
			what, remedy = "the evidence", "new evidence, such as a new approval"
		}
		allowed := "one execution"
		if most > 1 {
			allowed = fmt.Sprintf("%d executions", most)
		}
		why := fmt.Sprintf("execution %d (%s) has used %s up, since the rule allows %s on it; another needs %s",
			last, plainjson.EnumName(j.state(last)), what, allowed, remedy)
		return standing{is: used, why: why, by: &last}, true
	}
	return standing{}, false
}
