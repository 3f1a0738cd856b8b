package chat

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
)

// Content is what a model said, with its reasoning and its tool calls kept apart from its text.
type Content struct {
	Text, Reasoning string
	ToolCalls       []*pb.AnswerToolCall
	// Refused means that the provider marks the text as a refusal.
	Refused bool
}

// UnmarshalJSON takes a string, a list of parts or of tool calls, or a whole message, as any of the
// providers and harnesses writes them. Other JSON is an answer that a harness has already parsed,
// and becomes the text.
func (c *Content) UnmarshalJSON(data []byte) error {
	*c = Content{}
	var (
		parts []part
		whole message
	)
	switch {
	case unmarshal(data, &c.Text) == nil:
	case unmarshal(data, &parts) == nil && !slices.ContainsFunc(parts, func(p part) bool { return p.Type == "" && p.Function == nil }):
		for _, p := range parts {
			c.add(p)
		}
	case unmarshal(data, &whole) == nil && whole.Role == "assistant":
		*c = whole.content()
	default:
		c.Text = string(data)
	}
	return nil
}

func unmarshal(data []byte, into any) error { return json.Unmarshal(data, into, logfile.Tolerant) }

// part is an element of a list of content, or a tool call.
type part struct {
	Type string  `json:"type"`
	Text Content `json:"text"`
	// Refusal is OpenAI's text, or Inspect's mark on a text.
	Refusal any `json:"refusal"`
	// Thinking is a string at Anthropic, and a list of parts at Mistral.
	Thinking Content `json:"thinking"`

	// Of Inspect and OpenRouter, which give only a summary of reasoning that is encrypted.
	Reasoning string  `json:"reasoning"`
	Summary   Content `json:"summary"`
	Redacted  bool    `json:"redacted"`

	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Input     jsontext.Value `json:"input"`
	// Function is OpenAI's name and arguments, or Inspect's name.
	Function jsontext.Value `json:"function"`
}

func (c *Content) add(p part) {
	switch p.Type {
	case "text", "output_text":
		c.Text, c.Refused = c.Text+p.Text.Text, c.Refused || p.Refusal == true
	case "refusal":
		text, _ := p.Refusal.(string)
		c.Text, c.Refused = c.Text+text, true
	case "thinking", "reasoning", "reasoning.text", "reasoning.summary":
		if p.Redacted {
			p.Reasoning = ""
		}
		c.Reasoning += cmp.Or(p.Thinking.Text, p.Reasoning, p.Text.Text, p.Summary.Text)
	case "tool_use", "server_tool_use", "function", "":
		c.addCall(p)
	}
}

func (c *Content) addCall(p part) {
	if p.Function.Kind() == '{' {
		_ = unmarshal(p.Function, &p)
	} else if p.Function != nil {
		p.Name = plain(p.Function)
	}
	c.ToolCalls = append(c.ToolCalls, &pb.AnswerToolCall{Name: p.Name, Arguments: plain(p.Arguments) + plain(p.Input)})
}

// plain returns the content of a string, nothing for null, and any other value as it is written.
func plain(value jsontext.Value) (text string) {
	if unmarshal(value, &text) != nil {
		value = value.Clone()
		_ = value.Compact()
		return string(value)
	}
	return text
}

// message is an assistant's turn in OpenAI's API, with the members that other servers and Inspect add.
type message struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
	Refusal string  `json:"refusal"`
	// A server that sends several of these three repeats the same reasoning in each.
	ReasoningContent Content `json:"reasoning_content"`
	Reasoning        Content `json:"reasoning"`
	ReasoningDetails Content `json:"reasoning_details"`

	ToolCalls    []part `json:"tool_calls"`
	FunctionCall *part  `json:"function_call"`
}

func (m message) content() Content {
	c := m.Content
	c.Reasoning = cmp.Or(c.Reasoning, m.ReasoningContent.Text, m.Reasoning.Text, m.ReasoningDetails.Reasoning)
	if m.Refusal != "" {
		c.Text, c.Refused = c.Text+m.Refusal, true
	}
	for _, call := range m.ToolCalls {
		c.addCall(call)
	}
	if m.FunctionCall != nil && m.FunctionCall.Name != "" {
		c.addCall(*m.FunctionCall)
	}
	return c
}
