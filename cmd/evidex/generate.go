package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/report"
	"github.com/evidex-protocol/evidex/internal/suite"
)

// addGeneratorFlags adds the flags of `suite build` that apply without --plan.
func addGeneratorFlags(*cobra.Command) {}

// generateSuite renders trials from cases or, if there are none, from the built-in ones.
func generateSuite(*cobra.Command, []*suite.Case) (*suite.Suite, error) {
	return nil, errors.New("this build has no generator; give --plan")
}

// baselinesOf scores the scripted responders on a generated suite, and returns nil for any other.
func baselinesOf(*suite.Suite) ([]report.Baseline, error) { return nil, nil }
