package graded

import pb "github.com/evidex-protocol/evidex/gen/evidex/v1"

// verdictsOf returns each grader's verdict in a cell. An edit is no second grader, so an edited cell has none.
func verdictsOf(c Cell) map[string]*pb.Value {
	if c.Edited || !c.IsKnown() && c.Cause != CauseConflict || len(c.GetProvenance())+len(c.GetContraryClaims()) < 2 {
		return nil
	}
	verdicts := map[string]*pb.Value{}
	for _, claim := range c.GetContraryClaims() {
		verdicts[claim.GetSource()] = c.claimOf(claim.GetSource())
	}
	for _, grader := range c.GetProvenance() {
		if verdicts[grader] == nil && c.GetValue() != nil {
			verdicts[grader] = c.GetValue()
		}
	}
	return verdicts
}

// A concord counts how two sides judged the same observations.
type concord struct {
	both, equal uint64
	// times counts how often each side gave each verdict, and chance sums the products of those counts.
	times  map[Category][2]uint64
	chance uint64
}

func (c *concord) add(a, b Category) {
	if c.times == nil {
		c.times = map[Category][2]uint64{}
	}
	for side, category := range [2]Category{a, b} {
		times := c.times[category]
		times[side]++
		c.times[category], c.chance = times, c.chance+times[1-side]
	}
	if c.both++; a == b {
		c.equal++
	}
}

func (c *concord) rate() float64 { return float64(c.equal) / float64(c.both) }

// kappa is Cohen's. It is nil where chance alone gives full agreement.
func (c *concord) kappa() *float64 {
	if c.chance == c.both*c.both {
		return nil
	}
	return new((float64(c.equal*c.both) - float64(c.chance)) / float64(c.both*c.both-c.chance))
}

// An agreementSum pairs the graders that a score lists.
type agreementSum struct {
	score *Score
	// positions gives each listed grader's place in the list, by its identifier.
	positions map[string]int
	pairs     map[[2]int]*concord
	omitted   map[string]bool
}

func (r *Run) newAgreementSum(score *Score) *agreementSum {
	s := &agreementSum{score: score, positions: map[string]int{}, pairs: map[[2]int]*concord{}, omitted: map[string]bool{}}
	for i, name := range score.GetGraders() {
		s.positions[r.identifier(name)] = i
	}
	return s
}

func (s *agreementSum) add(c Cell) {
	verdicts := verdictsOf(c)
	if len(verdicts) < 2 {
		return
	}
	listed := map[int]Category{}
	for grader, value := range verdicts {
		if position, ok := s.positions[grader]; ok {
			listed[position] = CategoryOf(value, s.score.GetScale())
		} else {
			s.omitted[grader] = true
		}
	}
	for i, a := range listed {
		for j, b := range listed {
			if pair := [2]int{i, j}; i < j {
				if s.pairs[pair] == nil {
					s.pairs[pair] = new(concord)
				}
				s.pairs[pair].add(a, b)
			}
		}
	}
}

func (s *agreementSum) figures() (agreement []*pb.Agreement, omitted uint32) {
	for i, a := range s.score.GetGraders() {
		for j, b := range s.score.GetGraders() {
			if c := s.pairs[[2]int{i, j}]; c != nil {
				agreement = append(agreement, &pb.Agreement{A: a, B: b, Both: c.both, Rate: c.rate(), Kappa: c.kappa()})
			}
		}
	}
	return agreement, uint32(len(s.omitted))
}
