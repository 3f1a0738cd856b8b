package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

func init() {
	register(newRunsCommand)
	register(newSealCommand)
}

func newRunsCommand() *cobra.Command {
	return withStore(&cobra.Command{
		Use:     "runs",
		Short:   "List the runs that you own or can read",
		Example: "  evidex runs --server localhost:7341",
		Args:    cobra.NoArgs,
	}, listRuns)
}

func listRuns(cmd *cobra.Command, c *client.Client, _ []string) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	if !wantsJSON(cmd) {
		fmt.Fprintln(table, "RUN\tOPENED\tOWNER\tMODEL\tSUITE\tENTRIES\tSTATE")
	}
	for run, err := range c.Runs(cmd.Context()) {
		if err != nil {
			return err
		}
		if wantsJSON(cmd) {
			if err := printJSON(cmd.OutOrStdout(), runFields(run)); err != nil {
				return err
			}
			continue
		}
		d := run.GetDeclaration()
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.12s\t%d\t%s\n", printable(d.GetRunId()), run.GetOpenedAt().AsTime().Format(time.RFC3339),
			printable(d.GetOwner()), cmp.Or(printable(d.GetSystem().GetModel()), "-"), cmp.Or(printable(d.GetSuite().GetDigest()), "-"), run.GetSize(), runState(run))
	}
	return table.Flush()
}

func runState(run *pb.Run) string {
	state := "open"
	if run.GetSealed() {
		state = "sealed"
	} else if run.GetDeclaration().GetKind() == pb.RunKind_RUN_KIND_PROMOTIONS {
		state = "journal"
	}
	if run.GetImported() != nil {
		state += ", imported"
	}
	return state
}

// runFields is a run as --json prints it, with its id at the top for scripts.
func runFields(run *pb.Run) map[string]any {
	fields := plainjson.Fields(run)
	fields["run_id"] = run.GetDeclaration().GetRunId()
	return fields
}

func newSealCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "seal RUN",
		Short:   "Close a run for good",
		Long:    "Close a run for good. A run with open slots stays as it is, with exit status 3, unless you abandon them.",
		Example: "  evidex seal $RUN",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().Bool("abandon-open-slots", false, "give up on open slots, which leaves the run incomplete")
	return withStore(cmd, func(cmd *cobra.Command, c *client.Client, args []string) error {
		run, err := sealRun(cmd, c, args[0])
		if err != nil {
			return err
		}
		return printResult(cmd, runFields(run), "sealed %s with %d entries", args[0], run.GetSize())
	})
}

// sealRun explains open slots itself, and then returns errIncomplete.
func sealRun(cmd *cobra.Command, c *client.Client, runID string) (*pb.Run, error) {
	run, err := c.Seal(cmd.Context(), runID, boolFlag(cmd, "abandon-open-slots"))
	if client.ReasonOf(err) == reason.SlotsOpen {
		cmd.PrintErrf("not sealed: %v\nsubmit the missing answers, or run 'evidex seal --abandon-open-slots %s'\n", err, runID)
		return nil, errIncomplete
	}
	return run, err
}

// isRunID reports whether an argument that may name a file or a run names a run.
func isRunID(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && !strings.ContainsAny(arg, `./\`)
}
