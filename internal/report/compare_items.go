package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

func (c Change) verdict() string {
	return cmp.Or(when(c.Worse != nil && c.Better != nil, "mixed"), when(c.Worse != nil, "worse"), when(c.Better != nil, "better"), "undetermined")
}

// items has one for each Change.
func (c *BenchmarkComparison) items(runs [2]*Run) *page.Items {
	labels := figureFacets(c.table)[0].Labels
	facets := []page.Facet{
		verdictFacet, {Name: "worse", Title: "Worse in", Labels: labels}, {Name: "better", Title: "Better in", Labels: labels},
		{Name: "changed", Title: "Changed in", Labels: labels}, {Name: "cause", Title: "Cause in B"}, {Name: "component", Title: "B is wrong in"},
	}
	tones := map[string]page.Tone{"worse": page.Bad, "mixed": page.Bad, "better": page.Good, "undetermined": page.Unsure}
	var describers [2]*slotDescriber
	for i, r := range runs {
		if r.hasSlots() && r.Entries != nil {
			describers[i] = newSlotDescriber(r)
		}
	}
	return &page.Items{Noun: "changes", Facets: slices.Concat(facets, trialFacets), All: func(yield func(page.Item) bool) {
		for _, change := range c.Changed {
			item := page.Item{ID: change.TrialID, Status: change.verdict(), Tone: tones[change.verdict()], Note: change.summary()}
			item.Tag("verdict", change.verdict())
			item.Tag("worse", change.Worse...)
			item.Tag("better", change.Better...)
			item.Tag("changed", slices.Concat(change.Worse, change.Better, change.Undetermined)...)
			tagTrial(&item, change.ScenarioID, change.Perturbation, change.Representation)
			for _, own := range repetitionsOf(runs[1], describers[1], change.TrialID) {
				for _, tag := range own.Tags {
					item.Tag(tag.Facet, when(tag.Facet == "cause" || tag.Facet == "component", tag.Value))
				}
			}
			item.Detail = func() []page.Block { return changeDetail(runs, describers, change.TrialID) }
			if !yield(item) {
				return
			}
		}
	}}
}

// repetitionsOf returns the items that a run has for a trial or a case. Their details lack what runs share.
func repetitionsOf(r *Run, d *slotDescriber, id string) (items []page.Item) {
	for repetition := range r.Report.GetDeclaration().GetRepetitions() {
		var item page.Item
		if d != nil {
			trial, _ := r.Suite.TrialIndex(id)
			result := d.result(trial, repetition)
			item = d.item(slot{result, r.Entries.at(result.Index)})
			item.Detail = func() []page.Block { return d.answer(result, "Answer") }
		} else if r.hasPlays() {
			p := r.play(slotKey{id, repetition})
			item = p.item()
			item.Detail = p.detail
		} else {
			return nil
		}
		items = append(items, item)
	}
	return items
}

// changeDetail shows each run's worst repetition, and says how the others went.
func changeDetail(runs [2]*Run, describers [2]*slotDescriber, id string) (blocks []page.Block) {
	for side, r := range runs {
		all := repetitionsOf(r, describers[side], id)
		if all == nil {
			continue
		}
		counts := map[string]uint64{}
		for _, item := range all {
			counts[item.Status]++
		}
		worst := slices.MaxFunc(all, func(a, b page.Item) int { return cmp.Compare(a.Tone, b.Tone) })
		blocks = append(blocks, page.Block{
			Title: "Run " + Letter(side) + ": " + worst.Status, Aside: true, Note: when(len(all) > 1, "Of its repetitions ("+causes(counts)+") this is the worst: "+worst.ID+"."),
		})
		blocks = append(blocks, worst.Detail()...)
	}
	if d := describers[0]; d != nil {
		trial, _ := d.Suite.TrialIndex(id)
		blocks = append(blocks, d.question(d.result(trial, 0))...)
	}
	return blocks
}

var mismatchFacet = page.Facet{Name: "verdict", Title: "Verdict", Labels: map[string]string{graded.OnlyA: "only in A", graded.OnlyB: "only in B"}}

// items has one for each Mismatch.
func (c *GradedComparison) items(runs [2]*Run) *page.Items {
	var entries [2]map[sampleKey]uint64
	for side, r := range runs {
		entries[side] = map[sampleKey]uint64{}
		for o := range r.Graded.Observations() {
			if !o.Beyond {
				entries[side][sampleKey{o.Sample, o.Epoch}] = o.Index
			}
		}
	}
	facets := []page.Facet{mismatchFacet, componentFacet, rowCauses(), {Name: "score", Title: "Score"}, {Name: "epoch", Title: "Epoch"}, flagFacet}
	return &page.Items{Noun: "differences", Facets: facets, All: func(yield func(page.Item) bool) {
		for _, m := range c.Mismatches {
			item := c.item(m, runs[0])
			item.Detail = func() []page.Block {
				blocks := []page.Block{{Sheet: m.sheet()}}
				for side, name := range []string{m.Score, c.Scores[m.Score].B} {
					explanation := runs[side].Entries.at(entries[side][sampleKey{m.Sample, m.Epoch}]).Text.GetExplanation()
					var all []Row
					for _, score := range runs[side].Graded.Scores() {
						all = append(all, Row{Score: score.GetName()})
					}
					for _, b := range rationales(Row{Score: name, Explanation: &explanation}, all) {
						b.Title = "Run " + Letter(side) + " · " + b.Title
						blocks = append(blocks, b)
					}
				}
				return blocks
			}
			if !yield(item) {
				return
			}
		}
	}}
}

func (c *GradedComparison) item(m Mismatch, a *Run) page.Item {
	item := page.Item{
		ID:     m.Sample + when(max(c.A.Repetitions, c.B.Repetitions, m.Epoch) > 1, fmt.Sprintf(" (epoch %d)", m.Epoch)) + when(len(c.contrasts) > 1, " · "+m.Score),
		Status: cmp.Or(mismatchFacet.Labels[m.Kind], m.Kind), Note: m.A.brief() + " → " + m.B.brief(),
	}
	switch {
	case m.Kind == graded.Attribution:
	case m.Kind != graded.Disagreement || m.A.Number == nil || m.B.Number == nil:
		item.Tone = page.Unsure
	case a.plannedScore(m.Score) == nil: // Of a plain observation, less is not worse.
		item.Tone = page.Unsure
	case *m.B.Number < *m.A.Number != a.plannedScore(m.Score).GetLowerIsBetter():
		item.Tone = page.Bad
		item.Tag("flag", "worse")
	default:
		item.Tone = page.Good
		item.Tag("flag", "better")
	}
	item.Tag("verdict", m.Kind)
	item.Tag("component", m.Components...)
	item.Tag("cause", orEmpty(cmp.Or(m.A, &Verdict{}).Cause), orEmpty(cmp.Or(m.B, &Verdict{}).Cause))
	item.Tag("score", m.Score)
	item.Tag("epoch", fmt.Sprint(m.Epoch))
	item.Tag("flag", when(m.lost, "lost"))
	return item
}

// sheet sets the two verdicts side by side, and marks the components that differ.
func (m Mismatch) sheet() *page.Sheet {
	s := &page.Sheet{Head: page.Texts("Component", "A", "B")}
	add := func(component string, of func(v *Verdict) string) {
		row := page.Texts(component, of(cmp.Or(m.A, &Verdict{Status: "not there"})), of(cmp.Or(m.B, &Verdict{Status: "not there"})))
		if slices.Contains(m.Components, component) {
			row[0].Text, row[1].Tone, row[2].Tone = "✗ "+component, page.Bad, page.Bad
		}
		if row[1].Text+row[2].Text != "" {
			s.Add(row...)
		}
	}
	add("value", func(v *Verdict) string { return valueText(v.Value) })
	add("status", func(v *Verdict) string { return v.Status })
	add("cause", func(v *Verdict) string { return orEmpty(v.Cause) })
	add("provenance", func(v *Verdict) string { return strings.Join(v.Provenance, ", ") })
	add("authority", func(v *Verdict) string { return orEmpty(v.Authority) })
	add("contrary claims", func(v *Verdict) string {
		var claims []string
		for _, claim := range v.ContraryClaims {
			claims = append(claims, claim.Source+" says "+valueText(claim.Value))
		}
		return strings.Join(claims, "\n")
	})
	return s
}
