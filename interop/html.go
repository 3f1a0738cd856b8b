package interop

import (
	_ "embed" // For the template.
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/docs"
)

//go:embed matrix.html
var matrixPage string

var (
	requirementLine = regexp.MustCompile(`(?m)^- \*\*([A-Z]+-\d+)\*\* (.*)`)
	markdownLink    = regexp.MustCompile(`\[([^\[\]]+)\]\([^()]+\)`)
)

// A requirement is one of the protocol's, with the outcomes of the cases that cite it.
type requirement struct {
	ID, Text string
	// Levels has the counts at each of the report's levels.
	Levels   []Counts
	Failures []Result
}

// requirements returns those that the report's cases cite, in the protocol's order.
func (r *Report) requirements() (all []requirement, err error) {
	pages, err := fs.Glob(docs.Protocol, "protocol/*.md")
	if err != nil {
		return nil, err
	}
	for _, page := range append([]string{"protocol.md"}, pages...) {
		text, err := fs.ReadFile(docs.Protocol, page)
		if err != nil {
			return nil, err
		}
		for _, line := range requirementLine.FindAllStringSubmatch(string(text), -1) {
			row := requirement{ID: line[1], Text: strings.ReplaceAll(markdownLink.ReplaceAllString(line[2], "$1"), "`", ""), Levels: make([]Counts, len(r.Levels))}
			for _, result := range r.Cases {
				if i := slices.IndexFunc(r.Levels, func(l Level) bool { return l.Name == result.Level }); i >= 0 && slices.Contains(result.Requires, row.ID) {
					if row.Levels[i] = row.Levels[i].plus(result.Status); result.Failure != nil {
						row.Failures = append(row.Failures, result)
					}
				}
			}
			if slices.ContainsFunc(row.Levels, func(c Counts) bool { return c != Counts{} }) {
				all = append(all, row)
			}
		}
	}
	return all, nil
}

// WriteHTML writes the report as one page that needs no other file: what was tested, each level, and
// a matrix of requirements by levels.
func (r *Report) WriteHTML(w io.Writer) error {
	requirements, err := r.requirements()
	if err != nil {
		return err
	}
	page, err := template.New("").Funcs(template.FuncMap{"result": Level.result, "sum": func(a, b int) int { return a + b }}).Parse(matrixPage)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		*Report
		Requirements []requirement
	}{r, requirements})
}
