package interval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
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
			if _, err := fmt.Sscanf(text, "%g/%g", &c.Hits, &c.Units); err != nil {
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

func independent(hits, units float64) []Cluster {
	return slices.Concat(slices.Repeat([]Cluster{{1, 1}}, int(hits)), slices.Repeat([]Cluster{{0, 1}}, int(units-hits)))
}

// These are the intervals that the release with version 1 of the scorer gave.
func TestVersion1KeepsItsIntervals(t *testing.T) {
	for want, clusters := range map[string][]Cluster{
		"0.0546207555 1.0000000000": {{1, 1}},
		"0.0000000000 0.6900118936": {{0, 5}, {0, 5}, {0, 5}},
		"0.1205135277 0.8794864723": {{3, 4}, {1, 4}, {6, 6}, {2, 10}},
		"0.2228673127 0.7771326873": {{50, 100}, {50, 100}, {50, 100}, {50, 100}},
	} {
		if lower, upper := For(1)(clusters); fmt.Sprintf("%.10f %.10f", lower, upper) != want {
			t.Errorf("%v: got %v to %v, want %s", clusters, lower, upper, want)
		}
	}
}

// worstDrop returns the most that either end falls when one miss becomes a hit, over seeded samples.
// Most clusters of a sample share a rate, since one that stands out from such a crowd moves the spread most.
func worstDrop(method Method) (worst float64, where []Cluster) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		clusters := make([]Cluster, 1+random.IntN([]int{3, 12, 60, 300}[random.IntN(4)]))
		usual, strays := []float64{0, 1, random.Float64(), random.Float64()}[random.IntN(4)], math.Pow(random.Float64(), 4)
		for i := range clusters {
			units, rate := math.Ceil(math.Pow(1000, random.Float64()*strays)*size(random)/4), usual
			if i == 0 || random.Float64() < strays {
				rate = []float64{0, 1, random.Float64()}[random.IntN(3)]
			}
			clusters[i] = Cluster{math.Round(rate * units), units}
		}
		clusters[0].Hits = min(clusters[0].Hits, clusters[0].Units-1)
		lower, upper := method(clusters)
		clusters[0].Hits++
		betterLower, betterUpper := method(clusters)
		if drop := max(lower-betterLower, upper-betterUpper); drop > worst {
			worst, where = drop, clusters
		}
	}
	return worst, where
}

func TestAHitNeverLowersEitherEnd(t *testing.T) {
	if drop, clusters := worstDrop(Rate); drop > 1e-12 {
		t.Errorf("an end fell by %g with the first cluster's last hit: %v", drop, clusters)
	}
	if drop, _ := worstDrop(For(1)); drop < 0.001 {
		t.Errorf("the samples show version 1 to fall by only %g, so they are too easy", drop)
	}
}

func TestClustersThatAgreeNarrowTheInterval(t *testing.T) {
	splitLower, splitUpper := Rate(independent(50, 100))
	if lower, upper := Rate(slices.Repeat([]Cluster{{5, 10}}, 100)); upper-lower > (splitUpper-splitLower)/4 {
		t.Errorf("%v to %v, against %v to %v for clusters that are all or nothing", lower, upper, splitLower, splitUpper)
	}
}

// With both corrections this is the usual closed form, which is written differently from wilson.
func TestClustersOfOneGiveWilsonsWithContinuityCorrection(t *testing.T) {
	const n, p = 263.0, 81.0 / 263
	wantLower := (2*n*p + z*z - 1 - z*math.Sqrt(z*z-2-1/n+4*p*(n*(1-p)+1))) / (2 * (n + z*z))
	wantUpper := (2*n*p + z*z + 1 + z*math.Sqrt(z*z+2-1/n+4*p*(n*(1-p)-1))) / (2 * (n + z*z))
	if lower, upper := Rate(independent(81, 263)); math.Abs(lower-wantLower) > 1e-12 || math.Abs(upper-wantUpper) > 1e-12 {
		t.Errorf("got %v to %v, want %v to %v", lower, upper, wantLower, wantUpper)
	}
}

func TestRateHoldsTheRateAndHasWidth(t *testing.T) {
	cluster := rapid.Custom(func(t *rapid.T) Cluster {
		units := rapid.IntRange(1, 1e6).Draw(t, "units")
		return Cluster{float64(rapid.IntRange(0, units).Draw(t, "hits")), float64(units)}
	})
	rapid.Check(t, func(t *rapid.T) {
		clusters := rapid.SliceOfN(cluster, 1, 50).Draw(t, "clusters")
		var hits, units float64
		for _, c := range clusters {
			hits, units = hits+c.Hits, units+c.Units
		}
		lower, upper := Rate(clusters)
		if rate := hits / units; lower < 0 || lower > rate || upper < rate || upper > 1 || !(lower < upper) {
			t.Fatalf("%v to %v for a rate of %v", lower, upper, rate)
		}
	})
}

func TestRepeatingACaseAddsNoCertaintyButANewCaseDoes(t *testing.T) {
	perfect := func(cases int, units float64) float64 {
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

func (p population) hits(random *rand.Rand, units float64) (hits float64) {
	weight := 1/p.correlation - 1
	for drawn := range int(units) {
		if random.Float64()*(weight+float64(drawn)) < weight*p.rate+hits {
			hits++
		}
	}
	return hits
}

// size is lopsided, as cases differ in their invariants and trials.
func size(random *rand.Rand) float64 { return []float64{4, 8, 12, 16, 40}[random.IntN(5)] }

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
	samples, worst, width := 1000, 1.0, 0.0
	if testing.Short() {
		samples = 300
	}
	for i, p := range populations() {
		random, covered := rand.New(rand.NewPCG(1, uint64(i))), 0
		for range samples {
			lower, truth, upper := sample(p, random)
			if width += upper - lower; lower <= truth && truth <= upper {
				covered++
			}
		}
		coverage := float64(covered) / float64(samples)
		if worst = min(worst, coverage); coverage < 0.93 {
			t.Errorf("%+v: coverage is %.3f", p, coverage)
		}
	}
	t.Logf("the lowest coverage among %d populations is %.3f, and the mean width %.3f", len(populations()), worst, width/float64(samples*len(populations())))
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
		var hits, units float64
		for _, c := range p.sample(random) {
			hits, units = hits+c.Hits, units+c.Units
		}
		if lower, upper := Rate(independent(hits, units)); lower <= p.rate && p.rate <= upper {
			covered++
		}
	}
	if covered > 700 {
		t.Errorf("it covered the truth in %d of 1000 samples, so the cases are hardly correlated", covered)
	}
}
