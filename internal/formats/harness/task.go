// Package harness lists the evaluation harnesses and batch APIs that can run a suite: it writes trials as
// each takes them, and hands each log of answers to its tool's reader.
package harness

import (
	"embed"
	"io"
	"iter"
	"text/template"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/batch"
	"github.com/evidex-protocol/evidex/internal/formats/inspect"
	"github.com/evidex-protocol/evidex/internal/formats/promptfoo"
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
		func(t *pb.Trial, _ Options) []any { return []any{inspect.Row(t)} },
	},
	"lm-eval": {
		"evidex.yaml", "lm-eval run --tasks evidex --include_path . --model TYPE --model_args ARGS --apply_chat_template --log_samples --output_path out",
		"out/*/samples_evidex_*.jsonl",
		func(t *pb.Trial, _ Options) []any {
			return []any{object{"trial_id": t.GetTrialId(), "prompt": t.GetPrompt()}}
		},
	},
	"promptfoo": {
		"promptfooconfig.yaml", "promptfoo eval --providers PROVIDER:MODEL --no-table --output results.json", "results.json",
		func(t *pb.Trial, o Options) []any { return promptfoo.Rows(t, o.Repetitions) },
	},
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

// Batch is a provider's format for many requests at once.
type Batch = batch.Format

// Batches holds the batch formats by name.
var Batches = batch.Formats
