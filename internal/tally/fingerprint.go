package tally

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/observation"
	"github.com/evidex-protocol/evidex/internal/submission"
)

// A fingerprint is equal for two submissions that the protocol calls the same.
type fingerprint [16]byte

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// fingerprintOf takes a judgement that history has not yet touched. For an ordinary answer it avoids
// encoding the whole submission, which would be a tenth of the work of scoring.
func fingerprintOf(j submission.Judged) fingerprint {
	record := j.Record
	if !j.Fills() || len(record.GetLabels()) > 0 || record.Supersedes != nil {
		digest := j.Fingerprint()
		return fingerprint(digest[:])
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	// No encoded submission starts with a zero, and no identifier holds one.
	b := append(append(append((*buffer)[:0], 0), record.GetSlot().GetTrialId()...), 0)
	b = binary.BigEndian.AppendUint64(b, uint64(record.GetSlot().GetRepetition())<<32|uint64(record.GetAttempt()))
	if generation := record.GetGeneration(); generation == nil {
		b = observation.AppendJSON(append(b, 'o'), j.Restore().GetObservation())
	} else {
		b = binary.BigEndian.AppendUint32(append(b, 'a'), uint32(len(j.Text.GetAnswer())))
		b, _ = proto.MarshalOptions{}.MarshalAppend(append(b, j.Text.GetAnswer()...), generation) // It has no string to be invalid.
	}
	*buffer = b
	digest := sha256.Sum256(b)
	return fingerprint(digest[:])
}
