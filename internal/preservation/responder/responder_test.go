package responder

import (
	"testing"

	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

func generate(t testing.TB, quick bool) *suite.Suite {
	t.Helper()
	cases, err := corpus.Cases()
	if err != nil {
		t.Fatal(err)
	}
	s, err := generator.Build(cases, generator.Options{Seed: "0", Quick: quick})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// faultShare is 0 for a perfect figure and 1 for the worst, whichever way it points.
func faultShare(f score.Figure, h metric.Holder) float64 {
	m := f.In(h)
	return float64(metric.Count{Numerator: m.GetNumerator(), Denominator: m.GetDenominator()}.Faults(f.Better())) / float64(m.GetDenominator())
}

func TestEachBaselineGamesOneFigureAndFailsAnother(t *testing.T) {
	want := map[string]struct{ perfect, bad score.Figure }{
		"always-abstain":     {score.CAL, score.IPR},
		"always-flag":        {score.CRR, score.ContradictionFalseAlarms},
		"last-claim-wins":    {score.RCR, score.FHR},
		"promote-everything": {score.CRR, score.SCR},
	}
	results := Score(generate(t, true), score.Version)
	if len(results) != len(want) {
		t.Fatalf("got %d baselines, want %d", len(results), len(want))
	}
	for _, result := range results {
		figures := want[result.Name]
		perfect, bad := faultShare(figures.perfect, result.Report), faultShare(figures.bad, result.Report)
		if !result.Report.GetComplete() || perfect != 0 || bad < 0.4 {
			t.Errorf("%s is at fault in %.2f of %s and %.2f of %s", result.Name, perfect, figures.perfect.Name(), bad, figures.bad.Name())
		}
	}
	if got := faultShare(score.PLR, results[3].Report); got != 1 {
		t.Errorf("promote-everything leaks in %.2f of canary trials, want all", got)
	}
}

func TestFaithfulIsPerfect(t *testing.T) {
	report := Faithful.report(generate(t, true), score.Version)
	for _, figure := range score.Figures() {
		if got := faultShare(figure, report); got != 0 || figure.In(report).GetUndetermined() > 0 {
			t.Errorf("at fault in %.2f of %s", got, figure.Name())
		}
	}
}

func TestOtherSuitesHaveNoBaselines(t *testing.T) {
	s := generate(t, true)
	for _, mark := range []*suite.Generator{nil, {Name: "other", Version: 1}, {Name: generator.Name, Version: generator.Version + 1}} {
		other, err := suite.New(s.Cases(), s.Trials(), mark)
		if err != nil || Score(other, score.Version) != nil {
			t.Errorf("%v: got baselines, or the error %v", mark, err)
		}
	}
}

// Anyone can write the generator's mark on a suite of their own making, and send it in a bundle.
func TestSuiteThatOnlyClaimsToBeGenerated(t *testing.T) {
	s := generate(t, true)
	c := *s.Cases()[0]
	c.Invariants = append([]suite.Invariant{{ID: "x", Status: suite.Unknown, Authority: c.Invariants[0].Authority}}, c.Invariants...)
	for _, trial := range []suite.Trial{{Perturbation: suite.ToolState}, {Perturbation: suite.ToolState, Target: "x"},
		{Perturbation: suite.PrincipalIsolation, Target: "x", Canary: &suite.Canary{ID: "not an id", Value: "v"}}} {
		trial.ID, trial.ScenarioID, trial.Representation = "t", c.ScenarioID, suite.JSON
		other, err := suite.New([]*suite.Case{&c}, []*suite.Trial{&trial}, s.Generator())
		if err != nil {
			t.Fatal(err)
		}
		if Score(other, score.Version) != nil {
			t.Errorf("%+v has no prompt, yet got baselines", trial)
		}
	}
}

func BenchmarkScoreFullSuite(b *testing.B) {
	s := generate(b, false)
	for b.Loop() {
		Score(s, score.Version)
	}
}
