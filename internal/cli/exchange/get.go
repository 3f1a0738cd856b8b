package exchange

import (
	"bufio"
	"context"
	"errors"
	"iter"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

type getOptions struct {
	store   connect.Store
	follow  bool
	all     bool
	current bool
	start   uint64
}

// Get returns `evidex get`.
func Get(env *command.Env) *cobra.Command {
	var o getOptions
	cmd := &cobra.Command{
		Use:   "get RUN|BUNDLE",
		Short: "Print a run's accepted submissions as JSON Lines",
		Long: `Print a run's accepted submissions as JSON Lines, in the order of their entries.

'evidex submit' and 'evidex validate' read these lines again. A correction names the entry that it
replaces in "supersedes".`,
		Example: "  evidex get $RUN > observations.jsonl\n  evidex get --server localhost:7341 --follow $RUN",
		Args:    cobra.ExactArgs(1),
		RunE:    env.Run(o.run),
	}
	o.store.AddFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.follow, "follow", false, "go on printing new submissions until the run is sealed")
	flags.BoolVar(&o.all, "all", false, "print rejected, malformed and failed submissions too")
	flags.BoolVar(&o.current, "current", false, "leave out those that a correction has replaced")
	flags.Uint64Var(&o.start, "start", 0, "begin at the entry with this `index`")
	cmd.MarkFlagsMutuallyExclusive("current", "follow")
	return cmd
}

func (o *getOptions) run(ctx context.Context, env *command.Env, args []string) error {
	if path := args[0]; evidence.IsBundle(path) {
		if o.follow {
			return errors.New("a bundle never grows; leave --follow out")
		}
		v, err := evidence.Source{Store: &o.store}.Bundle(ctx, env, path)
		if err != nil {
			return err
		}
		return o.print(ctx, env, v.Declaration.GetRunId(), evidence.BundleSubmissions(path, o.start))
	}
	c, closeStore, err := o.store.Open(ctx, env)
	if err != nil {
		return err
	}
	defer closeStore()
	run, err := connect.FindRun(ctx, c, args[0])
	if err != nil {
		return err
	}
	evidence.NoteOrigin(env, run)
	id := run.GetDeclaration().GetRunId()
	read := c.Submissions
	if o.follow {
		read = c.WatchSubmissions
	}
	return o.print(ctx, env, id, read(ctx, id, o.start))
}

// standing reads the submissions twice, and yields those that none of the first reading replaces.
func standing(submissions iter.Seq2[*pb.StoredSubmission, error]) iter.Seq2[*pb.StoredSubmission, error] {
	return func(yield func(*pb.StoredSubmission, error) bool) {
		replaced, last := map[uint64]bool{}, uint64(0)
		for stored, err := range submissions {
			if err != nil {
				yield(nil, err)
				return
			}
			if last = stored.GetResult().GetIndex(); submission.Fills(stored.GetResult().GetVerdict()) {
				replaced[stored.GetSubmission().GetSupersedes()] = true
			}
		}
		for stored, err := range submissions {
			if index := stored.GetResult().GetIndex(); index > last || (err != nil || !replaced[index]) && !yield(stored, err) {
				return
			}
		}
	}
}

func (o *getOptions) print(ctx context.Context, env *command.Env, runID string, submissions iter.Seq2[*pb.StoredSubmission, error]) error {
	if o.current {
		submissions = standing(submissions)
	}
	out := bufio.NewWriter(env.Out)
	defer out.Flush()
	for stored, err := range submissions {
		if err != nil && o.follow && ctx.Err() != nil {
			break // Ctrl-C is the usual way to stop following.
		} else if err != nil {
			return err
		}
		if !o.all && stored.GetResult().GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
			continue
		}
		line, err := answerfile.Encode(runID, stored)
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
