package evidence

import (
	"cmp"
	"context"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

// EndpointLabel marks an answer with the provider.EndpointID of the address that gave it.
const EndpointLabel = "evidex.endpoint"

// Earlier is what the answers that a run already has say of where they came from. Each member is that of
// the latest answer that says so, or empty.
type Earlier struct {
	Model, Endpoint string
	// Transcript is why trials with tools went as transcripts.
	Transcript string
}

// EarlierAnswers reads a run through. Failures do not count, so a mistyped address binds nothing.
func EarlierAnswers(ctx context.Context, c *client.Client, runID string) (e Earlier, err error) {
	for stored, err := range c.Submissions(ctx, runID, 0) {
		if err != nil {
			return e, UnlessWithheld(err)
		}
		if s, verdict := stored.GetSubmission(), stored.GetResult().GetVerdict(); verdict == pb.Verdict_VERDICT_ACCEPTED || verdict == pb.Verdict_VERDICT_MALFORMED {
			e.Model = cmp.Or(s.GetAnswer().GetGeneration().GetModel(), e.Model)
			e.Endpoint = cmp.Or(s.GetLabels()[EndpointLabel], e.Endpoint)
			e.Transcript = cmp.Or(s.GetLabels()[chat.TranscriptLabel], e.Transcript)
		}
	}
	return e, nil
}

// FitAnswer drops from an answer, which may be nil, what version 1 of the extractor lacks, if the run
// declares that version. Its server may reject those fields, and an answer sent again must equal the stored one.
func FitAnswer(d *pb.RunDeclaration, a *pb.Answer) {
	if a == nil || d.GetVersions().GetExtractor() != 1 {
		return
	}
	a.Reasoning, a.ToolCalls = nil, nil
	if g := a.GetGeneration(); g != nil {
		if g.Model = ""; g.GetFinishReason() == pb.FinishReason_FINISH_REASON_TOOL_CALL {
			g.FinishReason = pb.FinishReason_FINISH_REASON_OTHER
		}
	}
}
