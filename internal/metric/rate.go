package metric

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
)

// Count is some of a figure's units: those known to count, all of them, and those that may or may not.
type Count struct{ Numerator, Denominator, Undetermined uint64 }

// Faults returns how many of the units are known to be bad.
func (c Count) Faults(better pb.Direction) uint64 {
	if better == Lower {
		return c.Numerator
	}
	return c.Denominator - c.Numerator - c.Undetermined
}

// Estimate makes a figure from its count in each cluster. It has a rate and an interval only if the
// run is complete and no unit is undetermined, and otherwise the range that the rate could lie in.
func Estimate(better pb.Direction, counts []Count, complete bool, method interval.Method) *pb.Metric {
	m := &pb.Metric{Better: better}
	for _, c := range counts {
		m.Numerator += c.Numerator
		m.Denominator += c.Denominator
		m.Undetermined += c.Undetermined
	}
	if m.Denominator == 0 {
		return m
	}
	rate := float64(m.Numerator) / float64(m.Denominator)
	if m.Undetermined > 0 || !complete {
		m.Range = &pb.Bounds{Lower: rate, Upper: float64(m.Numerator+m.Undetermined) / float64(m.Denominator)}
		return m
	}
	m.Rate, m.Interval = &rate, &pb.Bounds{}
	m.Interval.Lower, m.Interval.Upper = method(clustersOf(counts, 0))
	return m
}
