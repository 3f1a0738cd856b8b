package submission

import (
	"math"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// WithoutNegativeZero returns o or, if it holds a negative zero, a copy with zero in each such place.
// The two are equal but encode differently, so a fingerprint must be taken of this form.
func WithoutNegativeZero(o *pb.Observation) *pb.Observation {
	if len(negativeZeros(o)) > 0 {
		o = proto.CloneOf(o)
		for _, value := range negativeZeros(o) {
			value.Kind = &pb.Value_NumberValue{}
		}
	}
	return o
}

func negativeZeros(o *pb.Observation) (found []*pb.Value) {
	look := func(value *pb.Value) {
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
