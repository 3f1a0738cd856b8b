package exchange

import (
	"bufio"
	"context"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
)

type getOptions struct {
	store  connect.Store
	follow bool
	all    bool
	start  uint64
}

// Get returns `evidex get`.
func Get(env *command.Env) *cobra.Command {
	var o getOptions
	cmd := &cobra.Command{
		Use:   "get RUN",
		Short: "Print a run's accepted submissions as JSON Lines",
		Long: `Print a run's accepted submissions as JSON Lines, in the order of their entries.

'evidex submit' and 'evidex validate' read these lines again. A correction names the entry that it
replaces in "supersedes".`,
		Example: "  evidex get $RUN > observations.jsonl\n  evidex get --server localhost:7341 --follow $RUN",
		Args:    cobra.ExactArgs(1),
		RunE:    o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.follow, "follow", false, "go on printing new submissions until the run is sealed")
	flags.BoolVar(&o.all, "all", false, "print rejected, malformed and failed submissions too")
	flags.Uint64Var(&o.start, "start", 0, "begin at the entry with this `index`")
	return cmd
}

func (o *getOptions) run(ctx context.Context, env *command.Env, c *client.Client, args []string) error {
	id, err := connect.RunID(ctx, c, args[0])
	if err != nil {
		return err
	}
	read := c.Submissions
	if o.follow {
		read = c.WatchSubmissions
	}
	out := bufio.NewWriter(env.Out)
	defer out.Flush()
	for stored, err := range read(ctx, id, o.start) {
		if err != nil && o.follow && ctx.Err() != nil {
			break // Ctrl-C is the usual way to stop following.
		} else if err != nil {
			return err
		}
		if !o.all && stored.GetResult().GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
			continue
		}
		line, err := answerfile.Encode(id, stored)
		if err == nil {
			_, err = out.Write(append(line, '\n'))
		}
		if err == nil && o.follow {
			err = out.Flush()
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}
