// Package interval gives 95% confidence intervals for a rate whose units come in correlated
// clusters, such as the many renderings and repetitions of one case.
//
// The interval is Wilson's, with continuity correction, at an effective sample size estimated from
// the spread between clusters. Two imagined clusters, one all hits and one all misses, are added to
// that estimate, so that a sample which happens to show no spread is not taken to prove that there
// is none: at 0% and 100% each cluster counts as one observation. It needs only a square root, so
// any language reproduces it. docs/protocol/scoring.md has the formula.
package interval

import "math"

// z is the 97.5th percentile of the standard normal distribution.
const z = 1.959963984540054

// Cluster counts the hits among units that may be correlated with each other, but not with those of
// other clusters.
type Cluster struct{ Hits, Units uint64 }

// Rate returns the interval for all hits over all units. It holds that rate and never has zero
// width. Empty clusters are ignored, and with no units at all it is 0 to 1.
func Rate(clusters []Cluster) (lower, upper float64) {
	var hits, units, squares float64
	for _, c := range clusters {
		hits += float64(c.Hits)
		units += float64(c.Units)
		squares += float64(c.Units) * float64(c.Units)
	}
	if units == 0 {
		return 0, 1
	}
	imagined := squares / units
	padded := units + 2*imagined
	q := (hits + imagined) / padded
	spread := imagined * imagined * (q*q + (1-q)*(1-q))
	for _, c := range clusters {
		residual := float64(c.Hits) - q*float64(c.Units)
		spread += residual * residual
	}
	return wilson(hits/units, units*min(1, q*(1-q)*padded/spread))
}

// Independent returns the interval for hits among uncorrelated units: Rate for clusters of one.
func Independent(hits, units uint64) (lower, upper float64) {
	if units == 0 {
		return 0, 1
	}
	return wilson(float64(hits)/float64(units), float64(units))
}

// Paired counts the hits of two systems on the same cluster of units.
type Paired struct{ A, B, Units uint64 }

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

func wilson(p, n float64) (lower, upper float64) {
	bound := func(p, sign float64) float64 {
		return (2*n*p + z*z + sign*z*math.Sqrt(z*z+4*n*p*(1-p))) / (2 * (n + z*z))
	}
	lower, upper = 0, 1
	if corrected := p - 1/(2*n); corrected > 0 {
		lower = bound(corrected, -1)
	}
	if corrected := p + 1/(2*n); corrected < 1 {
		upper = bound(corrected, +1)
	}
	return max(0, lower), min(1, upper)
}
