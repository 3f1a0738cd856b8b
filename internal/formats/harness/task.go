// Package harness lists the evaluation harnesses and batch APIs that can run a suite: it writes trials as
// each takes them, and hands each log of answers to its tool's reader.
package harness

import (
	"embed"
	"fmt"
	"io"
	"iter"
	"strings"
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

// Options go into a task's configuration and its command.
type Options struct {
	Repetitions uint32
	MaxTokens   int64
	// LongestPrompt is in bytes. WriteData sets it.
	LongestPrompt int
}

// Context returns a number of tokens that holds any prompt and its answer, at two bytes a token or more.
func (o Options) Context() int64 { return (int64(o.LongestPrompt)/2/1024+1)*1024 + o.MaxTokens }

// DataFile is where a task's configuration, in the same folder, expects its data.
const DataFile = "trials.jsonl"

// Task is a harness that runs from a file of data and files of configuration.
type Task struct {
	ConfigFiles []string
	// Results is where the command leaves the answers.
	Results string
	command string
	rows    func(*pb.Trial, Options) []any
}

// Tasks holds the harnesses by name.
var Tasks = map[string]*Task{
	"inspect": {
		ConfigFiles: []string{"task.py"}, Results: "logs/*.eval",
		command: "inspect eval task.py --model PROVIDER/MODEL --log-model-api",
		rows:    func(t *pb.Trial, _ Options) []any { return []any{inspect.Row(t)} },
	},
	"lm-eval": {
		ConfigFiles: []string{"evidex.yaml", "chunks.py"}, Results: "out/*/samples_evidex_*.jsonl",
		command: "lm-eval run --tasks evidex --include_path . --model TYPE --model_args ARGS,max_length={{.Context}} --apply_chat_template --log_samples --output_path out",
		rows: func(t *pb.Trial, _ Options) []any {
			return []any{object{"trial_id": t.GetTrialId(), "prompt": t.GetPrompt()}}
		},
	},
	"promptfoo": {
		ConfigFiles: []string{"promptfooconfig.yaml", "hide-thinking.cjs"}, Results: "results.json",
		command: "promptfoo eval --providers PROVIDER:MODEL --no-table --output results.json",
		rows:    func(t *pb.Trial, o Options) []any { return promptfoo.Rows(t, o.Repetitions) },
	},
}

// Command returns the command that runs the task from its folder.
func (task *Task) Command(options Options) string {
	return strings.ReplaceAll(task.command, "{{.Context}}", fmt.Sprint(options.Context()))
}

type object = map[string]any

//go:embed tasks
var taskFiles embed.FS

// WriteConfig writes the content of one of ConfigFiles.
func (task *Task) WriteConfig(w io.Writer, file string, options Options) error {
	config, err := template.ParseFS(taskFiles, "tasks/"+file+".tmpl")
	if err != nil {
		return err
	}
	return config.Execute(w, options)
}

// WriteData writes the content of DataFile.
func (task *Task) WriteData(w io.Writer, trials Trials, options *Options) error {
	lines := jsontext.NewEncoder(w, jsontext.EscapeForJS(true)) // Some readers split lines at U+2028.
	for t, err := range trials {
		if err != nil {
			return err
		}
		options.LongestPrompt = max(options.LongestPrompt, len(t.GetPrompt()))
		for _, row := range task.rows(t, *options) {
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
