package client

import (
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

// Validate judges o as a server would, without one, and returns its scoring digest in hex. The error
// is a [*RejectionError].
func Validate(o *pb.Observation) (digest string, err error) {
	if r := observation.Validate(o); r != nil {
		return "", &RejectionError{r}
	}
	return observation.HexDigest(o), nil
}

// Doubts returns the parts of a valid observation's explanation that may override its fields, though no
// server rejects them. They are advice, and often wrong. The first call takes a fifth of a second.
func Doubts(o *pb.Observation) []*pb.Doubt {
	if observation.Validate(o) != nil {
		return nil
	}
	return textrule.Doubts(o)
}

// UnmarshalObservation decodes plain JSON, and leaves the checks beyond its shape to [Validate] or
// the server. The error is a [*RejectionError].
func UnmarshalObservation(data []byte) (*pb.Observation, error) {
	o, r := observation.ParseJSON(data)
	if r != nil {
		return nil, &RejectionError{r}
	}
	return o, nil
}

// MarshalObservation encodes o as plain JSON. An observation whose form is not valid has none, since
// an unset state would be written as false; the error is then a [*RejectionError].
func MarshalObservation(o *pb.Observation) ([]byte, error) {
	if r := observation.CheckForm(o); r != nil {
		return nil, &RejectionError{r}
	}
	return observation.AppendJSON(nil, o), nil
}

// Observed returns a submission of o, for a run without a suite.
func Observed(o *pb.Observation) *pb.Submission {
	return &pb.Submission{Content: &pb.Submission_Observation{Observation: o}}
}
