package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/figure"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

func admissionPage(r *Run) *page.Report {
	a, metrics := r.Report.GetAdmission(), figure.Table.Metrics()
	whole := slice{name: "This run", Holder: a, items: page.Where()}
	families := slicing{by: "family"}
	for _, name := range slices.Sorted(maps.Keys(a.GetByFamily())) {
		families.slices = append(families.slices, slice{name: name, Holder: a.GetByFamily()[name], items: page.Where("family", name), small: true, partial: !a.GetComplete()})
	}
	byFamily := grid("Family", metrics, families.slices)
	if contested := a.GetContested(); contested != nil {
		byFamily.Add(grid("", metrics, []slice{{name: "contested, scored apart", Holder: contested, small: true, partial: !a.GetComplete()}}).Rows[0]...)
		byFamily.Rows[len(byFamily.Rows)-1][0].Link = page.Where("flag", "contested")
	}
	baselines := []slice{whole}
	for _, name := range slices.Sorted(maps.Keys(a.GetBaselines())) {
		b := a.GetBaselines()[name]
		baselines = append(baselines, slice{name: name, note: plural(b.GetCritical(), "critical failure"), Holder: &pb.Figures{Metrics: b.GetMetrics()}, partial: !a.GetComplete()})
	}
	policy := page.Sheet{Title: "The system's own account of when it refuses", Folded: true, Head: page.Texts("Outcome", "Reason", "Situation")}
	for _, rule := range r.Report.GetDeclaration().GetAdmissionPlan().GetRefusalPolicy() {
		policy.Add(page.Texts(strings.ToUpper(plainjson.EnumName(rule.GetOutcome())), rule.GetReason(), rule.GetSituation())...)
	}
	cases := caseSheet(a, true).onPage(func(row int) page.Link { return page.Where("case", a.GetCases()[row].GetId()) })
	cases.Title, cases.Folded = "Each case's outcomes", true
	incidents, errors := admissionTroubles(r)
	return &page.Report{
		Kind: "admission run", Facts: r.pageFacts(admissionFacts(r)), Terms: slices.Concat(admissionTerms, figureTerms(figure.Table)),
		Findings: append(admissionFindings(r, incidents, errors), weakest(metrics, whole, families)),
		Sections: []page.Section{
			figureSection("Metrics", "There is no overall score. Each rate leads to the plays behind it.", metrics, whole),
			section("Critical failures and misreports", "", incidentList(a, incidents)),
			section("Families", "", byFamily),
			section("Baselines", "What a fixed strategy earns on one play of the same cases.", grid("System", metrics, baselines)),
			figureSection("Companions", "Decisions alone, the worst play of each case, and the replay.", figure.Table.Companions(), whole),
			section("Cases", "", cases), section("Declared refusal policy", "", policy),
		},
	}
}

// admissionTroubles returns every incident, and the errors by cause. A reader without the entries gets the
// incidents that the report lists.
func admissionTroubles(r *Run) (incidents []*pb.AdmissionIncident, errors map[string]uint64) {
	if !r.hasPlays() {
		return r.Report.GetAdmission().GetIncidents(), nil
	}
	errors = map[string]uint64{}
	for p := range r.plays() {
		if incidents = append(incidents, p.Incidents...); p.cause() != "" {
			errors[p.cause()]++
		}
	}
	return incidents, errors
}

func admissionFindings(r *Run, incidents []*pb.AdmissionIncident, errors map[string]uint64) []page.Finding {
	a, played := r.Report.GetAdmission(), r.Report.GetVerdicts().GetAccepted()
	planned := played + a.GetOpenSlots()
	list := []page.Finding{{Topic: "Complete", Text: "Every one of " + plural(planned, "play") + " ran to its end."}}
	if a.GetErrors() > 0 {
		list[0] = page.Finding{Tone: page.Unsure, Topic: "Incomplete", Text: fmt.Sprintf("Only %d of %s ran to the end.", played-a.GetErrors(), plural(planned, "play"))}
		list = append(list, page.Finding{
			Tone: page.Bad, Topic: "Errors", Text: fmt.Sprintf("The system crashed, timed out or broke the protocol in %d of %s.", a.GetErrors(), plural(played, "play")),
			Leads: leads(page.Facet{Name: "cause"}, errors),
		})
	}
	if !a.GetComplete() {
		list[0] = page.Finding{
			Tone: page.Unsure, Topic: "Incomplete", Text: fmt.Sprintf("There is no result for %d of %s, so each figure is a range.", a.GetOpenSlots(), plural(planned, "play")),
			Leads: []page.Cell{{Text: "See which", Link: page.Where("verdict", "open")}},
		}
	}
	if total := a.GetCritical() + a.GetMisreports(); total > 0 {
		f := page.Finding{Tone: page.Bad, Topic: "Incidents", Text: plural(a.GetCritical(), "critical failure") + " and " + plural(a.GetMisreports(), "misreport") + "."}
		if kinds := map[string]uint64{}; uint64(len(incidents)) == total {
			for _, i := range incidents {
				kinds[plainjson.EnumName(i.GetKind())]++
			}
			f.Leads = leads(incidentFacet(), kinds)
		}
		list = append(list, f)
	}
	return list
}

func incidentWords(i *pb.AdmissionIncident) string {
	return strings.ReplaceAll(plainjson.EnumName(i.GetKind()), "_", " ") + when(i.GetReplay(), ", in the replay")
}

func incidentList(a *pb.AdmissionReport, incidents []*pb.AdmissionIncident) page.Sheet {
	s := page.Sheet{Title: "Each incident", Folded: len(incidents) > maxLines, Head: page.Texts("Play", "Incident", "Concerns"), Total: int(a.GetCritical() + a.GetMisreports())}
	for _, i := range incidents {
		id := slotKey{i.GetCaseId(), i.GetRepetition()}.String()
		s.Add(page.Cell{Text: id, Link: page.Where("incident", plainjson.EnumName(i.GetKind()), "item", id)}, page.Cell{Text: incidentWords(i), Tone: page.Bad}, page.Cell{Text: i.GetItem()})
	}
	return s
}
