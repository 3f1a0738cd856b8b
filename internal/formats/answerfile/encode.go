package answerfile

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

// Encode returns a run's submission as one line of JSON, without the line break: the members that
// decodeLine reads, then what became of them. Read reads the line back as the same submission, unless it
// was a rejected observation.
func Encode(runID string, stored *pb.StoredSubmission) (jsontext.Value, error) {
	s, result := stored.GetSubmission(), stored.GetResult()
	w := writers.Get().(*writer)
	defer writers.Put(w)
	w.line, w.err = observation.AppendString(append(w.line[:0], `{"run_id":`...), runID), nil
	w.number("index", result.GetIndex())
	w.text("key", s.GetKey())
	if slot := s.GetSlot(); slot != nil {
		w.text("trial_id", slot.GetTrialId())
		w.number("repetition", uint64(slot.GetRepetition()))
	}
	if s.GetAttempt() != 0 {
		w.number("attempt", uint64(s.GetAttempt()))
	}
	if s != nil && s.Supersedes != nil {
		w.number("supersedes", s.GetSupersedes())
	}
	if len(s.GetLabels()) > 0 {
		w.value("labels", s.GetLabels())
	}
	sent := w.content(s, result.GetVerdict())
	w.text("verdict", plainjson.EnumName(result.GetVerdict()))
	w.text("scoring_digest", result.GetScoringDigest())
	if o := stored.GetExtracted(); o != nil {
		w.line = observation.AppendJSON(w.named("extracted"), o)
	}
	if r := result.GetRejection(); r != nil {
		w.value("rejection", r)
	}
	w.text("sent", sent)
	return append(append(make([]byte, 0, len(w.line)+2), w.line...), '}'), w.err // with room for a line break
}

// A writer adds members to a line. Marshalling a struct would parse each observation again, to check it.
type writer struct {
	line []byte
	err  error
}

var writers = sync.Pool{New: func() any { return new(writer) }}

// named returns the line up to the value of a new member.
func (w *writer) named(name string) []byte {
	return append(append(append(w.line, `,"`...), name...), `":`...)
}

func (w *writer) number(name string, n uint64) { w.line = strconv.AppendUint(w.named(name), n, 10) }

// text leaves an empty one out.
func (w *writer) text(name, text string) {
	if text != "" {
		w.line = observation.AppendString(w.named(name), text)
	}
}

func (w *writer) value(name string, v any) {
	data, err := plainjson.Marshal(v)
	w.line, w.err = append(w.named(name), data...), cmp.Or(w.err, err)
}

// content writes what was submitted, except a rejected observation, which it returns as text.
func (w *writer) content(s *pb.Submission, verdict pb.Verdict) (rejected string) {
	switch content := s.GetContent().(type) {
	case *pb.Submission_Observation:
		switch o := content.Observation; {
		case verdict == pb.Verdict_VERDICT_ACCEPTED:
			w.line = observation.AppendJSON(w.named("observation"), o)
		case observation.CheckForm(o) == nil:
			return string(observation.AppendJSON(nil, o))
		default:
			return o.String()
		}
	case *pb.Submission_ObservationJson:
		return string(content.ObservationJson)
	case *pb.Submission_Answer:
		w.answer(content.Answer)
	case *pb.Submission_Failure:
		w.line = observation.AppendString(w.named("failure"), content.Failure.GetMessage())
	case *pb.Submission_Admission:
		data, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(content.Admission)
		w.err = cmp.Or(w.err, err)
		w.value("admission", jsontext.Value(data))
	}
	return ""
}

func (w *writer) answer(a *pb.Answer) {
	members := AnswerOf(a)
	if members.Text != nil {
		w.line = observation.AppendString(w.named("answer"), *members.Text)
	}
	w.text("answer_base64", base64.StdEncoding.EncodeToString(members.TextBase64))
	w.text("reasoning", members.Reasoning)
	w.text("reasoning_base64", base64.StdEncoding.EncodeToString(members.ReasoningBase64))
	if len(members.ToolCalls) > 0 {
		w.value("tool_calls", members.ToolCalls)
	}
	w.text("model", members.Model)
	w.text("finish_reason", members.FinishReason)
	g := a.GetGeneration()
	if g != nil && g.InputTokens != nil {
		w.number("input_tokens", uint64(g.GetInputTokens()))
	}
	if g != nil && g.OutputTokens != nil {
		w.number("output_tokens", uint64(g.GetOutputTokens()))
	}
	if g.GetCached() {
		w.line = append(w.named("cached"), "true"...)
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
