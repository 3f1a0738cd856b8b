package batch

import (
	"fmt"
	"io"
	"net/http"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerlog"
	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

// ReadAnswers reads the answers in a file of results.
func ReadAnswers(l *answerlog.Log, r io.Reader) error {
	return answerlog.Lines(l, r, func(line *resultLine) { readResult(l, line) })
}

// resultLine is a line of either provider's results, or of OpenAI's file of errors.
type resultLine struct {
	CustomID string `json:"custom_id"`

	Error    jsontext.Value `json:"error"`
	Response struct {
		StatusCode int            `json:"status_code"`
		Body       jsontext.Value `json:"body"`
	} `json:"response"`

	Result *struct {
		Type    string         `json:"type"`
		Error   jsontext.Value `json:"error"`
		Message jsontext.Value `json:"message"`
	} `json:"result"`
}

func readResult(l *answerlog.Log, line *resultLine) {
	reply, fault := line.decode()
	if fault != nil && fault.Kind == chat.Invalid && mentionsTools.MatchString(fault.Message) {
		fault.Message = fmt.Sprintf("%.800s; write the batch with --transcript", fault.Message)
	}
	if l.System == nil && reply.Model != "" {
		l.System = &pb.System{Model: reply.Model}
	}
	l.Reply(slotOf(line.CustomID), reply, fault, nil)
}

var mentionsTools = regexp.MustCompile(`(?i)tool|function|reasoning_content`)

func (line *resultLine) decode() (chat.Reply, *chat.Fault) {
	present := func(v jsontext.Value) bool { return v != nil && v.Kind() != 'n' }
	switch result := line.Result; {
	case result == nil && present(line.Error):
		return chat.DecodeError(line.Response.StatusCode, line.Error)
	case result == nil:
		return chat.Decode(line.Response.StatusCode, line.Response.Body)
	case result.Type == "succeeded":
		return chat.Decode(http.StatusOK, result.Message)
	case present(result.Error):
		return chat.DecodeError(0, result.Error)
	}
	return chat.Reply{}, &chat.Fault{Message: "the request ended as " + line.Result.Type}
}
