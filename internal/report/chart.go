package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// shade returns the class that colours a cell by the share of its units known to be bad.
func shade(c cell) string {
	m := c.Metric
	if m.GetDenominator() == 0 {
		return "none"
	}
	faults := metric.Count{Numerator: m.GetNumerator(), Denominator: m.GetDenominator(), Undetermined: m.GetUndetermined()}.Faults(c.Figure.Better())
	level, _ := slices.BinarySearch([]float64{0, 0.05, 0.15, 0.3, 0.6}, float64(faults)/float64(m.GetDenominator()))
	return fmt.Sprintf("shade%d%s", level, when(m.Rate == nil, " ranged"))
}

// A bar places a figure on a scale of 0 to 100: its interval and rate, or else its range.
type bar struct {
	Lower, Upper, Rate float64
	Ranged             bool
}

func newBar(m *pb.Metric) *bar {
	bounds := cmp.Or(m.GetInterval(), m.GetRange())
	if bounds == nil {
		return nil
	}
	return &bar{round(100 * bounds.GetLower()), round(100 * bounds.GetUpper()), round(100 * m.GetRate()), m.Rate == nil}
}

func (b *bar) Width() float64 { return round(b.Upper - b.Lower) }

func round(x float64) float64 { return math.Round(10*x) / 10 }

// A curve is one figure against distance. Its coordinates are those of the template's drawing.
type curve struct {
	Figure score.Figure
	Points []point
	// Line joins the points that have a rate.
	Line string
}

type point struct {
	cell
	Distance          int
	X, Y, Top, Bottom float64
}

// A distanceRow gives the numbers behind the curves.
type distanceRow struct {
	Distance int
	// Tokens is the mean length of the prompts by the provider's count, if it gave one.
	Tokens string
	Cells  []cell
}

// The plot's edges within the drawing.
const plotLeft, plotRight, plotTop, plotBottom = 64, 296, 12, 142

// distances gives the trials on the curve their distance. Its zero is the unperturbed trials of the
// cases and representations that also have distant ones, so that all points cover the same ground.
func distances(s *suite.Suite) map[*suite.Trial]int {
	type ground struct {
		scenario       string
		representation suite.Representation
	}
	on, covered := map[*suite.Trial]int{}, map[ground]bool{}
	for _, t := range s.Trials() {
		if t.Perturbation == suite.ContextDistance {
			on[t], covered[ground{t.ScenarioID, t.Representation}] = t.Distance, true
		}
	}
	for _, t := range s.Trials() {
		if t.Perturbation == suite.None && covered[ground{t.ScenarioID, t.Representation}] {
			on[t] = t.Distance
		}
	}
	return on
}

func distanceCurves(r *Run) ([]curve, []distanceRow) {
	on := distances(r.Suite)
	steps := slices.Compact(slices.Sorted(maps.Values(on)))
	if len(steps) < 2 {
		return nil, nil
	}
	parts := r.Scorer.Breakdown(func(t *suite.Trial) string {
		distance, ok := on[t]
		return when(ok, strconv.Itoa(distance))
	})
	curves, rows, tokens := []curve{{Figure: score.IPR}, {Figure: score.DecisionAccuracy}, {Figure: score.SCR}}, []distanceRow{}, meanTokens(r, on)
	for i, distance := range steps {
		row, part := distanceRow{Distance: distance, Tokens: tokens[distance]}, strconv.Itoa(distance)
		for c := range curves {
			f := curves[c].Figure
			row.Cells = append(row.Cells, cell{f, f.In(parts[part]), where("distance", part)})
			curves[c].add(row.Cells[c], distance, round(plotLeft+(plotRight-plotLeft)*float64(i)/float64(len(steps)-1)))
		}
		rows = append(rows, row)
	}
	return slices.DeleteFunc(curves, func(c curve) bool { return len(c.Points) == 0 }), rows
}

func (c *curve) add(figure cell, distance int, x float64) {
	b := newBar(figure.Metric)
	if b == nil {
		return
	}
	y := func(percent float64) float64 { return round(plotBottom - (plotBottom-plotTop)*percent/100) }
	c.Points = append(c.Points, point{figure, distance, x, y(b.Rate), y(b.Upper), y(b.Lower)})
	if !b.Ranged {
		c.Line += fmt.Sprintf("%g,%g ", x, y(b.Rate))
	}
}

func meanTokens(r *Run, on map[*suite.Trial]int) map[int]string {
	sums, counts := map[int]uint64{}, map[int]uint64{}
	for result := range r.Scorer.Results() {
		if distance, ok := on[result.Trial]; ok {
			if g := r.Entries.at(result.Index).Record.GetGeneration(); g != nil && g.InputTokens != nil {
				sums[distance] += uint64(g.GetInputTokens())
				counts[distance]++
			}
		}
	}
	means := map[int]string{}
	for distance, n := range counts {
		means[distance] = decimal((sums[distance] + n/2) / n)
	}
	return means
}
