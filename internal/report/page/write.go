package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

var (
	//go:embed assets/page.html
	markup string
	//go:embed assets/page.css
	style string
	//go:embed assets/page.js
	script string
)

var document = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"bar": drawBar, "chart": drawChart, "classes": classes, "legend": legendOf}).Parse(markup))
})

// A shownReport is a Report as the template takes it.
type shownReport struct {
	Report
	Position int
	Count    int
	Data     template.JS
}

// Write writes a page that opens on the first report. It takes the reports over.
func Write(w io.Writer, reports ...*Report) error {
	shown := make([]shownReport, len(reports))
	lists := len(slices.DeleteFunc(slices.Clone(reports), func(r *Report) bool { return r.Items == nil }))
	for i, r := range reports {
		if shown[i] = (shownReport{Report: *r, Position: i}); r.Items != nil {
			d, err := newData(r.Items, maxItems/lists, maxTextBytes/lists)
			if err != nil {
				return err
			}
			encoded, err := json.Marshal(d, encoding)
			if err != nil {
				return err
			}
			shown[i].Data, shown[i].Count = template.JS(encoded), len(d.Items)+d.Omitted
			if d.Omitted > 0 {
				shown[i].Findings = append(r.Findings, Finding{Tone: Unsure, Topic: "This page", Text: fmt.Sprintf(
					"It lists %d of %d %s, the worst first. The figures cover all, and so do --csv and --jsonl.", len(d.Items), shown[i].Count, d.Noun)})
			}
		}
		shown[i].tidy()
	}
	return document().Execute(w, map[string]any{
		"Reports": shown, "Style": template.CSS(style), "Script": template.JS(script),
		// Even if markup got through, nothing but the page's own script and style would take effect.
		"Policy": fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", sourceHash(style), sourceHash(script)),
	})
}

// tidy drops what is empty, bounds the sheets, and makes the links those of the whole page.
func (r *shownReport) tidy() {
	for _, f := range r.Findings {
		r.relink(f.Leads)
	}
	for i := range r.Sections {
		section := &r.Sections[i]
		section.Sheets = slices.DeleteFunc(section.Sheets, func(s Sheet) bool { return len(s.Rows) == 0 })
		for j := range section.Sheets {
			s := &section.Sheets[j]
			s.Total, s.Rows = max(s.Total, len(s.Rows)), s.Rows[:min(len(s.Rows), maxRows)]
			for _, row := range s.Rows {
				r.relink(row)
			}
		}
	}
	r.Sections = slices.DeleteFunc(r.Sections, func(s Section) bool { return len(s.Sheets) == 0 })
}

func (r *shownReport) relink(cells []Cell) {
	for i := range cells {
		switch c := &cells[i]; {
		case strings.HasPrefix(string(c.Link), "report="):
		case r.Items == nil:
			c.Link = ""
		default:
			c.Link = c.Link.From(r.Position)
		}
	}
}

// Address is the link as an href. A Link escapes its values, and after a # nothing can name a scheme.
func (l Link) Address() template.URL { return template.URL("#" + l) }

// sourceHash ends lines as a browser does before it hashes, in case a checkout has changed them.
func sourceHash(source string) string {
	digest := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}
