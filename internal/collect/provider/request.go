package provider

import (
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

// The dialects. OpenAI's is also that of vLLM, Ollama and llama.cpp.
const (
	OpenAI    API = "openai"
	Anthropic API = "anthropic"
)

// Request holds all that shapes a model's answers, apart from the trial.
type Request struct {
	API       API
	Model     string
	MaxTokens int64
	// Structured has the provider enforce the answer's JSON Schema.
	Structured bool
	// Transcript sends each trial as one user message, for a model without tools or a system role.
	Transcript bool
	// Settings are further members of the request's body. A value that is not JSON is sent as a string.
	Settings map[string]string

	// compatible marks another maker's server for OpenAI's API.
	compatible bool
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
	}
	for key, value := range r.Settings {
		if slices.Contains([]string{"", "model", "messages", "system", "tools", "tool_choice", "stream", "n"}, key) {
			return fmt.Errorf("the setting %q is not yours to change, since it would alter the trial; leave it out", key)
		}
		if found := credential.Find(fmt.Sprintf("%q: %q", key, value)); len(found) > 0 {
			return fmt.Errorf("the setting %q looks like %s, and settings go on record; put keys in the environment", key, found[0].Kind)
		}
	}
	return nil
}

// Body returns the JSON that would be sent for a trial, which is also what a batch holds.
func (r Request) Body(t *pb.Trial) ([]byte, error) {
	if r.API == Anthropic {
		return r.anthropicParams(t).MarshalJSON()
	}
	return r.openAIParams(t).MarshalJSON()
}

func (r Request) conversation(t *pb.Trial) ([]*pb.Message, []*pb.Tool) {
	if r.Transcript {
		return []*pb.Message{{Role: "user", Content: t.GetPrompt()}}, nil
	}
	return t.GetMessages(), t.GetTools()
}

func (r Request) extraFields() map[string]any {
	fields := map[string]any{}
	for key, value := range r.Settings {
		if fields[key] = value; jsontext.Value(value).IsValid() {
			fields[key] = jsontext.Value(value)
		}
	}
	return fields
}

// answerSchema is sent as it is written, since a model must produce members in the schema's order,
// and should weigh the facts before it decides.
//
//go:embed answer.schema.json
var answerSchema []byte

// object decodes a JSON object, and returns an empty one for anything else.
func object(text string) map[string]any {
	var members map[string]any
	if json.Unmarshal([]byte(text), &members) != nil || members == nil {
		return map[string]any{}
	}
	return members
}
