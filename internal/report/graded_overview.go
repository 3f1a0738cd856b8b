package report

import (
	"cmp"
	"slices"

	"github.com/evidex-protocol/evidex/internal/report/page"
)

// overview sets several runs side by side. Only a lab's own results come as several.
func overview(runs []*Run, reports []*page.Report) *page.Report {
	scores, refuted, incomplete := scoreHead("Run and score"), []page.Cell{}, []page.Cell{}
	for i, r := range runs {
		if slices.ContainsFunc(runs, func(other *Run) bool { return other != r && other.pageTitle() == r.pageTitle() }) {
			reports[i].Title += " (" + cmp.Or(r.fileNames(), Letter(i)) + ")"
		}
		run := page.Cell{Text: reports[i].Title, Link: page.ToReport(i + 1)}
		if r.Refuted() {
			refuted = append(refuted, run)
		}
		if r.Incomplete() {
			incomplete = append(incomplete, run)
		}
		for _, name := range scoreNames(r) {
			run.Note = name
			scores.Add(scoreRow(r, name, run, i+1)...)
		}
	}
	return &page.Report{
		Kind: "overview", Title: plural(len(runs), "run"), Terms: slices.Concat(gradedTerms, sharedTerms),
		Findings: slices.Concat(
			[]page.Finding{{Topic: "Runs", Text: "Each is scored on its own, and nothing is merged. To pair them sample by sample, use evidex compare."}},
			findingsIf(len(refuted) > 0, page.Finding{Tone: page.Bad, Topic: "Claims differ", Text: "The samples contradict a stated figure in", Leads: refuted}),
			findingsIf(len(incomplete) > 0, page.Finding{Tone: page.Unsure, Topic: "Incomplete", Text: "Results are missing or undetermined in", Leads: incomplete})),
		Sections: []page.Section{section("Runs", "", gravest(reports)), section("Scores", "", scores)},
	}
}
