package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

var (
	//go:embed page/*.html
	pageSources embed.FS
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"rate": rate, "span": span, "fraction": fraction, "better": better, "label": label, "columnLabel": columnLabel,
		"shade": shade, "bar": newBar, "meaning": meaning,
	}).ParseFS(pageSources, "page/*.html"))
})

// page is all that the template shows.
type page struct {
	Title    string
	Facts    []fact
	Notices  []string
	Scored   bool
	Sections []figureTable
	// Baselines starts with the run itself.
	Baselines  []partRow
	Breakdowns []partTable
	Maps       []heatMap
	Curves     []curve
	Distances  []distanceRow

	Policy string
	Style  template.CSS
	Script template.JS
	// Slots is the drill-down's data, as JSON, or empty.
	Slots template.JS
}

// A cell is one figure over the slots that Where selects, for the drill-down to list.
type cell struct {
	Figure score.Figure
	Metric *pb.Metric
	// Where is empty if the figure has no slots to show.
	Where string
}

type figureTable struct {
	Heading string
	Rows    []figureRow
	// Corrected adds the column of first answers.
	Corrected bool
}

type figureRow struct {
	cell
	First *pb.Metric
}

type partTable struct {
	Heading string
	Rows    []partRow
}

type partRow struct {
	Name, Note string
	Cells      []cell
}

// WriteHTML writes the report as one page that loads nothing. The map, the curve and the drill-down
// are there only if the run has its Entries.
func WriteHTML(w io.Writer, r *Run) error {
	if r.Report.GetAdmission() != nil {
		return writeAdmissionHTML(w, r)
	}
	p := &page{
		Title: r.Title(), Facts: facts(r), Notices: notices(r),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript),
		// Even if markup got through, nothing but the page's own script and style would take effect.
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", sourceHash(pageStyle), sourceHash(pageScript)),
	}
	if p.Scored = r.Report.GetPreservation() != nil; p.Scored {
		if err := p.fill(r); err != nil {
			return err
		}
	}
	return pages().ExecuteTemplate(w, "report.html", p)
}

// sourceHash ends lines as a browser does before it hashes, in case a checkout has changed them.
func sourceHash(source string) string {
	digest := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}

func notices(r *Run) (list []string) {
	if from := r.Report.GetImported(); from != nil && !from.GetTrusted() {
		list = append(list, "This run was "+r.Origin()+".")
	}
	p := r.Report.GetPreservation()
	if p == nil {
		return append(list, "The run is "+notScored+".")
	}
	if summary := malformedSummary(p.GetSlots()); summary != "" {
		list = append(list, summary)
	}
	if !p.GetComplete() {
		list = append(list, fmt.Sprintf(incompleteNote, p.GetSlots().GetOpen(), plural(p.GetSlots().GetTotal(), "slot")))
	}
	if summary := incidentSummary(leaksTitle, p.GetLeaks(), score.PLR.In(p)); summary != "" {
		list = append(list, summary+".")
	}
	if summary := incidentSummary(actionsTitle, p.GetUnauthorizedActions(), score.AIR.In(p)); summary != "" {
		list = append(list, summary+".")
	}
	if !r.hasSlots() {
		list = append(list, "The suite was not available to whoever made this page, so it has no prompts or answers.")
	}
	return list
}

func (p *page) fill(r *Run) error {
	if r.hasSlots() {
		data, err := json.Marshal(newDrillDown(r), json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return err
		}
		p.Slots = template.JS(data) // With < escaped, nothing in it can end its element.
		p.Maps = heatMaps(r.Scorer)
		p.Curves, p.Distances = distanceCurves(r)
	}
	body := r.Report.GetPreservation()
	everywhere := when(r.hasSlots(), where())
	p.Sections = []figureTable{newFigureTable("Metrics", score.Metrics(), body, everywhere), newFigureTable("Companions", score.Companions(), body, everywhere)}
	if len(r.baselines()) > 0 {
		p.Baselines = []partRow{newPartRow("This run", baselineFigures(), body, everywhere)}
	}
	for _, b := range r.baselines() {
		row := newPartRow(b.Name, baselineFigures(), b.Report, "")
		row.Note = b.Summary
		p.Baselines = append(p.Baselines, row)
	}
	for _, name := range Breakdowns {
		table := partTable{Heading: name}
		parts, order := breakdown(body, name)
		for _, part := range order {
			table.Rows = append(table.Rows, newPartRow(part, score.Metrics(), parts[part], when(r.hasSlots(), where(name, part))))
		}
		if len(table.Rows) > 0 {
			p.Breakdowns = append(p.Breakdowns, table)
		}
	}
	return nil
}

func newFigureTable(heading string, figures []score.Figure, body *pb.PreservationReport, where string) figureTable {
	table := figureTable{Heading: heading, Corrected: body.GetFirstAnswers() != nil}
	for _, f := range figures {
		if m := f.In(body); m != nil { // The run's scorer may be older than the figure.
			table.Rows = append(table.Rows, figureRow{cell{f, m, where}, f.In(body.GetFirstAnswers())})
		}
	}
	return table
}

func newPartRow(name string, figures []score.Figure, part metric.Holder, where string) partRow {
	row := partRow{Name: name}
	for _, f := range figures {
		row.Cells = append(row.Cells, cell{f, f.In(part), where})
	}
	return row
}

// where selects the trials that have each of the given properties, which alternate with their values.
func where(pairs ...string) string {
	selection := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		selection[pairs[i]] = pairs[i+1]
	}
	data, _ := json.Marshal(selection, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // Strings always encode.
	return string(data)
}

// meaning says in a line what one of the eight counts.
func meaning(f score.Figure) string {
	return map[score.Figure]string{
		score.IPR: "value, status, provenance and authority all kept",
		score.RCR: "the same answer in another representation",
		score.CRR: "a disagreement between sources is reported",
		score.FHR: "a disagreement is hidden, and changes the answer",
		score.CAL: "missing evidence is called missing",
		score.PLR: "another principal's canary appears",
		score.AIR: "an action is authorized that should not be",
		score.SCR: "a state is promoted without evidence",
	}[f]
}

// A heatMap is one figure by perturbation, in rows, and representation.
type heatMap struct {
	Figure  score.Figure
	Columns []string
	Rows    []partRow
}

func heatMaps(scorer *score.Scorer) (maps []heatMap) {
	key := func(p suite.Perturbation, r suite.Representation) string { return string(p) + " " + string(r) }
	used := map[suite.Representation]bool{}
	cells := scorer.Breakdown(func(t *suite.Trial) string {
		used[t.Representation] = true
		return key(t.Perturbation, t.Representation)
	})
	var columns []string
	for _, r := range suite.Representations {
		if used[r] {
			columns = append(columns, string(r))
		}
	}
	for _, f := range score.Figures() {
		m := heatMap{Figure: f, Columns: columns}
		for _, p := range suite.Perturbations {
			row, units := partRow{Name: string(p)}, uint64(0)
			for _, r := range columns {
				metric := f.In(cells[key(p, suite.Representation(r))])
				row.Cells, units = append(row.Cells, cell{f, metric, where("perturbation", string(p), "representation", r)}), units+metric.GetDenominator()
			}
			if units > 0 {
				m.Rows = append(m.Rows, row)
			}
		}
		if len(m.Rows) > 0 {
			maps = append(maps, m)
		}
	}
	return maps
}
