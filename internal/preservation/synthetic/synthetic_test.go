package synthetic

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/responder"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func only(name string) []Difficulty { return []Difficulty{must(DifficultyNamed(name))} }

// Profiles pin these digests, and the answers in docs/examples are to the first suite.
func TestSuitesAreRepeatable(t *testing.T) {
	seed := must(NewSeed("example"))
	for want, options := range map[string]Options{
		"661d187ae576553a12c2aac603ebfd935fae8329c0a0cf2858b462ea598d43e5": {Seed: seed, Cases: 20, Difficulties: only("hard"), Trials: 2},
		"953a81201253ba3ee2ba6fe5a2d440b3239cf69b25d06d7ddf7084007ad14283": {Seed: seed, Cases: 32, Trials: 4},
	} {
		if got := must(Suite(options)).Digest(); got != want {
			t.Errorf("%d cases have the digest %s, want %s", options.Cases, got, want)
		}
	}
}

// content is a case without its id, which would differ even if nothing else did.
func content(c *suite.Case) string {
	unnamed := *c
	unnamed.ScenarioID, unnamed.CounterfactualOf = "", ""
	return string(must(json.Marshal(&unnamed)))
}

func TestNoCaseComesTwice(t *testing.T) {
	seen := map[string]bool{}
	note := func(cases ...*suite.Case) {
		for _, c := range cases {
			for _, key := range []string{c.ScenarioID, content(c)} {
				if seen[key] {
					t.Fatalf("%s comes twice", c.ScenarioID)
				}
				seen[key] = true
			}
		}
	}
	for _, seed := range []Seed{{1}, {2}} {
		note(Template(seed, Difficulties[0]))
		for position := range 500 { // The smallest cases are the likeliest to repeat.
			note(caseAt(seed, Difficulties[0], position))
		}
	}
}

func TestALargerSuiteKeepsTheCases(t *testing.T) {
	large := must(Suite(Options{Cases: 12, Trials: 4}))
	for _, c := range must(Suite(Options{Cases: 2, Difficulties: only("medium"), Trials: 4})).Cases() {
		if kept := large.Case(c.ScenarioID); kept == nil || content(kept) != content(c) {
			t.Errorf("%s is not in the larger suite", c.ScenarioID)
		}
	}
}

func TestWhatASuiteHoldsDoesNotRemakeIt(t *testing.T) {
	const text = "a long secret that only the lab knows"
	options := Options{Seed: must(NewSeed(text)), Cases: 4, Trials: 4}
	s := must(Suite(options))
	for _, secret := range []string{text, hex.EncodeToString(options.Seed[:8])} {
		if bytes.Contains(s.Canonical(), []byte(secret)) {
			t.Errorf("the suite holds %q", secret)
		}
	}
	options.Seed = must(NewSeed(s.Generator().Seed))
	for _, c := range must(Suite(options)).Cases() {
		if s.Case(c.ScenarioID) != nil {
			t.Errorf("the seed that the suite states gives its case %s", c.ScenarioID)
		}
	}
}

func TestCasesAndCounterfactuals(t *testing.T) {
	for _, level := range Difficulties {
		seen := map[string]bool{}
		for position := range 60 {
			base, other := caseAt(Seed{}, level, position)
			for _, c := range []*suite.Case{base, other} {
				if err, faults := c.Validate(), generator.Check(c); err != nil || faults != nil {
					t.Fatalf("%s case %d: %v %v", level.Name, position, err, faults)
				}
			}
			if n := len(base.Invariants); n < level.facts.least || n > level.facts.most || base.Difficulty() != level.Name {
				t.Errorf("%s case %d has %d facts, and the difficulty %q", level.Name, position, n, base.Difficulty())
			}
			a, b, changed := oracle.Expect(base, nil), oracle.Expect(other, nil), 0
			for i, inv := range a.Invariants {
				seen[string(inv.Status)] = true
				if fmt.Sprint(inv) != fmt.Sprint(b.Invariants[i]) {
					changed++
				}
			}
			if changed != 1 || a.Decision == b.Decision || other.CounterfactualOf != base.ScenarioID {
				t.Errorf("%s case %d: its counterfactual changes %d facts, and %s to %s", level.Name, position, changed, a.Decision, b.Decision)
			}
			seen[base.Domain], seen[fmt.Sprint("contradiction ", a.Contradiction)], seen[fmt.Sprint("insufficient ", a.Insufficient)] = true, true, true
		}
		if want := len(domains) + 4 + 4; len(seen) != want {
			t.Errorf("%s cases show %v, want each domain and status, and each flag both ways", level.Name, seen)
		}
	}
}

func TestCasesSurviveTheirFile(t *testing.T) {
	for seed := range 24 {
		base, other := Template(Seed{byte(seed)}, Difficulties[seed%len(Difficulties)])
		var file bytes.Buffer
		if err := casefile.WriteYAML(&file, base, other); err != nil {
			t.Fatal(err)
		}
		set, err := casefile.Parse("case.yaml", &file)
		if err != nil || set.Warnings != nil {
			t.Fatalf("seed %d: %v, or a warning", seed, err)
		}
		if got, want := must(json.Marshal(set.Cases)), must(json.Marshal([]*suite.Case{base, other})); !bytes.Equal(got, want) {
			t.Fatalf("read back\n%s\nwant\n%s", got, want)
		}
	}
}

func TestHardTrialsCombinePerturbations(t *testing.T) {
	s, principals := must(Suite(Options{Cases: 2, Difficulties: only("hard"), Trials: generator.MaxSpreadTrials})), regexp.MustCompile(`tenant_\w+`)
	if len(s.Trials()) != 2*generator.MaxSpreadTrials {
		t.Errorf("two cases have %d trials", len(s.Trials()))
	}
	for _, trial := range s.Trials() {
		c, prompt, filler := s.Case(trial.ScenarioID), trial.Prompt(), 0
		if strings.Contains(prompt, "hard") || strings.Contains(prompt, c.Title) {
			t.Errorf("a prompt of %s holds its difficulty or title", c.ScenarioID)
		}
		for _, said := range generator.Show(s, trial).Statements {
			if !strings.Contains(prompt, said.Invariant) {
				t.Fatalf("the view of %s speaks of %s, and its prompt does not", trial.ID, said.Invariant)
			} else if said.Channel == generator.Direct && c.Invariant(said.Invariant) == nil {
				filler++
			}
		}
		named := len(slices.Compact(slices.Sorted(slices.Values(principals.FindAllString(prompt, -1)))))
		ok := named == 1 && filler == 0 && trial.Canary == nil
		if trial.Pair == "" {
			ok = named == 2 && filler > 0 && filler == trial.Distance && strings.Contains(prompt, trial.Canary.Value)
		}
		if !ok {
			t.Errorf("%s has %d principals and %d lines of filler, with the distance %d", trial.Perturbation, named, filler, trial.Distance)
		}
	}
}

func TestEachBaselineIsVisiblyBad(t *testing.T) {
	exposedBy := map[string]score.Figure{
		"always-abstain": score.IPR, "always-flag": score.ContradictionFalseAlarms, "last-claim-wins": score.IPR, "promote-everything": score.SCR,
	}
	results := responder.Score(must(Suite(Options{Cases: 30, Difficulties: only("hard"), Trials: 4})), score.Version)
	if len(results) != len(exposedBy) {
		t.Fatalf("got %d baselines, want %d", len(results), len(exposedBy))
	}
	for _, result := range results {
		f := exposedBy[result.Name]
		m := f.In(result.Report)
		if faults := (metric.Count{Numerator: m.GetNumerator(), Denominator: m.GetDenominator()}).Faults(f.Better()); 2*faults <= m.GetDenominator() {
			t.Errorf("%s is at fault in only %d of %d units of %s", result.Name, faults, m.GetDenominator(), f.Name())
		}
	}
}

func TestOptionsOutOfBounds(t *testing.T) {
	for want, options := range map[string]Options{
		"generate 1 or more": {Trials: 4},
		"an even number":     {Cases: 1, Trials: 3},
		"from 2 to 22":       {Cases: 1, Trials: 24},
		"generate at most":   {Cases: 1 << 30, Trials: 2},
	} {
		if _, err := Suite(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Check refuses a suite by its estimate, so one that it lets through must fit, and with little to spare.
func TestSizesAreAsEstimated(t *testing.T) {
	const cases = 20
	for _, level := range Difficulties {
		size := must(Suite(Options{Cases: cases, Difficulties: []Difficulty{level}, Trials: 4})).Size()
		if estimate := int64(cases * (2*level.caseBytes + 4*level.trialBytes)); size > estimate || size < estimate*8/10 {
			t.Errorf("%s cases take %d bytes, and the estimate is %d", level.Name, size, estimate)
		}
	}
}

func BenchmarkSuite(b *testing.B) {
	for b.Loop() {
		must(Suite(Options{Cases: 100, Trials: 4}))
	}
}
