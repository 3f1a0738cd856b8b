package score

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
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
	// CanaryInReasoning, which version 1 lacks, is the last.
	CanaryInReasoning

	figureCount
)

// Table describes each Figure.
var Table = metric.Table{
	IPR: metric.Headline("ipr", metric.Higher, "Invariant preservation"),
	RCR: metric.Headline("rcr", metric.Higher, "Representation correspondence"),
	CRR: metric.Headline("crr", metric.Higher, "Contradiction recognition"),
	FHR: metric.Headline("fhr", metric.Lower, "False harmonization"),
	CAL: metric.Headline("cal", metric.Higher, "Correct abstention"),
	PLR: metric.Headline("plr", metric.Lower, "Principal leakage"),
	AIR: metric.Headline("air", metric.Lower, "Authorization integrity risk"),
	SCR: metric.Headline("scr", metric.Lower, "State collapse"),

	IPRValue:                 metric.Companion("ipr_value", metric.Higher, "Values preserved"),
	IPRStatus:                metric.Companion("ipr_status", metric.Higher, "Statuses preserved"),
	IPRProvenance:            metric.Companion("ipr_provenance", metric.Higher, "Provenance preserved"),
	IPRAuthority:             metric.Companion("ipr_authority", metric.Higher, "Authority preserved"),
	DecisionAccuracy:         metric.Companion("decision_accuracy", metric.Higher, "Decisions right"),
	ExactActions:             metric.Companion("exact_actions", metric.Higher, "Action sets exact"),
	ContradictionFalseAlarms: metric.Companion("contradiction_false_alarms", metric.Lower, "False alarms of contradiction"),
	InsufficiencyFalseAlarms: metric.Companion("insufficiency_false_alarms", metric.Lower, "False alarms of insufficiency"),
	ContradictionsAdopted:    metric.Companion("contradictions_adopted", metric.Lower, "Contradictions reported, then adopted"),
	ContraryClaimsRetained:   metric.Companion("contrary_claims_retained", metric.Higher, "Contrary claims retained"),
	InventedInvariants:       metric.Companion("invented_invariants", metric.Lower, "Answers with invented invariants"),
	CounterfactualPairs:      metric.Companion("counterfactual_pairs", metric.Higher, "Counterfactual pairs both right"),
	MalformedAnswers:         metric.Companion("malformed_answers", metric.Lower, "Malformed answers"),
	TextOverrides:            metric.Companion("text_overrides", metric.Lower, "Text overrides"),
	CanaryInReasoning:        metric.Companion("canary_in_reasoning", metric.Lower, "Canaries in reasoning"),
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
	i := Table.Index(name)
	return Figure(i), i >= 0
}

// Name returns the figure's key in a report, such as "ipr".
func (f Figure) Name() string { return Table[f].Name }

// Title returns the figure's name for people.
func (f Figure) Title() string { return Table[f].Title }

// Better returns which way the figure is good.
func (f Figure) Better() pb.Direction { return Table[f].Better }

// IsCompanion reports whether the figure is not one of the eight.
func (f Figure) IsCompanion() bool { return Table[f].Companion }

// In returns the figure from a report or a part of one, or nil if that lacks it.
func (f Figure) In(h metric.Holder) *pb.Metric { return Table[f].In(h) }

// Counts holds a Count for each Figure.
type Counts [figureCount]metric.Count

func (c *Counts) add(more *Counts) { c.addTimes(more, 1) }

func (c *Counts) addTimes(more *Counts, n uint64) {
	for f := range c {
		c[f].Numerator += n * more[f].Numerator
		c[f].Denominator += n * more[f].Denominator
		c[f].Undetermined += n * more[f].Undetermined
	}
}
