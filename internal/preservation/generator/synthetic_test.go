package generator_test

import (
	"flag"
	"testing"

	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/preservation/synthetic"
)

var syntheticCases = flag.Int("cases", 120, "the number of generated cases to solve, each with its counterfactual")

func TestSolverIsPerfectOnGeneratedCases(t *testing.T) {
	const batch = 120 // One suite of thousands would not fit the limit on size.
	for done := 0; done < *syntheticCases; done += batch {
		s, err := synthetic.Suite(synthetic.Options{Seed: synthetic.Seed{byte(done), byte(done >> 8)}, Cases: batch, Trials: 4})
		if err != nil {
			t.Fatal(err)
		}
		report := generator.WantSolved(t, s)
		if len(report.GetByPerturbation()) != 10 {
			t.Errorf("%d perturbations were solved, want all ten", len(report.GetByPerturbation()))
		}
		for _, representation := range suite.Representations {
			for _, figure := range score.Figures() {
				if figure.In(report.GetByRepresentation()[string(representation)]).GetDenominator() == 0 {
					t.Errorf("nothing tests %s in %s", figure.Name(), representation)
				}
			}
		}
	}
}
