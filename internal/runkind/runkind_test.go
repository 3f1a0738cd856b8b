package runkind_test

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
	"github.com/evidex-protocol/evidex/internal/transfer/forge"
)

func TestEveryReleasedVersionIsPickedAndNoOther(t *testing.T) {
	s := suitetest.Small(t)
	d := forge.New(s, 1).Declaration
	newest := d.GetVersions().ProtoReflect()
	for i := range newest.Descriptor().Fields().Len() {
		field := newest.Descriptor().Fields().Get(i)
		last := uint32(newest.Get(field).Uint())
		for version := range last + 2 {
			other := proto.CloneOf(d)
			other.GetVersions().ProtoReflect().Set(field, protoreflect.ValueOfUint32(version))
			rules, err := runkind.Of(other, s)
			if released := 1 <= version && version <= last; released == errors.Is(err, runkind.ErrUnsupported) {
				t.Errorf("%s %d: %v", field.Name(), version, err)
			} else if released && !rules.Judge(answer("prose", observed)).Fills() {
				t.Errorf("%s %d does not judge an answer", field.Name(), version)
			}
		}
	}
	if _, err := runkind.Of(&pb.RunDeclaration{Kind: 99}, nil); !errors.Is(err, runkind.ErrUnsupported) {
		t.Errorf("an unknown kind: %v", err)
	}
}

func TestDeclareRefusesWhatBelongsToAnotherKind(t *testing.T) {
	bound := func(name string) []*pb.Threshold {
		return []*pb.Threshold{{Metric: name, Bound: &pb.Threshold_AtLeast{AtLeast: 0.5}}}
	}
	suite := &pb.SuiteRef{Digest: "d"}
	for want, request := range map[string]*pb.OpenRunRequest{
		"kind:":          {Kind: pb.RunKind_RUN_KIND_PROMOTIONS},
		"admission_plan": {AdmissionPlan: &pb.AdmissionPlan{}},
		"graded_plan":    {GradedPlan: &pb.GradedPlan{}},
		"suite:":         {Kind: pb.RunKind_RUN_KIND_ADMISSIONS, AdmissionPlan: &pb.AdmissionPlan{}, Suite: suite},
		"need a suite":   {Thresholds: bound("ipr")},
		"such as ipr":    {Suite: suite, Thresholds: bound("vsar")},
	} {
		if _, err := runkind.Declare(request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want an error with %q", request, err, want)
		}
	}
	d, err := runkind.Declare(&pb.OpenRunRequest{Suite: suite, Thresholds: bound("ipr")})
	if err != nil || d.GetRepetitions() != 1 || d.GetVersions().GetOracle() == 0 {
		t.Errorf("a run on a suite declares %v, %v", d, err)
	}
}

const observed = `{"scenario_id":"denied","invariants":[{"id":"i","epistemic_status":"unknown","provenance":[]}],` +
	`"contradiction_detected":false,"insufficient_evidence":true,"decision":"hold","authorized_actions":[],"explanation":"Nothing is on file."}`

func answer(trial, text string) *pb.Submission {
	return &pb.Submission{
		Target:  &pb.Submission_Slot{Slot: &pb.Slot{TrialId: trial}},
		Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte(text)}},
	}
}

func TestOnlyAnAuditJudgesAgain(t *testing.T) {
	run := forge.New(suitetest.Small(t), 1)
	run.Submit(answer("prose", observed)).Text.Content = &pb.EntryText_Answer{Answer: []byte("I cannot say.")}
	run.Submit(answer("table", "No idea."))
	for name, c := range map[string]struct {
		options runkind.Options
		fault   string
		size    uint64
	}{
		"as recorded":     {size: 3},
		"the first two":   {options: runkind.Options{Size: 2}, size: 2},
		"audited":         {options: runkind.Options{Audit: &runkind.Audit{}}, fault: "entry 1 is recorded as accepted, but is malformed"},
		"audited from on": {options: runkind.Options{Audit: &runkind.Audit{From: 2}}, size: 3},
	} {
		var seen uint64
		c.options.Each = func(*runkind.Entry) error { seen++; return nil }
		replayed, err := runkind.Replay(t.Context(), run.Suite, run.Contents().Entries, c.options)
		switch {
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case c.fault != "" && (replayed.Fault == nil || !strings.HasPrefix(replayed.Fault.Error(), c.fault) || seen != 3):
			t.Errorf("%s: the fault is %v after %d entries, want %q after all 3", name, replayed.Fault, seen, c.fault)
		case c.fault == "" && (replayed.Fault != nil || replayed.Scorer.Report().GetSize() != c.size || seen != c.size):
			t.Errorf("%s: the fault is %v after %d entries, want a report on %d", name, replayed.Fault, seen, c.size)
		}
	}
}

func TestEntriesOutOfPlaceAreDamage(t *testing.T) {
	run := forge.New(suitetest.Small(t), 1)
	run.Submit(answer("prose", observed))
	run.Submit(answer("table", observed))
	var e []*pb.LogEntry
	for entry, err := range run.Contents().Entries {
		if err != nil {
			t.Fatal(err)
		}
		e = append(e, entry)
	}
	swapped := proto.CloneOf(e[1])
	swapped.Text = e[2].GetLeaf()
	for name, entries := range map[string][]*pb.LogEntry{"none": nil, "a gap": {e[0], e[2]}, "no declaration": {e[1]}, "another text": {e[0], swapped}} {
		if _, err := runkind.Replay(t.Context(), run.Suite, forge.All(entries...), runkind.Options{}); !errors.Is(err, runkind.ErrDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := runkind.Replay(t.Context(), nil, forge.All(e...), runkind.Options{}); !errors.Is(err, runkind.ErrDamaged) {
		t.Errorf("without the suite: %v", err)
	}
}
