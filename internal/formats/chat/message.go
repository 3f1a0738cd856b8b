package chat

import (
	"cmp"
	"slices"
	"strings"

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
	var whole message
	if jsontext.Value(data).Kind() == '{' && unmarshal(data, &whole) == nil && whole.Role == "assistant" {
		*c = whole.content()
	} else {
		*c = contentOf(data)
	}
	return nil
}

func contentOf(data jsontext.Value) (c Content) {
	var parts []part
	if data.Kind() != '[' || unmarshal(data, &parts) != nil || slices.ContainsFunc(parts, func(p part) bool { return p.Type == "" && p.Function == nil }) {
		if unmarshal(data, &c.Text) != nil {
			c.Text = string(data)
		}
		return c
	}
	var text, reasoning strings.Builder
	for _, p := range parts {
		switch p.Type {
		case "text", "output_text":
			text.WriteString(string(p.Text))
			c.Refused = c.Refused || p.Refusal == true
		case "refusal":
			refusal, _ := p.Refusal.(string)
			text.WriteString(refusal)
			c.Refused = true
		case "thinking", "reasoning", "reasoning.text", "reasoning.summary":
			if p.Redacted {
				p.Reasoning = ""
			}
			reasoning.WriteString(string(cmp.Or(p.Thinking, p.Reasoning, p.Text, p.Summary)))
		case "tool_use", "server_tool_use", "function", "":
			c.addCall(p)
		}
	}
	c.Text, c.Reasoning = text.String(), reasoning.String()
	return c
}

func unmarshal(data []byte, into any) error { return json.Unmarshal(data, into, logfile.Tolerant) }

// part is an element of a list of content, or a tool call.
type part struct {
	Type string `json:"type"`
	Text words  `json:"text"`
	// Refusal is OpenAI's text, or Inspect's mark on a text.
	Refusal any `json:"refusal"`
	// Thinking is a string at Anthropic, and a list of parts at Mistral.
	Thinking words `json:"thinking"`

	// Of Inspect and OpenRouter, which give only a summary of reasoning that is encrypted.
	Reasoning words `json:"reasoning"`
	Summary   words `json:"summary"`
	Redacted  bool  `json:"redacted"`

	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Input     jsontext.Value `json:"input"`
	// Function is OpenAI's name and arguments, or Inspect's name.
	Function jsontext.Value `json:"function"`
}

// words is a string, or the texts of a list of parts. Anything else is empty.
type words string

func (w *words) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text string `json:"text"`
	}
	if unmarshal(data, (*string)(w)) != nil && unmarshal(data, &parts) == nil {
		var all strings.Builder
		for _, p := range parts {
			all.WriteString(p.Text)
		}
		*w = words(all.String())
	}
	return nil
}

func (c *Content) addCall(p part) {
	if p.Function.Kind() == '{' {
		function := p.Function
		p.Function = nil // Decoding would reuse the bytes that it reads.
		_ = unmarshal(function, &p)
	} else if p.Function != nil {
		p.Name = plain(p.Function)
	}
	c.ToolCalls = append(c.ToolCalls, &pb.AnswerToolCall{Name: p.Name, Arguments: plain(p.Arguments) + plain(p.Input)})
}

// plain returns the content of a string, nothing for null, and any other value as compact JSON.
func plain(value jsontext.Value) (text string) {
	if len(value) == 0 || unmarshal(value, &text) == nil {
		return text
	}
	value = value.Clone()
	_ = value.Compact()
	return string(value)
}

// message is an assistant's turn in OpenAI's API, with the members that other servers and Inspect add.
type message struct {
	Role    string         `json:"role"`
	Content jsontext.Value `json:"content"`
	Refusal string         `json:"refusal"`
	// A server that sends several of these three repeats the same reasoning in each.
	ReasoningContent words          `json:"reasoning_content"`
	Reasoning        words          `json:"reasoning"`
	ReasoningDetails jsontext.Value `json:"reasoning_details"`

	ToolCalls    []part `json:"tool_calls"`
	FunctionCall *part  `json:"function_call"`
}

func (m message) content() Content {
	c := contentOf(m.Content)
	c.Reasoning = cmp.Or(c.Reasoning, string(m.ReasoningContent), string(m.Reasoning), contentOf(m.ReasoningDetails).Reasoning)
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
