package figure

import (
	"maps"
	"slices"

	"github.com/evidex-protocol/evidex/internal/metric"
)

// Cases returns the ids of the planned cases, sorted, with each one's counts in the order of Table. A case
// that is contested, or has no result yet, counts nothing.
func (s *Scorer) Cases() (ids []string, all [][]metric.Count) {
	ids = slices.Sorted(maps.Keys(s.declaration.GetAdmissionPlan().GetCases()))
	for _, id := range ids {
		var c counts
		if t := s.cases[id]; t != nil && !t.report.GetContested() {
			c = t.atWorst(s.declaration.GetRepetitions())
		}
		all = append(all, c[:])
	}
	return ids, all
}
