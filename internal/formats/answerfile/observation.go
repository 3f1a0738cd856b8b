package answerfile

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// setObservation gives s the observation in data. Plain JSON stays as it is written, so that the
// ledger keeps the very bytes of one that is rejected.
func setObservation(s *pb.Submission, data []byte) *pb.Rejection {
	if !observation.IsProtoJSON(data) {
		s.Content = &pb.Submission_ObservationJson{ObservationJson: data}
		return nil
	}
	o, r := observation.ParseProtoJSON(data)
	s.Content = &pb.Submission_Observation{Observation: o}
	return r
}
