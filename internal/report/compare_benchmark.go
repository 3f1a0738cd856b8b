package report

import (
	"fmt"
	"io"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
)

// A Comparison sets run B against run A, on the same suite.
type Comparison struct {
	A           Side              `json:"a"`
	B           Side              `json:"b"`
	SuiteDigest string            `json:"suite_digest"`
	Complete    bool              `json:"complete"`
	Metrics     map[string]*Delta `json:"metrics"`
	Companions  map[string]*Delta `json:"companions"`
	Changed     []Change          `json:"changed"`
}

// A Side names one of the runs.
type Side struct {
	// Name is a run's id, or a file of answers.
	Name        string `json:"name"`
	Model       string `json:"model"`
	Repetitions uint32 `json:"repetitions"`
	Complete    bool   `json:"complete"`
}

// A Delta is one figure of both runs.
type Delta struct {
	A *pb.Metric `json:"a"`
	B *pb.Metric `json:"b"`
	// Difference is B's rate minus A's. If either has no rate, Range stands in its place.
	Difference *float64   `json:"difference"`
	Range      *pb.Bounds `json:"range"`
	// Interval is the paired 95% interval, with undetermined units taken at their extremes. Two
	// complete runs have one.
	Interval *pb.Bounds `json:"interval"`
	// Finding is what the interval says of B: better, worse or unclear. Without one it is
	// incomplete, or n/a if the figure has no units.
	Finding string `json:"finding"`
}

// A Change is a trial that scored differently, with the names of the figures in which it did.
type Change struct {
	TrialID        string   `json:"trial_id"`
	ScenarioID     string   `json:"scenario_id"`
	Representation string   `json:"representation"`
	Perturbation   string   `json:"perturbation"`
	Better         []string `json:"better"`
	Worse          []string `json:"worse"`
	// Undetermined figures changed in a direction that undetermined units hide.
	Undetermined []string `json:"undetermined"`
}

// Compare pairs two runs, which need their Scorer, case by case. Their repetitions may differ.
func Compare(a, b *Run) (*Comparison, error) {
	digestA, digestB := a.Report.GetDeclaration().GetSuite().GetDigest(), b.Report.GetDeclaration().GetSuite().GetDigest()
	if digestA != digestB && digestA != "" && digestB != "" {
		return nil, fmt.Errorf("the runs answer different suites, %.12q and %.12q, so their trials cannot be paired; run both systems on one suite", digestA, digestB)
	}
	for _, r := range []*Run{a, b} {
		if !r.hasSlots() {
			return nil, fmt.Errorf("%s: %w", printable(r.id()), errNoSlots)
		}
	}
	c := &Comparison{A: sideOf(a), B: sideOf(b), SuiteDigest: digestA, Metrics: map[string]*Delta{}, Companions: map[string]*Delta{}}
	c.Complete = c.A.Complete && c.B.Complete
	clustersA, clustersB := a.Scorer.Clusters(), b.Scorer.Clusters()
	for _, f := range score.Figures() {
		d := newDelta(f.In(a.Report.GetPreservation()), f.In(b.Report.GetPreservation()))
		if c.deltas(f)[f.Name()] = d; c.Complete && d.A.GetDenominator() > 0 {
			d.Interval = c.interval(f, clustersA, clustersB)
			d.Finding = finding(f, d.Interval)
		}
	}
	for trial := range a.Suite.Trials() {
		c.compareTrial(a, b, trial)
	}
	return c, nil
}

func sideOf(r *Run) Side {
	d := r.Report.GetDeclaration()
	return Side{Name: r.id(), Model: d.GetSystem().GetModel(), Repetitions: d.GetRepetitions(), Complete: !r.Incomplete()}
}

func (c *Comparison) deltas(f score.Figure) map[string]*Delta {
	if f.IsCompanion() {
		return c.Companions
	}
	return c.Metrics
}

// level brings the two runs' counts of the same trials to their least common denominator.
func (c *Comparison) level(a, b metric.Count) (metric.Count, metric.Count) {
	divisor := c.A.Repetitions
	for rest := c.B.Repetitions; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	times := func(n metric.Count, repetitions uint32) metric.Count {
		k := uint64(repetitions / divisor)
		return metric.Count{Numerator: k * n.Numerator, Denominator: k * n.Denominator, Undetermined: k * n.Undetermined}
	}
	return times(a, c.B.Repetitions), times(b, c.A.Repetitions)
}

func newDelta(a, b *pb.Metric) *Delta {
	d := &Delta{A: a, B: b, Finding: "incomplete"}
	switch x, y := extent(a), extent(b); {
	case a.GetDenominator() == 0:
		d.Finding = "n/a"
	case a.Rate == nil || b.Rate == nil:
		d.Range = &pb.Bounds{Lower: y.GetLower() - x.GetUpper(), Upper: y.GetUpper() - x.GetLower()}
	default:
		d.Difference = new(b.GetRate() - a.GetRate())
	}
	return d
}

func (c *Comparison) interval(f score.Figure, a, b []*score.Counts) *pb.Bounds {
	least, most := make([]interval.Paired, len(a)), make([]interval.Paired, len(a))
	for i := range a {
		x, y := c.level(a[i][f], b[i][f])
		least[i] = interval.Paired{A: float64(x.Numerator + x.Undetermined), B: float64(y.Numerator), Units: float64(x.Denominator)}
		most[i] = interval.Paired{A: float64(x.Numerator), B: float64(y.Numerator + y.Undetermined), Units: float64(x.Denominator)}
	}
	lower, _ := interval.Difference(least)
	_, upper := interval.Difference(most)
	return &pb.Bounds{Lower: lower, Upper: upper}
}

func finding(f score.Figure, difference *pb.Bounds) string {
	switch rose := difference.GetLower() > 0; {
	case !rose && difference.GetUpper() >= 0:
		return "unclear"
	case rose == (f.Better() == pb.Direction_DIRECTION_HIGHER):
		return "better"
	}
	return "worse"
}

// extent returns the least and the most that a figure's rate could be.
func extent(m *pb.Metric) *pb.Bounds {
	if m.GetRange() != nil {
		return m.GetRange()
	}
	return &pb.Bounds{Lower: m.GetRate(), Upper: m.GetRate()}
}

func (c *Comparison) compareTrial(a, b *Run, trial int) {
	t, countsA, countsB := a.Suite.Trials()[trial], a.Scorer.Trial(trial), b.Scorer.Trial(trial)
	change := Change{TrialID: t.ID, ScenarioID: t.ScenarioID, Representation: string(t.Representation), Perturbation: string(t.Perturbation)}
	for _, f := range score.Figures() {
		switch x, y := c.level(countsA[f], countsB[f]); {
		case x == y:
		case y.Faults(f.Better()) > x.Faults(f.Better())+x.Undetermined:
			change.Worse = append(change.Worse, f.Name())
		case x.Faults(f.Better()) > y.Faults(f.Better())+y.Undetermined:
			change.Better = append(change.Better, f.Name())
		default:
			change.Undetermined = append(change.Undetermined, f.Name())
		}
	}
	if len(change.Better)+len(change.Worse)+len(change.Undetermined) > 0 {
		c.Changed = append(c.Changed, change)
	}
}

// WriteText writes the comparison for a terminal.
func (c *Comparison) WriteText(w io.Writer) error {
	var t text
	for i, s := range []Side{c.A, c.B} {
		t.row("AB"[i:i+1], printable(joinParts([]string{s.Name, s.Model, plural(s.Repetitions, "repetition"), when(!s.Complete, "incomplete")})))
	}
	t.row("Suite", printable(c.SuiteDigest))
	c.table(&t, "METRIC", score.Metrics())
	c.table(&t, "COMPANION", score.Companions())
	t.section("Differences are in percentage points. B is better or worse only where the interval excludes 0.")
	t.section(plural(len(c.Changed), "trial") + " changed" + when(len(c.Changed) > 0, ":"))
	shown := c.Changed[:min(len(c.Changed), 2*maxLines)]
	for _, change := range shown {
		t.row("  "+printable(change.TrialID), change.Perturbation, change.Representation, change.summary())
	}
	t.more(len(shown), uint64(len(c.Changed)))
	return t.flushTo(w)
}

func (c *Comparison) table(t *text, heading string, figures []score.Figure) {
	t.section(heading, "A", "B", "B - A", "95% INTERVAL", "B IS")
	for _, f := range figures {
		d, difference, bounds := c.deltas(f)[f.Name()], "", ""
		if d.Range != nil {
			difference = "[" + points(d.Range.GetLower()) + ", " + points(d.Range.GetUpper()) + "]"
		} else if d.Difference != nil {
			difference = points(*d.Difference)
		}
		if d.Interval != nil {
			bounds = points(d.Interval.GetLower()) + " to " + points(d.Interval.GetUpper())
		}
		t.row(fullLabel(f), rate(d.A), rate(d.B), difference, bounds, d.Finding)
	}
}

func points(difference float64) string { return fmt.Sprintf("%+.1f", 100*difference) }

// summary names a few figures of each kind. The metrics come first.
func (c Change) summary() string {
	const few = 3
	var parts []string
	for i, names := range [][]string{c.Worse, c.Better, c.Undetermined} {
		if len(names) > 0 {
			parts = append(parts, []string{"worse", "better", "undetermined"}[i]+": "+strings.Join(names[:min(len(names), few)], " ")+when(len(names) > few, " …"))
		}
	}
	return strings.Join(parts, "; ")
}
