package validation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The protocol's limits on a transcript. They bound the work of grading one.
const (
	maxTranscriptBytes = 2 << 20
	maxRecords         = 512 // distinct, over all exports, and in any one list
	maxCodeBytes       = 512
	maxDepth           = 64
)

// Replayed reports whether the result of a case's repetition has a replay.
func Replayed(plan *pb.AdmissionPlan, c *pb.AdmissionCase, repetition uint32) bool {
	return plan.GetReplay() && repetition == 0 && len(c.GetSteps()) > 0
}

// CheckResult returns why a result cannot fill a slot of a run with this plan, or nil.
func CheckResult(plan *pb.AdmissionPlan, slot *pb.Slot, r *pb.AdmissionResult) error {
	c := r.GetCase()
	if err := CheckCase(c); err != nil {
		return fmt.Errorf("case: %w", err)
	}
	if c.GetId() != slot.GetTrialId() || CaseDigest(c) != plan.GetCases()[c.GetId()] {
		return errors.New("case: it is not the one that the run declared for this slot; open a run on these cases")
	}
	if len(r.ProtoReflect().GetUnknown()) > 0 {
		return errUnknownField
	}
	if err := CheckTranscript(c, r.GetTranscript()); err != nil {
		return fmt.Errorf("transcript: %w", err)
	}
	if Replayed(plan, c, slot.GetRepetition()) != (r.GetReplay() != nil) {
		return errors.New("replay: give one exactly when the plan asks for it, the case has steps and the repetition is 0")
	}
	if r.GetReplay() != nil {
		if err := CheckTranscript(&pb.AdmissionCase{Steps: c.GetSteps()}, r.GetReplay()); err != nil {
			return fmt.Errorf("replay: %w", err)
		}
	}
	for name, text := range r.GetPrompts() {
		if TextDigest(text) != plan.GetPromptDigests()[name] {
			return errors.New("prompts: one of them is not what the run declared")
		}
	}
	return nil
}

// CheckTranscript returns why a transcript is not one of the case, or cannot be kept.
func CheckTranscript(c *pb.AdmissionCase, t *pb.AdmissionTranscript) error {
	switch {
	case t == nil:
		return errors.New("there is none")
	case proto.Size(t) > maxTranscriptBytes:
		return fmt.Errorf("it has more than %d bytes", maxTranscriptBytes)
	case len(t.GetDecisions()) > maxRecords || len(t.GetAnswers()) > maxRecords:
		return fmt.Errorf("it has more than %d decisions or answers", maxRecords)
	case len(t.GetAfterSteps()) > max(1, len(c.GetSteps())) || len(t.GetAfterReads()) > len(c.GetReads()):
		return errors.New("it has more snapshots than the case has steps or reads")
	}
	if err := checkValues(t); err != nil {
		return err
	}
	for _, d := range t.GetDecisions() {
		if state.OutcomeName(d.GetOutcome()) == "" || len(d.GetReason()) > maxCodeBytes {
			return fmt.Errorf("the decision on %s needs one of the five outcomes, and a reason of %d bytes or fewer", reason.Quote(d.GetCandidate()), maxCodeBytes)
		}
	}
	for _, a := range t.GetAnswers() {
		if state.RelationName(a.GetProjection().GetRelation()) == "" {
			return fmt.Errorf("the answer to %s has none of the four relations", reason.Quote(a.GetQuery()))
		}
	}
	versions := map[string]bool{}
	for _, s := range slices.Concat(t.GetAfterSteps(), t.GetAfterReads(), []*pb.StateSnapshot{{Records: t.GetRecords()}}) {
		for _, r := range s.GetRecords() {
			encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(r) // A failure only merges versions.
			versions[string(encoded)] = true
			if max(len(versions), len(s.GetRecords())) > maxRecords || max(len(r.GetId()), len(s.GetAfter())) > maxCodeBytes {
				return fmt.Errorf("it has more than %d records, or an id of more than %d bytes", maxRecords, maxCodeBytes)
			}
		}
	}
	return nil
}

var errUnknownField = errors.New("it has a field that this version of the protocol lacks")

// checkValues refuses what has no JSON form, or would lose its meaning in one.
func checkValues(m proto.Message) error {
	return protorange.Options{Stable: true}.Range(m.ProtoReflect(), func(p protopath.Values) error {
		if p.Len() > maxDepth {
			return errors.New("its fields are nested too deeply")
		}
		message, ok := p.Index(-1).Value.Interface().(protoreflect.Message)
		if !ok {
			return nil
		}
		if len(message.GetUnknown()) > 0 {
			return errUnknownField
		}
		if v, ok := message.Interface().(*structpb.Value); ok && (v.GetKind() == nil || math.IsNaN(v.GetNumberValue()) || math.IsInf(v.GetNumberValue(), 0)) {
			return errors.New("it has a value that is unset, infinite or not a number")
		}
		return nil
	}, nil)
}
