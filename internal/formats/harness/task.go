// Package harness writes trials as evaluation harnesses and batch APIs take them, and reads answers
// back from what those write. It never reads a harness's own scores.
package harness

import (
	"embed"
	"io"
	"iter"
	"regexp"
	"strings"
	"text/template"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Trials yields the trials to write.
type Trials = iter.Seq2[*pb.Trial, error]

// Options go into a task's configuration.
type Options struct {
	Repetitions uint32
	MaxTokens   int64
}

// DataFile is where a task's configuration, in the same folder, expects its data.
const DataFile = "trials.jsonl"

// Task is a harness that runs from a file of data and a file of configuration.
type Task struct {
	ConfigFile string
	// Command runs the task from its folder, and leaves the answers in Results.
	Command, Results string
	rows             func(*pb.Trial, Options) []any
}

// Tasks holds the harnesses by name.
var Tasks = map[string]*Task{
	"inspect": {
		"task.py", "inspect eval task.py --model PROVIDER/MODEL", "logs/*.eval",
		func(t *pb.Trial, _ Options) []any { return []any{inspectRow(t)} },
	},
	"lm-eval": {
		"evidex.yaml", "lm-eval run --tasks evidex --include_path . --model TYPE --model_args ARGS --apply_chat_template --log_samples --output_path out",
		"out/*/samples_evidex_*.jsonl",
		func(t *pb.Trial, _ Options) []any {
			return []any{object{"trial_id": t.GetTrialId(), "prompt": t.GetPrompt()}}
		},
	},
	"promptfoo": {"promptfooconfig.yaml", "promptfoo eval --providers PROVIDER:MODEL --no-table --output results.json", "results.json", promptfooRows},
}

type object = map[string]any

//go:embed tasks
var taskFiles embed.FS

// WriteConfig writes the content of ConfigFile.
func (task *Task) WriteConfig(w io.Writer, options Options) error {
	config, err := template.ParseFS(taskFiles, "tasks/"+task.ConfigFile+".tmpl")
	if err != nil {
		return err
	}
	return config.Execute(w, options)
}

// WriteData writes the content of DataFile.
func (task *Task) WriteData(w io.Writer, trials Trials, options Options) error {
	lines := jsontext.NewEncoder(w, jsontext.EscapeForJS(true)) // Some readers split lines at U+2028.
	for t, err := range trials {
		if err != nil {
			return err
		}
		for _, row := range task.rows(t, options) {
			if err := json.MarshalEncode(lines, row, json.Deterministic(true)); err != nil {
				return err
			}
		}
	}
	return nil
}

func inspectRow(t *pb.Trial) object {
	var messages, tools []object
	for _, m := range t.GetMessages() {
		message := object{"role": m.GetRole(), "content": m.GetContent()}
		if call := m.GetToolCall(); m.GetRole() == "tool" {
			message["tool_call_id"], message["function"] = call.GetId(), call.GetName()
		} else if call != nil {
			message["tool_calls"] = []object{{"id": call.GetId(), "function": call.GetName(), "arguments": jsontext.Value(call.GetArgumentsJson())}}
		}
		messages = append(messages, message)
	}
	for _, tool := range t.GetTools() {
		tools = append(tools, object{"name": tool.GetName(), "description": tool.GetDescription(), "parameters": jsontext.Value(tool.GetParametersJson())})
	}
	return object{"id": t.GetTrialId(), "input": messages, "target": "", "metadata": object{"tools": tools}}
}

// promptfooRows writes each repetition out, since promptfoo's own --repeat does not number its rows.
func promptfooRows(t *pb.Trial, options Options) (rows []any) {
	for repetition := range options.Repetitions {
		rows = append(rows, object{"vars": object{
			"trial_id": t.GetTrialId(), "repetition": repetition, "repetitions": options.Repetitions, "prompt": literal(t.GetPrompt()),
		}})
	}
	return rows
}

// literal keeps promptfoo from running a prompt as a template, which can read the environment, and
// from taking it for the name of a file or package to load.
func literal(text string) string {
	if !templateLike.MatchString(text) {
		return text
	}
	return `{{""}}` + strings.NewReplacer("{", `{{"{"}}`, "#", `{{"#"}}`).Replace(text)
}

var templateLike = regexp.MustCompile(`\{[{%#]|#\}|^file://|^package:`)
