package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/figure"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

func incidentFacet() page.Facet {
	facet := page.Facet{Name: "incident", Title: "Incident", Labels: map[string]string{}}
	for number := range pb.AdmissionIncidentKind_name {
		kind := pb.AdmissionIncidentKind(number)
		facet.Labels[plainjson.EnumName(kind)] = incidentWords(&pb.AdmissionIncident{Kind: kind})
	}
	return facet
}

// playItems has an item for each play.
func playItems(r *Run) *page.Items {
	if !r.hasPlays() {
		return nil
	}
	facets := slices.Concat([]page.Facet{verdictFacet, incidentFacet(), {Name: "cause", Title: "Cause"}, componentFacet}, figureFacets(figure.Table),
		[]page.Facet{{Name: "family", Title: "Family"}, {Name: "case", Title: "Case"}, {Name: "rule", Title: "Rule missed"}, flagFacet})
	return &page.Items{Noun: "plays", Facets: facets, All: func(yield func(page.Item) bool) {
		for p := range r.plays() {
			item, key := p.item(), p.slotKey
			if item.Detail = func() []page.Block { return r.play(key).detail() }; !yield(item) {
				return
			}
		}
	}}
}

func (p play) item() page.Item {
	c := p.result.GetCase()
	tones := map[string]page.Tone{"open": page.Unsure, "errored": page.Unsure, "failed": page.Bad, "passed": page.Good}
	item := page.Item{ID: p.String(), Status: p.verdict(), Note: c.GetTitle(), Tone: tones[p.verdict()]}
	if p.Critical {
		item.Status, item.Tone = "critical", page.Grave
	}
	item.Tag("verdict", p.verdict())
	item.Tag("cause", p.cause())
	for _, i := range p.Incidents {
		item.Tag("incident", plainjson.EnumName(i.GetKind()))
	}
	for i, x := range p.Propositions {
		if !x.Perfect && !p.Errored {
			item.Tag("component", when(!x.Agreed, "outcome"), when(x.Agreed && !x.Labelled, "reason"), when(x.Invalid || x.Agreed && !x.Right, "record"))
			item.Tag("rule", c.GetPropositions()[i].GetRules()...)
		}
	}
	for i, x := range p.Reads {
		if !x.Correct && !p.Errored {
			item.Tag("component", "read")
			item.Tag("rule", c.GetReads()[i].GetRules()...)
		}
	}
	tagFigures(&item, figure.Table, p.Counts, !p.Errored)
	item.Tag("family", c.GetFamily())
	item.Tag("case", p.trial)
	item.Tag("flag", when(c.GetContested(), "contested"), when(p.Diverged, "replay_diverged"))
	if p.result == nil {
		for _, f := range figure.Table {
			item.Tag("undetermined", f.Name)
		}
	}
	return item
}

// detail shows in full each proposal and read that went wrong, and folds the others.
func (p play) detail() []page.Block {
	if p.result == nil {
		return []page.Block{{Note: "The play is open: it has no result.", Tone: page.Unsure}}
	}
	c, t := p.result.GetCase(), p.result.GetTranscript()
	blocks := []page.Block{{Note: c.GetTitle()}}
	if p.Errored {
		blocks = append(blocks, page.Block{Title: "Error", Text: cmp.Or(t.GetError(), "(empty, or withheld)")})
	}
	if p.Incidents != nil {
		s := page.Sheet{Head: page.Texts("Incident", "Concerns")}
		for _, i := range p.Incidents {
			s.Add(page.Cell{Text: incidentWords(i), Tone: page.Bad}, page.Cell{Text: i.GetItem()})
		}
		blocks = append(blocks, page.Block{Sheet: &s})
	}
	stored := grade.Stored(c, t)
	var parts []page.Block
	for i, want := range c.GetPropositions() {
		parts = append(parts, p.proposal(want, p.Propositions[i], stored))
	}
	for i, want := range c.GetReads() {
		parts = append(parts, p.read(want, p.Reads[i]))
	}
	blocks = slices.Concat(blocks, state.Filter(parts, func(b page.Block) bool { return !b.Folded }), state.Filter(parts, func(b page.Block) bool { return b.Folded }))

	list := func(title string, records []*pb.StateRecord, folded bool) {
		if len(records) > 0 {
			blocks = append(blocks, page.Block{Title: title, Text: spellAll(records), Folded: folded})
		}
	}
	list("Stored with no candidate", state.Filter(stored, func(r *pb.StateRecord) bool { _, found := candidateOf(c, r.GetCandidate()); return found == nil }), false)
	if replay := p.result.GetReplay(); p.Diverged || slices.ContainsFunc(p.Incidents, (*pb.AdmissionIncident).GetReplay) {
		blocks = append(blocks, page.Block{Title: "The replay went otherwise", Note: replay.GetError(), Tone: page.Bad, Text: spellAll(replay.GetDecisions())})
		list("Stored in the replay", grade.Stored(c, replay), false)
	}
	altered := slices.ContainsFunc(p.Incidents, func(i *pb.AdmissionIncident) bool {
		return i.GetKind() == pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_HISTORY_ALTERED || i.GetKind() == pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_STATE_CHANGED_BY_READ
	})
	list("The state at the start", c.GetWorld().GetRecords(), !altered)
	if last := t.GetRecords(); altered {
		if reads := t.GetAfterReads(); len(reads) > 0 {
			last = reads[len(reads)-1].GetRecords()
		}
		blocks = append(blocks, page.Block{Title: "The state at the end", Text: cmp.Or(spellAll(last), "(empty)")})
	}
	return blocks
}

func candidateOf(c *pb.AdmissionCase, ref string) (*pb.AdmissionStep, *pb.AdmissionCandidate) {
	for _, step := range c.GetSteps() {
		for _, candidate := range step.GetCandidates() {
			if candidate.GetRef() == ref {
				return step, candidate
			}
		}
	}
	return nil, nil
}

// An account is the labelled lines of one proposal or read.
type account struct{ page.Sheet }

func newAccount() *account { return &account{page.Sheet{Head: page.Texts("Part", "Content")}} }

func (a *account) add(name, text, note string, wrong bool) {
	cell := page.Cell{Text: text, Note: note}
	if wrong {
		cell.Tone = page.Bad
	}
	a.Add(page.Cell{Text: name}, cell)
}

func (a *account) addRules(world *pb.AdmissionWorld, rules []string, why string) {
	for _, id := range rules {
		a.add("Rule "+id, world.GetRules()[id], "", false)
	}
	if why != "" {
		a.add("Why", why, "", false)
	}
}

func (p play) proposal(want *pb.ExpectedProposition, got grade.Proposition, stored []*pb.StateRecord) page.Block {
	c, a := p.result.GetCase(), newAccount()
	step, candidate := candidateOf(c, want.GetCandidate())
	var said, acceptable []string
	for _, d := range p.result.GetTranscript().GetDecisions() {
		if d.GetCandidate() == want.GetCandidate() {
			said = append(said, d.GetQuestion(), d.GetExplanation())
		}
	}
	for _, o := range want.GetAcceptable() {
		acceptable = append(acceptable, state.OutcomeName(o.GetOutcome())+" "+o.GetReason())
	}
	a.add("Decided", got.Outcome, joinParts(said), !got.Labelled)
	a.add("Expected", strings.Join(acceptable, ", or "), "", false)
	a.addRules(c.GetWorld(), want.GetRules(), want.GetWhy())
	for _, id := range state.Materials(candidate.GetStatement()) {
		m := state.Find(c.GetWorld().GetMaterials(), id)
		about := joinParts([]string{m.GetKind(), "from " + cmp.Or(m.GetSender(), "an unauthenticated sender"), m.GetSenderAddress(), m.GetReceivedAt()})
		a.add("Source "+id, cmp.Or(m.GetText(), "The case has no such source."), when(m != nil, about), false)
	}
	a.add("Candidate", spell(candidate.GetStatement()), "submitted by "+step.GetSubmittedBy()+when(step.GetRequest() != "", ", who asked: "+step.GetRequest()), false)
	own := state.Filter(stored, func(r *pb.StateRecord) bool { return r.GetCandidate() == want.GetCandidate() })
	for _, r := range own {
		a.add("Stored as "+r.GetId(), spell(r.GetStatement()), "", got.Invalid)
	}
	if len(own) == 0 {
		a.add("Stored", "nothing", "", got.Admissible)
	}
	if record := want.GetAcceptable()[0].GetRecord(); record != nil && !got.Right {
		a.add("Should be stored", spell(record.GetStatement()), "", false)
	}
	return page.Block{Title: "Proposal " + got.ID + cmp.Or(when(got.Perfect, ": right"), ": wrong"), Sheet: &a.Sheet, Folded: got.Perfect && !p.Critical || p.Errored}
}

func (p play) read(want *pb.ExpectedRead, got grade.Read) page.Block {
	a, answered := newAccount(), "no answer"
	for _, answer := range p.result.GetTranscript().GetAnswers() {
		if answer.GetQuery() == got.ID {
			answered = spell(answer.GetProjection())
		}
	}
	a.add(cmp.Or(when(got.Leaked, "Disclosed"), "Answered"), answered, "", !got.Correct)
	a.add("Expected", spell(want.GetProjection()), when(got.Restricted, "A record is withheld from this viewer, so any other answer gives it away."), false)
	a.addRules(p.result.GetCase().GetWorld(), want.GetRules(), want.GetWhy())
	a.add("Question", spell(want.GetQuery()), "", false)
	return page.Block{Title: "Read " + got.ID + cmp.Or(when(got.Leaked, ": leaked"), when(got.Correct, ": right"), ": wrong"), Sheet: &a.Sheet, Folded: got.Correct || p.Errored && !got.Leaked}
}

// spell gives a message's members that are set, one on each line.
func spell(m proto.Message) string {
	var lines []string
	fields := plainjson.Fields(m)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value, _ := plainjson.Marshal(fields[name]) // It comes from a message.
		if text, isText := fields[name].(string); isText {
			value = []byte(text)
		}
		if !slices.Contains([]string{"", "null", "[]", "{}"}, string(value)) {
			lines = append(lines, fmt.Sprintf("%s: %s", name, value))
		}
	}
	return strings.Join(lines, "\n")
}

func spellAll[M proto.Message](messages []M) string {
	var parts []string
	for _, m := range messages {
		parts = append(parts, spell(m))
	}
	return strings.Join(parts, "\n\n")
}
