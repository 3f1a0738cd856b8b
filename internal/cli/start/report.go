package start

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
)

type reportOptions struct {
	store   connect.Store
	showing evidence.Showing
	size    uint64
}

// Report returns `evidex report`.
func Report(env *command.Env) *cobra.Command {
	var o reportOptions
	cmd := &cobra.Command{
		Use:   "report RUN|BUNDLE",
		Short: "Show a run's figures, and export its rows",
		Long: `Show a run's figures, with their 95% intervals, and export its rows.

Of a lab's own results it shows each score, what is undetermined and why, which stated figures the
samples bear out, and how far the graders agree. Of a benchmark it shows the metrics, and the
companions that show when they are gamed.

Exits 1 if a stated figure differs, and otherwise 3 if a slot is open or a planned sample undetermined.`,
		Example: "  evidex report latest --csv rows.csv\n  evidex report $RUN --by perturbation\n  evidex report --server localhost:7341 $RUN --html report.html",
		Args:    cobra.ExactArgs(1),
		RunE:    env.Run(o.run),
	}
	o.store.AddFlags(cmd)
	cmd.Flags().Uint64Var(&o.size, "size", 0, "report on the run as it stood with this `many` entries")
	o.showing.AddFlags(cmd)
	return cmd
}

func (o *reportOptions) run(ctx context.Context, env *command.Env, args []string) error {
	runs, err := evidence.Source{Store: &o.store, Size: o.size}.Open(ctx, env, args[0], o.showing.Depth())
	if err != nil {
		return err
	}
	return o.showing.Show(env, runs...)
}
