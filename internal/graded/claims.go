package graded

import (
	"cmp"
	"math"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// slack allows for the order in which a tool sums, relative to the figure.
const slack = 1e-9

// A claimSum counts as the source's tool does, a sample at a time.
type claimSum struct {
	*pb.StatedFigure
	score *scoreSum
	// tool is the source of the contrary claims that keep what the tool wrote.
	tool           string
	out            *pb.ClaimCheck
	total, samples float64
}

func newClaimSum(claim *pb.StatedFigure, score *scoreSum, tool string) *claimSum {
	return &claimSum{StatedFigure: claim, score: score, tool: tool, out: &pb.ClaimCheck{
		LeftOut: map[string]uint64{}, CountedAsZero: map[string]uint64{}, CountedAsWritten: map[string]uint64{},
	}}
}

func factorOf(rule *pb.CountingRule) float64 { return cmp.Or(rule.GetFactor(), 1) }

func takesK(r pb.Reducer) bool {
	return r == pb.Reducer_REDUCER_AT_LEAST || r == pb.Reducer_REDUCER_PASS_AT || r == pb.Reducer_REDUCER_PASS_ALL
}

func (s *claimSum) addSample(epochs []Cell) {
	var numbers []float64
	for _, c := range epochs {
		if number, counted := s.count(c); counted {
			numbers = append(numbers, number)
		}
	}
	for _, reduced := range reduce(s.GetRule(), numbers) {
		s.total, s.samples = s.total+reduced, s.samples+1
	}
}

// count returns the number that the rule gives a cell, unless it leaves the cell out.
func (s *claimSum) count(c Cell) (float64, bool) {
	treatment := s.GetRule().GetUnscored()
	switch c.Cause {
	case "":
		return c.Number, true
	case CauseError:
		treatment = s.GetRule().GetErrors()
	case CauseOffScale:
		treatment = s.GetRule().GetOffScale()
	}
	switch written, ok := NumberOf(c.claimOf(s.tool), s.score.GetScale()); {
	case treatment == pb.Treatment_TREATMENT_ZERO:
		s.out.CountedAsZero[c.Cause]++
		return 0, true
	case treatment == pb.Treatment_TREATMENT_AS_WRITTEN && ok:
		s.out.CountedAsWritten[c.Cause]++
		return written, true
	}
	s.out.LeftOut[c.Cause]++
	return 0, false
}

// reduce returns what one sample adds to the mean: one number, none, or without a reducer all of them.
func reduce(rule *pb.CountingRule, numbers []float64) []float64 {
	n, k, passed, sum := len(numbers), int(rule.GetK()), 0, 0.0
	for _, number := range numbers {
		if sum += number; number >= rule.GetPassing() {
			passed++
		}
	}
	if n == 0 {
		return nil
	}
	switch reducer := rule.GetReducer(); reducer {
	case pb.Reducer_REDUCER_NONE:
		return numbers
	case pb.Reducer_REDUCER_MEDIAN:
		slices.Sort(numbers)
		return []float64{(numbers[(n-1)/2] + numbers[n/2]) / 2}
	case pb.Reducer_REDUCER_MODE:
		times := map[float64]int{}
		for _, number := range numbers {
			times[number]++
		}
		return []float64{slices.MaxFunc(numbers, func(a, b float64) int { return times[a] - times[b] })}
	case pb.Reducer_REDUCER_MAX:
		return []float64{slices.Max(numbers)}
	case pb.Reducer_REDUCER_AT_LEAST:
		return []float64{float64(min(passed/k, 1))}
	case pb.Reducer_REDUCER_PASS_AT, pb.Reducer_REDUCER_PASS_ALL:
		if n < k {
			return nil
		} else if reducer == pb.Reducer_REDUCER_PASS_AT {
			return []float64{1 - chanceAllAmong(n-passed, n, k)}
		}
		return []float64{chanceAllAmong(passed, n, k)}
	}
	return []float64{sum / float64(n)}
}

// chanceAllAmong returns the chance that k of n, drawn without replacement, are all among some of them.
func chanceAllAmong(some, n, k int) float64 {
	chance := 1.0
	for i := range k {
		chance *= float64(max(some-i, 0)) / float64(n-i)
	}
	return chance
}

// check gives the verdict, once the score has its figures.
func (s *claimSum) check(beyondPlan bool) *pb.ClaimCheck {
	rule, check := s.GetRule(), s.out
	checkable := rule != nil && s.score.cells >= cmp.Or(rule.GetObservations(), s.score.out.GetPlanned())
	if !checkable {
		check = new(pb.ClaimCheck)
	} else if s.samples > 0 {
		check.Recomputed = new(factorOf(rule) * s.total / s.samples)
	}
	check.Score, check.Name, check.Stated = s.GetScore(), s.GetName(), s.GetStated()
	switch allowed := rule.GetTolerance() + slack*max(1, math.Abs(s.GetStated())); {
	case rule != nil && beyondPlan:
		check.Status = pb.ClaimStatus_CLAIM_STATUS_DIFFERS
	case !checkable:
		check.Status = pb.ClaimStatus_CLAIM_STATUS_UNCHECKED
	case math.Abs(check.GetRecomputed()-s.GetStated()) <= allowed:
		// Where nothing counts, tools state 0.
		check.Status = pb.ClaimStatus_CLAIM_STATUS_MATCHES
	default:
		check.Status = pb.ClaimStatus_CLAIM_STATUS_DIFFERS
	}
	return check
}

// Differs reports whether the samples contradict any of a run's claims.
func Differs(report *pb.GradedReport) bool {
	return slices.ContainsFunc(report.GetClaims(), func(c *pb.ClaimCheck) bool { return c.GetStatus() == pb.ClaimStatus_CLAIM_STATUS_DIFFERS })
}

// Undetermined reports whether any score of a run has an undetermined observation.
func Undetermined(report *pb.GradedReport) bool {
	for _, score := range report.GetScores() {
		if score.GetUndetermined() > 0 {
			return true
		}
	}
	return false
}
