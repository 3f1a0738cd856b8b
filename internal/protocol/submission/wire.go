package submission

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/wire"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

var deterministic = proto.MarshalOptions{Deterministic: true}

// appendRecord appends the deterministic encoding of a record that Judge has made. It writes the usual one
// itself, to make use of observation.AppendWire. The numbers are those of the .proto file.
func appendRecord(dst []byte, r *pb.SubmissionRecord) (_ []byte, err error) {
	unusual := r.GetAttempt() != 0 || r.Supersedes != nil || len(r.GetLabels()) > 0 || r.GetReason() != "" || r.GetCause() != "" ||
		r.GetCanaryLeaked() || r.GetCanaryInReasoning() || r.GetExtraKeys() || r.GetStatusCase() || r.GetAdmission() != nil
	if unusual || r.GetObservation() == nil {
		return deterministic.MarshalAppend(dst, r)
	}
	body := wire.Open(wire.AppendVarint(dst, 6, r.GetVerdict()), 8)
	dst = wire.Close(observation.AppendWire(body, r.GetObservation()), len(body))
	if g := r.GetGeneration(); g != nil {
		body = wire.Open(dst, 10)
		if dst, err = deterministic.MarshalAppend(body, g); err != nil {
			return nil, err
		}
		dst = wire.Close(dst, len(body))
	}
	switch target := r.GetTarget().(type) { // The library puts a oneof last.
	case *pb.SubmissionRecord_Key:
		dst = wire.AppendString(dst, 1, target.Key)
	case *pb.SubmissionRecord_Slot:
		body = wire.Open(dst, 2)
		if dst = wire.AppendString(body, 1, target.Slot.GetTrialId()); target.Slot.GetRepetition() != 0 {
			dst = wire.AppendVarint(dst, 2, target.Slot.GetRepetition())
		}
		dst = wire.Close(dst, len(body))
	}
	return dst, nil
}
