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
