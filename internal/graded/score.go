package graded

import (
	"maps"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// maxFoundGraders bounds the graders that are paired for one score of a run without a plan.
const maxFoundGraders = 16

// A Score is one of a run's scores, with the id of its invariants.
type Score struct {
	*pb.PlannedScore
	ID string
}

// Scores returns the plan's scores. Without a plan it returns one for each invariant id, sorted, with a
// scale if it has known values and none is a string: from 0 to 1 if all are booleans.
func (r *Run) Scores() []*Score {
	if r.scores != nil {
		return r.scores
	}
	if r.plan == nil {
		r.scores = r.findScores()
	}
	for _, planned := range r.plan.GetScores() {
		r.scores = append(r.scores, &Score{planned, Escape(planned.GetName())})
	}
	return r.scores
}

func (r *Run) findScores() (scores []*Score) {
	type survey struct {
		known, strings, numbers bool
		graders                 map[string]bool
	}
	found := map[string]*survey{}
	for o := range r.Observations() {
		for _, inv := range o.GetInvariants() {
			s := found[inv.GetId()]
			if s == nil {
				s = &survey{graders: map[string]bool{}}
				found[inv.GetId()] = s
			}
			cell := o.Cell(inv, nil)
			if cell.IsKnown() {
				_, isString := inv.GetValue().GetKind().(*pb.Value_StringValue)
				_, isNumber := inv.GetValue().GetKind().(*pb.Value_NumberValue)
				s.known, s.strings, s.numbers = true, s.strings || isString, s.numbers || isNumber
			}
			if verdicts := verdictsOf(cell); len(verdicts) > 1 {
				for grader := range verdicts {
					s.graders[grader] = true
				}
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(found)) {
		s, graders := found[id], slices.Sorted(maps.Keys(found[id].graders))
		planned := &pb.PlannedScore{Name: id, Graders: graders[:min(len(graders), maxFoundGraders)]}
		if s.known && !s.strings {
			if planned.Scale = new(pb.Scale); !s.numbers {
				planned.Scale.Bounds = &pb.Bounds{Upper: 1}
			}
		}
		scores = append(scores, &Score{planned, id})
	}
	return scores
}

// identifier is the inverse of Name.
func (r *Run) identifier(name string) string {
	if r.plan == nil {
		return name
	}
	return Escape(name)
}
