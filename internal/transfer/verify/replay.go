package verify

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

// replay does again what the recording server did, and compares.
type replay struct {
	judge   submission.Rules
	heldOut bool
	scorer  runkind.Scorer
	// keys gives the entry that fills each key. The scorer knows the same of slots.
	keys map[keyHash]uint64
	// journal is nil unless the run is one.
	journal *rules.Journal
}

type keyHash [16]byte

func newReplay(s *suite.Suite, d *pb.RunDeclaration) (*replay, error) {
	kind, err := runkind.Of(d, s)
	if err != nil {
		return nil, err
	}
	scorer, err := kind.NewScorer()
	if err != nil {
		return nil, err
	}
	r := &replay{judge: kind.Rules, heldOut: d.GetHeldOut(), scorer: scorer, keys: map[keyHash]uint64{}}
	if d.GetKind() == pb.RunKind_RUN_KIND_PROMOTIONS {
		r.journal = new(rules.Journal)
		return r, r.journal.Extend(&pb.Entry{Body: &pb.Entry_Declaration{Declaration: d}})
	}
	return r, nil
}

// review is the part of a submission's check that can run beside the others'.
type review struct {
	fault error
	// valid is set for a rejected submission that only the run's state could have rejected.
	valid *submission.Judged
	score func(index uint64) error
}

func (r *replay) review(j submission.Judged, again bool) review {
	v := review{score: r.scorer.Grade(j.Record)}
	switch {
	case !again:
	case j.Text == nil || j.Text.GetOversized() != nil:
		v.fault = r.checkTyped(j)
	default:
		v.valid, v.fault = r.judgeAgain(j)
	}
	return v
}

func (r *replay) judgeAgain(j submission.Judged) (valid *submission.Judged, fault error) {
	again := r.judge.Judge(j.Restore())
	was, now := j.Record, again.Record
	switch {
	case now.GetCanaryLeaked() && !was.GetCanaryLeaked():
		return nil, errors.New("leaks its trial's canary, and is not recorded as a leak")
	case !proto.Equal(was.GetSlot(), now.GetSlot()) && now.GetSlot() != nil:
		return nil, errors.New("is recorded under another slot than it was sent for")
	case was.GetVerdict() == pb.Verdict_VERDICT_REJECTED:
		if now.GetVerdict() != pb.Verdict_VERDICT_REJECTED {
			return &again, nil
		}
		if overrides(was) != overrides(now) {
			return nil, misjudged(was, now)
		}
	case was.GetVerdict() != now.GetVerdict() || overrides(was) != overrides(now):
		return nil, misjudged(was, now)
	case was.GetObservation() != now.GetObservation() && !observation.Equal(was.GetObservation(), now.GetObservation()):
		return nil, errors.New("records another observation than its text holds")
	}
	return nil, nil
}

func overrides(record *pb.SubmissionRecord) bool {
	return record.GetReason() == reason.TextOverridesField
}

func misjudged(was, now *pb.SubmissionRecord) error {
	describe := func(record *pb.SubmissionRecord) string {
		if record.GetReason() == "" {
			return plainjson.EnumName(record.GetVerdict())
		}
		return fmt.Sprintf("%s (%s)", plainjson.EnumName(record.GetVerdict()), reason.Quote(record.GetReason()))
	}
	return fmt.Errorf("is recorded as %s, but is %s", describe(was), describe(now))
}

// checkTyped checks what can be checked without the text: that the typed fields suit the verdict.
func (r *replay) checkTyped(j submission.Judged) error {
	record := j.Record
	switch verdict := record.GetVerdict(); {
	case verdict == pb.Verdict_VERDICT_UNSPECIFIED || pb.Verdict_name[int32(verdict)] == "":
		return errors.New("has no verdict")
	case j.Text != nil && verdict != pb.Verdict_VERDICT_REJECTED:
		return errors.New("was too large to keep, and is not rejected")
	case verdict != pb.Verdict_VERDICT_ACCEPTED:
		return nil
	}
	typed := &pb.SubmissionRecord{
		Target: record.GetTarget(), Labels: record.GetLabels(), Verdict: record.GetVerdict(),
		Observation: record.GetObservation(), Admission: record.GetAdmission(), CanaryLeaked: record.GetCanaryLeaked(),
	}
	_, fault := r.judgeAgain(submission.Judged{Record: typed})
	return fault
}

// follow takes the next entry, and returns what is wrong with it.
func (r *replay) follow(e *examined, sealed bool) error {
	switch seal := e.entry.GetSeal(); {
	case r.journal != nil:
		return cmp.Or(r.journal.Extend(e.entry), r.scorer.AddEntry(e.entry))
	case sealed:
		return errors.New("follows the seal")
	case seal != nil && seal.GetAbandonedSlots() != r.scorer.Open():
		return fmt.Errorf("abandons %d slots, and %d are open", seal.GetAbandonedSlots(), r.scorer.Open())
	case seal != nil:
		return r.scorer.AddEntry(e.entry)
	case e.judged.Record == nil:
		return errors.New("is neither a submission nor the seal")
	case e.review.fault != nil:
		return e.review.fault
	}
	if v := e.review.valid; v != nil && v.CheckHistory(r.filledBy(v.Record), r.heldOut) == nil {
		return misjudged(e.judged.Record, v.Record)
	}
	if rejection := e.judged.CheckHistory(r.filledBy(e.judged.Record), r.heldOut); rejection != nil {
		return fmt.Errorf("should have been rejected with %s", rejection.GetReason())
	}
	if key := e.judged.Record.GetKey(); key != "" && e.judged.Fills() {
		r.keys[hashKey(key)] = e.entry.GetIndex()
	}
	if e.review.score(e.entry.GetIndex()) != nil {
		return errors.New("fills a slot that it cannot")
	}
	return nil
}

func (r *replay) filledBy(record *pb.SubmissionRecord) uint64 {
	if key := record.GetKey(); key != "" {
		return r.keys[hashKey(key)]
	}
	index, _ := r.scorer.Standing(record.GetSlot())
	return index
}

func hashKey(key string) keyHash {
	sum := sha256.Sum256([]byte(key))
	return keyHash(sum[:])
}
