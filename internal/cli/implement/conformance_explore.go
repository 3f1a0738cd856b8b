package implement

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/interop"
)

type exploreOptions struct {
	interop.ExploreOptions
	server serverFlags
}

func exploreCommand(env *command.Env) *cobra.Command {
	var o exploreOptions
	cmd := &cobra.Command{
		Use:   "explore (--target ADDR | -- COMMAND...)",
		Short: "Search for calls on which a server differs from the reference",
		Long: `Send generated sequences of calls to a server and to the reference, and compare their replies.

At the first difference, the sequence is cut down to the calls that show it, and printed as a case.
Exits 1 if the servers differ.`,
		Example: `  evidex conformance explore -- ./my-server --port {port}
  evidex conformance explore --target localhost:7341 --seed 1000 --sequences 500`,
		Args: commandAfterDash,
		RunE: env.Run(o.run),
	}
	o.server.addFlags(cmd)
	cmd.Flags().Uint64Var(&o.Seed, "seed", 0, "the seed of the first sequence; each later one has the next")
	cmd.Flags().IntVar(&o.Sequences, "sequences", interop.DefaultSequences, "how many sequences to send")
	cmd.Flags().DurationVar(&o.Timeout, "timeout", interop.DefaultTimeout, "the most time for one sequence")
	cmd.Flags().DurationVar(&o.StartTimeout, "start-timeout", interop.DefaultStartTimeout, "the most time for COMMAND to get ready")
	return cmd
}

func (o *exploreOptions) run(ctx context.Context, env *command.Env, program []string) error {
	result, err := onServer(&o.server, program,
		func(target interop.Target) (*interop.Exploration, error) {
			return interop.ExploreServer(ctx, target, o.ExploreOptions)
		},
		func() (*interop.Exploration, error) { return interop.ExploreCommand(ctx, program, o.ExploreOptions) })
	if err != nil {
		return err
	}
	d := result.Difference
	if d == nil {
		return env.Print(result, "the servers agree on %d sequences", result.Sequences)
	}
	if env.JSON {
		err = command.WriteJSON(env.Out, result)
	} else {
		// The problems quote what the server sent, so each is one line with no control character.
		_, err = fmt.Fprintf(env.Out, "# The servers differ on the last call. To repeat: --seed %d --sequences 1\n# %s\n%s", d.Seed, strings.Join(d.Problems, "\n# "), d.Case)
	}
	if err != nil {
		return err
	}
	return command.ErrFailed
}
