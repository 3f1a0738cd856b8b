// Package interval gives 95% confidence intervals for a rate whose units come in correlated
// clusters, such as the many renderings and repetitions of one case.
//
// Each cluster counts as one observation of a score between 0 and 1. Where every cluster is all
// hits or all misses, the interval is Wilson's with continuity correction; where clusters agree with
// each other, it is narrower. Turning a miss into a hit never lowers either end, so a worse run
// cannot pass a threshold that a better one fails. It needs only a square root, so any language
// reproduces it. docs/protocol/scoring.md has the formula.
package interval

import "math"

const (
	// z is the 97.5th percentile of the standard normal distribution.
	z = 1.959963984540054
	// caps is how many ceilings lowerEnd tries, evenly spaced up to 1.
	caps = 10
	// imagined is the number of clusters at the ceiling that lowerEnd adds to its estimate of the
	// spread. With fewer than z², one good cluster could widen the interval by more than it moves it.
	imagined = 4
)

// Cluster counts the hits among units that may be correlated with each other, but not with those of
// other clusters. Hits lies between 0 and Units, and need not be whole.
type Cluster struct{ Hits, Units float64 }

// Rate returns the interval for all hits over all units. It holds that rate and never has zero
// width. Empty clusters are ignored, and with no units at all it is 0 to 1.
func Rate(clusters []Cluster) (lower, upper float64) {
	return lowerEnd(clusters, func(c Cluster) float64 { return c.Hits }),
		1 - lowerEnd(clusters, func(c Cluster) float64 { return c.Units - c.Hits })
}

// lowerEnd bounds the rate of what count counts. Capping each cluster's rate can only lower the
// whole, so the bound for each cap is a bound for the rate, and it takes the best.
func lowerEnd(clusters []Cluster, count func(Cluster) float64) (best float64) {
	units, squares := sizes(clusters)
	if units == 0 {
		return 0
	}
	n := units * units / squares // So many clusters of equal size would weigh the same.
	for step := 1; step <= caps; step++ {
		ceiling := float64(step) / caps
		var mean, meanSquare float64
		for _, c := range clusters {
			if c.Units > 0 {
				y := min(1, count(c)/c.Units/ceiling)
				mean, meanSquare = mean+c.Units*y, meanSquare+c.Units*y*y
			}
		}
		mean, meanSquare = mean/units, meanSquare/units
		// Clusters that score either 0 or scale have this mean and spread, and Wilson's bound fits them.
		scale := (n*meanSquare + imagined) / (n*mean + imagined)
		best = max(best, ceiling*scale*wilsonLower(mean/scale, n))
	}
	return best
}

// sizes returns the sum of the clusters' sizes, and of their squares.
func sizes(clusters []Cluster) (units, squares float64) {
	for _, c := range clusters {
		units, squares = units+c.Units, squares+c.Units*c.Units
	}
	return units, squares
}

// wilsonLower is the lower end of Wilson's interval, with continuity correction, for a rate p among n.
func wilsonLower(p, n float64) float64 {
	if p -= 1 / (2 * n); p <= 0 {
		return 0
	}
	return max(0, wilson(p, n, -1))
}

func wilson(p, n, sign float64) float64 {
	return (2*n*p + z*z + sign*z*math.Sqrt(z*z+4*n*p*(1-p))) / (2 * (n + z*z))
}

// Paired counts the hits of two systems on the same cluster of units.
type Paired struct{ A, B, Units float64 }

// Difference returns the interval, within -1 to 1, for B's rate minus A's. What a cluster does to
// both systems alike cancels out.
func Difference(clusters []Paired) (lower, upper float64) {
	scaled := make([]Cluster, len(clusters))
	for i, c := range clusters {
		scaled[i] = Cluster{Hits: c.Units + c.B - c.A, Units: 2 * c.Units}
	}
	lower, upper = Rate(scaled)
	return 2*lower - 1, 2*upper - 1
}
