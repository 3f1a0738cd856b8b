package report

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

// WriteHTML writes one page that loads nothing. Of more than two runs it opens on an overview. Its items have
// answers and rationales only if the runs have their Entries.
func (s *Series) WriteHTML(w io.Writer) error {
	var reports []*page.Report
	for i, c := range s.Comparisons {
		pair := [2]*Run{s.runs[0], s.runs[i+1]}
		p := c.page(pair)
		p.Kind, p.Items, p.Terms = "comparison", s.items(i, c), slices.Concat(comparisonTerms, p.Terms, sharedTerms)
		p.Title = pair[1].pageTitle() + " against " + pair[0].pageTitle()
		var sides []page.Finding
		for side, r := range pair {
			f := r.originFinding()
			f.Topic, f.Text = "Run "+Letter(side), r.pageTitle()+". "+f.Text
			sides = append(sides, f)
			for _, fact := range r.pageFacts(facts(r)) {
				p.Facts = append(p.Facts, page.Fact{Name: Letter(side) + ": " + fact.Name, Value: fact.Value})
			}
		}
		p.Findings = slices.Insert(p.Findings, 1, sides...)
		reports = append(reports, p)
	}
	if len(reports) > 1 {
		reports = slices.Insert(reports, 0, s.overview(reports))
	}
	return page.Write(w, reports...)
}

// items are those of the comparison at a position.
func (s *Series) items(position int, c Comparison) *page.Items {
	items := c.items([2]*Run{s.runs[0], s.runs[position+1]})
	if len(s.Comparisons) == 1 {
		return items
	}
	own, tag := items.All, page.Tag{Facet: "run", Value: Letter(position + 1)}
	items.Facets, items.Scope = append(items.Facets, page.Facet{Name: tag.Facet, Title: "Run"}), []page.Tag{tag}
	items.All = func(yield func(page.Item) bool) {
		for item := range own {
			if item.Tags = append(item.Tags, tag); !yield(item) {
				return
			}
		}
	}
	return items
}

func (s *Series) overview(reports []*page.Report) *page.Report {
	p := &page.Report{Kind: "comparison", Title: plural(len(reports), "run") + " against " + s.runs[0].pageTitle(), Terms: slices.Concat(comparisonTerms, sharedTerms)}
	for i, r := range s.runs {
		f := r.originFinding()
		if f.Topic, f.Text = "Run "+Letter(i), r.pageTitle()+". "+f.Text; i > 0 {
			f.Leads = []page.Cell{{Text: "Compare with A", Link: page.ToReport(i)}}
		}
		p.Findings = append(p.Findings, f)
	}
	figures := s.sheet().onPage(nil)
	figures.Note = "Each run is paired with A, and is better or worse only where the interval excludes 0."
	for _, row := range figures.Rows {
		last := &row[len(row)-1]
		row[0].Text, last.Tone = cmp.Or(row[0].Text, "″"), findingTones[last.Text]
	}
	p.Sections = []page.Section{section("Comparisons", "", gravest(reports)), section("Figures", "", figures)}
	return p
}

var findingTones = map[string]page.Tone{"worse": page.Bad, "better": page.Good, "incomplete": page.Unsure}

// A shownLine is a comparedLine with what a page adds to it.
type shownLine struct {
	comparedLine
	note string
	// value and interval are the difference's. bounds stands in place of value if that is not known.
	value            *float64
	interval, bounds *pb.Bounds
	// scale is the greatest difference that its bar can show. Zero fits it to the interval.
	scale float64
	items page.Link
}

func (l shownLine) bar() *page.Bar {
	b := cmp.Or(l.interval, l.bounds)
	if b == nil {
		return nil
	}
	scale := cmp.Or(l.scale, 1.1*max(math.Abs(b.GetLower()), math.Abs(b.GetUpper())), 1)
	at := func(x float64) float64 { return min(1, max(0, (1+x/scale)/2)) }
	if l.value == nil || l.interval == nil {
		return &page.Bar{Lower: at(b.GetLower()), Upper: at(b.GetUpper()), Ranged: true, Centred: true}
	}
	return &page.Bar{Value: at(*l.value), Lower: at(b.GetLower()), Upper: at(b.GetUpper()), Centred: true}
}

func differenceSection(title, note string, lines []shownLine) page.Section {
	s := page.Sheet{Head: page.Texts("Figure", "A", "B", "B − A", "Around 0", "95% interval", "B is")}
	for _, l := range lines {
		s.Add(page.Cell{Text: l.figure, Note: l.note, Link: l.items}, page.Cell{Text: l.a, Figure: true}, page.Cell{Text: l.b, Figure: true}, page.Cell{Text: l.difference, Figure: true},
			page.Cell{Bar: l.bar()}, page.Cell{Text: l.comparedLine.interval, Figure: true}, page.Cell{Text: l.finding, Tone: findingTones[l.finding], Figure: true})
	}
	return section(title, note, s)
}

func differenceFindings(lines []shownLine) (list []page.Finding) {
	for _, word := range []string{"worse", "better"} {
		f := page.Finding{Tone: findingTones[word], Topic: "B is " + word, Text: "Beyond the interval's doubt, in"}
		for _, l := range lines {
			if l.finding == word {
				f.Leads = append(f.Leads, page.Cell{Text: l.figure, Note: l.difference, Link: l.items})
			}
		}
		list = append(list, findingsIf(f.Leads != nil, f)...)
	}
	if list == nil {
		return []page.Finding{{Topic: "Unclear", Text: "No figure is shown to be better or worse. That does not mean that the runs are equal."}}
	}
	return list
}

func (c *BenchmarkComparison) shown(figures metric.Table) (lines []shownLine) {
	for i, l := range c.linesOf(figures) {
		f := figures[i]
		d, changed := c.deltas(f)[f.Name], page.Link("")
		if slices.ContainsFunc(c.Changed, func(x Change) bool { return slices.Contains(slices.Concat(x.Worse, x.Better, x.Undetermined), f.Name) }) {
			changed = page.Where("changed", f.Name)
		}
		lines = append(lines, shownLine{l, figureMeaning(f), d.Difference, d.Interval, d.Range, 1, changed})
	}
	return lines
}

func (c *BenchmarkComparison) page([2]*Run) *page.Report {
	complete := page.Finding{Topic: "Complete", Text: "Both runs have every result."}
	if !c.Complete {
		complete = page.Finding{Tone: page.Unsure, Topic: "Incomplete", Text: "Results are missing in " +
			joinParts([]string{when(!c.A.Complete, "A"), when(!c.B.Complete, "B")}) + ", so no difference has an interval."}
	}
	counts, metrics, ownTerms := map[string]uint64{}, c.shown(c.table.Metrics()), slices.Concat(preservationTerms, observationTerms)
	for _, change := range c.Changed {
		counts[change.verdict()]++
	}
	if c.noun == "case" {
		ownTerms = admissionTerms
	}
	const points = "Differences are in percentage points, and bars run from −100 to +100."
	return &page.Report{
		Terms: slices.Concat(ownTerms, figureTerms(c.table)),
		Findings: slices.Concat([]page.Finding{complete}, differenceFindings(metrics),
			[]page.Finding{{Topic: "Changed", Text: plural(len(c.Changed), c.noun) + " scored differently.", Leads: leads(verdictFacet, counts)}},
			findingsIf(c.otherRules, page.Finding{Tone: page.Unsure, Topic: "Other rules", Text: "The runs declare different versions of the rules, so equal answers may score differently."})),
		Sections: []page.Section{differenceSection("Metrics", points, metrics), differenceSection("Companions", "", c.shown(c.table.Companions()))},
	}
}

func (c *GradedComparison) page(runs [2]*Run) *page.Report {
	complete := page.Finding{Topic: "Complete", Text: "No planned sample is missing, and B has every verdict that A has."}
	if c.lost > 0 {
		complete = page.Finding{
			Tone: page.Unsure, Topic: "Incomplete", Text: "B lacks " + plural(c.lost, "verdict") + " that A has, so it may be worse than it looks.",
			Leads: []page.Cell{{Text: "See them", Link: page.Where("flag", "lost")}},
		}
	} else if !c.Complete {
		complete = page.Finding{Tone: page.Unsure, Topic: "Incomplete", Text: "Planned samples are missing, so the means are over those that both runs have."}
	} else if !c.A.Complete || !c.B.Complete {
		complete = page.Finding{Tone: page.Unsure, Topic: "Undetermined", Text: "B has every verdict that A has, but the means leave out what either has undetermined."}
	}
	var lines []shownLine
	for i, l := range c.lines() {
		s := c.contrasts[i]
		b := runs[0].plannedScore(s.A).GetScale().GetBounds()
		differing := page.Link("")
		if s.OnlyA+s.OnlyB > 0 || len(s.Differing) > 0 {
			differing = page.Where("score", s.A)
		}
		lines = append(lines, shownLine{l, "over " + plural(s.Samples, "sample"), s.Difference, s.Interval, nil, b.GetUpper() - b.GetLower(), differing})
	}
	counts := map[string]uint64{}
	for _, m := range c.Mismatches {
		counts[m.Kind]++
	}
	collapses := counts[graded.Collapse]
	delete(counts, graded.Collapse)
	sheets := c.sheets()
	return &page.Report{
		Terms: slices.Concat(gradedTerms, observationTerms),
		Findings: slices.Concat([]page.Finding{complete}, differenceFindings(lines),
			findingsIf(collapses > 0, page.Finding{
				Tone: page.Unsure, Topic: "Collapses", Text: "One run knows what the other has as unknown, absent or in conflict.", Leads: leads(mismatchFacet, map[string]uint64{graded.Collapse: collapses}),
			}),
			findingsIf(len(counts) > 0, page.Finding{Topic: "Differences", Text: "Elsewhere they disagree in value, differ only in attribution, or have a result that the other lacks.", Leads: leads(mismatchFacet, counts)})),
		Sections: []page.Section{
			differenceSection("Means", strings.SplitAfter(sheets[0].Note, ". ")[0], lines),
			section("Agreement", "Kappa is 1 if the runs always agree, and 0 if no more than by chance.", sheets[1].onPage(func(row int) page.Link { return lines[row].items })),
		},
	}
}
