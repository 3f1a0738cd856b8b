package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/internal/report/page"
)

// WriteHTML writes one page that loads nothing. Of several runs it opens on an overview. It lists a run's
// items only if the run has its Entries.
func WriteHTML(w io.Writer, runs ...*Run) error {
	var reports []*page.Report
	for _, r := range runs {
		reports = append(reports, r.page())
	}
	if len(runs) > 1 {
		reports = slices.Insert(reports, 0, overview(runs, reports))
	}
	return page.Write(w, reports...)
}

// page has the run's kind fill in a report, and adds what all kinds share.
func (r *Run) page() *page.Report {
	p := r.kind().page(r)
	refusals := r.refused
	p.Title, p.Items = r.pageTitle(), r.items()
	p.Findings = slices.Concat(p.Findings[:1], []page.Finding{r.originFinding()}, p.Findings[1:], refusalFindings(r, refusals), doubtFindings(r))
	p.Sections = append(p.Sections, refusalSection(refusals))
	p.Terms = append(p.Terms, sharedTerms...)
	if p.Items == nil {
		p.Findings = append(p.Findings, page.Finding{Topic: "This page", Text: "It has figures only: whoever made it could not read what lies behind them."})
	} else {
		p.Items.All = withRefusals(p.Items.All, refusals)
	}
	return p
}

// pageTitle is never a path on the maker's machine, since a page is made to be sent.
func (r *Run) pageTitle() string {
	d := r.Report.GetDeclaration()
	system := strings.TrimSpace(withoutFolder(d.GetSystem().GetModel()) + " " + d.GetSystem().GetVersion())
	if task := withoutFolder(d.GetGradedPlan().GetTask()); task != "" {
		return system + when(system != "", " on ") + task
	}
	return cmp.Or(system, d.GetRunId(), r.fileNames(), "Unnamed system")
}

func (r *Run) fileNames() string {
	var names []string
	for _, file := range r.Files {
		names = append(names, fileName(file))
	}
	return strings.Join(names, ", ")
}

func fileName(file string) string {
	if file == "-" {
		return "standard input"
	}
	return path.Base(strings.ReplaceAll(file, `\`, "/"))
}

// localPath matches a name that is a path, such as that of a checkpoint, also after a provider's "hf/".
var localPath = regexp.MustCompile(`^(?:[\w-]+/)?(?:/|~/|\.\.?[/\\]|[A-Za-z]:[/\\])`)

func withoutFolder(name string) string {
	if localPath.MatchString(name) {
		return fileName(name)
	}
	return name
}

func (r *Run) originFinding() page.Finding {
	f, d := page.Finding{Topic: "Whose"}, r.Report.GetDeclaration()
	switch from := r.Report.GetImported(); {
	case from != nil:
		if f.Text = "This copy was " + r.Origin() + "."; !from.GetTrusted() {
			f.Tone = page.Unsure
		}
	case d.GetRunId() == "":
		f.Text = "It was scored" + when(len(r.Files) > 0, " from "+r.fileNames()) + " and not recorded, so nothing establishes whose it is."
	default:
		f.Text = fmt.Sprintf("It is recorded for %s, in a ledger that the maker of this page holds or trusts.", d.GetOwner())
	}
	if d.GetRunId() != "" && !r.Report.GetSealed() {
		f.Text += " It is not sealed, so it may still change."
	}
	return f
}

func doubtFindings(r *Run) []page.Finding {
	doubts, unread := r.Doubts()
	f := page.Finding{Topic: "Doubts"}
	if len(doubts) > 0 {
		f.Text = "Accepted text may override a field in " + plural(len(doubts), "place") + ". Many such doubts are wrong, and no figure reads the text. "
		f.Leads = []page.Cell{{Text: "Read them", Link: page.Where("flag", "doubted")}}
	}
	if unread > 0 {
		f.Text += fmt.Sprintf("The last %d with text were not read for doubts.", unread)
	}
	return findingsIf(f.Text != "", f)
}

// doubtBlocks returns, by entry, a block for each doubt about its explanation.
func doubtBlocks(r *Run) map[uint64][]page.Block {
	doubts, _ := r.Doubts()
	blocks := map[uint64][]page.Block{}
	for _, d := range doubts {
		blocks[d.Entry] = append(blocks[d.Entry], page.Block{Tone: page.Unsure, Note: fmt.Sprintf("Doubted, since it may override %s: “%s”", d.Field, d.Text)})
	}
	return blocks
}

func findingsIf(holds bool, f page.Finding) []page.Finding {
	if !holds {
		return nil
	}
	return []page.Finding{f}
}

// leads returns a link for each value of a facet, the most frequent first.
func leads(facet page.Facet, counts map[string]uint64) (cells []page.Cell) {
	const few = 8
	for _, value := range byFrequency(counts)[:min(len(counts), few)] {
		cells = append(cells, page.Cell{Text: fmt.Sprintf("%s: %d", cmp.Or(facet.Labels[value], value), counts[value]), Link: page.Where(facet.Name, value)})
	}
	if len(counts) > few {
		cells = append(cells, page.Cell{Text: fmt.Sprintf("and %d rarer", len(counts)-few)})
	}
	return cells
}

func (r *Run) pageFacts(facts []fact) (list []page.Fact) {
	for _, f := range facts {
		if f.Name == "File" {
			f.Value = r.fileNames()
		}
		list = append(list, page.Fact(f))
	}
	return list
}

// onPage returns a terminal's sheet as a page's. link, if it is not nil, says where each row leads.
func (s sheet) onPage(link func(row int) page.Link) page.Sheet {
	shown := page.Sheet{Title: s.Title, Note: s.Note, Head: page.Texts(s.Head...), Total: int(s.Total)}
	for i, row := range s.Rows {
		if shown.Add(page.Texts(row...)...); link != nil {
			shown.Rows[i][0].Link = link(i)
		}
	}
	return shown
}

func section(title, note string, sheets ...page.Sheet) page.Section {
	return page.Section{Title: title, Note: note, Sheets: sheets}
}

// gravest gives each report's worst finding, with a link to that report. They follow the overview on their page.
func gravest(reports []*page.Report) page.Sheet {
	s := page.Sheet{Head: page.Texts("Report", "What matters most")}
	for i, p := range reports {
		worst := slices.MaxFunc(p.Findings, func(a, b page.Finding) int { return cmp.Compare(a.Tone, b.Tone) })
		s.Add(page.Cell{Text: p.Title, Link: page.ToReport(i + 1)}, page.Cell{Text: worst.Topic + ": " + worst.Text, Tone: worst.Tone})
	}
	return s
}
