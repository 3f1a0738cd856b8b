package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

// A slice is a benchmark's figures over some of its items.
type slice struct {
	name, note string
	metric.Holder
	// items leads to them. It is empty for a baseline, which has none.
	items page.Link
	// idle counts, by a figure's name, the units that pass for fine although their slot has no valid answer.
	idle map[string]uint64
	// partial says that results are missing which its figures do not count as undetermined.
	partial bool
	// small has a grid show its counts, since it has too few units for a rate to say much.
	small bool
}

func figureLabel(f metric.Figure) string {
	return cmp.Or(when(f.Companion, f.Title), strings.ToUpper(f.Name))
}

func figureTitle(f metric.Figure) string {
	return when(!f.Companion, strings.ToUpper(f.Name)+" ") + f.Title
}

func figureMeaning(f metric.Figure) string {
	return meanings[f.Name] + "; " + plainjson.EnumName(f.Better) + " is better."
}

func arrow(f metric.Figure) string { return cmp.Or(when(f.Better == metric.Lower, "↓"), "↑") }

func faults(f metric.Figure, m *pb.Metric) uint64 {
	return metric.Count{Numerator: m.GetNumerator(), Denominator: m.GetDenominator(), Undetermined: m.GetUndetermined()}.Faults(f.Better)
}

// faultShare is zero for a figure with no units.
func faultShare(f metric.Figure, part metric.Holder) float64 {
	return float64(faults(f, f.In(part))) / float64(max(1, f.In(part).GetDenominator()))
}

// figureFacets are those by which tagFigures marks an item.
func figureFacets(figures metric.Table) []page.Facet {
	labels := map[string]string{}
	for _, f := range figures {
		labels[f.Name] = figureLabel(f)
	}
	return []page.Facet{
		{Name: "against", Title: "Counts against", Labels: labels}, {Name: "undetermined", Title: "Undetermined in", Labels: labels},
		{Name: "fine", Title: "Fine in", Labels: labels, Quiet: true},
	}
}

// tagFigures marks how an item bears on each figure. One that was not answered is fine in none.
func tagFigures(item *page.Item, figures metric.Table, counts []metric.Count, answered bool) {
	for i, c := range counts {
		f := figures[i]
		against := c.Faults(f.Better) > 0
		item.Tag("against", when(against, f.Name))
		item.Tag("undetermined", when(c.Undetermined > 0, f.Name))
		item.Tag("fine", when(answered && c.Denominator > 0 && !against && c.Undetermined == 0, f.Name))
	}
}

// unanswered reports whether a figure has units, and all of them are idle.
func (s slice) unanswered(f metric.Figure) bool {
	return s.idle[f.Name] > 0 && s.idle[f.Name] >= f.In(s).GetDenominator()
}

// rate spells a figure, with a link to the worst of its items.
func (s slice) rate(f metric.Figure) page.Cell {
	m := f.In(s)
	c := page.Cell{Text: rate(m), Figure: true}
	switch {
	case m.GetDenominator() == 0:
	case faults(f, m) > 0:
		c.Link = s.items.And("against", f.Name)
	case m.GetUndetermined() > 0:
		c.Link = s.items.And("undetermined", f.Name)
	case s.unanswered(f):
		c.Text, c.Link = "no answer", s.items.And("verdict", "malformed", "verdict", "open")
	default:
		c.Link = s.items.And("fine", f.Name)
	}
	return c
}

// shaded is rate as a cell of a grid.
func (s slice) shaded(f metric.Figure) page.Cell {
	c, m := s.rate(f), f.In(s)
	if m.GetDenominator() == 0 {
		return c
	}
	level, _ := slices.BinarySearch([]float64{0, 0.05, 0.15, 0.3, 0.6}, faultShare(f, s))
	c.Shade, c.Hatched = level+1, s.partial || m.GetUndetermined()+s.idle[f.Name] > 0
	if !c.Hatched { // Only other slices keep it from having a rate.
		c.Text = percent(extent(m).GetLower())
	}
	if c.Hatched && level == 0 {
		c.Shade, c.Tone = 0, page.Unsure
	}
	c.Note = when(s.small, fmt.Sprintf("%d/%d", m.GetNumerator(), m.GetDenominator()))
	c.Hint = joinParts([]string{fraction(m), some(s.idle[f.Name], "unanswered"), when(m.GetInterval() != nil, "95% interval "+span(m.GetInterval()))})
	return c
}

// bar returns nil for a figure that says nothing. A range's Value is its worse end.
func (s slice) bar(f metric.Figure) *page.Bar {
	switch m := f.In(s); {
	case m.GetDenominator() == 0 || s.unanswered(f):
		return nil
	case m.Rate != nil:
		return &page.Bar{Value: m.GetRate(), Lower: m.GetInterval().GetLower(), Upper: m.GetInterval().GetUpper()}
	case f.Better == metric.Lower:
		return &page.Bar{Value: m.GetRange().GetUpper(), Lower: m.GetRange().GetLower(), Upper: m.GetRange().GetUpper(), Ranged: true}
	default:
		return &page.Bar{Value: m.GetRange().GetLower(), Lower: m.GetRange().GetLower(), Upper: m.GetRange().GetUpper(), Ranged: true}
	}
}

// figureSection has a row for each figure, and a further column for each of the others.
func figureSection(title, note string, figures metric.Table, whole slice, others ...slice) page.Section {
	s := page.Sheet{Head: page.Texts("Figure", "Better", "Rate or range", "0 to 100%", "95% interval", "Count")}
	for _, other := range others {
		s.Head = append(s.Head, page.Cell{Text: other.name, Hint: other.note})
	}
	for _, f := range figures {
		m := f.In(whole)
		if m == nil { // The run's scorer is older than the figure.
			continue
		}
		value, interval := whole.rate(f), page.Cell{Text: span(m.GetInterval()), Figure: true}
		if m.GetDenominator() > 0 && (m.Rate == nil || whole.unanswered(f)) {
			value.Tone, interval.Text, interval.Tone = page.Unsure, "not known", page.Unsure
		}
		row := []page.Cell{
			{Text: figureTitle(f), Note: meanings[f.Name]}, {Text: arrow(f) + " " + plainjson.EnumName(f.Better), Figure: true}, value, {Bar: whole.bar(f)}, interval,
			{Text: fmt.Sprintf("%d/%d", m.GetNumerator(), m.GetDenominator()), Note: strings.TrimSpace(some(m.GetUndetermined(), "undetermined") + "\n" + some(whole.idle[f.Name], "unanswered")), Figure: true},
		}
		for _, other := range others {
			row = append(row, other.rate(f))
		}
		s.Add(row...)
	}
	return section(title, note, s)
}

// grid has a row for each slice, and a column for each figure.
func grid(first string, figures metric.Table, rows []slice) page.Sheet {
	s := page.Sheet{Title: "By " + strings.ToLower(first), Grid: true, Head: page.Texts(first)}
	for _, f := range figures {
		s.Head = append(s.Head, page.Cell{Text: figureLabel(f) + " " + arrow(f), Hint: f.Title + ". " + figureMeaning(f)})
	}
	for _, row := range rows {
		cells := []page.Cell{{Text: row.name, Note: row.note, Link: row.items}}
		for _, f := range figures {
			cells = append(cells, row.shaded(f))
		}
		s.Add(cells...)
	}
	return s
}

// A slicing is one way to cut a run into slices.
type slicing struct {
	by     string
	slices []slice
}

// weakest names the metric with the greatest share of known faults, and the slice of each slicing in which it is worst.
func weakest(metrics metric.Table, whole slice, slicings ...slicing) page.Finding {
	f := slices.MaxFunc(metrics, func(a, b metric.Figure) int { return cmp.Compare(faultShare(a, whole), faultShare(b, whole)) })
	m := f.In(whole)
	if faults(f, m) == 0 {
		if slices.ContainsFunc(metrics, func(f metric.Figure) bool { return f.In(whole).GetUndetermined() > 0 }) {
			return page.Finding{Tone: page.Unsure, Topic: "Weakest", Text: "No metric has a known fault, but some results are undetermined."}
		}
		return page.Finding{Tone: page.Good, Topic: "Weakest", Text: "No metric has a fault."}
	}
	finding := page.Finding{
		Tone: page.Bad, Topic: "Weakest", Text: fmt.Sprintf("%s is %s, where %s is better.", figureTitle(f), rate(m), plainjson.EnumName(f.Better)),
		Leads: []page.Cell{{Text: fmt.Sprintf("%d of %d count against it", faults(f, m), m.GetDenominator()), Link: whole.rate(f).Link}},
	}
	for _, s := range slicings {
		if len(s.slices) < 2 {
			continue
		}
		worst := slices.MaxFunc(s.slices, func(a, b slice) int {
			return cmp.Or(cmp.Compare(faultShare(f, a), faultShare(f, b)), cmp.Compare(faults(f, f.In(a)), faults(f, f.In(b))))
		})
		if faultShare(f, worst) >= faultShare(f, whole) {
			finding.Leads = append(finding.Leads, page.Cell{Text: "worst " + s.by + ": " + worst.name, Note: worst.shaded(f).Text, Link: worst.rate(f).Link})
		}
	}
	return finding
}
