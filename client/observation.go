package client

import (
	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/observation"
)

// Validate judges o as a server would, without one, and returns its scoring digest in hex. The error
// is a [*RejectionError].
func Validate(o *evidexv1.Observation) (digest string, err error) {
	if r := observation.Validate(o); r != nil {
		return "", &RejectionError{r}
	}
	return observation.HexDigest(o), nil
}

// UnmarshalObservation decodes plain JSON, and leaves the checks beyond its shape to [Validate] or
// the server. The error is a [*RejectionError].
func UnmarshalObservation(data []byte) (*evidexv1.Observation, error) {
	o, r := observation.ParseJSON(data)
	if r != nil {
		return nil, &RejectionError{r}
	}
	return o, nil
}

// MarshalObservation encodes o as plain JSON. An observation whose form is not valid has none, since
// an unset state would be written as false; the error is then a [*RejectionError].
func MarshalObservation(o *evidexv1.Observation) ([]byte, error) {
	if r := observation.CheckForm(o); r != nil {
		return nil, &RejectionError{r}
	}
	return observation.AppendJSON(nil, o), nil
}

// Observed returns a submission of o, for a run without a suite.
func Observed(o *evidexv1.Observation) *evidexv1.Submission {
	return &evidexv1.Submission{Content: &evidexv1.Submission_Observation{Observation: o}}
}
