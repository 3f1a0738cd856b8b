// Package runkind says how a run is judged and scored, given its declaration and its suite. It is the one
// place that tells the kinds of run apart, so the server, an audit and a report cannot disagree.
package runkind

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/figure"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

// A Rubric is the rules of one run. It costs nothing to make.
type Rubric struct {
	submission.Rules

	declaration *pb.RunDeclaration
	suite       *suite.Suite
}

// A Scorer folds a run's entries, in ledger order, into its report.
type Scorer interface {
	// AddEntry takes the run's next entry, of any kind.
	AddEntry(*pb.Entry) error
	// Grade does the part of AddEntry for a submission that can run beside the others', and returns the rest.
	Grade(*pb.SubmissionRecord) func(index uint64) error
	// Open returns the number of slots that nothing fills.
	Open() uint64
	// Standing returns the index of the entry that fills a slot, and whether there is one.
	Standing(*pb.Slot) (uint64, bool)
	// Report returns the report on the entries taken so far.
	Report() *pb.Report
}

func isAdmissions(d *pb.RunDeclaration) bool {
	return d.GetKind() == pb.RunKind_RUN_KIND_ADMISSIONS
}

// Versions returns the newest versions of the algorithms that such a run depends on.
func Versions(d *pb.RunDeclaration) *pb.Versions {
	switch {
	case isAdmissions(d):
		return &pb.Versions{Scorer: figure.Version}
	case d.GetSuite() != nil:
		return &pb.Versions{TextRule: textrule.Version, Extractor: extractor.Version, Oracle: oracle.Version, Scorer: score.Version}
	}
	return &pb.Versions{TextRule: textrule.Version}
}

// ErrUnsupported means that a run is of a kind, or declares a version, that this release does not have.
var ErrUnsupported = errors.New("this release cannot judge the run")

// checkVersions relies on every released version staying in the binary.
func checkVersions(declared, newest *pb.Versions) error {
	has := func(version func(*pb.Versions) uint32) bool {
		return min(1, version(newest)) <= version(declared) && version(declared) <= version(newest)
	}
	if has((*pb.Versions).GetTextRule) && has((*pb.Versions).GetExtractor) && has((*pb.Versions).GetOracle) && has((*pb.Versions).GetScorer) {
		return nil
	}
	return fmt.Errorf("%w: it declares text rule %d, extractor %d, oracle %d and scorer %d; upgrade evidex",
		ErrUnsupported, declared.GetTextRule(), declared.GetExtractor(), declared.GetOracle(), declared.GetScorer())
}

// Of returns a run's rubric, by the versions that it declares. The suite is nil if the run has none.
func Of(d *pb.RunDeclaration, s *suite.Suite) (Rubric, error) {
	r := Rubric{Rules: submission.Rules{Versions: d.GetVersions()}, declaration: d, suite: s}
	switch d.GetKind() {
	case pb.RunKind_RUN_KIND_PROMOTIONS:
		if d.GetSuite() != nil || d.GetAdmissionPlan() != nil {
			return r, fmt.Errorf("%w: it is a journal with a suite or a plan", ErrUnsupported)
		}
		return r, nil
	case pb.RunKind_RUN_KIND_OBSERVATIONS, pb.RunKind_RUN_KIND_ADMISSIONS:
	default:
		return r, fmt.Errorf("%w: it is of the kind %s; upgrade evidex", ErrUnsupported, plainjson.EnumName(d.GetKind()))
	}
	switch plan := d.GetAdmissionPlan(); {
	case isAdmissions(d):
		r.Slots = &submission.Slots{
			Repetitions: d.GetRepetitions(),
			Trial:       func(id string) (submission.Trial, bool) { return submission.Trial{}, plan.GetCases()[id] != "" },
			Admission: func(slot *pb.Slot, result *pb.AdmissionResult) error {
				return validation.CheckResult(plan, slot, result)
			},
		}
	case s != nil:
		r.Slots = s.Slots(d.GetRepetitions())
	}
	return r, checkVersions(d.GetVersions(), Versions(d))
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
func (o Observations) Grade(record *pb.SubmissionRecord) func(uint64) error {
	graded := o.Scorer.Grade(record)
	return func(index uint64) error { return o.AddGraded(index, graded) }
}
