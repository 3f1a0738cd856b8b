package batch

import (
	"cmp"
	"fmt"
	"io"

	"github.com/evidex-protocol/evidex/internal/formats/answerlog"
)

// ReadAnswers reads the answers in a file of results.
func ReadAnswers(l *answerlog.Log, r io.Reader) error {
	return answerlog.Lines(l, r, func(line *resultLine) { readResult(l, line) })
}

// resultLine is a line of either provider's results, or of OpenAI's file of errors.
type resultLine struct {
	CustomID string `json:"custom_id"`

	Error    answerlog.Fault `json:"error"`
	Response struct {
		StatusCode int `json:"status_code"`
		Body       struct {
			Model   string          `json:"model"`
			Error   answerlog.Fault `json:"error"`
			Usage   answerlog.Usage `json:"usage"`
			Choices []struct {
				FinishReason string `json:"finish_reason"`
				Message      struct {
					Content answerlog.Content `json:"content"`
					Refusal string            `json:"refusal"`
				} `json:"message"`
			} `json:"choices"`
		} `json:"body"`
	} `json:"response"`

	Result *struct {
		Type    string          `json:"type"`
		Error   answerlog.Fault `json:"error"`
		Message struct {
			Model      string            `json:"model"`
			Content    answerlog.Content `json:"content"`
			StopReason string            `json:"stop_reason"`
			Usage      answerlog.Usage   `json:"usage"`
		} `json:"message"`
	} `json:"result"`
}

func readResult(l *answerlog.Log, line *resultLine) {
	slot, body := slotOf(line.CustomID), line.Response.Body
	switch result := line.Result; {
	case result != nil && result.Type == "succeeded":
		l.Model = result.Message.Model
		l.Answer(slot, answerlog.Reply{Text: result.Message.Content, Finish: result.Message.StopReason, Usage: result.Message.Usage})
	case result != nil:
		l.Failure(slot, cmp.Or(result.Error, answerlog.Fault("the request ended as "+result.Type)))
	case line.Error != "" || body.Error != "" || line.Response.StatusCode >= 300 || len(body.Choices) == 0:
		l.Failure(slot, cmp.Or(line.Error, body.Error, answerlog.Fault(fmt.Sprintf("status %d, with no answer", line.Response.StatusCode))))
	default:
		choice := body.Choices[0]
		if l.Model = body.Model; choice.Message.Refusal != "" {
			choice.FinishReason = "refusal"
		}
		l.Answer(slot, answerlog.Reply{Text: cmp.Or(choice.Message.Content, answerlog.Content(choice.Message.Refusal)), Finish: choice.FinishReason, Usage: body.Usage})
	}
}
