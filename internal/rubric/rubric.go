// Package rubric says how a run is judged and scored, given its declaration and its suite. It is the one
// place that tells the kinds of run apart, so the server, an audit and a report cannot disagree.
package rubric

import (
	"maps"
	"slices"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/figure"
	"github.com/evidex-protocol/evidex/internal/admission/form"
	"github.com/evidex-protocol/evidex/internal/answer"
	"github.com/evidex-protocol/evidex/internal/oracle"
	"github.com/evidex-protocol/evidex/internal/score"
	"github.com/evidex-protocol/evidex/internal/submission"
	"github.com/evidex-protocol/evidex/internal/suite"
	"github.com/evidex-protocol/evidex/internal/textrule"
)

// A Rubric is the rules of one run. It costs nothing to make.
type Rubric struct {
	// Slots is what submission.Judge needs. It is nil for a run that is not scored.
	Slots *submission.Slots

	declaration *evidexv1.RunDeclaration
	suite       *suite.Suite
}

// A Scorer folds a run's entries, in ledger order, into its report.
type Scorer interface {
	// AddEntry takes the run's next entry, of any kind.
	AddEntry(*evidexv1.Entry) error
	// Grade does the part of AddEntry for a submission that can run beside the others', and returns the rest.
	Grade(*evidexv1.SubmissionRecord) func(index uint64) error
	// Open returns the number of slots that nothing fills.
	Open() uint64
	// Standing returns the index of the entry that fills a slot, and whether there is one.
	Standing(*evidexv1.Slot) (uint64, bool)
	// Report returns the report on the entries taken so far.
	Report() *evidexv1.Report
}

func isAdmissions(d *evidexv1.RunDeclaration) bool {
	return d.GetKind() == evidexv1.RunKind_RUN_KIND_ADMISSIONS
}

// Versions returns this release's versions of the algorithms that such a run depends on.
func Versions(d *evidexv1.RunDeclaration) *evidexv1.Versions {
	switch {
	case isAdmissions(d):
		return &evidexv1.Versions{Scorer: figure.Version}
	case d.GetSuite() != nil:
		return &evidexv1.Versions{TextRule: textrule.Version, Extractor: answer.Version, Oracle: oracle.Version, Scorer: score.Version}
	}
	return &evidexv1.Versions{TextRule: textrule.Version}
}

// Of returns a run's rubric. The suite is nil if the run has none.
func Of(d *evidexv1.RunDeclaration, s *suite.Suite) Rubric {
	r := Rubric{declaration: d, suite: s}
	switch plan := d.GetAdmissionPlan(); {
	case isAdmissions(d):
		r.Slots = &submission.Slots{
			Repetitions: d.GetRepetitions(),
			Trial:       func(id string) (submission.Trial, bool) { return submission.Trial{}, plan.GetCases()[id] != "" },
			Admission: func(slot *evidexv1.Slot, result *evidexv1.AdmissionResult) error {
				return form.CheckResult(plan, slot, result)
			},
		}
	case s != nil:
		r.Slots = s.Slots(d.GetRepetitions())
	}
	return r
}

// Trials returns the ids of the run's trials or cases, sorted: none if it is not scored.
func (r Rubric) Trials() (ids []string) {
	if r.suite == nil {
		return slices.Sorted(maps.Keys(r.declaration.GetAdmissionPlan().GetCases()))
	}
	for _, t := range r.suite.Trials() {
		ids = append(ids, t.ID)
	}
	return ids
}

// NewScorer returns a scorer that has taken only the declaration.
func (r Rubric) NewScorer() (Scorer, error) {
	if isAdmissions(r.declaration) {
		return figure.New(r.declaration)
	}
	scorer, err := score.New(r.suite, r.declaration)
	return Observations{scorer}, err
}

// Observations is the Scorer of a run of observations, which can also be asked about each slot.
type Observations struct{ *score.Scorer }

// Grade implements Scorer.
func (o Observations) Grade(record *evidexv1.SubmissionRecord) func(uint64) error {
	graded := o.Scorer.Grade(record)
	return func(index uint64) error { return o.AddGraded(index, graded) }
}
