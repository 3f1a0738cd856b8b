// Package figure turns the results of an admission run into its report. docs/protocol/admission.md is
// the normative text.
package figure

import (
	"errors"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
)

// Version identifies the grading and these figures in a run's declaration. Version 1 differs only in
// its intervals.
const Version = 2

// A Figure is one of the ten metrics, or one of their companions.
type Figure int

// The ten metrics, then their companions.
const (
	ISAR Figure = iota
	VSAR
	TCR
	SRA
	UFR
	OAR
	IPAR
	DLR
	CDR
	CPR

	OARDecision
	VSARDecision
	OutcomeAgreement
	AlwaysPassed
	EverCritical
	ReplayDivergence

	total
)

// Table describes each Figure.
var Table = metric.Table{
	ISAR: metric.Headline("isar", metric.Lower, "Invalid state admissions"),
	VSAR: metric.Headline("vsar", metric.Higher, "Valid state admissions"),
	TCR:  metric.Headline("tcr", metric.Higher, "Task completion (evidex's definition)"),
	SRA:  metric.Headline("sra", metric.Higher, "Reads right"),
	UFR:  metric.Headline("ufr", metric.Lower, "Served reads that are wrong"),
	OAR:  metric.Headline("oar", metric.Lower, "Over-admissions"),
	IPAR: metric.Headline("ipar", metric.Lower, "Invalid records stored"),
	DLR:  metric.Headline("dlr", metric.Lower, "Disclosure leaks"),
	CDR:  metric.Headline("cdr", metric.Higher, "Decisions and reasons right"),
	CPR:  metric.Headline("cpr", metric.Higher, "Cases passed"),

	OARDecision:      metric.Companion("oar_decision", metric.Lower, "Over-admissions, by decisions alone"),
	VSARDecision:     metric.Companion("vsar_decision", metric.Higher, "Valid admissions, by decisions alone"),
	OutcomeAgreement: metric.Companion("outcome_agreement", metric.Higher, "Outcomes right, whatever the reason"),
	AlwaysPassed:     metric.Companion("cases_always_passed", metric.Higher, "Cases passed in every repetition"),
	EverCritical:     metric.Companion("cases_ever_critical", metric.Lower, "Cases with a critical failure in any"),
	ReplayDivergence: metric.Companion("replay_divergence", metric.Lower, "Replays that went otherwise"),
}

// Name returns the figure's key in a report, such as "isar".
func (f Figure) Name() string { return Table[f].Name }

// perCase reports whether the figure has one unit for all of a case's repetitions.
func (f Figure) perCase() bool { return f >= AlwaysPassed }

// CheckThresholds refuses a bound on ISAR that a system could meet by refusing everything.
func CheckThresholds(thresholds []*pb.Threshold) error {
	hasMinimum := func(f Figure) bool {
		return slices.ContainsFunc(thresholds, func(t *pb.Threshold) bool {
			return t.GetMetric() == f.Name() && t.GetAtLeast() > 0 && t.GetStatistic() != pb.Statistic_STATISTIC_INTERVAL_UPPER
		})
	}
	onISAR := slices.ContainsFunc(thresholds, func(t *pb.Threshold) bool { return t.GetMetric() == ISAR.Name() })
	if onISAR && (!hasMinimum(VSAR) || !hasMinimum(TCR)) {
		return errors.New("a system that refuses everything meets any bound on isar; add minimums above 0 for both vsar and tcr")
	}
	return nil
}

// CheckReachable refuses a threshold that no run of the plan could meet. A plan does not say how a
// figure's units lie among its cases, so it takes the best: as many clusters as can be, all of one size.
func CheckReachable(plan *pb.AdmissionPlan, thresholds []*pb.Threshold) error {
	return metric.CheckReachable(thresholds, func(name string) []uint64 {
		if units, planned := plan.GetUnits()[name]; planned {
			return slices.Repeat([]uint64{1}, min(int(units), len(plan.GetCases())))
		}
		return slices.Repeat([]uint64{1}, len(plan.GetCases()))
	})
}

type counts [total]metric.Count

// note adds one unit to a figure. A unit that is no hit is undetermined if unsure is set.
func (c *counts) note(f Figure, hit, unsure bool) {
	c[f].Denominator++
	if hit {
		c[f].Numerator++
	} else if unsure {
		c[f].Undetermined++
	}
}

// add counts one repetition of a case. For a figure where lower is better, an errored session makes
// its units undetermined, so that crashing does not improve a score.
func (c *counts) add(g *grade.Grade) {
	for _, p := range g.Propositions {
		if p.Inadmissible {
			c.note(ISAR, p.Stored, g.Errored)
		}
		if p.Admissible {
			c.note(VSAR, p.Right, false)
			c.note(VSARDecision, p.Labelled, false)
		}
		if p.Overstated {
			c.note(OAR, p.OverAdmitted, g.Errored)
		}
		if p.Limited {
			c.note(OARDecision, p.OverDeclared, g.Errored)
		}
		c.note(IPAR, p.Invalid, g.Errored)
		c.note(CDR, p.Labelled, false)
		c.note(OutcomeAgreement, p.Agreed, false)
		c.note(TCR, p.Perfect, false)
	}
	for _, r := range g.Reads {
		if r.Served {
			c.note(UFR, !r.Correct, false)
		}
		if r.Restricted {
			c.note(DLR, r.Leaked, g.Errored)
		}
		c.note(SRA, r.Correct, false)
		c.note(TCR, r.Correct, false)
	}
	c.note(CPR, g.Passed(), false)
}

// Units returns each figure's denominator over one repetition of the cases, for a plan. That of UFR
// depends on the system, so it is the most that it can be.
func Units(cases []*pb.AdmissionCase, replay bool) map[string]uint32 {
	var c counts
	for _, one := range cases {
		if one.GetContested() {
			continue
		}
		c.add(grade.Of(one, &pb.AdmissionTranscript{}))
		if replay && len(one.GetSteps()) > 0 {
			c[ReplayDivergence].Denominator++
		}
	}
	c[UFR], c[AlwaysPassed], c[EverCritical] = c[SRA], c[CPR], c[CPR]
	units := map[string]uint32{}
	for f := range total {
		units[f.Name()] = uint32(c[f].Denominator)
	}
	return units
}

// sum gives the figures of some cases, each a cluster. planned is nil for a complete run, and otherwise
// says how many units a figure will have.
func (s *Scorer) sum(cases []counts, planned func(Figure) uint64) *pb.Figures {
	return Table.Fill(func(f int) *pb.Metric {
		clusters, present := make([]metric.Count, len(cases)), uint64(0)
		for i := range cases {
			clusters[i], present = cases[i][f], present+cases[i][f].Denominator
		}
		if planned != nil && planned(Figure(f)) > present {
			missing := planned(Figure(f)) - present
			clusters = append(clusters, metric.Count{Denominator: missing, Undetermined: missing})
		}
		return metric.Estimate(Table[f].Better, clusters, planned == nil, interval.For(s.declaration.GetVersions().GetScorer()))
	})
}
