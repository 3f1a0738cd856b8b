package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/report"
)

func init() { register(newCompareCommand) }

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Show how run B differs from run A, on the same suite",
		Long: `Show how run B differs from run A: each figure's difference with a paired 95% interval, and the
trials that changed.

A and B are runs or, with --suite, files of answers. They must answer the same suite. Exits 3 if
either has an open slot.`,
		Example: "  evidex compare $RUN_A $RUN_B\n  evidex compare --suite suite.json before.jsonl after.jsonl",
		Args:    cobra.ExactArgs(2),
		RunE:    compareRuns,
	}
	addAnswerFlags(cmd)
	addStoreFlags(cmd)
	return cmd
}

func compareRuns(cmd *cobra.Command, names []string) (err error) {
	var runs [2]*report.Run
	for i, name := range names {
		if runs[i], err = openSource(cmd, name, withSlots); err != nil {
			return fmt.Errorf("%c: %w", "AB"[i], err)
		}
	}
	comparison, err := report.Compare(runs[:], report.CompareOptions{})
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		err = printJSON(cmd.OutOrStdout(), comparison.Fields())
	} else {
		err = comparison.WriteText(cmd.OutOrStdout())
	}
	if err == nil && !comparison.Complete() {
		return errIncomplete
	}
	return err
}
