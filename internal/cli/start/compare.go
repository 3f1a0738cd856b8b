package start

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/report"
)

type compareOptions struct {
	store   connect.Store
	answers evidence.Answers
}

// Compare returns `evidex compare`.
func Compare(env *command.Env) *cobra.Command {
	var o compareOptions
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Show how run B differs from run A, on the same suite",
		Long: `Show how run B differs from run A: each figure's difference with a paired 95% interval, and the
trials that changed.

A and B are runs or, with --suite, files of answers. They must answer the same suite. Exits 3 if
either has an open slot.`,
		Example: "  evidex compare $RUN_A $RUN_B\n  evidex compare --suite suite.json before.jsonl after.jsonl",
		Args:    cobra.ExactArgs(2),
		RunE:    env.Run(o.run),
	}
	o.store.AddFlags(cmd)
	o.answers.AddFlags(cmd)
	return cmd
}

func (o *compareOptions) run(ctx context.Context, env *command.Env, names []string) (err error) {
	source := evidence.Source{Store: &o.store, Answers: &o.answers}
	var runs [2]*report.Run
	for i, name := range names {
		if runs[i], err = source.Open(ctx, env, name, evidence.WithSlots); err != nil {
			return fmt.Errorf("%c: %w", "AB"[i], err)
		}
	}
	comparison, err := report.Compare(runs[:], report.CompareOptions{})
	if err != nil {
		return err
	}
	if env.JSON {
		err = command.WriteJSON(env.Out, comparison.Fields())
	} else {
		err = comparison.WriteText(env.Out)
	}
	if err == nil && !comparison.Complete() {
		return command.ErrIncomplete
	}
	return err
}
