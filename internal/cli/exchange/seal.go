package exchange

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
)

type sealOptions struct {
	store            connect.Store
	abandonOpenSlots bool
}

// Seal returns `evidex seal`.
func Seal(env *command.Env) *cobra.Command {
	var o sealOptions
	cmd := &cobra.Command{
		Use:     "seal RUN",
		Short:   "Close a run for good",
		Long:    "Close a run for good. A run with open slots stays as it is, with exit status 3, unless you abandon them.",
		Example: "  evidex seal $RUN",
		Args:    cobra.ExactArgs(1),
		RunE:    o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	cmd.Flags().BoolVar(&o.abandonOpenSlots, "abandon-open-slots", false, "give up on open slots, which leaves the run incomplete")
	return cmd
}

func (o *sealOptions) run(ctx context.Context, env *command.Env, c *client.Client, args []string) error {
	id, err := connect.RunID(ctx, c, args[0])
	if err != nil {
		return err
	}
	run, err := evidence.Seal(ctx, env, c, id, o.abandonOpenSlots)
	if err != nil {
		return err
	}
	return env.Print(evidence.RunFields(run), "sealed %s with %d entries", id, run.GetSize())
}
