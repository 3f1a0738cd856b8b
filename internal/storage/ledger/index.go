package ledger

import (
	"crypto/sha256"
	"encoding/binary"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// A target identifies a key or slot, by the first half of its SHA-256.
type target [16]byte

func keyTarget(key string) target {
	var buf [128]byte
	sum := sha256.Sum256(append(append(buf[:0], 'k'), key...))
	return target(sum[:])
}

func slotTarget(trialID string, repetition uint32) target {
	var buf [128]byte
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint32(append(buf[:0], 's'), repetition), trialID...))
	return target(sum[:])
}

// mark is all that later submissions need to know of an entry. Marks are stored beside the leaves,
// so that an index can be built from a thirtieth of a run's bytes.
type mark struct {
	flags  byte
	target target
	// fingerprint tells the different submissions for one target apart. See submission.Encoded.
	fingerprint uint64
}

const (
	targeted        = 1 << iota // it is a submission with a key or slot
	fills                       // it filled its key or slot
	rejectedByState             // the run's state rejected it, so judging it again would not give its result
	badTarget                   // the run cannot have its key or slot; all such entries share the zero target

	markSize = 1 + len(target{}) + 8
)

// markOf returns the part of an entry's mark that its leaf determines.
func markOf(record *pb.SubmissionRecord) mark {
	m := mark{flags: targeted}
	switch t := record.GetTarget().(type) {
	case *pb.SubmissionRecord_Key:
		m.target = keyTarget(t.Key)
	case *pb.SubmissionRecord_Slot:
		m.target = slotTarget(t.Slot.GetTrialId(), t.Slot.GetRepetition())
	default:
		return mark{}
	}
	if (submission.Judged{Record: record}).Fills() {
		m.flags |= fills
	}
	return m
}

// fits reports whether a stored mark agrees with what its leaf determines.
func (m mark) fits(record *pb.SubmissionRecord) bool {
	want := markOf(record)
	if m.flags&badTarget != 0 && want.flags == 0 && record != nil {
		want.flags = targeted | badTarget
	}
	return m.target == want.target && m.flags&^rejectedByState == want.flags
}

func (m mark) append(dst []byte) []byte {
	return binary.BigEndian.AppendUint64(append(append(dst, m.flags), m.target[:]...), m.fingerprint)
}

func readMark(b []byte) mark {
	return mark{flags: b[0], target: target(b[1:]), fingerprint: binary.BigEndian.Uint64(b[1+len(target{}):])}
}

// index answers the two questions that a submission asks of its run: was it sent before, and what
// fills its target? It holds no pointers, so the collector does not walk it.
type index struct {
	targets map[target]standing
	// others holds the submissions that do not fill their target now: in most runs, few.
	others map[sent]earlier
	filled uint64
}

type standing struct {
	fingerprint uint64
	filledBy    uint32 // zero while the target is open
	attempts    uint32 // rejections and failures
}

type sent struct {
	target      target
	fingerprint uint64
}

type earlier struct {
	index           uint32
	rejectedByState bool
}

func newIndex() index { return index{targets: map[target]standing{}, others: map[sent]earlier{}} }

// find returns the state of a mark's target and, if the same submission is on record, its entry.
func (x *index) find(m mark) (now standing, first earlier, duplicate bool) {
	if m.flags&targeted == 0 {
		return standing{}, earlier{}, false
	}
	now, known := x.targets[m.target]
	if now.filledBy != 0 && now.fingerprint == m.fingerprint {
		return now, earlier{index: now.filledBy}, true
	}
	if known {
		first, duplicate = x.others[sent{m.target, m.fingerprint}]
	}
	return now, first, duplicate
}

// change is one entry's effect on an index, with what is needed to take it back.
type change struct {
	mark
	was standing
}

func (x *index) apply(c change, entry uint32) {
	if c.flags&targeted == 0 {
		return
	}
	now := c.was
	if c.flags&fills == 0 {
		now.attempts++
		x.others[sent{c.target, c.fingerprint}] = earlier{entry, c.flags&rejectedByState != 0}
	} else {
		if c.was.filledBy == 0 {
			x.filled++
		} else {
			x.others[sent{c.target, c.was.fingerprint}] = earlier{index: c.was.filledBy}
		}
		now.fingerprint, now.filledBy = c.fingerprint, entry
	}
	x.targets[c.target] = now
}

// revert undoes the last change that was applied.
func (x *index) revert(c change) {
	switch {
	case c.flags&targeted == 0:
		return
	case c.flags&fills == 0:
		delete(x.others, sent{c.target, c.fingerprint})
	case c.was.filledBy == 0:
		x.filled--
	default:
		delete(x.others, sent{c.target, c.was.fingerprint})
	}
	x.targets[c.target] = c.was
}
