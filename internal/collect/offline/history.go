package offline

import (
	"sync"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// A fingerprint is the short print by which a ledger tells the submissions for one slot apart.
type fingerprint = uint64

var buffers = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// fingerprintOf takes a judgement that history has not yet touched.
func fingerprintOf(sent *pb.Submission, j submission.Judged) fingerprint {
	buffer := buffers.Get().(*[16 << 10]byte)
	defer buffers.Put(buffer)
	encoded, _ := j.Encode(buffer[:0], nil, sent) // Every string that was decoded from JSON is UTF-8.
	return encoded.ShortPrint
}

// history knows which submissions a run has had, in eight bytes for a slot that has had only one.
type history struct {
	// standing holds, by trial id and then repetition, the submission that fills each slot.
	standing map[string][]fingerprint
	// others gives the entry of each submission that does not fill its slot now. One whose target the
	// run lacks is told apart by its content alone, which then covers the target.
	others map[attempt]uint64
}

type attempt struct {
	trial      string
	repetition uint32
	content    fingerprint
}

func newHistory() history { return history{map[string][]fingerprint{}, map[attempt]uint64{}} }

// find returns the entry of the same submission, if there is one. filledBy is the entry that fills
// the slot, or zero.
func (h history) find(slot *pb.Slot, content fingerprint, filledBy uint64) (index uint64, found bool) {
	if filledBy != 0 && h.standing[slot.GetTrialId()][slot.GetRepetition()] == content {
		return filledBy, true
	}
	index, found = h.others[attempt{slot.GetTrialId(), slot.GetRepetition(), content}]
	return index, found
}

func (h history) add(index uint64, m *judged, filledBy uint64) {
	trial, repetition := m.Record.GetSlot().GetTrialId(), m.Record.GetSlot().GetRepetition()
	switch standing := h.standing[trial]; {
	case m.Submission.GetTarget() == nil:
	case !m.Fills():
		h.others[attempt{trial, repetition, m.fingerprint}] = index
	case filledBy != 0:
		h.others[attempt{trial, repetition, standing[repetition]}] = filledBy
		standing[repetition] = m.fingerprint
	default:
		standing = append(standing, make([]fingerprint, max(0, int(repetition)+1-len(standing)))...)
		standing[repetition], h.standing[trial] = m.fingerprint, standing
	}
}
