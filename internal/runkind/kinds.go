package runkind

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/figure"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/metric"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

// A kind is all that differs between the kinds of run. Only is and scorer must be set.
type kind struct {
	is func(*pb.RunDeclaration) bool
	// newest has the versions that a new run declares. Each earlier one stays in the binary.
	newest *pb.Versions
	// declare checks what a request declares for this kind, and fills in the defaults.
	declare func(*pb.RunDeclaration) error
	// slots and trials are set for a kind whose submissions go to slots, and not to keys.
	slots  func(*pb.RunDeclaration, *suite.Suite) *submission.Slots
	trials func(*pb.RunDeclaration, *suite.Suite) []string
	scorer func(*pb.RunDeclaration, *suite.Suite) (Scorer, error)
	// viewer is set if a reader can be shown more than the report. It gives the same report as scorer.
	viewer func(*pb.RunDeclaration, *suite.Suite) (Scorer, error)
	// figures are those that a threshold can bound, and checkThresholds refuses a misleading set of bounds.
	figures         metric.Table
	checkThresholds func([]*pb.Threshold) error
	// checkReachable refuses a bound that no run could meet.
	checkReachable func(*pb.RunDeclaration, *suite.Suite) error
	// digest names what the run answers, if its declaration fixes that.
	digest func(*pb.RunDeclaration) string
	// class is the class of evidence that such a run is, and summarize gives a journal its totals.
	class     string
	summarize func(*pb.Report, *pb.RunEvidence)
}

var kinds = []*kind{&plain, &preservation, &admission, &gradedRun, &journal}

// The classes of evidence that runs are.
const (
	ClassObservations = "evidex.observations"
	ClassAdmissions   = "evidex.admissions"
	ClassGraded       = "evidex.graded"
)

var plain = kind{
	is: func(d *pb.RunDeclaration) bool {
		return d.GetKind() == pb.RunKind_RUN_KIND_OBSERVATIONS && d.GetSuite() == nil
	},
	newest:  &pb.Versions{TextRule: textrule.Version},
	declare: withoutSlots,
	scorer:  newUnscored,
	viewer:  newGraded,
	class:   ClassObservations,
}

func withoutSlots(d *pb.RunDeclaration) error {
	if d.GetRepetitions() > 0 || len(d.GetThresholds()) > 0 {
		return errors.New("repetitions and thresholds need a suite; name one, or leave them out")
	}
	return nil
}

var preservation = kind{
	is: func(d *pb.RunDeclaration) bool {
		return d.GetKind() == pb.RunKind_RUN_KIND_OBSERVATIONS && d.GetSuite() != nil
	},
	newest: &pb.Versions{TextRule: textrule.Version, Extractor: extractor.Version, Oracle: oracle.Version, Scorer: score.Version},
	declare: func(d *pb.RunDeclaration) error {
		d.Repetitions = max(1, d.GetRepetitions())
		return nil
	},
	slots: func(d *pb.RunDeclaration, s *suite.Suite) *submission.Slots { return s.Slots(d.GetRepetitions()) },
	trials: func(_ *pb.RunDeclaration, s *suite.Suite) (ids []string) {
		for _, t := range s.Trials() {
			ids = append(ids, t.ID)
		}
		return ids
	},
	scorer:         func(d *pb.RunDeclaration, s *suite.Suite) (Scorer, error) { return score.New(s, d) },
	figures:        score.Table,
	checkReachable: func(d *pb.RunDeclaration, s *suite.Suite) error { return score.CheckReachable(s, d.GetThresholds()) },
	digest:         func(d *pb.RunDeclaration) string { return d.GetSuite().GetDigest() },
	class:          ClassObservations,
	summarize: func(report *pb.Report, e *pb.RunEvidence) {
		body := report.GetPreservation()
		e.Complete, e.Figures, e.FirstFigures = body.GetComplete(), byName(body), byName(body.GetFirstAnswers())
	},
}

var admission = kind{
	is:     func(d *pb.RunDeclaration) bool { return d.GetKind() == pb.RunKind_RUN_KIND_ADMISSIONS },
	newest: &pb.Versions{Scorer: figure.Version},
	declare: func(d *pb.RunDeclaration) error {
		d.Repetitions = max(1, d.GetRepetitions())
		if err := validation.CheckPlan(d.GetAdmissionPlan(), d.GetRepetitions()); err != nil {
			return fmt.Errorf("admission_plan: %w", err)
		}
		return nil
	},
	slots: func(d *pb.RunDeclaration, _ *suite.Suite) *submission.Slots {
		plan := d.GetAdmissionPlan()
		return &submission.Slots{
			Repetitions: d.GetRepetitions(),
			Trial:       func(id string) (submission.Trial, bool) { return submission.Trial{}, plan.GetCases()[id] != "" },
			Admission: func(slot *pb.Slot, result *pb.AdmissionResult) error {
				return validation.CheckResult(plan, slot, result)
			},
		}
	},
	trials: func(d *pb.RunDeclaration, _ *suite.Suite) []string {
		return slices.Sorted(maps.Keys(d.GetAdmissionPlan().GetCases()))
	},
	scorer:          func(d *pb.RunDeclaration, _ *suite.Suite) (Scorer, error) { return figure.New(d) },
	figures:         figure.Table,
	checkThresholds: figure.CheckThresholds,
	checkReachable: func(d *pb.RunDeclaration, _ *suite.Suite) error {
		return figure.CheckReachable(d.GetAdmissionPlan(), d.GetThresholds())
	},
	digest: func(d *pb.RunDeclaration) string { return validation.SetDigest(d.GetAdmissionPlan()) },
	class:  ClassAdmissions,
	summarize: func(report *pb.Report, e *pb.RunEvidence) {
		body := report.GetAdmission()
		e.Complete, e.Figures, e.CriticalFailures = body.GetComplete(), byName(body), body.GetCritical()
		e.Misreports = new(body.GetMisreports())
	},
}

var gradedRun = kind{
	is: func(d *pb.RunDeclaration) bool {
		return d.GetKind() == pb.RunKind_RUN_KIND_GRADED && d.GetSuite() == nil
	},
	newest: &pb.Versions{TextRule: textrule.Version, Scorer: graded.Version},
	declare: func(d *pb.RunDeclaration) error {
		if err := graded.CheckPlan(d.GetGradedPlan()); err != nil {
			return fmt.Errorf("graded_plan: %w", err)
		}
		return withoutSlots(d)
	},
	scorer: newGraded,
	class:  ClassGraded,
	summarize: func(report *pb.Report, e *pb.RunEvidence) {
		e.Graded = proto.CloneOf(report.GetGraded())
		e.Graded.OverrideEntries, e.Complete = nil, true
		for _, score := range e.GetGraded().GetScores() {
			score.Agreement, score.OtherValues = nil, nil
			e.Complete = e.GetComplete() && score.GetCauses()[graded.CauseMissing] == 0
		}
		e.SuiteDigest, e.Repetitions = e.GetGraded().GetDatasetDigest(), report.GetDeclaration().GetGradedPlan().GetEpochs()
	},
}

func newGraded(d *pb.RunDeclaration, _ *suite.Suite) (Scorer, error) { return graded.New(d) }

var journal = kind{
	is: func(d *pb.RunDeclaration) bool {
		return d.GetKind() == pb.RunKind_RUN_KIND_PROMOTIONS && d.GetSuite() == nil && d.GetAdmissionPlan() == nil && d.GetGradedPlan() == nil
	},
	scorer: newUnscored,
}

func byName(h metric.Holder) map[string]*pb.Metric {
	all := map[string]*pb.Metric{}
	maps.Copy(all, h.GetCompanions())
	maps.Copy(all, h.GetMetrics())
	return all
}
