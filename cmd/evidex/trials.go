package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/provider"
	"github.com/evidex-protocol/evidex/internal/formats/harness"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

func init() { register(newTrialsCommand) }

func newTrialsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trials --suite SUITE",
		Short: "Write a suite's prompts, for any harness",
		Long: `Write a suite's prompts: as JSON Lines, or as a harness or a batch API takes them.

For inspect, lm-eval and promptfoo, -o names a folder, which gets the data and a task that is ready to
run; without -o, the data alone is printed. For the other formats, -o names a file. 'evidex score' and
'evidex submit' read what each of them writes back. A store is needed only if SUITE is a digest.`,
		Example: "  evidex trials --suite suite.json\n  evidex trials --suite suite.json --format inspect -o task\n" +
			"  evidex trials --suite suite.json --format openai-batch --model gpt-5-mini -o batch.jsonl",
		Args: cobra.NoArgs,
		RunE: writeTrials,
	}
	flags := cmd.Flags()
	flags.String("suite", "", "the `suite`: a file, or the digest of one that the store has")
	flags.String("format", "jsonl", "the `format`: jsonl, inspect, lm-eval, promptfoo, openai-batch or anthropic-batch")
	flags.StringP("output", "o", "-", "write to this `file or folder`")
	flags.Uint32("repetitions", 1, "have the harness get this `many` answers to each trial")
	flags.String("model", "", "the `name` of the model, for a batch")
	flags.StringArray("setting", nil, "a `key=value` for each request of a batch; may be repeated")
	addRequestFlags(cmd)
	addStoreFlags(cmd)
	_ = cmd.MarkFlagRequired("suite")
	return cmd
}

func writeTrials(cmd *cobra.Command, _ []string) error {
	var c *client.Client
	if parseSuiteRef(stringFlag(cmd, "suite")) != nil {
		store, closeStore, err := openStore(cmd)
		if err != nil {
			return err
		}
		defer closeStore()
		c = store
	}
	trials, _, err := loadTrials(cmd, c, stringFlag(cmd, "suite"))
	if err != nil {
		return err
	}
	options := harness.Options{}
	options.MaxTokens, _ = cmd.Flags().GetInt64("max-tokens")
	if options.Repetitions, _ = cmd.Flags().GetUint32("repetitions"); options.Repetitions == 0 || options.MaxTokens < 1 {
		return errors.New("--repetitions and --max-tokens must be 1 or more")
	}
	format := strings.ToLower(stringFlag(cmd, "format"))
	task, batch := harness.Tasks[format], harness.Batches[format]
	for _, flag := range []string{"model", "setting", "structured", "transcript"} {
		if batch == nil && cmd.Flags().Changed(flag) {
			return fmt.Errorf("--%s applies to the batch formats only; give it to the harness instead", flag)
		}
	}
	switch {
	case task != nil:
		return writeTask(cmd, task, withPrompts(trials), options)
	case batch != nil:
		return writeBatch(cmd, batch, withPrompts(trials), options)
	case format != "jsonl":
		return fmt.Errorf("there is no format %q; use jsonl, inspect, lm-eval, promptfoo, openai-batch or anthropic-batch", format)
	}
	return writeOutput(cmd, stringFlag(cmd, "output"), func(w io.Writer) error {
		for t, err := range trials {
			if err != nil {
				return err
			}
			if err := printJSON(w, trialFields(t)); err != nil {
				return err
			}
		}
		return nil
	})
}

// trialFields leaves out what is empty, or withheld from a principal that may only answer.
func trialFields(t *pb.Trial) map[string]any {
	fields := plainjson.Fields(t)
	for _, name := range []string{"scenario_id", "representation", "perturbation"} {
		if fields[name] == "" {
			delete(fields, name)
		}
	}
	return fields
}

// writeOutput is writeFile for content that is JSON, and so may go to standard output under --json.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "-" {
		return buffered(cmd.OutOrStdout(), write)
	}
	return writeFile(cmd, path, write)
}

func writeTask(cmd *cobra.Command, task *harness.Task, trials harness.Trials, options harness.Options) error {
	data := func(w io.Writer) error { return task.WriteData(w, trials, options) }
	dir := stringFlag(cmd, "output")
	if dir == "-" {
		cmd.PrintErrln("this is the data alone; for a task that is ready to run, give -o FOLDER")
		return writeOutput(cmd, dir, data)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	files := []string{filepath.Join(dir, harness.DataFile), filepath.Join(dir, task.ConfigFile)}
	if err := writeFile(cmd, files[0], data); err != nil {
		return err
	}
	if err := writeFile(cmd, files[1], func(w io.Writer) error { return task.WriteConfig(w, options) }); err != nil {
		return err
	}
	return printResult(cmd, map[string]any{"files": files, "command": task.Command, "results": task.Results},
		"wrote %s\nin that folder, run:\n  %s\nthen give %s to 'evidex score' or 'evidex submit'", strings.Join(files, " and "), task.Command, task.Results)
}

func writeBatch(cmd *cobra.Command, batch *harness.Batch, trials harness.Trials, options harness.Options) error {
	if stringFlag(cmd, "model") == "" {
		cmd.PrintErrln(`warning: each request names the model "MODEL"; give --model for a batch that is ready to send`)
		_ = cmd.Flags().Set("model", "MODEL")
	}
	request, err := requestFromFlags(cmd, provider.API(batch.API))
	if err != nil {
		return err
	}
	var files []string
	path := stringFlag(cmd, "output")
	for part := range batch.Parts(trials, options.Repetitions, request.Body) {
		name, extension := path, filepath.Ext(path)
		if len(files) > 0 && path == "-" {
			return errors.New("the rest does not fit in one batch; give -o FILE, and it is split into several")
		} else if len(files) > 0 {
			name = fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, extension), len(files)+1, extension)
		}
		if err := writeOutput(cmd, name, part); err != nil {
			return err
		}
		files = append(files, name)
	}
	if path == "-" {
		return nil
	}
	return printResult(cmd, map[string]any{"files": files}, "wrote %s", strings.Join(files, ", "))
}

// loadTrials returns the trials of a suite file, or of a suite of the store's, which is called only
// once they are drawn. Unlike loadSuite, it works for a principal that may only answer.
func loadTrials(cmd *cobra.Command, c *client.Client, name string) (iter.Seq2[*pb.Trial, error], *pb.SuiteRef, error) {
	if ref := parseSuiteRef(name); ref != nil {
		return c.Trials(cmd.Context(), ref), ref, nil
	}
	s, err := readSuiteFile(name)
	if err != nil {
		return nil, nil, err
	}
	return func(yield func(*pb.Trial, error) bool) {
		for _, t := range s.Trials() {
			if !yield(t.Proto(), nil) {
				return
			}
		}
	}, &pb.SuiteRef{Digest: s.Digest()}, nil
}

// withPrompts ends with an error at a trial that cannot be put to a model.
func withPrompts(trials iter.Seq2[*pb.Trial, error]) iter.Seq2[*pb.Trial, error] {
	return func(yield func(*pb.Trial, error) bool) {
		for t, err := range trials {
			if err == nil && len(t.GetMessages()) == 0 {
				err = fmt.Errorf("trial %s has no prompt, as in any suite made from a plan; build the suite without --plan", printable(t.GetTrialId()))
			}
			if !yield(t, err) || err != nil {
				return
			}
		}
	}
}
