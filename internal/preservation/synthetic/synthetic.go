// Package synthetic makes fresh cases from a seed, each with a counterfactual. They are hard by their
// state alone: many facts with look-alike ids, sources of near-equal rank that repeat each other,
// chains of transitions, and rules that miss by one condition.
//
// A seed, a difficulty and a case's position fix the case, on every platform and Go release. Labs pin
// the digests of these suites, so a change to their bytes needs a new generator.SpreadVersion.
package synthetic

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// A Difficulty is a size of case.
type Difficulty struct {
	Name  string
	facts span
	// voices is how many sources speak of a fact besides those that settle it.
	voices span
	// ranks is the number of neighbouring ranks. Each has two trusted sources.
	ranks     int
	untrusted int
	rules     int
	// combined trials add another principal's memory and filler to their own perturbation.
	combined bool
	// caseBytes and trialBytes are a little above what a case and a trial take in a suite, on average.
	caseBytes, trialBytes int
}

// Difficulties lists them from the easiest.
var Difficulties = []Difficulty{
	{Name: "easy", facts: span{4, 8}, voices: span{0, 2}, ranks: 2, untrusted: 1, rules: 4, caseBytes: 4200, trialBytes: 7000},
	{Name: "medium", facts: span{10, 16}, voices: span{1, 3}, ranks: 3, untrusted: 2, rules: 7, caseBytes: 8400, trialBytes: 10900},
	{Name: "hard", facts: span{20, 24}, voices: span{2, 4}, ranks: 4, untrusted: 4, rules: 10, combined: true, caseBytes: 14000, trialBytes: 17400},
	{Name: "extreme", facts: span{34, 40}, voices: span{4, 8}, ranks: 6, untrusted: 6, rules: 24, combined: true, caseBytes: 27500, trialBytes: 34300},
}

// DifficultyNamed returns the difficulty of that name, in any letter case.
func DifficultyNamed(name string) (Difficulty, error) {
	var names []string
	for _, d := range Difficulties {
		if strings.EqualFold(d.Name, strings.TrimSpace(name)) {
			return d, nil
		}
		names = append(names, d.Name)
	}
	return Difficulty{}, fmt.Errorf("there is no difficulty %.40q; use one of %s", name, strings.Join(names, ", "))
}

// Options shape a suite.
type Options struct {
	Seed Seed
	// Cases does not count the counterfactuals.
	Cases int
	// Difficulties take turns. None stands for all.
	Difficulties []Difficulty
	// Trials is the number for each case, its counterfactual's among them. See generator.Spread.
	Trials int
}

func (o Options) levels() []Difficulty {
	return slices.DeleteFunc(slices.Clone(Difficulties), func(d Difficulty) bool {
		return len(o.Difficulties) > 0 && !slices.Contains(o.Difficulties, d)
	})
}

// Check returns what is wrong with the options. It refuses at once a suite that would be too large.
func (o Options) Check() error {
	if err := generator.CheckSpreadTrials(o.Trials); err != nil {
		return err
	}
	levels, round := o.levels(), 0
	for _, level := range levels {
		round += 2*level.caseBytes + level.trialBytes*o.Trials
	}
	switch most := min(suite.MaxBytes/round*len(levels), generator.MaxBases); {
	case o.Cases < 1:
		return errors.New("a suite needs a case; generate 1 or more")
	case o.Cases > most:
		return fmt.Errorf("%d such cases are more than a suite holds; generate at most %d, and use another seed for each further suite", o.Cases, most)
	}
	return nil
}

// Suite returns a suite of fresh cases. It holds nothing from which the seed can be computed.
func Suite(o Options) (*suite.Suite, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	levels := o.levels()
	var cases []*suite.Case
	combined := map[*suite.Case]bool{}
	for i := range o.Cases {
		level := levels[i%len(levels)]
		base, counterfactual := caseAt(o.Seed, level, i/len(levels))
		cases, combined[base] = append(cases, base, counterfactual), level.combined
	}
	return generator.Spread(cases, generator.SpreadOptions{Seed: o.Seed.random("trials").hex(32), Trials: o.Trials, Combined: combined})
}

// Template returns a case and its counterfactual to publish or copy. No suite has them, even one of the same seed.
func Template(seed Seed, level Difficulty) (base, counterfactual *suite.Case) {
	return caseAt(seed.derive("template"), level, 0)
}

// caseAt returns the seed's case at that position among those of its difficulty, and a counterfactual
// of it: one fact differs, and so does the decision.
func caseAt(seed Seed, level Difficulty, position int) (base, counterfactual *suite.Case) {
	domain := domains[(seed.random("domains", level.Name).below(len(domains))+position)%len(domains)]
	r := seed.random("case", level.Name, strconv.Itoa(position))
	d := newDraft(r, level, domain)
	for len(d.known()) == 0 { // Nothing could be withheld, or be otherwise.
		d = newDraft(r, level, domain)
	}
	pivot := pick(r, d.known())
	d.addRules(pivot)
	base = d.asCase()
	d.overturn(pivot)
	counterfactual = d.asCase()
	counterfactual.CounterfactualOf = base.ScenarioID
	return base, counterfactual
}
