package graded

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The protocol's limits on a plan.
const (
	MaxPlanBytes    = 512 << 10
	MaxObservations = 10_000_000
	MaxScores       = observation.MaxInvariants
	MaxClaims       = 4096
	// MaxPairs bounds the pairs of graders, over all scores.
	MaxPairs     = 1000
	MaxNameBytes = 1 << 10
	// maxMagnitude keeps every sum, and every sum of squares, finite.
	maxMagnitude = 1e100
	maxFactor    = 1e6
	// maxTolerance is a share of the factor. A wider one would let any claim match.
	maxTolerance = 0.01
)

var hexDigest = regexp.MustCompile(`^[0-9a-f]{64}$`)

// CheckPlan returns why a plan is not valid. Its errors begin with the field at fault.
func CheckPlan(p *pb.GradedPlan) error {
	switch units := uint64(p.GetSamples()) * uint64(p.GetEpochs()); {
	case proto.Size(p) > MaxPlanBytes:
		return fmt.Errorf("the plan has %d bytes; keep to %d or fewer", proto.Size(p), MaxPlanBytes)
	case units == 0 || units > MaxObservations:
		return fmt.Errorf("samples and epochs: each is at least 1, and together they make at most %d observations", MaxObservations)
	case len(p.GetScores()) == 0 || len(p.GetScores()) > MaxScores:
		return fmt.Errorf("scores: there are %d; give 1 to %d", len(p.GetScores()), MaxScores)
	case len(p.GetClaims()) > MaxClaims:
		return fmt.Errorf("claims: there are %d; keep to %d or fewer", len(p.GetClaims()), MaxClaims)
	case slices.ContainsFunc(p.GetSource().GetSha256(), func(sum string) bool { return !hexDigest.MatchString(sum) }):
		return errors.New("source.sha256: give each as 64 lower-case hex digits")
	}
	if err := protorange.Range(p.ProtoReflect(), checkPart); err != nil {
		return err
	}
	scores, pairs := map[string]*pb.PlannedScore{}, 0
	for i, score := range p.GetScores() {
		if scores[score.GetName()] != nil {
			return fmt.Errorf("scores[%d].name: %s is listed twice; give each score a name of its own", i, reason.Quote(score.GetName()))
		}
		if err := checkScore(score, p); err != nil {
			return fmt.Errorf("scores[%d].%w", i, err)
		}
		scores[score.GetName()], pairs = score, pairs+Pairs(len(score.GetGraders()))
	}
	if pairs > MaxPairs {
		return fmt.Errorf("scores: their graders make %d pairs; list fewer, to make %d or fewer", pairs, MaxPairs)
	}
	for i, claim := range p.GetClaims() {
		if err := checkClaim(claim, scores[claim.GetScore()]); err != nil {
			return fmt.Errorf("claims[%d].%w", i, err)
		}
	}
	return nil
}

// Pairs returns the number of pairs among so many graders.
func Pairs(graders int) int { return graders * (graders - 1) / 2 }

// checkPart applies the limits that hold for every field of a plan, wherever it is.
func checkPart(at protopath.Values) error {
	step, fault := at.Index(-1), ""
	switch value := step.Value.Interface().(type) {
	case string:
		if len(value) > MaxNameBytes {
			fault = fmt.Sprintf("keep it to %d bytes", MaxNameBytes)
		}
	case float64:
		if !(math.Abs(value) <= maxMagnitude) {
			fault = "give a number from -1e100 to 1e100"
		}
	case protoreflect.EnumNumber:
		if step.Step.FieldDescriptor().Enum().Values().ByNumber(value) == nil {
			fault = "use a value that the schema defines"
		}
	case protoreflect.Message:
		if len(value.GetUnknown()) > 0 {
			fault = "it has a field that this version of the protocol lacks"
		}
	}
	if fault == "" {
		return nil
	}
	return fmt.Errorf("%.200s: %s", strings.TrimPrefix(at.Path[1:].String(), "."), fault)
}

func checkScore(score *pb.PlannedScore, p *pb.GradedPlan) error {
	bounds := score.GetScale().GetBounds()
	switch graders := score.GetGraders(); {
	case score.GetName() == "":
		return errors.New("name: give the score a name")
	case score.GetSamples() > p.GetSamples():
		return errors.New("samples: a score cannot cover more samples than the plan has")
	case len(slices.Compact(slices.Sorted(slices.Values(graders)))) < len(graders):
		return errors.New("graders: list each once")
	case bounds != nil && bounds.GetLower() >= bounds.GetUpper():
		return errors.New("scale.bounds: the lower must be less than the upper")
	}
	for label, number := range score.GetScale().GetLabels() {
		if !within(bounds, number) {
			return fmt.Errorf("scale.labels: %s lies outside the bounds", reason.Quote(label))
		}
	}
	return nil
}

func checkClaim(claim *pb.StatedFigure, score *pb.PlannedScore) error {
	switch rule := claim.GetRule(); {
	case rule == nil: // It may be about what is no score of a sample, as BLEU is.
	case score == nil:
		return fmt.Errorf("score: the plan has no score %s", reason.Quote(claim.GetScore()))
	case score.GetScale() == nil:
		return errors.New("rule: a score without a scale has no numbers to count; leave the rule out")
	case rule.GetFactor() < 0 || rule.GetFactor() > maxFactor:
		return errors.New("rule.factor: give a number from 0 to 1e6")
	case rule.GetTolerance() < 0 || rule.GetTolerance() > maxTolerance*factorOf(rule):
		return errors.New("rule.tolerance: give a number from 0 to a hundredth of the factor")
	case rule.GetK() == 0 && takesK(rule.GetReducer()):
		return errors.New("rule.k: this reducer needs 1 or more")
	}
	return nil
}
