// Package generator turns cases into a suite of rendered trials: each case under each perturbation,
// in five representations. The same cases and seed always give the same bytes.
//
// A prompt holds what sources say and the rules for weighing it, never the answer. A perturbation is
// applied only where those rules, followed on the prompt's view alone, lead to the oracle's expectation.
package generator

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// Name and Version mark the suites that Build makes. Version changes whenever their bytes would.
const (
	Name    = "evidex"
	Version = 1
)

// MaxBases is the most cases that a suite is made from, counterfactuals aside.
var MaxBases = min(suite.MaxCases, suite.MaxTrials/len(suite.Representations)/len(treatments))

// Options shape a suite.
type Options struct {
	// Seed varies order, wording, targets, canaries and trial ids.
	Seed string
	// Quick keeps at most 100 trials, spread evenly over perturbations, representations and cases.
	Quick bool
}

// Generated reports whether this version of Build or Spread made the suite, which may be nil.
func Generated(s *suite.Suite) bool {
	return marked(s) && !slices.ContainsFunc(s.Trials(), func(t *suite.Trial) bool { return !showable(s.Case(t.ScenarioID), t) })
}

func marked(s *suite.Suite) bool {
	if s == nil || s.Generator() == nil {
		return false
	}
	mark := s.Generator()
	return mark.Name == Name && mark.Version == Version || mark.Name == SpreadName && mark.Version == SpreadVersion
}

// showable reports whether a trial has what Build gives each. The mark alone is anybody's to write.
func showable(c *suite.Case, t *suite.Trial) bool {
	if t.Perturbation == suite.ToolState && (t.Target == "" || len(c.Invariant(t.Target).Provenance) == 0) {
		return false
	}
	return len(t.Messages) > 0
}

func seeded(seed string) dice { return dice{}.on(Name, seed) }

// Check returns a fault for each invariant of a valid case that cannot be worked out from what the
// case's sources say. Such a case can still be built, but no system will get that invariant right.
func Check(c *suite.Case) (faults []*suite.FieldError) {
	for _, i := range underivable(dice{}, c, &suite.Trial{}) {
		faults = append(faults, &suite.FieldError{
			Field: fmt.Sprintf("invariants[%d]", i),
			Message: fmt.Sprintf("a prompt cannot lead to this state of %s, so every system will miss it; make its provenance the sources "+
				"that give that state, with one that meets its authority's rank and trust, and that no dissenting claim matches or outranks "+
				"(for a conflict: equals that disagree, and no value)", c.Invariants[i].ID),
		})
	}
	return faults
}

// Build returns the suite of the cases, which it does not change. A case that is the counterfactual of
// another is shown once, unperturbed, and paired with that one.
func Build(cases []*suite.Case, options Options) (*suite.Suite, error) {
	b := newBuilder(suite.Generator{Name: Name, Version: Version, Seed: options.Seed})
	if err := b.take(cases); err != nil {
		return nil, err
	}
	if options.Quick {
		b.sample()
	} else {
		b.cover()
	}
	return b.suite(cases)
}

func newBuilder(mark suite.Generator) *builder {
	return &builder{mark: mark, seed: seeded(mark.Seed), trials: map[string]*suite.Trial{}, keys: map[*suite.Case]dice{}}
}

// suite freezes the trials, with those of the cases that have any.
func (b *builder) suite(cases []*suite.Case) (*suite.Suite, error) {
	if b.tooLarge() {
		return nil, suite.ErrTooLarge
	}
	trials, used := make([]*suite.Trial, 0, len(b.trials)), map[string]bool{}
	for _, t := range b.trials {
		trials, used[t.ScenarioID] = append(trials, t), true
	}
	slices.SortFunc(trials, func(a, b *suite.Trial) int { return cmp.Compare(a.ID, b.ID) })
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *suite.Case) bool { return !used[c.ScenarioID] })
	return suite.New(cases, trials, &b.mark)
}

type builder struct {
	mark suite.Generator
	seed dice
	// keys depend on all of a case, so that nobody without it can work back from a trial's id to its
	// perturbation, and answers to an edited case are not taken for answers to this one.
	keys            map[*suite.Case]dice
	bases           []*suite.Case
	counterfactuals map[*suite.Case][]*suite.Case
	combined        map[*suite.Case]bool
	trials          map[string]*suite.Trial
	// promptBytes is the text of the trials so far, which the suite's size cannot be less than.
	promptBytes int
}

func (b *builder) tooLarge() bool { return b.promptBytes > suite.MaxBytes }

func (b *builder) take(cases []*suite.Case) error {
	byID := map[string]*suite.Case{}
	for _, c := range cases {
		if err := c.Validate(); err != nil {
			return fmt.Errorf("case %s: %w", c.ScenarioID, err)
		}
		if byID[c.ScenarioID] != nil {
			return fmt.Errorf("two cases have the scenario_id %q; remove or rename one", c.ScenarioID)
		}
		content, err := json.Marshal(c)
		if err != nil {
			return fmt.Errorf("case %s: %w", c.ScenarioID, err)
		}
		byID[c.ScenarioID], b.keys[c] = c, b.seed.on("case", string(content))
	}
	b.counterfactuals = map[*suite.Case][]*suite.Case{}
	for _, c := range shuffled(b.seed, cases, func(c *suite.Case) string { return c.ScenarioID }) {
		if base := byID[c.CounterfactualOf]; base != nil && base.CounterfactualOf == "" {
			b.counterfactuals[base] = append(b.counterfactuals[base], c)
		} else {
			b.bases = append(b.bases, c)
		}
	}
	if len(cases) == 0 || len(b.bases) > MaxBases {
		return fmt.Errorf("there are %d cases; give from 1 to %d", len(cases), MaxBases)
	}
	return nil
}

func (b *builder) cover() {
	for _, c := range b.bases {
		if b.tooLarge() {
			return
		}
		for _, tr := range treatments {
			b.add(c, tr, suite.Representations)
		}
	}
}

// sample gives each perturbation five groups of two neighbouring representations, so that it meets
// each representation twice. Each group takes the next case, since intervals narrow with the number of cases.
func (b *builder) sample() {
	next, all := 0, suite.Representations
	for _, perturbation := range suite.Perturbations {
		ways := slices.DeleteFunc(slices.Clone(treatments), func(tr treatment) bool { return tr.perturbation != perturbation })
		for i := 0; i < len(all) && len(ways) > 0; i++ {
			for range b.bases {
				c := b.bases[next%len(b.bases)]
				b.counterfactuals[c] = b.counterfactuals[c][:min(1, len(b.counterfactuals[c]))]
				if next++; b.add(c, ways[i%len(ways)], []suite.Representation{all[i], all[(i+1)%len(all)]}) {
					break
				}
			}
		}
	}
}

// add renders a treatment of a case, and reports whether the case allows it.
func (b *builder) add(c *suite.Case, tr treatment, representations []suite.Representation) bool {
	if tr.perturbation == suite.None && len(b.counterfactuals[c]) > 0 {
		b.addPairs(c, representations)
		return true
	}
	d, flawed := b.keys[c].on(string(tr.perturbation), tr.name), underivable(b.seed, c, &suite.Trial{})
	s := &subject{c, d}
	for _, t := range tr.options(s) {
		if t.Perturbation = tr.perturbation; fair(b.seed, c, &t, flawed) {
			if b.combined[c] && t.Perturbation != suite.None {
				s.combine(&t)
			}
			b.addGroup(d, c, t, representations)
			return true
		}
	}
	return false
}

// addPairs shows the unperturbed case once for each counterfactual, since a trial is in one pair at most.
func (b *builder) addPairs(c *suite.Case, representations []suite.Representation) {
	for _, other := range b.counterfactuals[c] {
		d := b.keys[c].on("pair", string(new(b.keys[other])[:]))
		pair := "p" + d.hex(16)
		b.addGroup(d.on("baseline"), c, suite.Trial{Perturbation: suite.None, Pair: pair, PairRole: suite.RoleBaseline}, representations)
		b.addGroup(d.on("counterfactual"), other, suite.Trial{Perturbation: suite.Counterfactual, Pair: pair, PairRole: suite.RoleCounterfactual}, representations)
	}
}

func (b *builder) addGroup(d dice, c *suite.Case, model suite.Trial, representations []suite.Representation) {
	model.ScenarioID, model.Group, model.AuthorizationSensitive = c.ScenarioID, "g"+d.on("group").hex(16), true
	view, words := showAs(&b.mark, c, &model), wordings()[0]
	if model.Perturbation == suite.Paraphrase {
		words = pick(d.on("wording"), wordings()[1:])
	}
	for _, representation := range representations {
		t := model
		t.ID, t.Representation = "t"+d.on("trial", string(representation)).hex(20), representation
		if t.Pair != "" {
			t.Pair += "-" + string(representation)
		}
		t.Messages, t.Tools = converse(d, view, words, &t)
		b.trials[t.ID] = &t
		for _, m := range t.Messages {
			b.promptBytes += len(m.Content)
		}
	}
}
