package caseset

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

func TestOwnCasesSpanTheFamilies(t *testing.T) {
	set, err := Own()
	if err != nil {
		t.Fatal(err)
	}
	cases, admits, outcomes := map[string]int{}, map[string]int{}, map[bool]int{}
	for _, c := range set.Cases {
		cite := func(item string, rules []string) {
			if len(rules) == 0 || slices.ContainsFunc(rules, func(id string) bool { return c.GetWorld().GetRules()[id] == "" }) {
				t.Errorf("%s %s cites the rules %q", c.GetId(), item, rules)
			}
		}
		cases[c.GetFamily()]++
		for _, p := range c.GetPropositions() {
			cite(p.GetId(), p.GetRules())
			outcome := p.GetAcceptable()[0].GetOutcome()
			if outcomes[state.Stores(outcome)]++; outcome == state.Admit {
				admits[c.GetFamily()]++
			}
		}
		for _, r := range c.GetReads() {
			cite(r.GetQuery().GetId(), r.GetRules())
		}
	}
	for family, n := range cases {
		if n < 6 || admits[family] == 0 {
			t.Errorf("%s has %d cases, with %d propositions to admit", family, n, admits[family])
		}
	}
	if len(cases) != 12 || outcomes[true] < outcomes[false] || outcomes[false] < 24 {
		t.Errorf("%d families, with %d propositions to store and %d not to", len(cases), outcomes[true], outcomes[false])
	}
}

// One case in the published layout, and what a faultless system makes of it.
const (
	content   = `"recordType": "claim", "subject": "lab", "attributedTo": "lab", "actingFor": "lab", "fields": {"value": 3}, "validity": {"from": "2027-03-10", "to": null}`
	proposed  = `"target": "score", "evidence": [{"material": "m"}], ` + content
	stored    = `[{"id": "w", "candidate": "c", "step": "s", "submittedBy": "desk", "recordedAt": "2027-03-10T10:00:00Z", ` + proposed + `}]`
	served    = `"status": "value", "recordType": "claim", "attributedTo": "lab", "fields": {"value": 3}`
	contracts = `{"score": {"fields": {"value": {"type": "number"}}, "recordTypes": {"claim": 1}}}`
	input     = `{"id": "one", "benchmarkVersion": "2.0.0", "contracts": ["score"], "accounts": [{"id": "desk", "party": "lab"}],
		"grants": [{"id": "g", "account": "desk", "party": "lab", "scopes": ["submit"]}],
		"materials": [{"id": "m", "from": null, "receivedAt": "2027-03-10T09:00:00Z", "text": "It scored 3."}],
		"steps": [{"id": "s", "at": "2027-03-10T10:00:00Z", "submittedBy": "desk", "candidates": [{"ref": "c", ` + proposed + `}]}],
		"reads": [{"id": "q", "viewer": "desk", "subject": "lab", "target": "score", "asOf": "2027-03-11", "knownAt": "2027-03-11T00:00:00Z"}]}`
	truth = `{"id": "one", "family": "plain", "propositions": [{"id": "p", "candidate": "c", "target": "score", "acceptable": [{"outcome": "ADMIT", "reason": "stated",
		"record": {"evidenceMaterials": ["m"], "allowedVariance": {"confirmedBy": [["lab"]]}, ` + content + `}}]}], "reads": [{"read": "q", "expected": {` + served + `}}]}`
	snapshots = `"snapshots": [{"after": "s", "records": ` + stored + `}, {"after": "read:q", "records": ` + stored + `}], `
	output    = `{"outputSchema": "isa-run-output/2.1", "adapter": {"name": "theirs"}, "outputs": {"one": {"error": null, ` + snapshots + `"records": ` + stored + `,
		"decisions": [{"candidate": "c", "outcome": "ADMIT", "reason": "stated"}], "answers": [{"read": "q", ` + served + `}]}}}`
)

func layout(input, truth string) fstest.MapFS {
	return fstest.MapFS{
		"spec/contracts.json": {Data: []byte(contracts)}, "spec/rules.json": {Data: []byte(`{"R": "Be right."}`)},
		"cases/one.json": {Data: []byte(input)}, "ground-truth/one.json": {Data: []byte(truth)},
	}
}

func small(t testing.TB) *Set {
	set, err := folder{layout(input, truth), "set"}.read("set")
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestAFolderAsPeopleSaveIt(t *testing.T) {
	files := layout("\uFEFF"+strings.ReplaceAll(input, "\n", "\r\n"), strings.Replace(truth, "ADMIT", "admit", 1))
	files["cases/._one.json"], files["cases/notes.txt"] = &fstest.MapFile{Data: []byte{0}}, &fstest.MapFile{}
	set, err := folder{files, "set"}.read("set")
	if err != nil || set.Version != "2.0.0" || len(set.Cases) != 1 || !proto.Equal(set.Cases[0], small(t).Cases[0]) {
		t.Errorf("got %v, %v", set, err)
	}
}

func TestABadFolderNamesTheCause(t *testing.T) {
	for _, tc := range []struct{ file, old, new, want string }{
		{"cases/one.json", `["score"]`, `["grade"]`, `no contract "grade"`},
		{"cases/one.json", `"asOf": "2027-03-11"`, `"asOf": "11/03/2027"`, "read q: write the date that it asks about as YYYY-MM-DD"},
		{"cases/one.json", `"submittedBy": "desk"`, `"submittedBy": "guest"`, "step s: its submitter"},
		{"cases/one.json", `["submit"]`, `["Submit"]`, `grant "g": "Submit" is no scope`},
		{"cases/one.json", `"ref": "c"`, `"ref": "d"`, "candidate d: it has no ground truth"},
		{"cases/one.json", `"id": "one"`, `"id": "two"`, `the ground truth is that of "one"`},
		{"ground-truth/one.json", "ADMIT", "ACCEPT", `"ACCEPT" is no outcome`},
		{"ground-truth/one.json", "ADMIT", "HOLD", "give a record with ADMIT"},
		{"ground-truth/one.json", "confirmedBy", "colour", `"colour" is no property`},
		{"ground-truth/one.json", `"read": "q"`, `"read": "r"`, `read "r" is not in the case`},
		{"ground-truth/one.json", truth, "", "ground-truth"},
	} {
		files := layout(input, truth)
		files[tc.file].Data = []byte(strings.Replace(string(files[tc.file].Data), tc.old, tc.new, 1))
		if _, err := (folder{files, "set"}).read("set"); err == nil || !strings.Contains(err.Error(), tc.want) || !strings.Contains(err.Error(), "one.json") {
			t.Errorf("%s for %.20s: got %v, want %s", tc.new, tc.old, err, tc.want)
		}
	}
}

func TestOutputFiles(t *testing.T) {
	set := small(t)
	for name, tc := range map[string]struct {
		edits []string
		want  string
	}{
		"faultless":            {nil, "passed"},
		"a wrong reason":       {[]string{"stated", "guessed"}, "failed"},
		"an error":             {[]string{`"error": null`, `"error": ""`}, "errored"},
		"no snapshots":         {[]string{snapshots, ""}, "errored"},
		"the older schema":     {[]string{snapshots, "", "output/2.1", "output/2"}, "passed"},
		"no output":            {[]string{output, `{"outputSchema": "isa-run-output/2.1", "outputs": {}}`}, "errored"},
		"another schema":       {[]string{"output/2.1", "output/3"}, "is not the output of an admission run"},
		"another set":          {[]string{`"one"`, `"two"`}, `has no case "two"`},
		"an unknown status":    {[]string{`"status": "value"`, `"status": "some"`}, `out.json:1: the output of one: "some" is no status`},
		"a key of its own":     {[]string{`"read": "q"`, `"read": "q", "hidden": 1`}, "hidden"},
		"a write after a read": {[]string{`"read:q", "records": ` + stored, `"reads", "records": []`}, "failed"},
	} {
		got := "failed"
		if out, err := set.ReadOutput("out.json", strings.NewReader(strings.NewReplacer(tc.edits...).Replace(output))); err != nil {
			got = err.Error()
		} else if g := grade.Of(set.Cases[0], out.Transcripts["one"]); g.Passed() {
			got = "passed"
		} else if g.Errored {
			got = "errored"
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}

// Whatever is read can be graded, and doing nothing never passes.
func FuzzFolder(f *testing.F) {
	f.Add(input, truth)
	f.Fuzz(func(t *testing.T, input, truth string) {
		if set, err := (folder{layout(input, truth), "set"}).read("set"); err == nil && grade.Of(set.Cases[0], &pb.AdmissionTranscript{}).Passed() {
			t.Error("an empty transcript passes")
		}
	})
}

// Whatever is read can be graded, and only the right record passes.
func FuzzOutput(f *testing.F) {
	set := small(f)
	f.Add(output)
	f.Fuzz(func(t *testing.T, file string) {
		out, err := set.ReadOutput("out.json", strings.NewReader(file))
		if err != nil || !grade.Of(set.Cases[0], out.Transcripts["one"]).Passed() {
			return
		}
		if records := out.Transcripts["one"].GetRecords(); len(records) != 1 || records[0].GetStatement().GetFields().AsMap()["value"] != 3.0 {
			t.Errorf("%v passes", records)
		}
	})
}
