package profile

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

const withInvariant = `{"schema":"evidex.profile.v1","id":"p","origins":[{"owner":"bob"},{"owner":"carol"}],"invariants":[`

func TestConditionsOnAnInvariant(t *testing.T) {
	now := time.Date(2026, 11, 2, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		condition string
		value     *pb.Value
		want      status
		detail    string
	}{
		{`"value":false`, observation.Bool(false), pass, "it is false"},
		{`"value":0`, observation.Bool(false), indeterminate, "it is a boolean, not a number"},
		{`"value":"EUR"`, observation.String("eur"), fail, `it is "eur"`},
		{`"value":20.0`, observation.Number(20), pass, "it is 20"},
		{`"at_least":1,"at_most":20`, observation.Number(20), pass, "at least 1 and at most 20"},
		{`"at_least":1,"at_most":20`, observation.Number(0.5), fail, "it is 0.5"},
		{`"at_most":20`, observation.Number(20.01), fail, "it is 20.01"},
		{`"at_most":20`, observation.String("5"), indeterminate, "it is a string, not a number"},
		{`"value":true,"provenance":["desk","ledger"]`, observation.Bool(false), indeterminate, "its provenance lacks ledger"},
		{`"value":true,"authority":"manager"`, observation.Bool(false), indeterminate, "it names no authority"},
		{`"value":true,"origins":[{"owner":"carol"}]`, observation.Bool(true), indeterminate, "whom its origins do not list"},
		{`"value":true,"max_age":"61m"`, observation.Bool(true), pass, "fresh until"},
		{`"value":true,"max_age":"1h"`, observation.Bool(true), indeterminate, "stale since"},
		{`"value":true,"max_age":"1h"`, observation.Bool(false), fail, "it is false"},
	} {
		p, err := Parse([]byte(withInvariant + `{"id":"a",` + c.condition + `}]}`))
		if err != nil {
			t.Fatal(err)
		}
		stated := &pb.Invariant{Id: "a", Value: c.value, EpistemicStatus: pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN, Provenance: []string{"desk"}}
		result := p.Evaluate([]Evidence{{Index: 1, OfAction: true, EvidenceRecord: &pb.EvidenceRecord{
			Subject: "s", ObservedAt: timestamppb.New(now.Add(-time.Hour)),
			Source: &pb.EvidenceRecord_Observation{Observation: &pb.ObservationEvidence{Owner: "bob", Observation: &pb.Observation{Invariants: []*pb.Invariant{stated}}}},
		}}}, "alice", now)
		var details string
		for _, condition := range result.Conditions {
			details += condition.GetDetail() + "\n"
		}
		if result.Status != c.want || !strings.Contains(details, c.detail) {
			t.Errorf("%s on %v: got %s, want %s with %q:\n%s", c.condition, c.value, result.Status, c.want, c.detail, details)
		}
	}
}

func TestAnInvariantThatCannotBeAppliedIsRefused(t *testing.T) {
	for invariants, want := range map[string]string{
		`{"id":"a"}`:                                   "invariants[0].value",
		`{"id":"a","value":null}`:                      "invariants[0].value",
		`{"id":"a","value":[1]}`:                       "a boolean, a number or a string",
		`{"id":"a","value":1,"at_most":2}`:             "invariants[0].value",
		`{"id":"a","at_least":3,"at_most":2}`:          "invariants[0].at_least",
		`{"id":"a","value":1},{"id":"a","value":2}`:    "invariants[1].id",
		`{"id":"a","value":1,"authority":"the boss"}`:  "invariants[0].authority",
		`{"id":"a","value":1,"origins":[{"log":"x"}]}`: "invariants[0].origins",
	} {
		if _, err := Parse([]byte(withInvariant + invariants + `]}`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", invariants, err, want)
		}
	}
}
