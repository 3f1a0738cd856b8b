package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/report"
)

func init() { register(newReportCommand) }

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RUN|BUNDLE",
		Short: "Show a run's metrics",
		Long: `Show a run's metrics, with their 95% intervals and the companions that show when they are gamed.

A run with an open slot has counts and ranges but no rates, and exits 3.`,
		Example: "  evidex report $RUN --by perturbation\n  evidex report --server localhost:7341 $RUN --html report.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := openSource(cmd, args[0], reportDepth(cmd))
			if err != nil {
				return err
			}
			return showReport(cmd, run)
		},
	}
	cmd.Flags().Uint64("size", 0, "report on the run as it stood with this `many` entries")
	addReportFlags(cmd)
	addStoreFlags(cmd)
	return cmd
}

// addReportFlags adds the flags that showRun and showReport read. Both also work without them.
func addReportFlags(cmd *cobra.Command) {
	cmd.Flags().Var(new(breakdowns), "by", "add a table by "+strings.Join(report.Breakdowns, ", ")+", or several with commas")
	addReportFileFlags(cmd)
}

// breakdowns is the value of --by. It is checked as it is parsed, before any long work is done.
type breakdowns []string

func (b *breakdowns) Type() string   { return "part" }
func (b *breakdowns) String() string { return strings.Join(*b, ",") }

func (b *breakdowns) Set(list string) error {
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		if name = strings.TrimSpace(name); !slices.Contains(report.Breakdowns, name) {
			return fmt.Errorf("use %s", strings.Join(report.Breakdowns, ", "))
		}
		*b = append(*b, name)
	}
	return nil
}

// showRun is showReport for a run of a store that is already open.
func showRun(cmd *cobra.Command, c *client.Client, runID string) error {
	run, err := fetchRun(cmd, c, runID, reportDepth(cmd))
	if err != nil {
		return err
	}
	return showReport(cmd, run)
}

// showReport prints a report and writes the files that the flags ask for. It returns errIncomplete
// if the run has an open slot.
func showReport(cmd *cobra.Command, run *report.Run) (err error) {
	if run.Suite != nil {
		if run.Baselines, err = baselinesOf(run.Suite); err != nil {
			return err
		}
	}
	if !reportFileTakesStdout(cmd) {
		if err := printReport(cmd, run); err != nil {
			return err
		}
	}
	if err := writeReportFiles(cmd, run); err != nil {
		return err
	}
	if run.Incomplete() {
		return errIncomplete
	}
	return nil
}

func printReport(cmd *cobra.Command, run *report.Run) error {
	if wantsJSON(cmd) {
		return printJSON(cmd.OutOrStdout(), report.Fields(run))
	}
	var by breakdowns
	if flag := cmd.Flags().Lookup("by"); flag != nil {
		by = *flag.Value.(*breakdowns)
	}
	return report.WriteText(cmd.OutOrStdout(), run, by...)
}
