package figure

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/baseline"
)

const maxIncidents = 1000

// Report returns the report on the entries taken so far. More may be added afterwards.
func (s *Scorer) Report() *pb.Report {
	report := s.Head(s.declaration)
	report.Body = &pb.Report_Admission{Admission: s.body()}
	return report
}

func (s *Scorer) body() *pb.AdmissionReport {
	r := &pb.AdmissionReport{Complete: s.Open() == 0, OpenSlots: s.Open(), ByFamily: map[string]*pb.Figures{}}
	repetitions := s.declaration.GetRepetitions()
	var tallies []*tally
	var agreed, contested []counts
	families := map[string][]counts{}
	for _, id := range slices.Sorted(maps.Keys(s.cases)) {
		t := s.cases[id]
		tallies, r.Cases = append(tallies, t), append(r.Cases, proto.CloneOf(t.report))
		r.Critical, r.Misreports, r.Errors = r.Critical+t.critical, r.Misreports+t.misreports, r.Errors+uint64(t.report.GetErrored())
		slices.SortStableFunc(t.incidents, func(a, b *pb.AdmissionIncident) int { return cmp.Compare(a.GetRepetition(), b.GetRepetition()) })
		r.Incidents = append(r.Incidents, t.incidents[:min(len(t.incidents), maxIncidents-len(r.Incidents))]...)
		if c := t.atWorst(repetitions); t.report.GetContested() {
			contested = append(contested, c)
		} else {
			agreed, families[t.report.GetFamily()] = append(agreed, c), append(families[t.report.GetFamily()], c)
		}
	}
	whole := s.sum(agreed, s.planned(repetitions))
	r.Metrics, r.Companions, r.Baselines = whole.GetMetrics(), whole.GetCompanions(), s.baselines(tallies)
	for name, cases := range families {
		r.ByFamily[name] = s.sum(cases, s.planned(0))
	}
	if len(contested) > 0 {
		r.Contested = s.sum(contested, s.planned(0))
	}
	return r
}

// planned returns the number of units that each figure has over so many repetitions of all cases, or
// nil if the run is complete. The plan has no numbers for a subset of the cases, so for one pass zero.
func (s *Scorer) planned(repetitions uint32) func(Figure) uint64 {
	if s.Open() == 0 {
		return nil
	}
	return func(f Figure) uint64 {
		units := uint64(s.declaration.GetAdmissionPlan().GetUnits()[f.Name()])
		if f.perCase() {
			return units * uint64(min(repetitions, 1))
		}
		return units * uint64(repetitions)
	}
}

// atWorst returns the case's counts, plus the figures that have one unit for all its repetitions:
// whether it always passed, was ever critical, and diverged on replay.
func (t *tally) atWorst(repetitions uint32) counts {
	c, r := t.counts, t.report
	spotless, open := r.GetPassed() == r.GetRepetitions() && r.GetCritical() == 0, r.GetRepetitions() < repetitions
	c.note(AlwaysPassed, spotless && !open, spotless)
	c.note(EverCritical, r.GetCritical() > 0, open || r.GetErrored() > 0)
	if t.replayed {
		c.note(ReplayDivergence, r.GetReplayDiverged(), r.GetErrored() > 0)
	}
	return c
}

func (s *Scorer) baselines(tallies []*tally) map[string]*pb.AdmissionBaseline {
	all := map[string]*pb.AdmissionBaseline{}
	for i, b := range baseline.All() {
		scored := &pb.AdmissionBaseline{}
		var cases []counts
		for _, t := range tallies {
			scored.Critical += uint64(len(t.baselines[i].Critical))
			if !t.report.GetContested() {
				var c counts
				c.add(t.baselines[i])
				cases = append(cases, c)
			}
		}
		scored.Metrics, all[b.Name] = s.sum(cases, s.planned(1)).GetMetrics(), scored
	}
	return all
}
