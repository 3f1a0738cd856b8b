package client

import (
	"crypto/sha256"
	"fmt"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// ContentKeys gives observations the keys that 'evidex submit' gives them. A program that sends the
// same observations to the same run again then adds nothing, even after a crash, in another order or
// in another spelling. Use a new ContentKeys for each pass over them. The zero value is ready to use,
// by one goroutine.
type ContentKeys struct {
	// copies counts observations by content, so that two equal ones stay two.
	copies map[[12]byte]uint32
}

// Assign gives a submission of an observation its key, in place, unless it has a key or a slot. It
// returns the submission.
func (k *ContentKeys) Assign(s *pb.Submission) *pb.Submission {
	if s.GetTarget() != nil {
		return s
	}
	// Stored runs hold these keys: if the derivation changed, they would take the same file twice.
	content := s.GetObservationJson()
	switch sent := s.GetContent().(type) {
	case *pb.Submission_Observation:
		content = observation.AppendJSON(nil, sent.Observation)
	case *pb.Submission_ObservationJson:
		if o, r := observation.ParseJSON(content); r == nil {
			content = observation.AppendJSON(nil, o)
		}
	}
	digest := sha256.Sum256(content)
	prefix := [12]byte(digest[:])
	if k.copies == nil {
		k.copies = map[[12]byte]uint32{}
	}
	k.copies[prefix]++
	s.Target = &pb.Submission_Key{Key: fmt.Sprintf("%x-%d", prefix, k.copies[prefix])}
	return s
}
