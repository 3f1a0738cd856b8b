package answerlog

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/formats/logfile"
)

// Content is a message's text: a string, a list of parts of which only text counts, or JSON that a
// harness has already parsed.
type Content string

// UnmarshalJSON takes each shape that the tools write.
func (c *Content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	switch {
	case json.Unmarshal(data, (*string)(c), logfile.Tolerant) == nil:
	case json.Unmarshal(data, &parts, logfile.Tolerant) == nil && (len(parts) == 0 || parts[0].Type != ""):
		var text strings.Builder
		for _, part := range parts {
			if part.Type == "text" {
				text.WriteString(part.Text)
			}
		}
		*c = Content(text.String())
	default:
		*c = Content(data)
	}
	return nil
}

// Fault is an error's message, however deeply it is wrapped. It is empty for null.
type Fault string

// UnmarshalJSON takes each shape that the tools write.
func (f *Fault) UnmarshalJSON(data []byte) error {
	var wrapped struct {
		Message string `json:"message"`
		Error   struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	if json.Unmarshal(data, (*string)(f), logfile.Tolerant) != nil {
		_ = json.Unmarshal(data, &wrapped, logfile.Tolerant)
		*f = Fault(cmp.Or(wrapped.Message, wrapped.Error.Message, string(data)))
	}
	return nil
}

// ID is a sample's name, which a harness may write as a number.
type ID struct {
	Text     string
	IsNumber bool
}

// UnmarshalJSON takes each shape that the tools write.
func (i *ID) UnmarshalJSON(data []byte) error {
	if i.IsNumber = jsontext.Value(data).Kind() == '0'; i.IsNumber {
		i.Text = string(data)
		return nil
	}
	return json.Unmarshal(data, &i.Text)
}

// Usage holds token counts under each of the names that they go by.
type Usage struct {
	Input            *uint32 `json:"input_tokens"`
	Output           *uint32 `json:"output_tokens"`
	PromptTokens     *uint32 `json:"prompt_tokens"`
	CompletionTokens *uint32 `json:"completion_tokens"`
	Prompt           *uint32 `json:"prompt"`
	Completion       *uint32 `json:"completion"`
	// Anthropic and Inspect count the cached part of a prompt apart.
	CacheRead           uint32 `json:"cache_read_input_tokens"`
	CacheCreation       uint32 `json:"cache_creation_input_tokens"`
	InspectCacheRead    uint32 `json:"input_tokens_cache_read"`
	InspectCacheWritten uint32 `json:"input_tokens_cache_write"`
}
