package answerfile

import (
	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/observation"
)

// setObservation gives s the observation in data. Plain JSON stays as it is written, so that the
// ledger keeps the very bytes of one that is rejected.
func setObservation(s *evidexv1.Submission, data []byte) *evidexv1.Rejection {
	if !observation.IsProtoJSON(data) {
		s.Content = &evidexv1.Submission_ObservationJson{ObservationJson: data}
		return nil
	}
	o, r := observation.ParseProtoJSON(data)
	s.Content = &evidexv1.Submission_Observation{Observation: o}
	return r
}
