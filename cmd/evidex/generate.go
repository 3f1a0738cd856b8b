package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/responder"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/report"
)

// addGeneratorFlags adds the flags of `suite build` that apply without --plan.
func addGeneratorFlags(cmd *cobra.Command) {
	cmd.Flags().Bool("quick", false, "keep at most 100 trials, spread over all perturbations and representations")
	cmd.Flags().String("seed", "0", "vary order, wording and canaries by this `word` or number")
	cmd.MarkFlagsMutuallyExclusive("plan", "quick")
	cmd.MarkFlagsMutuallyExclusive("plan", "seed")
}

// warnUnderivable names the invariants whose expected state no prompt could lead to.
func warnUnderivable(cmd *cobra.Command, set *casefile.Set) {
	for _, c := range set.Cases {
		for _, fault := range generator.Check(c) {
			cmd.PrintErrf("warning: %s: case %s: %v\n", set.File(c), c.ScenarioID, fault)
		}
	}
}

// generateSuite renders trials from cases or, if there are none, from the built-in ones.
func generateSuite(cmd *cobra.Command, cases []*suite.Case) (s *suite.Suite, err error) {
	options := generator.Options{Seed: stringFlag(cmd, "seed"), Quick: boolFlag(cmd, "quick")}
	if !observation.IsIdentifier(options.Seed) {
		return nil, fmt.Errorf("--seed %q: give a word or a number, with no spaces", options.Seed)
	}
	if cases == nil {
		if cases, err = corpus.Cases(); err != nil {
			return nil, err
		}
	}
	return generator.Build(cases, options)
}

// baselinesOf scores the scripted responders on a generated suite, and returns nil for any other.
func baselinesOf(s *suite.Suite) (baselines []report.Baseline, err error) {
	for _, result := range responder.Score(s) {
		baselines = append(baselines, report.Baseline{Name: result.Name, Summary: result.Summary, Figures: result.Report})
	}
	return baselines, nil
}
