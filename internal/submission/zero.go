package submission

import (
	"math"

	"google.golang.org/protobuf/proto"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// WithoutNegativeZero returns o or, if it holds a negative zero, a copy with zero in each such place.
// The two are equal but encode differently, so a fingerprint must be taken of this form.
func WithoutNegativeZero(o *evidexv1.Observation) *evidexv1.Observation {
	if len(negativeZeros(o)) > 0 {
		o = proto.CloneOf(o)
		for _, value := range negativeZeros(o) {
			value.Kind = &evidexv1.Value_NumberValue{}
		}
	}
	return o
}

func negativeZeros(o *evidexv1.Observation) (found []*evidexv1.Value) {
	look := func(value *evidexv1.Value) {
		if n := value.GetNumberValue(); n == 0 && math.Signbit(n) {
			found = append(found, value)
		}
	}
	for _, invariant := range o.GetInvariants() {
		look(invariant.GetValue())
		for _, claim := range invariant.GetContraryClaims() {
			look(claim.GetValue())
		}
	}
	return found
}
