package start

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/report"
)

type compareOptions struct {
	store     connect.Store
	answers   evidence.Answers
	pairs     []string
	failOn    string
	csv, html command.Output
	filter    evidence.Filter
	disclose  bool
}

// Compare returns `evidex compare`.
func Compare(env *command.Env) *cobra.Command {
	var o compareOptions
	cmd := &cobra.Command{
		Use:   "compare A B...",
		Short: "Show how runs differ from the first",
		Long: `Show how each run differs from the first: each figure's difference, with a paired 95% interval.

Each is a run, a bundle, a log, a table or, with --suite, a file of answers. A file that holds several
models stands for all of them. For two runs it lists what changed. Of a lab's own results it also gives
the agreement, and the collapses: what is known in one run, and unknown or in conflict in the other.

Exits 1 if --fail-on finds a run worse, and otherwise 3 if a slot is open, a planned sample is missing,
or a run lacks a verdict that the first has.`,
		Example: "  evidex compare main.eval branch.eval --fail-on worse\n" +
			"  evidex compare run.evidex second-grader.csv --id sample --score verdict --csv differences.csv\n" +
			"  evidex compare --suite suite.json before.jsonl after.jsonl",
		Args: cobra.MinimumNArgs(1),
		RunE: env.Run(o.run),
	}
	o.store.AddFlags(cmd)
	o.answers.AddFlags(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.pairs, "pair", nil, "set a score of A against one of another name, as `SCORE=SCORE`; may be repeated")
	flags.StringVar(&o.failOn, "fail-on", "", "with `worse`, exit 1 if a run is worse than A beyond the interval's doubt")
	flags.Var(&o.csv, "csv", "write a row for each thing that differs to this CSV `file`")
	flags.Var(&o.html, "html", "write a self-contained page, with each thing that differs, to this `file`")
	flags.BoolVar(&o.disclose, "disclose-suite", false, "write the page, or filter the rows, even if the suite is held out")
	o.filter.AddFlags(cmd, &o.csv)
	return cmd
}

func (o *compareOptions) run(ctx context.Context, env *command.Env, names []string) error {
	if o.failOn != "" && !strings.EqualFold(o.failOn, "worse") {
		return command.Usage(errors.New("--fail-on takes only: worse"))
	}
	depth := evidence.WithSlots
	if o.html != "" || !o.filter.IsZero() {
		depth = evidence.WithAnswers
	}
	var runs []*report.Run
	for _, name := range names {
		opened, err := evidence.Source{Store: &o.store, Answers: &o.answers}.Open(ctx, env, name, depth)
		if err != nil {
			return fmt.Errorf("%s: %w", report.Letter(len(runs)), err)
		}
		runs = append(runs, opened...)
	}
	if len(runs) < 2 {
		return command.Usage(errors.New("that is one run; name another to compare it with"))
	}
	series, err := report.Compare(runs, report.CompareOptions{Pairs: o.pairs})
	if err == nil && depth == evidence.WithAnswers {
		err = evidence.CheckDisclosure(runs, o.disclose)
	}
	if err == nil {
		err = o.show(env, series)
	}
	switch {
	case err != nil:
		return err
	case o.failOn != "" && len(series.Worse()) > 0:
		return env.Failure(errors.New(strings.Join(series.Worse(), "; ")))
	case !series.Complete():
		return command.ErrIncomplete
	}
	return nil
}

func (o *compareOptions) show(env *command.Env, series *report.Series) error {
	if !o.filter.IsZero() {
		summary, err := series.Select(o.filter.Filter)
		if err != nil {
			return err
		}
		env.Noteln(summary)
	}
	var faults []error
	if o.html != "" {
		faults = append(faults, env.WriteFile(string(o.html), series.WriteHTML))
	}
	if o.csv != "" {
		faults = append(faults, env.WriteFile(string(o.csv), series.WriteCSV))
	}
	if err := errors.Join(faults...); err != nil || o.csv == "-" || o.html == "-" {
		return err
	}
	if env.JSON {
		return command.WriteJSON(env.Out, series.Fields())
	}
	return series.WriteText(env.Out)
}
