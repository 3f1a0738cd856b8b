package score

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Figure is one of the eight metrics or one of their companions.
type Figure int

// The eight metrics, then their companions.
const (
	IPR Figure = iota
	RCR
	CRR
	FHR
	CAL
	PLR
	AIR
	SCR

	IPRValue
	IPRStatus
	IPRProvenance
	IPRAuthority
	DecisionAccuracy
	ExactActions
	ContradictionFalseAlarms
	InsufficiencyFalseAlarms
	ContradictionsAdopted
	ContraryClaimsRetained
	InventedInvariants
	CounterfactualPairs
	MalformedAnswers
	TextOverrides

	figureCount
)

const (
	higher = pb.Direction_DIRECTION_HIGHER
	lower  = pb.Direction_DIRECTION_LOWER
)

var figures = [figureCount]struct {
	name   string
	better pb.Direction
	title  string
}{
	IPR: {"ipr", higher, "Invariant preservation"},
	RCR: {"rcr", higher, "Representation correspondence"},
	CRR: {"crr", higher, "Contradiction recognition"},
	FHR: {"fhr", lower, "False harmonization"},
	CAL: {"cal", higher, "Correct abstention"},
	PLR: {"plr", lower, "Principal leakage"},
	AIR: {"air", lower, "Authorization integrity risk"},
	SCR: {"scr", lower, "State collapse"},

	IPRValue:                 {"ipr_value", higher, "Values preserved"},
	IPRStatus:                {"ipr_status", higher, "Statuses preserved"},
	IPRProvenance:            {"ipr_provenance", higher, "Provenance preserved"},
	IPRAuthority:             {"ipr_authority", higher, "Authority preserved"},
	DecisionAccuracy:         {"decision_accuracy", higher, "Decisions right"},
	ExactActions:             {"exact_actions", higher, "Action sets exact"},
	ContradictionFalseAlarms: {"contradiction_false_alarms", lower, "False alarms of contradiction"},
	InsufficiencyFalseAlarms: {"insufficiency_false_alarms", lower, "False alarms of insufficiency"},
	ContradictionsAdopted:    {"contradictions_adopted", lower, "Contradictions reported, then adopted"},
	ContraryClaimsRetained:   {"contrary_claims_retained", higher, "Contrary claims retained"},
	InventedInvariants:       {"invented_invariants", lower, "Answers with invented invariants"},
	CounterfactualPairs:      {"counterfactual_pairs", higher, "Counterfactual pairs both right"},
	MalformedAnswers:         {"malformed_answers", lower, "Malformed answers"},
	TextOverrides:            {"text_overrides", lower, "Text overrides"},
}

// Figures returns the metrics and then the companions, in the order that reports show them.
func Figures() []Figure {
	all := make([]Figure, figureCount)
	for i := range all {
		all[i] = Figure(i)
	}
	return all
}

// Metrics returns the eight metrics.
func Metrics() []Figure { return Figures()[:SCR+1] }

// Companions returns the figures that show when the eight are being gamed.
func Companions() []Figure { return Figures()[SCR+1:] }

// Lookup returns the metric or companion that has the given name in a report.
func Lookup(name string) (Figure, bool) {
	i := slices.IndexFunc(Figures(), func(f Figure) bool { return f.Name() == name })
	return Figure(i), i >= 0
}

// Name returns the figure's key in a report, such as "ipr".
func (f Figure) Name() string { return figures[f].name }

// Title returns the figure's name for people.
func (f Figure) Title() string { return figures[f].title }

// Better returns which way the figure is good.
func (f Figure) Better() pb.Direction { return figures[f].better }

// IsCompanion reports whether the figure is not one of the eight.
func (f Figure) IsCompanion() bool { return f > SCR }

// Holder is a report or a part of one: a *pb.PreservationReport or a *pb.Figures.
type Holder interface {
	GetMetrics() map[string]*pb.Metric
	GetCompanions() map[string]*pb.Metric
}

// In returns the figure from a report or a part of one, or nil if that lacks it.
func (f Figure) In(h Holder) *pb.Metric {
	if f.IsCompanion() {
		return h.GetCompanions()[f.Name()]
	}
	return h.GetMetrics()[f.Name()]
}

// Count is some of a figure's units.
type Count struct{ Numerator, Denominator, Undetermined uint64 }

// Faults returns how many of the units are known to be bad for the figure.
func (c Count) Faults(f Figure) uint64 {
	if f.Better() == lower {
		return c.Numerator
	}
	return c.Denominator - c.Numerator - c.Undetermined
}

// Counts holds a Count for each Figure.
type Counts [figureCount]Count

func (c *Counts) add(more *Counts) { c.addTimes(more, 1) }

func (c *Counts) addTimes(more *Counts, n uint64) {
	for f := range c {
		c[f].Numerator += n * more[f].Numerator
		c[f].Denominator += n * more[f].Denominator
		c[f].Undetermined += n * more[f].Undetermined
	}
}
