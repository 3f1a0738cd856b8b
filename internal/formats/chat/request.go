// Package chat is the wire format of the chat APIs: it writes the request for a trial, and decodes a reply
// or an error. Live calls, batches and the logs of harnesses all go through it, so that the same reply
// gives the same answer by every route.
package chat

import (
	"cmp"
	_ "embed" // for the answer's schema
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/credential"
)

// API is a dialect of requests.
type API string

// The dialects. OpenAI's is also that of vLLM, Ollama, llama.cpp and most hosted models.
const (
	OpenAI    API = "openai"
	Anthropic API = "anthropic"
)

// The names of the limit on an answer. OpenAI's reasoning models refuse the first, and some other
// servers of its API refuse or ignore the second.
const (
	MaxTokens           = "max_tokens"
	MaxCompletionTokens = "max_completion_tokens"
)

// TranscriptLabel marks the answer to a trial with tools that had to go as a transcript. Its value is
// ToolsRefused or ToolCalled.
const (
	TranscriptLabel = "evidex.transcript"
	ToolsRefused    = "tools_refused"
	ToolCalled      = "tool_called"
)

// Request holds all that shapes a model's answers, apart from the trial.
type Request struct {
	API       API
	Model     string
	MaxTokens int64
	// LimitName is the member that carries MaxTokens. Empty means the one that the API's maker takes.
	LimitName string
	// Structured has the provider enforce the answer's JSON Schema.
	Structured bool
	// Transcript sends each trial as one user message, for a model without tools or a system role.
	Transcript bool
	// Settings are further members of the request's body. A value that is not JSON is sent as a string.
	Settings map[string]string
}

// Check returns what is wrong with the request, if anything.
func (r Request) Check() error {
	switch {
	case r.API != OpenAI && r.API != Anthropic:
		return fmt.Errorf("there is no provider %q; use openai, for any compatible server too, or anthropic", r.API)
	case r.Model == "":
		return errors.New("no model is named; give --model")
	case r.MaxTokens < 1:
		return errors.New("--max-tokens must be 1 or more")
	case r.LimitName != "" && r.LimitName != MaxTokens && (r.LimitName != MaxCompletionTokens || r.API != OpenAI):
		return fmt.Errorf("the limit cannot be sent as %q; use max_tokens or, with OpenAI's API, max_completion_tokens", r.LimitName)
	}
	for key, value := range r.Settings {
		if slices.Contains([]string{"", "model", "messages", "system", "tools", "tool_choice", "stream", "n"}, key) {
			return fmt.Errorf("the setting %q is not yours to change, since it would alter the trial; leave it out", key)
		}
		if found := credential.Find(fmt.Sprintf("%q: %q", key, value)); len(found) > 0 {
			return fmt.Errorf("the setting %q looks like %s, and settings go on record; put keys in the environment", key, found[0].Kind)
		}
	}
	return r.addSchema(r.settings())
}

type object = map[string]any

// Body returns the JSON to send for a trial, which is also what a batch holds.
func (r Request) Body(t *pb.Trial) ([]byte, error) {
	messages, tools := t.GetMessages(), t.GetTools()
	if r.Transcript {
		messages, tools = []*pb.Message{{Role: "user", Content: t.GetPrompt()}}, nil
	}
	body := r.settings()
	if body["model"] = r.Model; r.API == Anthropic {
		body[MaxTokens] = r.MaxTokens
		addAnthropicTurns(body, messages, tools)
	} else {
		body[cmp.Or(r.LimitName, MaxCompletionTokens)] = r.MaxTokens
		addOpenAITurns(body, messages, tools)
	}
	if err := r.addSchema(body); err != nil {
		return nil, err
	}
	return json.Marshal(body, json.Deterministic(true))
}

func (r Request) settings() object {
	body := object{}
	for key, value := range r.Settings {
		if body[key] = value; jsontext.Value(value).IsValid() {
			body[key] = jsontext.Value(value)
		}
	}
	return body
}

// answerSchema is sent as it is written, since a model must produce members in the schema's order,
// and should weigh the facts before it decides.
//
//go:embed answer.schema.json
var answerSchema []byte

// addSchema adds the schema if the request is structured, and fails if a setting holds its place.
// Anthropic's output_config also carries the effort, so there the schema joins the setting's members.
func (r Request) addSchema(body object) error {
	const taken = "the setting %q would replace the schema of --structured; leave out one of the two"
	schema := jsontext.Value(answerSchema)
	switch {
	case !r.Structured:
	case r.API == OpenAI:
		if _, set := body["response_format"]; set {
			return fmt.Errorf(taken, "response_format")
		}
		body["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "observation", "strict": true, "schema": schema}}
	default:
		var config object
		err := json.Unmarshal([]byte(cmp.Or(r.Settings["output_config"], "{}")), &config)
		if _, set := config["format"]; set || err != nil || config == nil {
			return fmt.Errorf(taken, "output_config")
		}
		config["format"], body["output_config"] = object{"type": "json_schema", "schema": schema}, config
	}
	return nil
}

func addOpenAITurns(body object, messages []*pb.Message, tools []*pb.Tool) {
	var turns, declared []object
	for _, m := range messages {
		turn := object{"role": m.GetRole(), "content": m.GetContent()}
		if call := m.GetToolCall(); m.GetRole() == "tool" {
			turn["tool_call_id"] = call.GetId()
		} else if call != nil {
			function := object{"name": call.GetName(), "arguments": call.GetArgumentsJson()}
			turn["tool_calls"] = []object{{"id": call.GetId(), "type": "function", "function": function}}
		}
		turns = append(turns, turn)
	}
	for _, tool := range tools {
		function := object{"name": tool.GetName(), "description": tool.GetDescription(), "parameters": members(tool.GetParametersJson())}
		declared = append(declared, object{"type": "function", "function": function})
	}
	if body["messages"] = turns; declared != nil {
		body["tools"], body["tool_choice"] = declared, "none" // The one call has been made.
	}
}

func addAnthropicTurns(body object, messages []*pb.Message, tools []*pb.Tool) {
	var system, turns, declared []object
	for _, m := range messages {
		var blocks []object
		if m.GetContent() != "" {
			blocks = []object{{"type": "text", "text": m.GetContent()}}
		}
		role := m.GetRole()
		switch call := m.GetToolCall(); {
		case role == "system":
			system = append(system, blocks...)
			continue
		case role == "tool":
			role, blocks = "user", []object{{"type": "tool_result", "tool_use_id": call.GetId(), "content": blocks}}
		case call != nil:
			blocks = append(blocks, object{"type": "tool_use", "id": call.GetId(), "name": call.GetName(), "input": members(call.GetArgumentsJson())})
		}
		turns = append(turns, object{"role": role, "content": blocks})
	}
	for _, tool := range tools {
		declared = append(declared, object{"name": tool.GetName(), "description": tool.GetDescription(), "input_schema": members(tool.GetParametersJson())})
	}
	if body["messages"] = turns; system != nil {
		body["system"] = system
	}
	if declared != nil {
		body["tools"], body["tool_choice"] = declared, object{"type": "none"} // The one call has been made.
	}
}

// members returns text if it is a JSON object, and otherwise an empty one.
func members(text string) jsontext.Value {
	if value := jsontext.Value(text); value.Kind() == '{' && value.IsValid() {
		return value
	}
	return jsontext.Value("{}")
}
