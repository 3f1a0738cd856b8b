package labs

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
)

type importOptions struct {
	store connect.Store
}

// Import returns `evidex import`.
func Import(env *command.Env) *cobra.Command {
	var o importOptions
	cmd := &cobra.Command{
		Use:   "import BUNDLE",
		Short: "Keep another lab's run as a read-only copy",
		Long: `Keep another lab's run as a read-only copy, under its own id and origin.

Importing it again changes nothing, and a later bundle extends the copy. A bundle that does not
verify, a fork and a rollback are refused with exit status 1. A copy gains no authority here.`,
		Example: "  evidex import run.evidex",
		Args:    cobra.ExactArgs(1),
		RunE:    o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	o.store.Missing = connect.Create
	return cmd
}

func (o *importOptions) run(ctx context.Context, env *command.Env, c *client.Client, args []string) error {
	imported, err := evidence.ImportBundle(ctx, env, c, args[0])
	if err != nil {
		return err
	}
	return printImport(env, imported, true)
}

func printImport(env *command.Env, imported *pb.ImportRunResponse, warn bool) error {
	run := imported.GetRun()
	if warn {
		evidence.WarnOfProvenance(env, run)
	}
	fields := evidence.RunFields(run)
	fields["added"] = imported.GetAdded()
	return env.Print(fields, "%s has %d entries, %d of them new", run.GetDeclaration().GetRunId(), run.GetSize(), imported.GetAdded())
}

type pullOptions struct {
	store  connect.Store
	dialer connect.Dialer
	from   string
	follow bool
}

// Pull returns `evidex pull`.
func Pull(env *command.Env) *cobra.Command {
	var o pullOptions
	cmd := &cobra.Command{
		Use:   "pull --from ADDR RUN",
		Short: "Import a run straight from another lab's server",
		Long: `Import a run straight from another lab's server, which must have shared it and its suite with you.

Only what the copy lacks is fetched, so a pull can be repeated or resumed at any time.`,
		Example: "  evidex pull --from evidence.example.org:7341 --from-token-file lab-a.token $RUN --follow",
		Args:    cobra.ExactArgs(1),
		RunE:    o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	o.store.Missing = connect.Create
	flags := cmd.Flags()
	flags.StringVar(&o.from, "from", "", "the other server's `host:port`")
	flags.BoolVar(&o.follow, "follow", false, "go on pulling until the run is sealed")
	o.dialer.AddFlags(cmd, "from-")
	command.Require(cmd, "from")
	return cmd
}

func (o *pullOptions) run(ctx context.Context, env *command.Env, c *client.Client, args []string) error {
	from, err := o.dialer.Dial(o.from)
	if err != nil {
		return err
	}
	defer from.Close()
	id, err := connect.RunID(ctx, from, args[0])
	if err != nil {
		return err
	}
	for first := true; ; first = false {
		began := time.Now()
		imported, err := c.Pull(ctx, from, id)
		if err != nil {
			return evidence.ImportFailure(env, err)
		}
		if err := printImport(env, imported, first); err != nil || imported.GetRun().GetSealed() || !o.follow {
			return err
		}
		// A pull rereads the whole copy, so resting for as long again bounds the load.
		if err := awaitEntry(ctx, from, imported.GetRun(), time.Since(began)); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// awaitEntry rests, and then waits until the other server has more of the run.
func awaitEntry(ctx context.Context, from *client.Client, run *pb.Run, rest time.Duration) error {
	select {
	case <-time.After(rest):
	case <-ctx.Done():
	}
	for _, err := range from.Watch(ctx, run.GetDeclaration().GetRunId(), run.GetSize()) {
		return err
	}
	return nil
}
