package answerfile

import (
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// storedLine is what Encode writes: the members that decodeLine reads, then what became of them.
type storedLine struct {
	RunID        string            `json:"run_id"`
	Index        uint64            `json:"index"`
	Key          string            `json:"key,omitzero"`
	TrialID      string            `json:"trial_id,omitzero"`
	Repetition   *uint32           `json:"repetition,omitzero"`
	Attempt      uint32            `json:"attempt,omitzero"`
	Supersedes   *uint64           `json:"supersedes,omitzero"`
	Labels       map[string]string `json:"labels,omitempty"`
	Observation  *pb.Observation   `json:"observation,omitzero"`
	Answer       `json:",inline"`
	InputTokens  *uint32 `json:"input_tokens,omitzero"`
	OutputTokens *uint32 `json:"output_tokens,omitzero"`
	Cached       bool    `json:"cached,omitzero"`
	Failure      *string `json:"failure,omitzero"`
	// Admission is in ProtoJSON.
	Admission jsontext.Value `json:"admission,omitzero"`

	Verdict       string          `json:"verdict"`
	ScoringDigest string          `json:"scoring_digest,omitzero"`
	Extracted     *pb.Observation `json:"extracted,omitzero"`
	Rejection     *pb.Rejection   `json:"rejection,omitzero"`
	Sent          string          `json:"sent,omitzero"` // a rejected observation, as text
}

// Encode returns a run's submission as one line of JSON, without the line break. Read reads the line
// back as the same submission, unless it was a rejected observation.
func Encode(runID string, stored *pb.StoredSubmission) (jsontext.Value, error) {
	s, result := stored.GetSubmission(), stored.GetResult()
	l := storedLine{
		RunID: runID, Index: result.GetIndex(),
		Key: s.GetKey(), Attempt: s.GetAttempt(), Labels: s.GetLabels(),
		Verdict: plainjson.EnumName(result.GetVerdict()), ScoringDigest: result.GetScoringDigest(),
		Extracted: stored.GetExtracted(), Rejection: result.GetRejection(),
	}
	if s != nil {
		l.Supersedes = s.Supersedes
	}
	if slot := s.GetSlot(); slot != nil {
		l.TrialID, l.Repetition = slot.GetTrialId(), &slot.Repetition
	}
	switch content := s.GetContent().(type) {
	case *pb.Submission_Observation:
		if result.GetVerdict() == pb.Verdict_VERDICT_ACCEPTED {
			l.Observation = content.Observation
		} else if observation.CheckForm(content.Observation) == nil {
			l.Sent = string(observation.AppendJSON(nil, content.Observation))
		} else {
			l.Sent = content.Observation.String()
		}
	case *pb.Submission_ObservationJson:
		l.Sent = string(content.ObservationJson)
	case *pb.Submission_Answer:
		l.setAnswer(content.Answer)
	case *pb.Submission_Failure:
		l.Failure = new(content.Failure.GetMessage())
	case *pb.Submission_Admission:
		var err error
		if l.Admission, err = (protojson.MarshalOptions{UseProtoNames: true}).Marshal(content.Admission); err != nil {
			return nil, err
		}
	}
	return plainjson.Marshal(l)
}

func (l *storedLine) setAnswer(a *pb.Answer) {
	l.Answer = AnswerOf(a)
	if g := a.GetGeneration(); g != nil {
		l.InputTokens, l.OutputTokens, l.Cached = g.InputTokens, g.OutputTokens, g.GetCached()
	}
}

// Answer is the members of a line that hold what a model gave. Read takes them back unchanged.
type Answer struct {
	Text            *string              `json:"answer,omitzero"`
	TextBase64      []byte               `json:"answer_base64,omitzero"`
	Reasoning       string               `json:"reasoning,omitzero"`
	ReasoningBase64 []byte               `json:"reasoning_base64,omitzero"`
	ToolCalls       []*pb.AnswerToolCall `json:"tool_calls,omitempty"`
	Model           string               `json:"model,omitzero"`
	FinishReason    string               `json:"finish_reason,omitzero"`
}

// AnswerOf returns the members for a raw answer, which are none if it is nil.
func AnswerOf(a *pb.Answer) Answer {
	if a == nil {
		return Answer{}
	}
	members := Answer{ToolCalls: a.GetToolCalls(), Model: a.GetGeneration().GetModel()}
	if utf8.Valid(a.GetText()) {
		members.Text = new(string(a.GetText()))
	} else {
		members.TextBase64 = a.GetText()
	}
	if utf8.Valid(a.GetReasoning()) {
		members.Reasoning = string(a.GetReasoning())
	} else {
		members.ReasoningBase64 = a.GetReasoning()
	}
	if finish := a.GetGeneration().GetFinishReason(); finish != pb.FinishReason_FINISH_REASON_UNSPECIFIED {
		members.FinishReason = plainjson.EnumName(finish)
	}
	return members
}
