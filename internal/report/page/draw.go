package page

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The edges of a chart's plot, within the template's drawing.
const plotLeft, plotRight, plotTop, plotBottom = 64, 296, 12, 142

func round(x float64) float64 { return math.Round(10*x) / 10 }

// A drawnBar is a Bar in hundredths of its axis.
type drawnBar struct {
	Bar
	At, X, Width float64
}

func drawBar(b *Bar) drawnBar {
	const least = 1 // so that a narrow range can be seen
	width := max(least, 100*(b.Upper-b.Lower))
	return drawnBar{*b, round(100 * b.Value), round(min(100*b.Lower, 100-width)), round(width)}
}

type drawnChart struct {
	Points []drawnPoint
	Line   string
	// Ranged is set if any point is.
	Ranged bool
}

type drawnPoint struct {
	Point
	X, Y, Top, Bottom float64
}

func drawChart(c Chart) (drawn drawnChart) {
	y := func(rate float64) float64 { return round(plotBottom - (plotBottom-plotTop)*rate) }
	var line []string
	for i, p := range c.Points {
		x := round(plotLeft + (plotRight-plotLeft)*float64(i)/float64(max(1, len(c.Points)-1)))
		drawn.Points, drawn.Ranged = append(drawn.Points, drawnPoint{p, x, y(p.Value), y(p.Upper), y(p.Lower)}), drawn.Ranged || p.Ranged
		line = append(line, fmt.Sprintf("%g,%g", x, y(p.Value)))
	}
	drawn.Line = strings.Join(line, " ")
	return drawn
}

// classes returns those that the style sheet has for a cell.
func classes(c Cell) string {
	var list []string
	add := func(holds bool, class string) {
		if holds {
			list = append(list, class)
		}
	}
	add(c.Tone != Neutral, c.Tone.String())
	add(c.Shade > 0, fmt.Sprint("shade", c.Shade))
	add(c.Hatched, "hatched")
	add(c.Figure, "figure")
	add(c.Bar != nil, "bar")
	return strings.Join(list, " ")
}

// A legend says which marks a section's sheets use.
type legend struct{ Shades, Hatching, Intervals, Ranges bool }

func legendOf(s Section) (l legend) {
	for _, sheet := range s.Sheets {
		for _, c := range slices.Concat(sheet.Rows...) {
			l.Shades, l.Hatching = l.Shades || c.Shade > 0, l.Hatching || c.Hatched
			l.Intervals, l.Ranges = l.Intervals || c.Bar != nil && !c.Bar.Ranged, l.Ranges || c.Bar != nil && c.Bar.Ranged
		}
	}
	return l
}
