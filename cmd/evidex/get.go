package main

import (
	"bufio"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
)

func init() { register(newGetCommand) }

func newGetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get RUN",
		Short: "Print a run's accepted submissions as JSON Lines",
		Long: `Print a run's accepted submissions as JSON Lines, in the order of their entries.

'evidex submit' and 'evidex validate' read these lines again. A correction names the entry that it
replaces in "supersedes".`,
		Example: "  evidex get $RUN > observations.jsonl\n  evidex get --server localhost:7341 --follow $RUN",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().Bool("follow", false, "go on printing new submissions until the run is sealed")
	cmd.Flags().Bool("all", false, "print rejected, malformed and failed submissions too")
	cmd.Flags().Uint64("start", 0, "begin at the entry with this `index`")
	return withStore(cmd, getSubmissions)
}

func getSubmissions(cmd *cobra.Command, c *client.Client, args []string) error {
	start, _ := cmd.Flags().GetUint64("start")
	follow, all := boolFlag(cmd, "follow"), boolFlag(cmd, "all")
	read := c.Submissions
	if follow {
		read = c.WatchSubmissions
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	defer out.Flush()
	for stored, err := range read(cmd.Context(), args[0], start) {
		if err != nil && follow && cmd.Context().Err() != nil {
			break // Ctrl-C is the usual way to stop following.
		} else if err != nil {
			return err
		}
		if !all && stored.GetResult().GetVerdict() != pb.Verdict_VERDICT_ACCEPTED {
			continue
		}
		line, err := answerfile.Encode(args[0], stored)
		if err == nil {
			_, err = out.Write(append(line, '\n'))
		}
		if err == nil && follow {
			err = out.Flush()
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}
