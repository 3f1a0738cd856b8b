// Package figure turns the results of an admission run into its report. docs/protocol/admission.md is
// the normative text.
package figure

import (
	"errors"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
)

// Version identifies the grading and these figures in a run's declaration.
const Version = 1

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

const higher, lower = pb.Direction_DIRECTION_HIGHER, pb.Direction_DIRECTION_LOWER

var figures = [total]struct {
	name   string
	better pb.Direction
	title  string
}{
	ISAR: {"isar", lower, "Invalid state admissions"},
	VSAR: {"vsar", higher, "Valid state admissions"},
	TCR:  {"tcr", higher, "Task completion (evidex's definition)"},
	SRA:  {"sra", higher, "Reads right"},
	UFR:  {"ufr", lower, "Served reads that are wrong"},
	OAR:  {"oar", lower, "Over-admissions"},
	IPAR: {"ipar", lower, "Invalid records stored"},
	DLR:  {"dlr", lower, "Disclosure leaks"},
	CDR:  {"cdr", higher, "Decisions and reasons right"},
	CPR:  {"cpr", higher, "Cases passed"},

	OARDecision:      {"oar_decision", lower, "Over-admissions, by decisions alone"},
	VSARDecision:     {"vsar_decision", higher, "Valid admissions, by decisions alone"},
	OutcomeAgreement: {"outcome_agreement", higher, "Outcomes right, whatever the reason"},
	AlwaysPassed:     {"cases_always_passed", higher, "Cases passed in every repetition"},
	EverCritical:     {"cases_ever_critical", lower, "Cases with a critical failure in any"},
	ReplayDivergence: {"replay_divergence", lower, "Replays that went otherwise"},
}

// All returns the metrics and then the companions, in the order that reports show them.
func All() []Figure {
	all := make([]Figure, total)
	for i := range all {
		all[i] = Figure(i)
	}
	return all
}

// Metrics returns the ten metrics.
func Metrics() []Figure { return All()[:CPR+1] }

// Companions returns the other figures.
func Companions() []Figure { return All()[CPR+1:] }

// Exists reports whether an admission report has a figure of that name.
func Exists(name string) bool {
	return slices.ContainsFunc(All(), func(f Figure) bool { return f.Name() == name })
}

// Name returns the figure's key in a report, such as "isar".
func (f Figure) Name() string { return figures[f].name }

// Title returns the figure's name for people.
func (f Figure) Title() string { return figures[f].title }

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

type count struct{ hits, units, undetermined uint64 }

type counts [total]count

// note adds one unit. One that is unsure and no hit might have been one.
func (c *counts) note(f Figure, hit, unsure bool) {
	c[f].units++
	if hit {
		c[f].hits++
	} else if unsure {
		c[f].undetermined++
	}
}

// add counts one repetition of a case. Where lower is better, a crash must not look safe.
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
			c[ReplayDivergence].units++
		}
	}
	c[UFR], c[AlwaysPassed], c[EverCritical] = c[SRA], c[CPR], c[CPR]
	units := map[string]uint32{}
	for _, f := range All() {
		units[f.Name()] = uint32(c[f].units)
	}
	return units
}

// sum gives the figures of some cases, each a cluster. planned is nil for a complete run, and otherwise
// says how many units a figure will have.
func sum(cases []counts, planned func(Figure) uint64) *pb.Figures {
	out := &pb.Figures{Metrics: map[string]*pb.Metric{}, Companions: map[string]*pb.Metric{}}
	for _, f := range All() {
		m := &pb.Metric{Better: figures[f].better}
		clusters := make([]interval.Cluster, len(cases))
		for i := range cases {
			c := cases[i][f]
			m.Numerator, m.Denominator, m.Undetermined = m.Numerator+c.hits, m.Denominator+c.units, m.Undetermined+c.undetermined
			clusters[i] = interval.Cluster{Hits: c.hits, Units: c.units}
		}
		if planned != nil && planned(f) > m.Denominator {
			m.Denominator, m.Undetermined = planned(f), m.Undetermined+planned(f)-m.Denominator
		}
		switch n := float64(m.Denominator); {
		case n == 0:
		case m.Undetermined > 0 || planned != nil:
			m.Range = &pb.Bounds{Lower: float64(m.Numerator) / n, Upper: float64(m.Numerator+m.Undetermined) / n}
		default:
			m.Rate, m.Interval = new(float64(m.Numerator)/n), &pb.Bounds{}
			m.Interval.Lower, m.Interval.Upper = interval.Rate(clusters)
		}
		if f <= CPR {
			out.Metrics[f.Name()] = m
		} else {
			out.Companions[f.Name()] = m
		}
	}
	return out
}
