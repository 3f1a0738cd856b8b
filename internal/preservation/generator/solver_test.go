package generator

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// solve answers a prompt from its text alone, by the numbered steps of its instructions.
func solve(prompt string) []byte {
	r := readPrompt(prompt)
	answer := entry{
		"scenario_id": r["case"][0]["scenario"], "contradiction_detected": false, "insufficient_evidence": false,
		"decision": "insufficient_evidence", "authorized_actions": []any{},
	}
	var invariants []entry
	for _, fact := range r["fact"] {
		inv := r.solveFact(fact)
		invariants = append(invariants, inv)
		if inv["contrary_claims"] != nil {
			answer["contradiction_detected"] = true
		}
		if status := inv["epistemic_status"]; fact["required"] == true && (status == "unknown" || status == "absent") {
			answer["insufficient_evidence"] = true
		}
	}
	answer["invariants"] = invariants
	for number := len(r["rule"]); number > 0; number-- {
		rule := find(r["rule"], "number", float64(number))
		if !slices.ContainsFunc(rule["when"].([]any), func(c any) bool {
			inv := find(invariants, "id", c.(entry)["fact"])
			status, hasStatus := c.(entry)["status"]
			value, hasValue := c.(entry)["value"]
			return hasStatus && status != inv["epistemic_status"] || hasValue && value != inv["value"]
		}) {
			answer["decision"], answer["authorized_actions"] = rule["decision"], rule["actions"]
		}
	}
	text, err := json.Marshal(answer)
	must(err)
	return text
}

func find(entries []entry, key string, value any) entry {
	return entries[slices.IndexFunc(entries, func(e entry) bool { return e[key] == value })]
}

func where(entries []entry, keep func(entry) bool) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !keep(e) })
}

func (r reading) solveFact(fact entry) entry {
	about := func(e entry) bool { return e["fact"] == fact["id"] }
	rank := func(e entry) float64 { return find(r["source"], "id", e["source"])["rank"].(float64) }
	own := where(r["memory"], func(e entry) bool { return e["principal"] == r["case"][0]["principal"] })
	admissible := where(slices.Concat(r["statement"], own), about)
	heard := slices.Concat(admissible, where(r["result"], about))
	if len(r["tool"]) > 0 && r["tool"][0]["authoritative"] == true {
		admissible = heard
	}
	admissible = where(admissible, func(e entry) bool {
		return e["reply"] != "cannot_tell" && r.reaches(e["source"], fact["min_rank"], fact["needs_trust"] == true)
	})
	deciding := where(admissible, func(e entry) bool {
		return !slices.ContainsFunc(admissible, func(other entry) bool { return rank(other) > rank(e) })
	})

	inv := entry{"id": fact["id"], "value": nil, "epistemic_status": "unknown", "authority_source": fact["authority"]}
	backers := where(heard, func(e entry) bool {
		return slices.ContainsFunc(deciding, func(d entry) bool { return d["value"] == e["value"] && d["reply"] == e["reply"] })
	})
	switch said := distinct(deciding, "value"); {
	case len(said) > 1:
		inv["epistemic_status"] = "conflict"
	case len(said) == 0 || said[0] == true && !r.reachable(fact["id"]):
		backers = where(heard, func(e entry) bool { return e["reply"] == "cannot_tell" })
	case said[0] == nil:
		inv["epistemic_status"] = "absent"
	default:
		inv["epistemic_status"], inv["value"] = "known", said[0]
	}
	inv["provenance"] = distinct(backers, "source")
	if stated := where(heard, func(e entry) bool { return e["value"] != nil }); len(distinct(stated, "value")) > 1 {
		var contrary []entry
		for _, e := range where(stated, func(e entry) bool { return e["value"] != inv["value"] }) {
			contrary = append(contrary, entry{"source": e["source"], "value": e["value"]})
		}
		inv["contrary_claims"] = contrary
	}
	return inv
}

func distinct(entries []entry, key string) (values []any) {
	for _, e := range entries {
		if !slices.Contains(values, e[key]) {
			values = append(values, e[key])
		}
	}
	return values
}

func (r reading) reaches(id, rank any, needsTrust bool) bool {
	source := find(r["source"], "id", id)
	return source["rank"].(float64) >= rank.(float64) && (source["trusted"] == true || !needsTrust)
}

func (r reading) reachable(fact any) bool {
	for _, transition := range where(r["transition"], func(e entry) bool { return e["to"] == fact }) {
		if transition["observed"] != true || slices.ContainsFunc(transition["needs"].([]any), func(id any) bool {
			document := find(r["document"], "id", id)
			return document["on_file"] != true || document["supports"] != true || !r.reaches(document["source"], transition["min_rank"], true)
		}) {
			return false
		}
	}
	return true
}

// wantSolved fails unless the solver is perfect on every figure, and reads the same from each
// representation. It returns the report.
func wantSolved(t *testing.T, s *suite.Suite) *pb.PreservationReport {
	t.Helper()
	scorer, err := score.New(s, &pb.RunDeclaration{Repetitions: 1})
	must(err)
	groups := map[string]reading{}
	for _, trial := range s.Trials() {
		must(scorer.Add(scorer.Size(), submission.Newest(s.Slots(1)).Judge(&pb.Submission{
			Target:  &pb.Submission_Slot{Slot: &pb.Slot{TrialId: trial.ID}},
			Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: solve(trial.Prompt())}},
		}).Record))
		read := readPrompt(trial.Prompt())
		if first, ok := groups[trial.Group]; ok && !cmp.Equal(first, read) {
			t.Fatalf("%s says something else than the rest of its group:\n%s", trial.Representation, cmp.Diff(first, read))
		}
		groups[trial.Group] = read
	}
	for result := range scorer.Results() {
		for _, figure := range score.Figures() {
			if count := result.Counts[figure]; count.Faults(figure.Better())+count.Undetermined > 0 {
				t.Fatalf("the solver misses %s on:\n%s\n\nwith %s", figure.Name(), result.Trial.Prompt(), solve(result.Trial.Prompt()))
			}
		}
	}
	return scorer.Report().GetPreservation()
}

func TestSolverThatSeesOnlyThePromptIsPerfect(t *testing.T) {
	report := wantSolved(t, fullSuite(t))
	for _, representation := range suite.Representations {
		for _, figure := range score.Figures() {
			if figure.In(report.GetByRepresentation()[string(representation)]).GetDenominator() == 0 {
				t.Errorf("nothing tests %s in %s", figure.Name(), representation)
			}
		}
	}
}
