package observation

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/wire"
)

// AppendWire appends the deterministic protobuf encoding of a valid observation. The library goes through
// reflection for each value, and takes three times as long. The numbers are those of the .proto file.
func AppendWire(dst []byte, o *pb.Observation) []byte {
	dst = wire.AppendString(dst, 1, o.GetScenarioId())
	for _, inv := range o.GetInvariants() {
		body := wire.Open(dst, 2)
		dst = wire.Close(appendWireInvariant(body, inv), len(body))
	}
	dst = wire.AppendVarint(dst, 3, o.GetContradictionState())
	dst = wire.AppendVarint(dst, 4, o.GetInsufficiencyState())
	dst = wire.AppendString(dst, 5, o.GetDecision())
	for _, action := range o.GetAuthorizedActions() {
		dst = wire.AppendString(dst, 6, action)
	}
	if o.Explanation != nil {
		dst = wire.AppendString(dst, 7, o.GetExplanation())
	}
	return dst
}

func appendWireInvariant(dst []byte, inv *pb.Invariant) []byte {
	dst = appendWireValue(wire.AppendString(dst, 1, inv.GetId()), inv.GetValue())
	dst = wire.AppendVarint(dst, 3, inv.GetEpistemicStatus())
	for _, source := range inv.GetProvenance() {
		dst = wire.AppendString(dst, 4, source)
	}
	if inv.AuthoritySource != nil {
		dst = wire.AppendString(dst, 5, inv.GetAuthoritySource())
	}
	for _, claim := range inv.GetContraryClaims() {
		body := wire.Open(dst, 6)
		dst = wire.Close(appendWireValue(wire.AppendString(body, 1, claim.GetSource()), claim.GetValue()), len(body))
	}
	return dst
}

// appendWireValue appends field 2 of an invariant or a claim, unless v is nil.
func appendWireValue(dst []byte, v *pb.Value) []byte {
	if v == nil {
		return dst
	}
	dst = wire.Open(dst, 2)
	start := len(dst)
	switch kind := v.GetKind().(type) {
	case *pb.Value_BoolValue:
		dst = wire.AppendVarint(dst, 1, protowire.EncodeBool(kind.BoolValue))
	case *pb.Value_NumberValue:
		dst = protowire.AppendFixed64(protowire.AppendTag(dst, 2, protowire.Fixed64Type), math.Float64bits(kind.NumberValue))
	case *pb.Value_StringValue:
		dst = wire.AppendString(dst, 3, kind.StringValue)
	}
	return wire.Close(dst, start)
}

// sizeBound is at least the size of the encoding of o, if no part of it has an unknown field.
func sizeBound(o *pb.Observation) int {
	const perField = 16 // more than a tag with a length or a number
	size := len(o.GetScenarioId()) + len(o.GetDecision()) + len(o.GetExplanation()) + 5*perField
	for _, action := range o.GetAuthorizedActions() {
		size += len(action) + perField
	}
	for _, inv := range o.GetInvariants() {
		size += len(inv.GetId()) + len(inv.GetValue().GetStringValue()) + len(inv.GetAuthoritySource()) + 6*perField
		for _, source := range inv.GetProvenance() {
			size += len(source) + perField
		}
		for _, claim := range inv.GetContraryClaims() {
			size += len(claim.GetSource()) + len(claim.GetValue().GetStringValue()) + 4*perField
		}
	}
	return size
}
