package graded

import (
	"math"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// A Cell is one score of one observation.
type Cell struct {
	*pb.Invariant
	// Number is the value on the score's scale, if HasNumber is set.
	Number    float64
	HasNumber bool
	// Cause says why the cell is undetermined. It is empty if it is not.
	Cause string
	// Edited is set if the source marks the score as edited.
	Edited bool
}

// Cell reads one of the observation's invariants through a scale, which may be nil.
func (o *Observation) Cell(inv *pb.Invariant, scale *pb.Scale) Cell {
	c := Cell{Invariant: inv, Edited: isEdited(o.Labels, inv.GetId())}
	switch inv.GetEpistemicStatus() {
	case pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN:
		if c.Number, c.HasNumber = NumberOf(inv.GetValue(), scale); !c.HasNumber && scale != nil {
			c.Cause = CauseOffScale
		}
	case pb.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING:
		c.Cause = CauseConflict
	case pb.EpistemicStatus_EPISTEMIC_STATUS_ABSENT:
		c.Cause = CauseAbsent
	default:
		c.Cause = causeOf(o.Labels, inv.GetId())
	}
	return c
}

// IsKnown reports whether the cell has a value that is established, on its scale or not.
func (c Cell) IsKnown() bool {
	return c.GetEpistemicStatus() == pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN
}

// claimOf returns the first contrary claim of a source, or nil.
func (c Cell) claimOf(source string) *pb.Value {
	if i := slices.IndexFunc(c.GetContraryClaims(), func(claim *pb.Claim) bool { return claim.GetSource() == source }); i >= 0 {
		return c.GetContraryClaims()[i].GetValue()
	}
	return nil
}

// NumberOf returns a value's number on a scale. Without a scale, no value has one.
func NumberOf(v *pb.Value, scale *pb.Scale) (number float64, ok bool) {
	switch kind := v.GetKind().(type) {
	case *pb.Value_NumberValue:
		number, ok = kind.NumberValue+0, true // Adding zero turns a negative zero into zero.
	case *pb.Value_BoolValue:
		if ok = true; kind.BoolValue {
			number = 1
		}
	case *pb.Value_StringValue:
		number, ok = scale.GetLabels()[kind.StringValue]
	}
	if !ok || scale == nil || math.Abs(number) > maxMagnitude || !within(scale.GetBounds(), number) {
		return 0, false
	}
	return number, true
}

func within(bounds *pb.Bounds, number float64) bool {
	return bounds == nil || bounds.GetLower() <= number && number <= bounds.GetUpper()
}

// A Category is equal for two values that say the same: by their numbers if both have one, and otherwise
// by kind and content.
type Category struct{ key any }

type onScale float64

// CategoryOf returns the category of a value, which must be set, on a scale, which may be nil.
func CategoryOf(v *pb.Value, scale *pb.Scale) Category {
	if number, ok := NumberOf(v, scale); ok {
		return Category{onScale(number)}
	}
	switch kind := v.GetKind().(type) {
	case *pb.Value_NumberValue:
		return Category{kind.NumberValue}
	case *pb.Value_BoolValue:
		return Category{kind.BoolValue}
	}
	return Category{v.GetStringValue()}
}
