// Package extractor finds the one observation in a model's raw output.
package extractor

import (
	"bytes"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// Version names the newest extractor, which Extract is and which a new run declares.
const Version = 1

// An Extractor returns the observation in an answer, valid in form, or why the answer is malformed.
type Extractor func(*pb.Answer) (*pb.Observation, *pb.Rejection)

// For returns the extractor of a version that a run declares, or nil if this release lacks it.
func For(version uint32) Extractor {
	if version == Version {
		return Extract
	}
	return nil
}

// MaxBytes is the most text that an answer may hold.
const MaxBytes = 1 << 20

// Extract returns the observation in a, valid in form, or the reason why a is malformed. It leaves
// the scenario and the text rule to the caller. Its time is linear in the text.
func Extract(a *pb.Answer) (*pb.Observation, *pb.Rejection) {
	if a.GetGeneration().GetFinishReason() == pb.FinishReason_FINISH_REASON_LENGTH {
		return nil, reason.Reject(reason.AnswerTruncated, "", "the answer hit its length limit; allow the model more tokens")
	}
	candidates, complete := scan(a.GetText())
	if !complete {
		return nil, reason.Reject(reason.AnswerTruncated, "", "the answer ends inside its reasoning or its JSON; allow the model more tokens")
	}
	if len(candidates) == 0 {
		return nil, reason.Reject(reason.NoObservation, "", `the answer holds no JSON object with "invariants"; ask for one, or use structured output`)
	}
	last := candidates[len(candidates)-1]
	o, r := decode(last)
	var digest [32]byte
	if r == nil && len(candidates) > 1 {
		digest = observation.Digest(o)
	}
	for _, candidate := range candidates {
		if !bytes.Equal(candidate, last) && (r != nil || !hasDigest(candidate, digest)) {
			return nil, reason.Reject(reason.AmbiguousAnswer, "", "the answer holds %d observations that differ; ask for one alone", len(candidates))
		}
	}
	return o, r
}

func hasDigest(candidate []byte, digest [32]byte) bool {
	o, r := decode(candidate)
	return r == nil && observation.Digest(o) == digest
}

func decode(candidate []byte) (*pb.Observation, *pb.Rejection) {
	o, r := observation.ParseJSON(candidate)
	if r == nil {
		r = observation.CheckForm(o)
	}
	if r != nil {
		return nil, r
	}
	return o, nil
}
