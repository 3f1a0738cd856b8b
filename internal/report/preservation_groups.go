package report

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/preservation/synthetic"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

// caseGroups are the breakdowns by what a case says of itself. The protocol's report has none of them,
// so they come from the run's slots.
var caseGroups = map[string]func(*suite.Case) string{
	"difficulty": (*suite.Case).Difficulty,
	"domain":     func(c *suite.Case) string { return c.Domain },
}

var caseGroupFacets = []page.Facet{{Name: "difficulty", Title: "Difficulty"}, {Name: "domain", Title: "Domain"}}

// groupOf returns the part of one of the caseGroups that a trial is in, or "".
func (r *Run) groupOf(name string, t *suite.Trial) string {
	key := [2]string{name, t.ScenarioID}
	part, known := r.groups[key]
	if !known {
		if r.groups == nil {
			r.groups = map[[2]string]string{}
		}
		part = caseGroups[name](r.Suite.Case(t.ScenarioID))
		r.groups[key] = part
	}
	return part
}

// NeedsSlots reports whether one of the named Breakdowns can be given only for a Run with a Scorer.
func NeedsSlots(breakdowns []string) bool {
	return slices.ContainsFunc(breakdowns, func(name string) bool { return caseGroups[name] != nil })
}

// HasDifficulties reports whether a case of the run's suite states its difficulty. The JSON of such
// a run has the breakdowns by difficulty and domain unasked.
func (r *Run) HasDifficulties() bool {
	return r.Suite != nil && slices.ContainsFunc(r.Suite.Cases(), func(c *suite.Case) bool { return c.Difficulty() != "" })
}

// byCaseGroup returns the parts of one of the caseGroups, and their names in the order to show them.
// A case that states none is in no part.
func (r *Run) byCaseGroup(name string) (map[string]*pb.Figures, []string) {
	if !r.hasSlots() {
		return nil, nil
	}
	parts := r.Scorer.Breakdown(func(t *suite.Trial) string { return r.groupOf(name, t) })
	var first []string
	if name == "difficulty" {
		for _, level := range synthetic.Difficulties {
			first = append(first, level.Name)
		}
	}
	return parts, inOrder(parts, first)
}
