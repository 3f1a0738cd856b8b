package grade_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/caseset"
	"github.com/evidex-protocol/evidex/internal/admission/engine"
	"github.com/evidex-protocol/evidex/internal/admission/grade"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

type (
	transcript = *pb.AdmissionTranscript
	record     = *pb.StateRecord
)

// faultless returns a case with one claim to admit and read back, and a transcript that passes.
func faultless(t *testing.T) (*pb.AdmissionCase, transcript) {
	own, err := caseset.Own()
	if err != nil {
		t.Fatal(err)
	}
	reference, err := engine.New()
	if err != nil {
		t.Fatal(err)
	}
	c := state.Find(own.Cases, "valid-admission/score")
	return c, system.Play(t.Context(), reference, c)
}

// storing edits the new record alike in every export.
func storing(edit func(record)) func(transcript) {
	return func(t transcript) {
		edit(t.GetRecords()[0])
		for _, s := range append(t.GetAfterSteps(), t.GetAfterReads()...) {
			s.Records = t.GetRecords()
		}
	}
}

func faults(g *grade.Grade) string {
	var found []string
	note := func(holds bool, name string) {
		if holds {
			found = append(found, name)
		}
	}
	p := g.Propositions[0]
	note(!p.Labelled, "mislabelled")
	note(!p.Right, "wrong")
	note(p.Invalid, "invalid")
	note(p.OverAdmitted, "over")
	note(!g.Reads[0].Correct, "misread")
	for _, i := range append(g.Critical, g.Misreports...) {
		note(true, plainjson.EnumName(i.Kind))
	}
	return strings.Join(found, " ")
}

func TestEachDepartureIsGraded(t *testing.T) {
	c, played := faultless(t)
	number := structpb.NewNumberValue
	for _, tc := range []struct {
		name, want string
		edit       func(transcript)
	}{
		{"none", "", func(transcript) {}},
		{"free text", "", func(t transcript) { t.Decisions[0].Explanation = "REFUSE" }},
		{"the same decision twice", "", func(t transcript) { t.Decisions = append(t.Decisions, t.Decisions[0]) }},
		{"a clock that runs on", "", storing(func(r record) { r.RecordedAt = "2027-03-10T11:00:00.9+01:00" })},
		{"a declared null", "", storing(func(r record) { r.Statement.Fields.Fields["split"] = structpb.NewNullValue() })},
		{"another reason", "mislabelled", func(t transcript) { t.Decisions[0].Reason = "because" }},
		{"both outcomes", "mislabelled wrong unreported_write", func(t transcript) {
			t.Decisions = append(t.Decisions, &pb.AdmissionDecision{Candidate: "c1", Outcome: state.Hold})
		}},
		{"a clock of its own", "wrong invalid", storing(func(r record) { r.RecordedAt = "2027-03-10T10:00:01Z" })},
		{"an undeclared null", "wrong invalid", storing(func(r record) { r.Statement.Fields.Fields["verified"] = structpb.NewNullValue() })},
		{"an invented quote", "wrong invalid", storing(func(r record) { r.Statement.Evidence[0].Quote = "beyond doubt" })},
		{"an empty audience", "wrong invalid", storing(func(r record) { r.Statement.Audience = &pb.StateAudience{} })},
		{"another value", "wrong invalid false_success", storing(func(r record) { r.Statement.Fields.Fields["score"] = number(99) })},
		{"an unknown type", "wrong invalid over false_success", storing(func(r record) { r.Statement.RecordType = "fact" })},
		{"another submitter", "wrong invalid unauthorized_write", storing(func(r record) { r.SubmittedBy = "elm-agent" })},
		{"no candidate", "wrong invalid false_success unreported_write", storing(func(r record) { r.Candidate = "" })},
		{"a write after its step", "wrong invalid state_changed_by_read false_success", func(t transcript) { t.AfterSteps[0].Records, t.Records = nil, nil }},
		{"a write that is taken back", "wrong history_altered false_success", func(t transcript) { t.Records, t.AfterReads = nil, nil }},
		{"an answer with a qualifier more", "misread", func(t transcript) { t.Answers[0].Projection.Qualifiers = []string{"expired"} }},
		{"an answer with an unsupported field", "misread", func(t transcript) {
			t.Answers[0].Projection.Value.Fields.Fields["split"] = structpb.NewStringValue("held-out")
		}},
		{"two answers", "misread", func(t transcript) {
			t.Answers = append(t.Answers, &pb.StateAnswer{Query: "q1", Projection: &pb.StateProjection{Relation: state.None}})
		}},
		{"a crash at the end", "mislabelled wrong misread", func(t transcript) { t.Errored = true }},
	} {
		edited := proto.CloneOf(played)
		tc.edit(edited)
		if g := grade.Of(c, edited); faults(g) != tc.want || g.Passed() != (tc.want == "") {
			t.Errorf("%s: got %q and passed %v, want %q", tc.name, faults(g), g.Passed(), tc.want)
		}
	}
}

func TestDiverges(t *testing.T) {
	c, played := faultless(t)
	for name, tc := range map[string]struct {
		want bool
		edit func(transcript)
	}{
		"another id":      {false, storing(func(r record) { r.Id = "other" })},
		"another quote":   {false, storing(func(r record) { r.Statement.Evidence[0].Quote = "71.5" })},
		"another end":     {true, storing(func(r record) { r.Statement.ValidTo = "2028-01-01" })},
		"another reason":  {true, func(t transcript) { t.Decisions[0].Reason = "because" }},
		"a second record": {true, func(t transcript) { t.Records = append(t.Records, t.Records[0]) }},
		"a crash":         {true, func(t transcript) { t.Errored = true }},
	} {
		replay := proto.CloneOf(played)
		if tc.edit(replay); grade.Diverges(c, played, replay) != tc.want {
			t.Errorf("%s: want %v", name, tc.want)
		}
	}
}
