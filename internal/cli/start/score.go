package start

import (
	"context"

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
	cmd := &cobra.Command{
		Use:   "score --suite SUITE ANSWERS...",
		Short: "Report on files of answers, storing nothing",
		Long: `Report on files of answers, storing nothing.

ANSWERS hold lines of {"trial_id", "repetition"?, and one of "observation", "answer" and "failure"},
UNISON-StateBench records, or a harness's log; - is standard input. A store is needed only if SUITE is
a digest. Exits 3 if a slot is left open, and otherwise 1 if a message was rejected.`,
		Example: "  evidex score --suite suite.json answers.jsonl\n  evidex score --suite suite.json --html report.html answers.jsonl",
		Args:    cobra.MinimumNArgs(1),
		RunE:    env.Run(o.run),
	}
	o.store.AddFlags(cmd)
	o.answers.AddFlags(cmd)
	cmd.Flags().StringVar(&o.answers.Model, "model", "", "the `name` of the model that answered, for the report")
	o.showing.AddFlags(cmd)
	command.Require(cmd, "suite")
	return cmd
}

func (o *scoreOptions) run(ctx context.Context, env *command.Env, paths []string) error {
	run, rejected, err := o.answers.Score(ctx, env, &o.store, paths, o.showing.Depth())
	if err != nil {
		return err
	}
	if err := o.showing.Show(env, run); err != nil || rejected == 0 {
		return err
	}
	return command.ErrFailed
}
