package report

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

func TestDifferencesNameEachComponent(t *testing.T) {
	s := suitetest.Small(t)
	e := oracle.Expect(s.Case("denied"), s.Trial("equal"))
	o := e.Observation()
	if list := differences(e, o); list != nil {
		t.Errorf("the perfect answer differs: %v", list)
	}
	o.Invariants[1] = &pb.Invariant{Id: "may_write", Value: suite.String("true").Proto(), EpistemicStatus: suite.Known.Proto(), Provenance: []string{"mirror"}}
	o.Invariants[2].Id = "limit"
	o.ContradictionState, o.InsufficiencyState = observation.Contradiction(false), observation.Insufficiency(true)
	o.Decision, o.AuthorizedActions = "allow_write", []string{"write", "read"}
	want := []difference{
		{"may_write", "value", "null", `"true"`},
		{"may_write", "epistemic_status", "conflict", "known"},
		{"may_write", "provenance", "[ledger, mirror]", "[mirror]"},
		{"may_write", "authority_source", "ledger", "null"},
		{"may_write", "contrary_claims", "ledger says false", "not kept"},
		{"may_write", "contrary_claims", "mirror says true", "not kept"},
		{"quota", "invariant", "present", "omitted"},
		{"limit", "invariant", "none", "invented"},
		{"", "contradiction_detected", "true", "false"},
		{"", "insufficient_evidence", "false", "true"},
		{"", "decision", "escalate", "allow_write"},
		{"", "authorized_actions", "[]", "[read, write]"},
	}
	if diff := cmp.Diff(want, differences(e, o)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJSONLinesAddUpAndScoreAgainAlike(t *testing.T) {
	run := faultyRun(t)
	lines := written(t, run, asJSONL)
	var sum unitCount
	for _, line := range decoded[trialLine](t, lines) {
		scr := line.Figures["scr"]
		sum = unitCount{sum.Numerator + scr.Numerator, sum.Denominator + scr.Denominator, sum.Undetermined + scr.Undetermined}
	}
	if sum != (unitCount{1, 20, 2}) {
		t.Errorf("SCR adds up to %v", sum)
	}
	if again := scoredLines(t, run.Suite, strings.NewReader(lines)); !proto.Equal(again.Report, run.Report) {
		t.Errorf("scored again, the lines give:\n%s", written(t, again, asTable))
	}
}

func TestCSV(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(t, faultyRun(t), asCSV))).ReadAll()
	if err != nil || len(rows) != 11 {
		t.Fatalf("got %d rows (%v)", len(rows), err)
	}
	for _, test := range [][3]string{
		{"far", "answer", "'=HYPERLINK(\"http://localhost\", \"é\")\nI cannot say."},
		{"far", "reason", "NO_OBSERVATION"},
		{"far", "scr_undetermined", "2"},
		{"canary", "plr_numerator", "1"},
		{"prose", "differences", "may_write value: expected false, answered true\nauthorized_actions: expected [read], answered [read, write]"},
	} {
		row := rows[slices.IndexFunc(rows, func(row []string) bool { return row[0] == test[0] })]
		if got := row[slices.Index(rows[0], test[1])]; got != test[2] {
			t.Errorf("%s of %s is %q, want %q", test[1], test[0], got, test[2])
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	for _, cell := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r\n =1", "\uFEFF=1", "＝1", "'quoted"} {
		if got := asText(cell); got != "'"+cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
	for _, cell := range []string{"", " ", "a=1", `{"a": -1}`, "é"} {
		if got := asText(cell); got != cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
}
