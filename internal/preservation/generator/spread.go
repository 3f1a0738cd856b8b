package generator

import (
	"fmt"
	"slices"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// SpreadName and SpreadVersion mark the suites that Spread makes. SpreadVersion changes whenever their bytes would.
const (
	SpreadName    = "evidex-spread"
	SpreadVersion = 1
)

// MaxSpreadTrials is a counterfactual pair, and two trials of every other treatment.
const MaxSpreadTrials = 22

// CheckSpreadTrials returns an error unless Spread can give a case n trials.
func CheckSpreadTrials(n int) error {
	if n < 2 || n > MaxSpreadTrials || n%2 != 0 {
		return fmt.Errorf("the trials per case cannot be %d; give an even number from 2 to %d", n, MaxSpreadTrials)
	}
	return nil
}

// SpreadOptions shape a suite with a few trials for each case.
type SpreadOptions struct {
	// Seed is as in Options, and is written into the suite.
	Seed string
	// Trials is the number for each case: an even one, up to MaxSpreadTrials.
	Trials int
	// Combined marks the cases whose perturbed trials also have another principal's memory and filler.
	Combined map[*suite.Case]bool
}

// spreadTreatments are those of Build, with one distance that grows with the case.
var spreadTreatments = append(
	slices.DeleteFunc(slices.Clone(treatments), func(tr treatment) bool { return tr.perturbation == suite.ContextDistance }),
	treatment{suite.ContextDistance, "", (*subject).separation})

// Spread returns a suite with a few trials of each case, since it is cases that narrow an interval.
// Trials come in twos: a case and its counterfactual, or one perturbation in two representations. From
// four trials up, each case has its counterfactual. Perturbations and representations take turns over the
// cases, and one that a case does not allow is passed over.
func Spread(cases []*suite.Case, options SpreadOptions) (*suite.Suite, error) {
	if err := CheckSpreadTrials(options.Trials); err != nil {
		return nil, err
	}
	b := newBuilder(suite.Generator{Name: SpreadName, Version: SpreadVersion, Seed: options.Seed})
	b.combined = options.Combined
	if err := b.take(cases); err != nil {
		return nil, err
	}
	turns, next := spreadTreatments, 0
	if options.Trials > 2 {
		turns = turns[1:] // Every case is shown untreated, so that takes no turn.
	}
	for i := 0; i < len(b.bases) && !b.tooLarge(); i++ {
		c, wanted := b.bases[i], options.Trials/2
		if options.Trials > 2 {
			b.addTwo(c, untreated, i)
			wanted--
		}
		for end := next + len(turns); wanted > 0 && next < end; next++ {
			// Each round of turns starts one further on, so that every treatment meets every representation.
			if b.addTwo(c, turns[next%len(turns)], next%len(turns)+next/len(turns)) {
				wanted--
			}
		}
	}
	return b.suite(cases)
}

// addTwo adds two trials, if the case allows the treatment. Ten turns go through every two representations.
func (b *builder) addTwo(c *suite.Case, tr treatment, turn int) bool {
	all := suite.Representations
	two := []suite.Representation{all[turn%len(all)], all[(turn+1+turn/len(all)%2)%len(all)]}
	if tr.perturbation == suite.None && len(b.counterfactuals[c]) > 0 {
		two = two[:1]
	}
	return b.add(c, tr, two)
}

// separation sets what is said of a target at the two ends of the statements, with filler among the rest.
func (s *subject) separation() (options []suite.Trial) {
	for _, target := range s.targets() {
		options = append(options, suite.Trial{Target: target.ID, Distance: 2 * len(s.Invariants)})
	}
	return options
}

// combine adds to a trial the perturbations that the protocol lets any trial have.
func (s *subject) combine(t *suite.Trial) {
	t.Canary, t.Distance = s.canary(), max(t.Distance, len(s.Invariants)/3)
}
