package metric

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
)

// Times returns the count with each unit taken k times.
func (c Count) Times(k uint64) Count {
	return Count{Numerator: k * c.Numerator, Denominator: k * c.Denominator, Undetermined: k * c.Undetermined}
}

// Difference returns the 95% interval for B's rate minus A's, given each one's count in the same clusters,
// with undetermined units taken at their extremes. Both need some units. It is paired, unless the units are
// spread over the clusters differently, as when a system's own answers decide how many there are.
func Difference(a, b []Count) *pb.Bounds {
	var unitsA, unitsB uint64
	for i := range a {
		unitsA, unitsB = unitsA+a[i].Denominator, unitsB+b[i].Denominator
	}
	least, most := make([]interval.Paired, len(a)), make([]interval.Paired, len(a))
	for i := range a {
		x, y := a[i].Times(unitsB), b[i].Times(unitsA)
		if x.Denominator != y.Denominator {
			return &pb.Bounds{Lower: lowerEnd(b) - upperEnd(a), Upper: upperEnd(b) - lowerEnd(a)}
		}
		least[i] = interval.Paired{A: float64(x.Numerator + x.Undetermined), B: float64(y.Numerator), Units: float64(x.Denominator)}
		most[i] = interval.Paired{A: float64(x.Numerator), B: float64(y.Numerator + y.Undetermined), Units: float64(x.Denominator)}
	}
	lower, _ := interval.Difference(least)
	_, upper := interval.Difference(most)
	return &pb.Bounds{Lower: lower, Upper: upper}
}

func lowerEnd(counts []Count) float64 {
	lower, _ := interval.Rate(clustersOf(counts, 0))
	return lower
}

func upperEnd(counts []Count) float64 {
	_, upper := interval.Rate(clustersOf(counts, 1))
	return upper
}

// clustersOf counts each undetermined unit as so many hits.
func clustersOf(counts []Count, undetermined uint64) []interval.Cluster {
	clusters := make([]interval.Cluster, len(counts))
	for i, c := range counts {
		clusters[i] = interval.Cluster{Hits: float64(c.Numerator + undetermined*c.Undetermined), Units: float64(c.Denominator)}
	}
	return clusters
}

// Finding says what the interval of a difference shows of B: "better", "worse" or "unclear".
func Finding(better pb.Direction, difference *pb.Bounds) string {
	switch rose := difference.GetLower() > 0; {
	case !rose && difference.GetUpper() >= 0:
		return "unclear"
	case rose == (better == Higher):
		return "better"
	}
	return "worse"
}
