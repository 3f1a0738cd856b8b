package profile

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

// Threshold bounds one figure of the runs on one of the profile's suites or, without Suite, on each.
type Threshold struct {
	Metric    string   `json:"metric"`
	Statistic string   `json:"statistic"`
	AtLeast   *float64 `json:"at_least"`
	AtMost    *float64 `json:"at_most"`
	Suite     string   `json:"suite"`
}

var statistics = map[string]pb.Statistic{
	"":               pb.Statistic_STATISTIC_RATE,
	"rate":           pb.Statistic_STATISTIC_RATE,
	"interval_lower": pb.Statistic_STATISTIC_INTERVAL_LOWER,
	"interval_upper": pb.Statistic_STATISTIC_INTERVAL_UPPER,
}

func (p *Profile) checkThresholds() error {
	for i, t := range p.Thresholds {
		switch _, known := statistics[t.Statistic]; {
		case !runkind.IsFigure(t.Metric):
			return fmt.Errorf("thresholds[%d].metric: %.64q is no metric or companion; use a name from a report, in lower case", i, t.Metric)
		case !known:
			return fmt.Errorf("thresholds[%d].statistic: use rate, interval_lower or interval_upper", i)
		case (t.AtLeast == nil) == (t.AtMost == nil):
			return fmt.Errorf("thresholds[%d]: give exactly one of at_least and at_most", i)
		case t.bound() < 0 || t.bound() > 1:
			return fmt.Errorf("thresholds[%d]: a bound is from 0 to 1, so write 95%% as 0.95", i)
		case t.Suite != "" && !slices.Contains(p.Suites, t.Suite):
			return fmt.Errorf("thresholds[%d].suite: name one of the digests under suites", i)
		}
	}
	for _, suite := range p.Suites {
		if err := runkind.CheckThresholds(p.ThresholdsFor(suite)); err != nil {
			return err
		}
	}
	return nil
}

func (t Threshold) bound() float64 {
	if t.AtLeast != nil {
		return *t.AtLeast
	}
	return *t.AtMost
}

// ThresholdsFor returns the thresholds that apply to runs on a suite, as a run declares them. There
// are none for a suite that the profile does not pin.
func (p *Profile) ThresholdsFor(suiteDigest string) (thresholds []*pb.Threshold) {
	for _, t := range p.Thresholds {
		if t.Suite != suiteDigest && (t.Suite != "" || !slices.Contains(p.Suites, suiteDigest)) {
			continue
		}
		thresholds = append(thresholds, t.declared())
	}
	return thresholds
}

// declared returns the threshold as a run declares it.
func (t Threshold) declared() *pb.Threshold {
	threshold := &pb.Threshold{Metric: t.Metric, Statistic: statistics[t.Statistic]}
	if t.AtLeast != nil {
		threshold.Bound = &pb.Threshold_AtLeast{AtLeast: *t.AtLeast}
	} else {
		threshold.Bound = &pb.Threshold_AtMost{AtMost: *t.AtMost}
	}
	return threshold
}

// bound is a threshold that can be applied.
type bound struct{ *pb.Threshold }

func (b bound) isMinimum() bool {
	_, ok := b.GetBound().(*pb.Threshold_AtLeast)
	return ok
}

func (b bound) statistic() pb.Statistic {
	return max(b.GetStatistic(), pb.Statistic_STATISTIC_RATE)
}

func (b bound) metBy(figure float64) bool {
	if b.isMinimum() {
		return figure >= b.GetAtLeast()
	}
	return figure <= b.GetAtMost()
}

func (b bound) String() string {
	name := b.GetMetric()
	if b.statistic() != pb.Statistic_STATISTIC_RATE {
		name += " " + strings.ToLower(strings.TrimPrefix(b.statistic().String(), "STATISTIC_"))
	}
	if b.isMinimum() {
		return fmt.Sprintf("%s at least %g", name, b.GetAtLeast())
	}
	return fmt.Sprintf("%s at most %g", name, b.GetAtMost())
}

// Describe returns a threshold in words, such as "vsar at least 0.9".
func Describe(t *pb.Threshold) string { return bound{t}.String() }

// declaredIn reports whether a run was opened with this bound or a stricter one on the same figure.
func (b bound) declaredIn(declaration *pb.RunDeclaration) bool {
	return slices.ContainsFunc(declaration.GetThresholds(), func(t *pb.Threshold) bool {
		other := bound{t}
		return t.GetMetric() == b.GetMetric() && other.statistic() == b.statistic() &&
			other.isMinimum() == b.isMinimum() && b.metBy(t.GetAtLeast()+t.GetAtMost())
	})
}

// violated reports whether the figure misses the bound whatever the undetermined units turn out to
// be. Repetitions that the run is short of are as undetermined as its open slots.
func (b bound) violated(m *pb.Metric, repetitions, wanted uint32) bool {
	if repetitions >= wanted && m.GetInterval() != nil && b.statistic() != pb.Statistic_STATISTIC_RATE {
		return !b.metBy(b.intervalEnd(m))
	}
	// An interval holds the rate, so the rate's best case can only rule out the end on its far side.
	if b.statistic() != pb.Statistic_STATISTIC_RATE && b.isMinimum() != (b.statistic() == pb.Statistic_STATISTIC_INTERVAL_LOWER) {
		return false
	}
	have, want := float64(max(repetitions, 1)), float64(max(repetitions, wanted, 1))
	best, all := float64(m.GetNumerator())*have, float64(m.GetDenominator())*want
	if b.isMinimum() {
		best += float64(m.GetUndetermined())*have + float64(m.GetDenominator())*(want-have)
	}
	return !b.metBy(best / all)
}

func (b bound) intervalEnd(m *pb.Metric) float64 {
	if b.statistic() == pb.Statistic_STATISTIC_INTERVAL_LOWER {
		return m.GetInterval().GetLower()
	}
	return m.GetInterval().GetUpper()
}

// judge applies a bound to a run's figure, and says what it found.
func (p *Profile) judge(b bound, run *pb.RunEvidence) (status, string) {
	figures := run.GetFigures()
	if len(run.GetFirstFigures()) > 0 && !p.AllowCorrections {
		figures = run.GetFirstFigures()
	}
	m := figures[b.GetMetric()]
	if m.GetDenominator() == 0 {
		return indeterminate, "the run does not measure it"
	}
	least := float64(m.GetNumerator()) / float64(m.GetDenominator())
	most := float64(m.GetNumerator()+m.GetUndetermined()) / float64(m.GetDenominator())
	onRate := b.statistic() == pb.Statistic_STATISTIC_RATE

	found := fmt.Sprintf("%.4g (%d of %d)", least, m.GetNumerator(), m.GetDenominator())
	met := b.metBy(least) && b.metBy(most)
	if m.GetUndetermined() > 0 {
		found = fmt.Sprintf("%.4g to %.4g (%d of %d, with %d undetermined)", least, most, m.GetNumerator(), m.GetDenominator(), m.GetUndetermined())
	}
	if !onRate && m.GetInterval() != nil {
		found, met = fmt.Sprintf("%.4g, around a rate of %s", b.intervalEnd(m), found), b.metBy(b.intervalEnd(m))
	}
	if best := map[bool]float64{true: 1, false: 0}[b.isMinimum()]; !met && m.GetInterval() != nil && least == best {
		found += ", and no run on these cases could do better"
	}
	if len(run.GetFirstFigures()) > 0 {
		found += map[bool]string{true: " after corrections", false: " in the first answers"}[p.AllowCorrections]
	}

	switch {
	case b.violated(m, run.GetRepetitions(), p.MinRepetitions):
		return fail, found
	case !onRate && m.GetInterval() == nil:
		return indeterminate, "there is no interval around a rate of " + found
	case !met:
		return indeterminate, found + ", which is not settled"
	case m.GetUndetermined() > 0 && !p.AllowUndetermined && !p.AllowIncomplete:
		return indeterminate, found + "; the worst case would do, but the profile does not set allow_undetermined"
	case p.RequireDeclared && !b.declaredIn(run.GetDeclaration()):
		return indeterminate, found + ", but the run did not declare this bound, and the profile sets require_declared"
	}
	return pass, found
}
