package interval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRateGivesTheAnnexsExamples(t *testing.T) {
	annex, err := os.ReadFile("../../../docs/protocol/scoring.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^\| ([\d/, ]+) \| ([\d.]+) \| ([\d.]+) \|`).FindAllStringSubmatch(string(annex), -1)
	if len(rows) != 4 {
		t.Fatalf("found %d examples, want 4", len(rows))
	}
	for _, row := range rows {
		var clusters []Cluster
		for text := range strings.SplitSeq(row[1], ", ") {
			var c Cluster
			if _, err := fmt.Sscanf(text, "%d/%d", &c.Hits, &c.Units); err != nil {
				t.Fatal(err)
			}
			clusters = append(clusters, c)
		}
		lower, upper := Rate(clusters)
		if got := []string{strconv.FormatFloat(lower, 'f', 10, 64), strconv.FormatFloat(upper, 'f', 10, 64)}; got[0] != row[2] || got[1] != row[3] {
			t.Errorf("%s: got %v, want %v", row[1], got, row[2:])
		}
	}
}

// With both corrections this is the usual closed form, which is written differently from wilson.
func TestIndependentIsWilsonsWithContinuityCorrection(t *testing.T) {
	const n, p = 263.0, 81.0 / 263
	wantLower := (2*n*p + z*z - 1 - z*math.Sqrt(z*z-2-1/n+4*p*(n*(1-p)+1))) / (2 * (n + z*z))
	wantUpper := (2*n*p + z*z + 1 + z*math.Sqrt(z*z+2-1/n+4*p*(n*(1-p)-1))) / (2 * (n + z*z))
	if lower, upper := Independent(81, 263); math.Abs(lower-wantLower) > 1e-12 || math.Abs(upper-wantUpper) > 1e-12 {
		t.Errorf("got %v to %v, want %v to %v", lower, upper, wantLower, wantUpper)
	}
}

func TestRateHoldsTheRateAndHasWidth(t *testing.T) {
	cluster := rapid.Custom(func(t *rapid.T) Cluster {
		units := rapid.Uint64Range(1, 1e6).Draw(t, "units")
		return Cluster{rapid.Uint64Range(0, units).Draw(t, "hits"), units}
	})
	rapid.Check(t, func(t *rapid.T) {
		clusters := rapid.SliceOfN(cluster, 1, 50).Draw(t, "clusters")
		var hits, units float64
		for _, c := range clusters {
			hits, units = hits+float64(c.Hits), units+float64(c.Units)
		}
		lower, upper := Rate(clusters)
		if rate := hits / units; lower < 0 || lower > rate || upper < rate || upper > 1 || !(lower < upper) {
			t.Fatalf("%v to %v for a rate of %v", lower, upper, rate)
		}
	})
}

func TestRepeatingACaseAddsNoCertaintyButANewCaseDoes(t *testing.T) {
	perfect := func(cases int, units uint64) float64 {
		clusters := make([]Cluster, cases)
		for i := range clusters {
			clusters[i] = Cluster{units, units}
		}
		lower, _ := Rate(clusters)
		return lower
	}
	if once, often := perfect(10, 1), perfect(10, 1000); math.Abs(once-often) > 1e-9 {
		t.Errorf("the lower end moved from %v to %v", once, often)
	}
	if few, many := perfect(10, 5), perfect(100, 5); few > 0.7 || many < 0.95 {
		t.Errorf("the lower end is %v for 10 cases and %v for 100", few, many)
	}
}

// A population draws cases whose units hit with probability rate, any two of one case with the given
// correlation. It is Pólya's urn, so the hits of a case are beta-binomial.
type population struct {
	cases             int
	rate, correlation float64
}

func (p population) hits(random *rand.Rand, units uint64) (hits uint64) {
	weight := 1/p.correlation - 1
	for drawn := range units {
		if random.Float64()*(weight+float64(drawn)) < weight*p.rate+float64(hits) {
			hits++
		}
	}
	return hits
}

// size is lopsided, as cases differ in their invariants and trials.
func size(random *rand.Rand) uint64 { return []uint64{4, 8, 12, 16, 40}[random.IntN(5)] }

func populations() (all []population) {
	for _, cases := range []int{5, 10, 40, 120} {
		for _, rate := range []float64{0.002, 0.02, 0.1, 0.5, 0.9, 0.98, 0.998} {
			for _, correlation := range []float64{0.01, 0.3, 0.7, 0.99} {
				all = append(all, population{cases, rate, correlation})
			}
		}
	}
	return all
}

// checkCoverage wants the interval to hold the truth in 93% of the samples of every population.
func checkCoverage(t *testing.T, sample func(population, *rand.Rand) (lower, truth, upper float64)) {
	t.Helper()
	samples, worst := 1000, 1.0
	if testing.Short() {
		samples = 300
	}
	for i, p := range populations() {
		random, covered := rand.New(rand.NewPCG(1, uint64(i))), 0
		for range samples {
			if lower, truth, upper := sample(p, random); lower <= truth && truth <= upper {
				covered++
			}
		}
		coverage := float64(covered) / float64(samples)
		if worst = min(worst, coverage); coverage < 0.93 {
			t.Errorf("%+v: coverage is %.3f", p, coverage)
		}
	}
	t.Logf("the lowest coverage among %d populations is %.3f", len(populations()), worst)
}

func (p population) sample(random *rand.Rand) []Cluster {
	clusters := make([]Cluster, p.cases)
	for i := range clusters {
		units := size(random)
		clusters[i] = Cluster{p.hits(random, units), units}
	}
	return clusters
}

func TestRateCoversTheTruth(t *testing.T) {
	checkCoverage(t, func(p population, random *rand.Rand) (float64, float64, float64) {
		lower, upper := Rate(p.sample(random))
		return lower, p.rate, upper
	})
}

// B is A, but on half of the cases answers as a system of the opposite rate would.
func TestDifferenceCoversTheTruth(t *testing.T) {
	checkCoverage(t, func(p population, random *rand.Rand) (float64, float64, float64) {
		other, pairs := population{rate: 1 - p.rate, correlation: p.correlation}, make([]Paired, p.cases)
		for i, c := range p.sample(random) {
			if pairs[i] = (Paired{c.Hits, c.Hits, c.Units}); random.IntN(2) == 0 {
				pairs[i].B = other.hits(random, c.Units)
			}
		}
		lower, upper := Difference(pairs)
		return lower, (other.rate - p.rate) / 2, upper
	})
}

func TestTheSimulationDefeatsAnIntervalThatIgnoresClusters(t *testing.T) {
	p, random, covered := population{40, 0.5, 0.3}, rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		var hits, units uint64
		for _, c := range p.sample(random) {
			hits, units = hits+c.Hits, units+c.Units
		}
		if lower, upper := Independent(hits, units); lower <= p.rate && p.rate <= upper {
			covered++
		}
	}
	if covered > 700 {
		t.Errorf("it covered the truth in %d of 1000 samples, so the cases are hardly correlated", covered)
	}
}
