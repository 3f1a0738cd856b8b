package observation

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// An invariantRoom is an invariant with room for what it usually points to, so that parsing it takes
// one allocation in place of five.
type invariantRoom struct {
	pb.Invariant
	valueRoom
	authority string
	sources   [2]string
}

func (inv *invariantRoom) addSource(source string) {
	if n := len(inv.Provenance); n < len(inv.sources) {
		inv.sources[n] = source
		inv.Provenance = slices.Clip(inv.sources[:n+1])
	} else {
		inv.Provenance = append(inv.Provenance, source)
	}
}

// A valueRoom is a value with room for the commonest kind.
type valueRoom struct {
	value pb.Value
	truth pb.Value_BoolValue
}

func (v *valueRoom) setBool(b bool)      { v.truth.BoolValue, v.value.Kind = b, &v.truth }
func (v *valueRoom) setNumber(f float64) { v.value.Kind = &pb.Value_NumberValue{NumberValue: f} }
func (v *valueRoom) setString(s string)  { v.value.Kind = &pb.Value_StringValue{StringValue: s} }
