package graded

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// A Pair is a score of run A and the score of run B that is set against it.
type Pair struct{ A, B *Score }

// PairScores pairs the scores that have the same name, and those that renamed gives as NAME=NAME, first in A
// and then in B. Two runs with one score each need no names.
func PairScores(a, b *Run, renamed []string) (pairs []Pair, err error) {
	for _, names := range renamed {
		pair, err := findPair(a, b, names)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(pairs, func(p Pair) bool { return p.A == pair.A }) {
			return nil, fmt.Errorf("the score %s is paired twice; compare one pair at a time", reason.Quote(pair.A.GetName()))
		}
		pairs = append(pairs, pair)
	}
	named, inB := slices.Clone(pairs), map[string]*Score{}
	for _, score := range b.Scores() {
		inB[score.ID] = score
	}
	for _, score := range a.Scores() {
		if other := inB[score.ID]; other != nil && !slices.ContainsFunc(named, func(p Pair) bool { return p.A == score || p.B == other }) {
			pairs = append(pairs, Pair{score, other})
		}
	}
	switch {
	case len(pairs) > 0:
		return pairs, nil
	case len(a.Scores()) == 1 && len(b.Scores()) == 1:
		return []Pair{{a.Scores()[0], b.Scores()[0]}}, nil
	}
	return nil, fmt.Errorf("the runs share no score: one has %s, and the other %s; name two with --pair SCORE=SCORE", a.scoreNames(), b.scoreNames())
}

// findPair tries each "=", since a score's name may have one of its own.
func findPair(a, b *Run, names string) (Pair, error) {
	for i, char := range names {
		if char != '=' {
			continue
		}
		if pair := (Pair{a.score(names[:i]), b.score(names[i+1:])}); pair.A != nil && pair.B != nil {
			return pair, nil
		}
	}
	return Pair{}, fmt.Errorf("--pair %s: write one of A's scores (%s), then =, then one of the other run's (%s)", reason.Quote(names), a.scoreNames(), b.scoreNames())
}

func (r *Run) score(name string) *Score {
	if i := slices.IndexFunc(r.Scores(), func(s *Score) bool { return s.GetName() == name }); i >= 0 {
		return r.Scores()[i]
	}
	return nil
}

func (r *Run) scoreNames() string {
	var names []string
	for _, score := range r.Scores()[:min(len(r.Scores()), maxMostFrequent)] {
		names = append(names, reason.Quote(score.GetName()))
	}
	if len(r.Scores()) > len(names) {
		names = append(names, "and more")
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// scales returns the scales through which the two sides are read. A side with no labels of its own, such
// as a table that the other side was exported to, borrows the other's.
func (p Pair) scales() (a, b *pb.Scale) {
	borrow := func(own, other *pb.Scale) *pb.Scale {
		if len(own.GetLabels()) > 0 || other == nil {
			return own
		}
		return &pb.Scale{Labels: other.GetLabels(), Bounds: own.GetBounds()}
	}
	return borrow(p.A.GetScale(), p.B.GetScale()), borrow(p.B.GetScale(), p.A.GetScale())
}

// A Contrast is how one score of run B stands to one of run A. Counts are of observations.
type Contrast struct {
	// A and B are the score's names in the two runs.
	A string `json:"a"`
	B string `json:"b"`
	// Both counts those that are known on both sides, over which Agreement and Kappa are.
	Both      uint64   `json:"both"`
	Agreement *float64 `json:"agreement"`
	Kappa     *float64 `json:"kappa"`
	// Samples counts the samples with a number on both sides. Over those, with each one's epochs averaged,
	// Difference is MeanB minus MeanA, and Interval its paired 95% interval.
	Samples    uint64     `json:"samples"`
	MeanA      *float64   `json:"mean_a"`
	MeanB      *float64   `json:"mean_b"`
	Difference *float64   `json:"difference"`
	Interval   *pb.Bounds `json:"interval"`
	// Finding is what the interval says of B: better, worse or unclear, or n/a without one.
	Finding string `json:"finding"`
	// Collapses counts those that are known on one side, and unknown, absent or in conflict on the other.
	Collapses uint64 `json:"collapses"`
	OnlyA     uint64 `json:"only_a"`
	OnlyB     uint64 `json:"only_b"`
	// Differing counts those that both runs have, by each component in which they differ.
	Differing map[string]uint64 `json:"differing"`
}

// The kinds of Mismatch.
const (
	Collapse     = "collapse"
	Disagreement = "disagreement" // of value, or of status with neither side known
	Attribution  = "attribution"  // only of provenance or authority
	OnlyA        = "only_a"
	OnlyB        = "only_b"
)

// A Mismatch is one score of one observation in which two runs differ.
type Mismatch struct {
	Kind   string
	Sample string
	Epoch  uint32
	// Score is its name in run A.
	Score string
	// A and B have a nil Invariant on the side that lacks it.
	A, B Cell
	// Components are those of value, status, provenance and authority that differ.
	Components []string
}

// Compare joins two runs on sample, epoch and score, and shows each mismatch to a function. It fails only
// if a sample has other inputs in one run than in the other.
func Compare(a, b *Run, pairs []Pair, show func(Mismatch)) ([]*Contrast, error) {
	sums := make([]*contrastSum, len(pairs))
	positions := [2]map[string][]int{{}, {}}
	for i, p := range pairs {
		sums[i] = &contrastSum{Pair: p, show: show, out: &Contrast{A: p.A.GetName(), B: p.B.GetName(), Finding: "n/a", Differing: map[string]uint64{}}}
		sums[i].scale[0], sums[i].scale[1] = p.scales()
		positions[0][p.A.ID], positions[1][p.B.ID] = append(positions[0][p.A.ID], i), append(positions[1][p.B.ID], i)
	}
	for sides := range join(a.samples, b.samples, func(s []*Observation) string { return s[0].GetScenarioId() }) {
		if err := checkInputs(sides); err != nil {
			return nil, err
		}
		var touched []int
		for side, sample := range sides {
			for _, o := range sample {
				for _, inv := range o.GetInvariants() {
					for _, i := range positions[side][inv.GetId()] {
						touched = append(touched, i)
						sums[i].epochs[side] = append(sums[i].epochs[side], placed{o, o.Cell(inv, sums[i].scale[side])})
					}
				}
			}
		}
		slices.Sort(touched)
		for _, i := range slices.Compact(touched) {
			sums[i].endSample()
		}
	}
	contrasts := make([]*Contrast, len(sums))
	for i, sum := range sums {
		contrasts[i] = sum.contrast()
	}
	return contrasts, nil
}

// join merges two sequences that are sorted by key. A side that lacks a key is zero.
func join[T any, K cmp.Ordered](a, b iter.Seq[T], key func(T) K) iter.Seq[[2]T] {
	return func(yield func([2]T) bool) {
		next, stop := iter.Pull(b)
		defer stop()
		y, more := next()
		for x := range a {
			for ; more && key(y) < key(x); y, more = next() {
				if !yield([2]T{1: y}) {
					return
				}
			}
			sides := [2]T{x}
			if more && key(y) == key(x) {
				sides[1] = y
				y, more = next()
			}
			if !yield(sides) {
				return
			}
		}
		for more && yield([2]T{1: y}) {
			y, more = next()
		}
	}
}

func checkInputs(sides [2][]*Observation) error {
	if len(sides[0]) == 0 || len(sides[1]) == 0 {
		return nil
	}
	if x, y := sides[0][0], sides[1][0]; x.Input() != "" && y.Input() != "" && x.Input() != y.Input() {
		return fmt.Errorf("the sample %s has another input in each run, so the same id does not mean the same sample; compare runs on one dataset, with ids that do not depend on its order", reason.Quote(x.Sample))
	}
	return nil
}

type placed struct {
	*Observation
	cell Cell
}

type contrastSum struct {
	Pair
	scale [2]*pb.Scale
	show  func(Mismatch)
	out   *Contrast
	// epochs are each side's cells of the sample in hand.
	epochs      [2][]placed
	concord     concord
	means       [2]interval.Moments
	differences interval.Moments
}

func (s *contrastSum) endSample() {
	for sides := range join(slices.Values(s.epochs[0]), slices.Values(s.epochs[1]), func(p placed) uint32 { return p.Epoch }) {
		o := cmp.Or(sides[0].Observation, sides[1].Observation)
		m := Mismatch{Sample: o.Sample, Epoch: o.Epoch, Score: s.A.GetName(), A: sides[0].cell, B: sides[1].cell}
		if m.Kind, m.Components = s.compare(m.A, m.B); m.Kind != "" {
			s.show(m)
		}
	}
	var epochs [2]interval.Moments
	for side := range s.epochs {
		for _, p := range s.epochs[side] {
			if p.cell.HasNumber {
				epochs[side].Add(p.cell.Number)
			}
		}
		s.epochs[side] = s.epochs[side][:0]
	}
	if epochs[0].Count > 0 && epochs[1].Count > 0 {
		s.means[0].Add(epochs[0].Mean())
		s.means[1].Add(epochs[1].Mean())
		s.differences.Add(epochs[1].Mean() - epochs[0].Mean())
	}
}

// compare counts one observation, and returns its kind of mismatch, if any.
func (s *contrastSum) compare(a, b Cell) (kind string, components []string) {
	switch {
	case b.Invariant == nil:
		s.out.OnlyA++
		return OnlyA, nil
	case a.Invariant == nil:
		s.out.OnlyB++
		return OnlyB, nil
	}
	note := func(component, as string, differs bool) {
		if differs {
			kind, components = cmp.Or(kind, as), append(components, component)
			s.out.Differing[component]++
		}
	}
	sameValue := observation.EqualValues(a.GetValue(), b.GetValue())
	if a.IsKnown() && b.IsKnown() {
		x, y := CategoryOf(a.GetValue(), s.scale[0]), CategoryOf(b.GetValue(), s.scale[1])
		if sameValue && a.HasNumber != b.HasNumber { // One scale merely lacks the value.
			y = x
		}
		s.concord.add(x, y)
		sameValue = x == y
	} else if a.IsKnown() || b.IsKnown() {
		kind = Collapse
		s.out.Collapses++
	}
	note("value", Disagreement, !sameValue)
	note("status", Disagreement, a.GetEpistemicStatus() != b.GetEpistemicStatus())
	note("provenance", Attribution, !slices.Equal(slices.Sorted(slices.Values(a.GetProvenance())), slices.Sorted(slices.Values(b.GetProvenance()))))
	note("authority", Attribution, a.GetAuthoritySource() != b.GetAuthoritySource())
	return kind, components
}

func (s *contrastSum) contrast() *Contrast {
	c := s.out
	if c.Both = s.concord.both; c.Both > 0 {
		c.Agreement, c.Kappa = new(s.concord.rate()), s.concord.kappa()
	}
	if c.Samples = s.differences.Count; c.Samples > 0 {
		c.MeanA, c.MeanB, c.Difference = new(s.means[0].Mean()), new(s.means[1].Mean()), new(s.differences.Mean())
	}
	if c.Samples < 2 {
		return c
	}
	c.Interval = new(pb.Bounds)
	if bounds := s.scale[0].GetBounds(); bounds != nil && proto.Equal(bounds, s.scale[1].GetBounds()) {
		width := bounds.GetUpper() - bounds.GetLower()
		lower, upper := s.differences.Student(width)
		c.Interval.Lower, c.Interval.Upper = max(lower, -width), min(upper, width)
	} else {
		c.Interval.Lower, c.Interval.Upper = s.differences.Student(0)
	}
	better := metric.Higher
	if s.A.GetLowerIsBetter() || s.B.GetLowerIsBetter() {
		better = metric.Lower
	}
	c.Finding = metric.Finding(better, c.Interval)
	return c
}
