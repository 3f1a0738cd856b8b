package answerfile

import (
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

func TestAnAdmissionResultIsReadBackAsItWasWritten(t *testing.T) {
	sent := &pb.Submission{
		Target:  &pb.Submission_Slot{Slot: &pb.Slot{TrialId: "case", Repetition: 1}},
		Content: &pb.Submission_Admission{Admission: &pb.AdmissionResult{Transcript: &pb.AdmissionTranscript{Errored: true}}},
	}
	line, err := Encode("run", &pb.StoredSubmission{Submission: sent})
	if err != nil {
		t.Fatal(err)
	}
	if got, rejection := decodeLine(line); rejection != nil || !proto.Equal(got.Submission, sent) {
		t.Errorf("%s was read as %v: %v", line, got.Submission, rejection)
	}
}

func TestEveryMemberOfALineIsWritten(t *testing.T) {
	slot, failed := &pb.Submission_Slot{Slot: &pb.Slot{TrialId: "t"}}, pb.Verdict_VERDICT_FAILED
	for want, stored := range map[string]*pb.StoredSubmission{
		`{"run_id":"run","index":3,"key":"k","attempt":2,"supersedes":0,"labels":{"a":"<\"é\n","b":""},"failure":"","verdict":"failed"}`: {
			Submission: &pb.Submission{
				Target: &pb.Submission_Key{Key: "k"}, Attempt: 2, Supersedes: new(uint64(0)), Labels: map[string]string{"b": "", "a": "<\"é\n"},
				Content: &pb.Submission_Failure{},
			},
			Result: &pb.SubmissionResult{Index: 3, Verdict: failed},
		},
		`{"run_id":"run","index":0,"trial_id":"t","repetition":0,"answer":"a\"\n\\\t\u0001é\"","reasoning_base64":"/w==","tool_calls":[{"arguments":"{}","name":"f"}],` +
			`"model":"m","finish_reason":"stop","input_tokens":0,"output_tokens":7,"cached":true,"verdict":"unspecified"}`: {
			Submission: &pb.Submission{Target: slot, Content: &pb.Submission_Answer{Answer: &pb.Answer{
				Text: []byte("a\"\n\\\t\x01é\""), Reasoning: []byte{0xff}, ToolCalls: []*pb.AnswerToolCall{{Name: "f", Arguments: "{}"}},
				Generation: &pb.Generation{Model: "m", FinishReason: pb.FinishReason_FINISH_REASON_STOP, InputTokens: new(uint32(0)), OutputTokens: new(uint32(7)), Cached: true},
			}}},
		},
		`{"run_id":"run","index":0,"answer_base64":"/w==","reasoning":"r","verdict":"unspecified"}`: {
			Submission: &pb.Submission{Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte{0xff}, Reasoning: []byte("r")}}},
		},
		`{"run_id":"run","index":0,"verdict":"unspecified","rejection":{"field":"","message":"","reason":"R","span":null},"sent":"{�"}`: {
			Submission: &pb.Submission{Content: &pb.Submission_ObservationJson{ObservationJson: []byte("{\xff")}},
			Result:     &pb.SubmissionResult{Rejection: &pb.Rejection{Reason: "R"}},
		},
	} {
		if got, err := Encode("run", stored); err != nil || string(got) != want {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
}
