package exchange

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
)

type openOptions struct {
	store   connect.Store
	opening evidence.Opening
}

// Open returns `evidex open`.
func Open(env *command.Env) *cobra.Command {
	var o openOptions
	cmd := &cobra.Command{
		Use:   "open",
		Short: "Start a run, and print its id",
		Long: `Start a run, and print its id.

A run without a suite carries observations from one tool to another. A run on a suite is scored, and
the thresholds of a profile given here count as declared in advance.`,
		Example: "  evidex open --suite suite.json --model my-model --setting temperature=0 --repetitions 3",
		Args:    cobra.NoArgs,
		RunE:    o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	o.store.Missing = connect.Create
	o.opening.AddFlags(cmd)
	return cmd
}

func (o *openOptions) run(ctx context.Context, env *command.Env, c *client.Client, _ []string) error {
	run, err := o.opening.Open(ctx, c)
	if err != nil {
		return err
	}
	return env.Print(evidence.RunFields(run), "%s", run.GetDeclaration().GetRunId())
}
