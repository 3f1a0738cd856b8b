package runkind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const maxThresholds = 64

// Declare returns the declaration that a request asks for, with the newest versions, or why the request
// is invalid. What only a server knows is left to it: the run's id, owner and ordinal, and the suite's owner.
func Declare(request *pb.OpenRunRequest) (*pb.RunDeclaration, error) {
	d := &pb.RunDeclaration{
		Kind: cmp.Or(request.GetKind(), pb.RunKind_RUN_KIND_OBSERVATIONS), System: request.GetSystem(),
		Suite: request.GetSuite(), AdmissionPlan: request.GetAdmissionPlan(), GradedPlan: request.GetGradedPlan(),
		Repetitions: request.GetRepetitions(), Thresholds: request.GetThresholds(),
	}
	k := kindOf(d)
	switch {
	case d.GetSuite() != nil && k != &preservation:
		return nil, errors.New("suite: only a run of observations answers one; leave the suite or the kind out")
	case k.declare == nil:
		return nil, fmt.Errorf("kind: this call cannot open a run of the kind %s; leave it unset", d.GetKind())
	case (d.GetKind() == pb.RunKind_RUN_KIND_ADMISSIONS) != (d.GetAdmissionPlan() != nil):
		return nil, errors.New("admission_plan: give one for an admission run, and for no other")
	case (d.GetKind() == pb.RunKind_RUN_KIND_GRADED) != (d.GetGradedPlan() != nil):
		return nil, errors.New("graded_plan: give one for a run of the kind GRADED, and for no other")
	}
	d.Versions = Versions(d)
	if err := k.declare(d); err != nil {
		return nil, err
	}
	return d, k.checkBounds(d.GetThresholds())
}

func (k *kind) checkBounds(thresholds []*pb.Threshold) error {
	if len(thresholds) > maxThresholds {
		return fmt.Errorf("thresholds: there are %d; keep to %d or fewer", len(thresholds), maxThresholds)
	}
	for i, t := range thresholds {
		switch bound := t.GetAtLeast() + t.GetAtMost(); {
		case k.figures.Index(t.GetMetric()) < 0:
			return fmt.Errorf("thresholds[%d]: %s is no metric or companion of this kind of run; use a name as reports have it, such as %s",
				i, reason.Quote(t.GetMetric()), k.figures[0].Name)
		case pb.Statistic_name[int32(t.GetStatistic())] == "":
			return fmt.Errorf("thresholds[%d]: %d is no statistic; leave it unset to bound the rate", i, t.GetStatistic())
		case t.GetBound() == nil || !(bound >= 0 && bound <= 1):
			return fmt.Errorf("thresholds[%d]: give at_least or at_most, from 0 to 1", i)
		}
	}
	return CheckThresholds(thresholds)
}

// CheckReachable refuses a declared threshold that no run could meet. The suite is nil if the run has none.
func CheckReachable(d *pb.RunDeclaration, s *suite.Suite) error {
	if check := kindOf(d).checkReachable; check != nil {
		return check(d, s)
	}
	return nil
}

// IsFigure reports whether some kind of run has a metric or companion of that name.
func IsFigure(name string) bool {
	return slices.ContainsFunc(kinds, func(k *kind) bool { return k.figures.Index(name) >= 0 })
}

// CheckThresholds refuses a set of bounds that a useless system could meet.
func CheckThresholds(thresholds []*pb.Threshold) error {
	for _, k := range kinds {
		if k.checkThresholds == nil {
			continue
		}
		if err := k.checkThresholds(thresholds); err != nil {
			return fmt.Errorf("thresholds: %w", err)
		}
	}
	return nil
}
