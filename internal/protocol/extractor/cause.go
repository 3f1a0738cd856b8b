package extractor

import (
	"bytes"
	"regexp"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The causes of a malformed answer. One that has none of these has its reason, in lower case.
const (
	CutOff        = "cut_off"
	Refusal       = "refusal"
	ToolCall      = "tool_call"
	Empty         = "empty"
	Quotes        = "quotes"
	Comment       = "comment"
	LineBreak     = "line_break"
	EncodedTwice  = "encoded_twice"
	PythonLiteral = "python_literal"
	TrailingComma = "trailing_comma"
	Unbalanced    = "unbalanced"
)

// faultMessages describes the causes that are faults of JSON.
var faultMessages = map[string]string{
	Quotes:        "the JSON has single or curly quotes in place of straight double quotes",
	Comment:       "the JSON has a comment",
	LineBreak:     `the JSON has a raw line break inside a string, in place of \n`,
	EncodedTwice:  "the JSON has its quotes escaped, as after a second encoding: it is encoded twice",
	PythonLiteral: "the JSON has Python's True, False or None in place of true, false or null",
	TrailingComma: "the JSON has a comma before a closing bracket",
}

const askForJSON = "; ask for strict JSON, or use structured output"

// faultStarts gives the fault that each text is when it stands outside a string.
var faultStarts = [...]struct{ text, cause string }{
	{"'", Quotes}, {"‘", Quotes}, {"’", Quotes}, {"“", Quotes}, {"”", Quotes},
	{"//", Comment}, {"/*", Comment}, {"#", Comment}, {`\`, EncodedTwice},
	{"True", PythonLiteral}, {"False", PythonLiteral}, {"None", PythonLiteral},
}

// firstFault returns the first of the usual faults in would-be JSON, or "".
func firstFault(text []byte) string {
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString && c == '\n':
			return LineBreak
		case inString:
		case c == ',':
			if next := trimSpace(text[i+1:]); len(next) > 0 && (next[0] == '}' || next[0] == ']') {
				return TrailingComma
			}
		default:
			for _, start := range faultStarts {
				if c == start.text[0] && bytes.HasPrefix(text[i:], []byte(start.text)) {
					return start.cause
				}
			}
		}
	}
	return ""
}

// withFault gives a result that failed for its syntax the fault of its text as cause and message.
func withFault(result Result, text []byte) Result {
	if r := result.Rejection; slices.Contains([]string{reason.InvalidJSON, reason.DuplicateKey}, r.GetReason()) {
		if result.Cause = firstFault(text); result.Cause != "" {
			r.Message = faultMessages[result.Cause] + askForJSON
		}
	}
	return result
}

// brokenObservation matches an observation's list in JSON that is too broken to be a candidate.
var brokenObservation = regexp.MustCompile(`invariants(\\+"|"|'|’|”)? *: *\[`)

// absence says why an answer has no candidate, or only templates.
func (e Extractor) absence(a *pb.Answer, read reading) Result {
	said := read.saidFrom(read.final)
	switch {
	case e.v1:
	case len(a.GetToolCalls()) > 0 || a.GetGeneration().GetFinishReason() == pb.FinishReason_FINISH_REASON_TOOL_CALL || hasInlineCall(said):
		return malformed(reason.NoObservation, ToolCall, "the model called a tool in place of answering")
	case len(trimSpace(said)) == 0:
		return malformed(reason.NoObservation, Empty, "the answer is empty, any reasoning aside; check the harness's prompt, stop words and limits on length")
	case len(read.candidates) > 0:
		return malformed(reason.NoObservation, "", "the answer repeats the template or schema, and does not fill it in")
	default:
		object := said[max(0, bytes.IndexByte(said, '{')):]
		switch match := brokenObservation.Find(object); {
		case match == nil || object[0] != '{':
		case bytes.Contains(match, []byte(`\`)):
			return malformed(reason.InvalidJSON, EncodedTwice, faultMessages[EncodedTwice]+askForJSON)
		default:
			return withFault(malformed(reason.InvalidJSON, "", "the observation is not valid JSON"+askForJSON), object)
		}
	}
	return malformed(reason.NoObservation, "", `the answer holds no JSON object with "invariants"; ask for one, or use structured output`)
}
