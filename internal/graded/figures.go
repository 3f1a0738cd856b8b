package graded

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/metric/interval"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// maxMostFrequent bounds a score's lists of values and authorities, and maxValueChars a string in them.
const maxMostFrequent, maxValueChars = 16, 64

// Report returns the report on the entries taken so far. More may be added afterwards. A run without a
// plan is not scored; Figures gives the view of it.
func (r *Run) Report() *pb.Report {
	report := r.Head(r.declaration)
	if r.plan == nil {
		report.Body = &pb.Report_NotScored{NotScored: &pb.NotScored{}}
	} else {
		report.Body = &pb.Report_Graded{Graded: r.Figures()}
	}
	return report
}

// Figures computes the figures over the observations that stand.
func (r *Run) Figures() *pb.GradedReport {
	report := &pb.GradedReport{Scores: map[string]*pb.ScoreFigures{}, Overrides: r.overrides, OverrideEntries: slices.Clone(r.overrideEntries)}
	sums := map[string]*scoreSum{}
	for _, score := range r.Scores() {
		sums[score.ID] = r.newScoreSum(score)
	}
	claims := make([]*claimSum, len(r.plan.GetClaims()))
	for i, claim := range r.plan.GetClaims() {
		sum := sums[Escape(claim.GetScore())]
		claims[i] = newClaimSum(claim, sum, Escape(r.plan.GetSource().GetTool()))
		if claim.GetRule() != nil {
			sum.claims = append(sum.claims, claims[i])
		}
	}

	dataset := sha256.New()
	for sample := range r.samples {
		report.Samples++
		writeInputs(dataset, sample)
		addSample(sums, sample)
	}

	for _, row := range r.arrange() {
		if row.beyond {
			report.BeyondPlan++
		}
	}
	planned := uint64(r.plan.GetSamples())
	if r.plan != nil {
		report.BeyondPlan += excess(report.GetSamples(), planned)
	}
	if report.GetSamples() >= max(1, planned) {
		report.DatasetDigest = new(hex.EncodeToString(dataset.Sum(nil)))
	}
	for _, sum := range sums {
		samples := max(planned, report.GetSamples())
		if narrowed := uint64(sum.GetSamples()); narrowed > 0 {
			samples, report.BeyondPlan = max(narrowed, sum.samples), report.GetBeyondPlan()+excess(sum.samples, narrowed)
		}
		report.Scores[sum.GetName()] = sum.figures(samples)
	}
	for _, claim := range claims {
		report.Claims = append(report.Claims, claim.check(report.GetBeyondPlan() > 0))
	}
	return report
}

func excess(present, planned uint64) uint64 { return present - min(present, planned) }

// writeInputs writes a sample's lines of the dataset digest: one for each distinct input among its epochs.
func writeInputs(w io.Writer, sample []*Observation) {
	inputs := make([]string, len(sample))
	for i, o := range sample {
		inputs[i] = o.Input()
	}
	slices.Sort(inputs)
	for _, input := range slices.Compact(inputs) {
		_, _ = fmt.Fprintf(w, "%s %s\n", sample[0].GetScenarioId(), input) // A hash does not fail.
	}
}

// Input returns the digest of the observation's input, or "" if it states none.
func (o *Observation) Input() string {
	if digest := o.Labels[LabelInput]; hexDigest.MatchString(digest) {
		return digest
	}
	return ""
}

func addSample(sums map[string]*scoreSum, sample []*Observation) {
	var touched []*scoreSum
	for _, o := range sample {
		for _, inv := range o.GetInvariants() {
			sum := sums[inv.GetId()]
			if sum == nil {
				continue
			}
			if len(sum.epochs) == 0 {
				touched = append(touched, sum)
			}
			sum.add(o.Cell(inv, sum.GetScale()), o.Corrected)
		}
	}
	for _, sum := range touched {
		sum.endSample()
	}
}

// A scoreSum gathers one score's figures, a sample at a time.
type scoreSum struct {
	*Score
	run       *Run
	out       *pb.ScoreFigures
	claims    []*claimSum
	agreement *agreementSum
	// epochs are the cells of the sample in hand.
	epochs []Cell
	// samples and cells count those that are present.
	samples, cells uint64
	// means has one number for each sample that has any.
	means interval.Moments
	// total sums the numbers, and settled the cells that have one, each weighed so that a sample counts once.
	total, settled float64
	otherValues    map[Category]*pb.ValueCount
	authorities    map[string]uint64
}

func (r *Run) newScoreSum(score *Score) *scoreSum {
	return &scoreSum{
		Score: score, run: r, agreement: r.newAgreementSum(score),
		out:         &pb.ScoreFigures{Causes: map[string]uint64{}, Labels: map[string]uint64{}, Authorities: map[string]uint64{}},
		otherValues: map[Category]*pb.ValueCount{}, authorities: map[string]uint64{},
	}
}

func (s *scoreSum) add(c Cell, corrected bool) {
	s.epochs = append(s.epochs, c)
	s.agreement.add(c)
	if c.Edited || corrected {
		s.out.Edited++
	}
	if c.Cause != "" {
		s.out.Causes[c.Cause]++
	} else if s.out.Known++; c.AuthoritySource != nil {
		s.authorities[c.GetAuthoritySource()]++
	}
	label, isLabel := c.GetValue().GetKind().(*pb.Value_StringValue)
	switch value := c.GetValue(); {
	case c.HasNumber && isLabel:
		s.out.Labels[label.StringValue]++
	case c.IsKnown() && !c.HasNumber:
		if isLabel {
			value = observation.String(fmt.Sprintf("%.*s", maxValueChars, label.StringValue))
		}
		category := CategoryOf(value, nil)
		if s.otherValues[category] == nil {
			s.otherValues[category] = &pb.ValueCount{Value: value}
		}
		s.otherValues[category].Count++
	}
}

func (s *scoreSum) endSample() {
	var sum, known float64
	for _, c := range s.epochs {
		if c.HasNumber {
			sum, known = sum+c.Number, known+1
		}
	}
	if known > 0 {
		s.means.Add(sum / known)
	}
	epochs := float64(cmp.Or(int(s.run.plan.GetEpochs()), len(s.epochs)))
	s.total, s.settled = s.total+sum/epochs, s.settled+known/epochs
	for _, claim := range s.claims {
		claim.addSample(s.epochs)
	}
	s.samples, s.cells, s.epochs = s.samples+1, s.cells+uint64(len(s.epochs)), s.epochs[:0]
}

// figures finishes the score, over so many planned samples. Without a plan it is over what is present.
func (s *scoreSum) figures(samples uint64) *pb.ScoreFigures {
	f := s.out
	if f.Planned = samples * uint64(s.run.plan.GetEpochs()); s.run.plan == nil {
		samples, f.Planned = s.samples, s.cells
	}
	if f.GetPlanned() > s.cells {
		f.Causes[CauseMissing] = f.GetPlanned() - s.cells
	}
	f.Undetermined, f.SamplesKnown = f.GetPlanned()-f.GetKnown(), s.means.Count
	bounds := s.GetScale().GetBounds()
	if s.means.Count > 0 {
		f.MeanOfKnown, f.Interval = new(s.means.Mean()), meanInterval(s.means, bounds)
		if f.GetUndetermined() == 0 {
			f.Mean = f.MeanOfKnown
		}
	}
	switch n := float64(samples); {
	case bounds == nil:
	case f.Mean != nil:
		f.Range = &pb.Bounds{Lower: f.GetMean(), Upper: f.GetMean()}
	default:
		f.Range = &pb.Bounds{Lower: (s.total + (n-s.settled)*bounds.GetLower()) / n, Upper: (s.total + (n-s.settled)*bounds.GetUpper()) / n}
	}

	f.OtherValues = slices.SortedFunc(maps.Values(s.otherValues), func(a, b *pb.ValueCount) int {
		return cmp.Or(cmp.Compare(b.GetCount(), a.GetCount()), slices.Compare(observation.AppendValue(nil, a.GetValue()), observation.AppendValue(nil, b.GetValue())))
	})
	f.OtherValues = f.OtherValues[:min(len(f.OtherValues), maxMostFrequent)]
	authorities := slices.SortedFunc(maps.Keys(s.authorities), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.authorities[b], s.authorities[a]), cmp.Compare(a, b))
	})
	for _, id := range authorities[:min(len(authorities), maxMostFrequent)] {
		f.Authorities[s.run.Name(id)] += s.authorities[id]
	}
	f.Agreement, f.GradersOmitted = s.agreement.figures()
	return f
}

// meanInterval returns nil if there are too few samples to say.
func meanInterval(means interval.Moments, bounds *pb.Bounds) *pb.Bounds {
	out := new(pb.Bounds)
	switch {
	case bounds != nil:
		out.Lower, out.Upper = means.Bounded(bounds.GetLower(), bounds.GetUpper())
	case means.Count > 1:
		out.Lower, out.Upper = means.Student(0)
	default:
		return nil
	}
	return out
}
