package start

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
)

type scoreOptions struct {
	store   connect.Store
	answers evidence.Answers
	showing evidence.Showing
}

// Score returns `evidex score`.
func Score(env *command.Env) *cobra.Command {
	var o scoreOptions
	o.answers.Logs.TakesOnlyFiles = true
	cmd := &cobra.Command{
		Use:   "score FILE...",
		Short: "Report on logs, tables or answers, storing nothing",
		Long: `Report on logs, tables or answers, storing nothing. - is standard input.

A log of Inspect, lm-eval, promptfoo or Every Eval Ever, or a folder of them, needs no flag. For a table
of verdicts, say which columns hold them. Each system and task gets a report of its own. Exits 1 if the
samples do not bear out a figure that the log states, and otherwise 3 if any sample is undetermined.

With --suite, the files hold answers to it: lines of {"trial_id", "repetition"?, and one of
"observation", "answer" and "failure"}, UNISON-StateBench records, or a harness's log. A store is needed
only if the suite is a digest. Exits 3 if a slot is left open, and otherwise 1 if a message was rejected.`,
		Example: "  evidex score logs/\n  evidex score verdicts.csv --id question --graders gpt,claude --scale pass=1,fail=0\n" +
			"  evidex score --suite suite.json --html report.html answers.jsonl",
		Args: cobra.MinimumNArgs(1),
		RunE: env.Run(o.run),
	}
	o.store.AddFlags(cmd)
	o.answers.AddFlags(cmd)
	cmd.Flags().StringVar(&o.answers.Model, "model", "", "the `name` of the model that answered, for the report")
	o.showing.AddFlags(cmd)
	return cmd
}

func (o *scoreOptions) run(ctx context.Context, env *command.Env, paths []string) error {
	if i := slices.IndexFunc(paths, evidence.IsBundle); i >= 0 {
		return fmt.Errorf("%s is a bundle; check it with 'evidex verify', or see its figures with 'evidex report'", paths[i])
	}
	runs, rejected, err := o.answers.Score(ctx, env, &o.store, paths, o.showing.Depth())
	if err != nil {
		return err
	}
	switch err := o.showing.Show(env, runs...); {
	case err != nil:
		return err
	case rejected > 0:
		return command.ErrFailed
	case o.answers.Logs.Lacking:
		return command.ErrIncomplete
	}
	return nil
}
