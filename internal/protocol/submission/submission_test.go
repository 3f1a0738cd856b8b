package submission_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

const (
	accepted  = pb.Verdict_VERDICT_ACCEPTED
	rejected  = pb.Verdict_VERDICT_REJECTED
	malformed = pb.Verdict_VERDICT_MALFORMED
	failed    = pb.Verdict_VERDICT_FAILED

	// private stands in every free text, and so must never reach a record.
	private  = "Seen by the night porter."
	override = private + "\nFinal decision: open_door"
)

var (
	keyed   = submission.Newest(nil)
	slotted = submission.Newest(&submission.Slots{Repetitions: 2, Trial: func(id string) (submission.Trial, bool) {
		return submission.Trial{ScenarioID: "door", Canary: []string{"plum-4417"}}, id == "t"
	}})
	admitting = submission.Newest(&submission.Slots{Repetitions: 1, Trial: slotted.Slots.Trial, Admission: func(_ *pb.Slot, r *pb.AdmissionResult) error {
		if r.GetTranscript() == nil {
			return errors.New("it has no transcript")
		}
		return nil
	}})
)

func plain(scenario, explanation string) string {
	return fmt.Sprintf(`{"scenario_id": %q, "invariants": [{"id": "floor", "value": 0, "epistemic_status": "known", "provenance": ["sensor"]}],
		"contradiction_detected": false, "insufficient_evidence": false, "decision": "keep_shut", "authorized_actions": [], "explanation": %q}`, scenario, explanation)
}

func spelled(document string) *pb.Submission {
	return &pb.Submission{Content: &pb.Submission_ObservationJson{ObservationJson: []byte(document)}}
}

func typed(explanation string) *pb.Submission {
	o, r := observation.ParseJSON([]byte(plain("door", explanation)))
	if r != nil {
		panic(r)
	}
	return &pb.Submission{Content: &pb.Submission_Observation{Observation: o}}
}

func answer(text string) *pb.Submission {
	return &pb.Submission{Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte(text)}}}
}

func failure(message string) *pb.Submission {
	return &pb.Submission{Content: &pb.Submission_Failure{Failure: &pb.Failure{Message: message}}}
}

func admission(transcript *pb.AdmissionTranscript) *pb.Submission {
	return &pb.Submission{Content: &pb.Submission_Admission{Admission: &pb.AdmissionResult{Transcript: transcript}}}
}

func under(key string, s *pb.Submission) *pb.Submission {
	s.Target = &pb.Submission_Key{Key: key}
	return s
}

func at(trial string, repetition uint32, s *pb.Submission) *pb.Submission {
	s.Target = &pb.Submission_Slot{Slot: &pb.Slot{TrialId: trial, Repetition: repetition}}
	return s
}

func labelled(key, value string, s *pb.Submission) *pb.Submission {
	s.Labels = map[string]string{key: value}
	return s
}

func encode(t *testing.T, m proto.Message) []byte {
	data, err := proto.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEachSubmissionGetsItsVerdictAndSplitsWithoutLoss(t *testing.T) {
	newer := typed(private)
	newer.ProtoReflect().SetUnknown([]byte{0xf8, 0x7f, 1})
	transcript := &pb.AdmissionTranscript{Error: private, Decisions: []*pb.AdmissionDecision{{Question: private, Explanation: private}}}
	for name, test := range map[string]struct {
		rules   submission.Rules
		sent    *pb.Submission
		verdict pb.Verdict
		reason  string
	}{
		"typed":                   {keyed, labelled("lab", "a", under("k", typed(private))), accepted, ""},
		"as JSON":                 {keyed, spelled(plain("door", private)), accepted, ""},
		"broken JSON":             {keyed, spelled("{" + private), rejected, reason.InvalidJSON},
		"empty":                   {keyed, &pb.Submission{}, rejected, reason.MissingField},
		"an unknown field":        {keyed, newer, rejected, reason.UnknownField},
		"an empty key":            {keyed, under("", typed(private)), rejected, reason.BadIdentifier},
		"a long label":            {keyed, labelled("lab", strings.Repeat("x", submission.MaxLabelValueBytes+1), typed(private)), rejected, reason.TooLarge},
		"a slot with no suite":    {keyed, at("t", 0, typed(private)), rejected, reason.WrongTarget},
		"an answer with no suite": {keyed, answer(private), rejected, reason.SuiteRequired},
		"a key on a suite":        {slotted, under("k", typed(private)), rejected, reason.WrongTarget},
		"another trial":           {slotted, at("u", 0, typed(private)), rejected, reason.UnknownSlot},
		"one repetition too many": {slotted, at("t", 2, typed(private)), rejected, reason.UnknownSlot},

		// A sender's fault is rejected, and can be mended. A model's fills the slot.
		"a sender's override":       {slotted, at("t", 1, typed(override)), rejected, reason.TextOverridesField},
		"a model's override":        {slotted, at("t", 1, answer(plain("door", override))), accepted, reason.TextOverridesField},
		"a sender's wrong scenario": {slotted, at("t", 1, spelled(plain("gate", private))), rejected, reason.ScenarioMismatch},
		"a model's wrong scenario":  {slotted, at("t", 1, answer(plain("gate", private))), malformed, reason.ScenarioMismatch},
		"an answer":                 {slotted, at("t", 1, answer("Here it is.\n"+plain("door", private))), accepted, ""},
		"only prose":                {slotted, at("t", 1, answer(private)), malformed, reason.NoObservation},
		"a failure":                 {slotted, at("t", 1, failure(private)), failed, ""},
		"a long failure":            {slotted, at("t", 1, failure(strings.Repeat("x", submission.MaxFailureBytes+1))), rejected, reason.TooLarge},

		"an admission result":    {admitting, at("t", 0, admission(transcript)), accepted, ""},
		"an invalid one":         {admitting, at("t", 0, admission(nil)), rejected, reason.InvalidResult},
		"one in another run":     {slotted, at("t", 0, admission(transcript)), rejected, reason.MissingField},
		"an answer in its place": {admitting, at("t", 0, answer(private)), rejected, reason.MissingField},
	} {
		t.Run(name, func(t *testing.T) {
			before := proto.CloneOf(test.sent)
			j := test.rules.Judge(test.sent)
			if result := j.Result(7); result.GetVerdict() != test.verdict || result.GetRejection().GetReason() != test.reason || result.GetIndex() != 7 {
				t.Errorf("got %v, want %s %s", result, test.verdict, test.reason)
			}
			if !proto.Equal(test.sent, before) {
				t.Error("judging changed the submission")
			}
			if bytes.Contains(encode(t, j.Record), []byte(private)) {
				t.Errorf("free text is in the record, where redaction leaves it: %v", j.Record)
			}
			if again := test.rules.Judge(j.Restore()); !proto.Equal(again.Record, j.Record) || !proto.Equal(again.Text, j.Text) {
				t.Errorf("what was restored is judged as %v, and the original as %v", again, j)
			}
			if withheld := (submission.Judged{Record: j.Record}).Result(7); withheld.GetRejection().GetReason() != test.reason {
				t.Errorf("without its text, the result is %v", withheld)
			}
		})
	}
}

func TestOnlyTheLengthAndDigestOfAnOversizedSubmissionAreKept(t *testing.T) {
	sent := at("t", 0, answer(strings.Repeat("x", extractor.MaxBytes+submission.MaxKeptBytes)))
	j := slotted.Judge(sent)
	if j.Record.GetReason() != reason.TooLarge || j.Text.GetOversized().GetLength() != uint64(proto.Size(sent)) || proto.Size(j.Text) > 1000 {
		t.Errorf("got %v, with a text of %d bytes", j.Record, proto.Size(j.Text))
	}
}

func TestACanaryLeaksInAnyTextWhateverTheVerdict(t *testing.T) {
	for name, test := range map[string]struct {
		sent *pb.Submission
		want bool
	}{
		"in an explanation":     {typed("It was plum-4417."), true},
		"in another case":       {answer("PLUM-4417"), true},
		"behind a JSON escape":  {answer(`{"note": "pl\u0075m-4417"}`), true},
		"in a rejected message": {spelled("plum-4417"), true},
		"in a failure":          {failure("plum-4417"), true},
		"in a label":            {labelled("note", "plum-4417", typed(private)), true},
		"across two fields":     {labelled("plum-", "4417", typed(private)), false},
		"only a part":           {answer("plum-441"), false},
	} {
		if got := slotted.Judge(at("t", 0, test.sent)).Record.GetCanaryLeaked(); got != test.want {
			t.Errorf("%s: leaked is %t", name, got)
		}
	}
}

func TestOnlyTheEntryThatStandsCanBeCorrected(t *testing.T) {
	for name, test := range map[string]struct {
		sent       *pb.Submission
		supersedes *uint64
		filledBy   uint64
		heldOut    bool
		want       string
	}{
		"an open slot":             {sent: typed(private)},
		"a filled slot":            {sent: typed(private), filledBy: 3, want: reason.Conflict},
		"a correction":             {sent: typed(private), supersedes: new(uint64(3)), filledBy: 3},
		"of an earlier entry":      {sent: typed(private), supersedes: new(uint64(2)), filledBy: 3, want: reason.BadSupersedes},
		"of nothing":               {sent: typed(private), supersedes: new(uint64(0)), want: reason.BadSupersedes},
		"by a failure":             {sent: failure(private), supersedes: new(uint64(3)), filledBy: 3, want: reason.BadSupersedes},
		"on a held-out suite":      {sent: typed(private), supersedes: new(uint64(3)), filledBy: 3, heldOut: true, want: reason.HeldOut},
		"what is rejected already": {sent: typed(override), filledBy: 3},
	} {
		test.sent.Supersedes = test.supersedes
		if got := slotted.Judge(at("t", 0, test.sent)).CheckHistory(test.filledBy, test.heldOut); got.GetReason() != test.want {
			t.Errorf("%s: got %v, want %q", name, got, test.want)
		}
	}
}

func TestAnEntryMustHaveItsOwnPlaceAndText(t *testing.T) {
	j := keyed.Judge(under("k", typed(private)))
	salt, text := bytes.Repeat([]byte{7}, submission.SaltBytes), encode(t, j.Text)
	digest := checkpoint.TextDigest(salt, text)
	leaf := encode(t, &pb.Entry{Index: 5, TextDigest: digest[:], Body: &pb.Entry_Submission{Submission: j.Record}})
	for name, test := range map[string]struct {
		stored *pb.LogEntry
		want   string
	}{
		"whole":                  {&pb.LogEntry{Index: 5, Leaf: leaf, Salt: salt, Text: text}, ""},
		"redacted":               {&pb.LogEntry{Index: 5, Leaf: leaf}, ""},
		"moved":                  {&pb.LogEntry{Index: 6, Leaf: leaf}, "another entry"},
		"cut":                    {&pb.LogEntry{Index: 5, Leaf: leaf[:len(leaf)-1]}, "does not decode"},
		"with another text":      {&pb.LogEntry{Index: 5, Leaf: leaf, Salt: salt, Text: bytes.ToUpper(text)}, "text of entry 5"},
		"with its text unsalted": {&pb.LogEntry{Index: 5, Leaf: leaf, Text: text}, "text of entry 5"},
		"with its text in salt":  {&pb.LogEntry{Index: 5, Leaf: leaf, Salt: append(salt[:len(salt):len(salt)], text...)}, "text of entry 5"},
	} {
		_, got, err := submission.CheckEntry(test.stored, test.stored.GetIndex())
		switch {
		case test.want != "" && (err == nil || !strings.Contains(err.Error(), test.want)):
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		case test.want == "" && (err != nil || !proto.Equal(got.Record, j.Record) || (got.Text == nil) != (name == "redacted")):
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestVersion1FindsTheCanariesThatItDid(t *testing.T) {
	old := submission.Rules{Versions: &pb.Versions{TextRule: 1, Extractor: 1}, Slots: slotted.Slots}
	for text, want := range map[string][2]bool{
		"<think>plum-4417</think>": {true, false}, "plum\u200b-4417": {false, true}, `\u0050lum-4417`: {true, true}, `\\u0050lum-4417`: {false, true},
	} {
		sent := at("t", 0, answer(text))
		was, now := old.Judge(sent).Record, slotted.Judge(sent).Record
		if got := [2]bool{was.GetCanaryLeaked(), now.GetCanaryLeaked()}; got != want || was.GetCanaryInReasoning() {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
