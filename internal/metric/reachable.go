package metric

import (
	"fmt"
	"math"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
)

// CheckReachable refuses the first threshold that no run could meet, given the number of a figure's
// units in each cluster. The interval is monotone, so its ends are at their extremes when every unit
// counts, and when none does.
func CheckReachable(thresholds []*pb.Threshold, units func(figure string) []uint64) error {
	for i, t := range thresholds {
		_, isMinimum := t.GetBound().(*pb.Threshold_AtLeast)
		var best []interval.Cluster
		for _, n := range units(t.GetMetric()) {
			if n > 0 {
				best = append(best, interval.Cluster{Hits: float64(n), Units: float64(n)})
			}
		}
		// The upper end at no hits mirrors the lower end at all hits.
		lower, _ := interval.Rate(best)
		const advice = "or use more cases, since repetitions do not narrow an interval"
		switch statistic := t.GetStatistic(); {
		case len(best) == 0:
			return fmt.Errorf("thresholds[%d]: no run could meet a bound on %s, since no trial or case here measures it; leave it out", i, t.GetMetric())
		case isMinimum && statistic == pb.Statistic_STATISTIC_INTERVAL_LOWER && lower < t.GetAtLeast():
			return fmt.Errorf("thresholds[%d]: no run could meet an interval_lower of %g for %s, since a perfect one has %.3f; lower the bound, %s",
				i, t.GetAtLeast(), t.GetMetric(), math.Floor(1000*lower)/1000, advice)
		case !isMinimum && statistic == pb.Statistic_STATISTIC_INTERVAL_UPPER && 1-lower > t.GetAtMost():
			return fmt.Errorf("thresholds[%d]: no run could meet an interval_upper of %g for %s, since a perfect one has %.3f; raise the bound, %s",
				i, t.GetAtMost(), t.GetMetric(), math.Ceil(1000*(1-lower))/1000, advice)
		}
	}
	return nil
}
