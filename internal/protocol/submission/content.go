package submission

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// ObservationOf returns the observation that a submission holds, typed or as plain JSON, or else nil.
func ObservationOf(s *pb.Submission) *pb.Observation {
	if data, ok := s.GetContent().(*pb.Submission_ObservationJson); ok {
		o, _ := observation.ParseJSON(data.ObservationJson)
		return o
	}
	return s.GetObservation()
}
