package submission

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// judgeAdmission is judgeContent for an admission run, or for an admission result sent to another.
func (j Judged) judgeAdmission(s *pb.Submission, slots *Slots) *pb.Rejection {
	switch {
	case slots == nil || slots.Admission == nil:
		return reason.Reject(reason.MissingField, "content", "only an admission run takes an admission result; open one")
	case s.GetAdmission() == nil:
		return reason.Reject(reason.MissingField, "content", "an admission run takes only admission results; send anything else to a run of observations")
	case s.Supersedes != nil:
		return reason.Reject(reason.BadSupersedes, "supersedes", "an admission result cannot be corrected; open a new run")
	}
	if err := slots.Admission(s.GetSlot(), s.GetAdmission()); err != nil {
		return reason.Reject(reason.InvalidResult, "admission", "%v", err)
	}
	typed := proto.CloneOf(s.GetAdmission())
	text := &pb.AdmissionText{Transcript: takeText(typed.GetTranscript()), Replay: takeText(typed.GetReplay()), Prompts: typed.GetPrompts()}
	typed.Prompts = nil
	j.Record.Verdict, j.Record.Admission = pb.Verdict_VERDICT_ACCEPTED, typed
	j.Text.Content = &pb.EntryText_Admission{Admission: text}
	return nil
}

// takeText moves a transcript's free text into one of its own.
func takeText(t *pb.AdmissionTranscript) *pb.AdmissionTranscript {
	if t == nil {
		return nil
	}
	text := &pb.AdmissionTranscript{Error: t.GetError()}
	t.Error = ""
	for _, d := range t.GetDecisions() {
		text.Decisions = append(text.Decisions, &pb.AdmissionDecision{Question: d.GetQuestion(), Explanation: d.GetExplanation()})
		d.Question, d.Explanation = "", ""
	}
	return text
}

// restoreAdmission returns a result with its text, which is nil if it is withheld.
func restoreAdmission(typed *pb.AdmissionResult, text *pb.AdmissionText) *pb.AdmissionResult {
	put := func(t, text *pb.AdmissionTranscript) {
		if t == nil {
			return
		}
		t.Error = text.GetError()
		for i, d := range text.GetDecisions()[:min(len(text.GetDecisions()), len(t.GetDecisions()))] {
			t.Decisions[i].Question, t.Decisions[i].Explanation = d.GetQuestion(), d.GetExplanation()
		}
	}
	result := proto.CloneOf(typed)
	put(result.GetTranscript(), text.GetTranscript())
	put(result.GetReplay(), text.GetReplay())
	result.Prompts = text.GetPrompts()
	return result
}
