package submission

import (
	"crypto/sha256"

	"google.golang.org/protobuf/proto"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/observation"
	"github.com/evidex-protocol/evidex/internal/reason"
	"github.com/evidex-protocol/evidex/internal/wiresize"
)

// Reject returns j, the judgement of s, turned into a rejection that keeps what was sent.
func (j Judged) Reject(s *evidexv1.Submission, r *evidexv1.Rejection) Judged {
	text := &evidexv1.EntryText{Rejection: r}
	if sent := encode(s); len(sent) <= MaxKeptBytes {
		text.Content = &evidexv1.EntryText_Rejected{Rejected: sent}
	} else {
		digest := Fingerprint(s)
		text.Content = &evidexv1.EntryText_Oversized{Oversized: &evidexv1.Oversized{Length: uint64(len(sent)), Sha256: digest[:]}}
	}
	return Judged{Text: text, Record: &evidexv1.SubmissionRecord{
		Target:       j.Record.GetTarget(),
		Attempt:      j.Record.GetAttempt(),
		Supersedes:   j.Record.Supersedes,
		CanaryLeaked: j.Record.GetCanaryLeaked(),
		Verdict:      evidexv1.Verdict_VERDICT_REJECTED,
		Reason:       r.GetReason(),
	}}
}

// Fills reports whether the submission fills its key or slot.
func (j Judged) Fills() bool { return Fills(j.Record.GetVerdict()) }

// Fills reports whether a submission with that verdict fills its key or slot.
func Fills(verdict evidexv1.Verdict) bool {
	return verdict == evidexv1.Verdict_VERDICT_ACCEPTED || verdict == evidexv1.Verdict_VERDICT_MALFORMED
}

// CheckHistory runs step 7 of the protocol's procedure: it returns why the run's state rejects the
// submission, or nil. filledBy is the index of the entry that now fills the target, or 0 if none does.
func (j Judged) CheckHistory(filledBy uint64, heldOut bool) *evidexv1.Rejection {
	switch supersedes := j.Record.Supersedes; {
	case j.Record.GetVerdict() == evidexv1.Verdict_VERDICT_REJECTED, supersedes == nil && filledBy == 0:
		return nil
	case supersedes == nil:
		target := "key"
		if j.Record.GetSlot() != nil {
			target = "slot"
		}
		return reason.Reject(reason.Conflict, target, "entry %d already fills this %s with other content; to correct it, set supersedes to %[1]d", filledBy, target)
	case heldOut:
		return reason.Reject(reason.HeldOut, "supersedes", "answers to a held-out suite cannot be corrected; open a new run")
	case !j.Fills():
		return reason.Reject(reason.BadSupersedes, "supersedes", "a failure cannot replace an answer; leave supersedes out")
	case filledBy == 0:
		return reason.Reject(reason.BadSupersedes, "supersedes", "nothing fills this key or slot yet; leave supersedes out")
	case *supersedes != filledBy:
		return reason.Reject(reason.BadSupersedes, "supersedes", "entry %d does not fill this key or slot, but entry %d does; name that one", *supersedes, filledBy)
	}
	return nil
}

// Result returns what the sender of the submission at the given entry is told.
func (j Judged) Result(index uint64) *evidexv1.SubmissionResult {
	result := &evidexv1.SubmissionResult{Verdict: j.Record.GetVerdict(), Index: index, Rejection: j.Text.GetRejection()}
	if o := j.Record.GetObservation(); o != nil {
		result.ScoringDigest = observation.HexDigest(o)
	}
	if result.GetRejection() == nil && j.Record.GetReason() != "" {
		result.Rejection = reason.Reject(j.Record.GetReason(), "", "the details are withheld")
	}
	return result
}

// Restore puts the submission together again. Of an oversized one, or one whose text is withheld,
// it returns the typed part.
func (j Judged) Restore() *evidexv1.Submission {
	if sent, ok := j.Text.GetContent().(*evidexv1.EntryText_Rejected); ok {
		if s := new(evidexv1.Submission); wiresize.Unmarshal(sent.Rejected, s) == nil {
			return s
		}
	}
	record := j.Record
	s := &evidexv1.Submission{Attempt: record.GetAttempt(), Supersedes: record.Supersedes, Labels: record.GetLabels()}
	switch target := record.GetTarget().(type) {
	case *evidexv1.SubmissionRecord_Key:
		s.Target = &evidexv1.Submission_Key{Key: target.Key}
	case *evidexv1.SubmissionRecord_Slot:
		s.Target = &evidexv1.Submission_Slot{Slot: target.Slot}
	}
	switch {
	case record.GetAdmission() != nil:
		s.Content = &evidexv1.Submission_Admission{Admission: restoreAdmission(record.GetAdmission(), j.Text.GetAdmission())}
	case record.GetGeneration() != nil:
		s.Content = &evidexv1.Submission_Answer{Answer: newAnswer(j.Text.GetAnswer(), record.GetGeneration())}
	case record.GetVerdict() == evidexv1.Verdict_VERDICT_FAILED:
		s.Content = &evidexv1.Submission_Failure{Failure: &evidexv1.Failure{Message: j.Text.GetFailure()}}
	case record.GetObservation() != nil:
		o := record.GetObservation()
		if text, ok := j.Text.GetContent().(*evidexv1.EntryText_Explanation); ok {
			o = observation.WithExplanation(o, &text.Explanation)
		}
		s.Content = &evidexv1.Submission_Observation{Observation: o}
	}
	return s
}

// Fingerprint returns the Fingerprint of the submission that j was made from.
func (j Judged) Fingerprint() [sha256.Size]byte {
	if digest := j.Text.GetOversized().GetSha256(); len(digest) == sha256.Size {
		return [sha256.Size]byte(digest)
	}
	return Fingerprint(j.Restore())
}

// Fingerprint is equal for two submissions exactly when the protocol calls them the same, provided
// that they have a key or slot. It hashes a serialized message, so compare it only within one program.
func Fingerprint(s *evidexv1.Submission) [sha256.Size]byte {
	if data, ok := s.GetContent().(*evidexv1.Submission_ObservationJson); ok {
		if o, r := observation.ParseJSON(data.ObservationJson); r == nil {
			s = proto.CloneOf(s)
			s.Content = &evidexv1.Submission_Observation{Observation: o}
		}
	}
	if o := WithoutNegativeZero(s.GetObservation()); o != s.GetObservation() {
		s = proto.CloneOf(s)
		s.Content = &evidexv1.Submission_Observation{Observation: o}
	}
	if g := s.GetAnswer().GetGeneration(); g != nil && proto.Size(g) == 0 {
		s = proto.CloneOf(s)
		s.GetAnswer().Generation = nil
	}
	return sha256.Sum256(encode(s))
}

// newAnswer leaves an empty generation out, as most senders do.
func newAnswer(text []byte, g *evidexv1.Generation) *evidexv1.Answer {
	if proto.Size(g) == 0 {
		g = nil
	}
	return &evidexv1.Answer{Text: text, Generation: g}
}

func encode(s *evidexv1.Submission) []byte {
	// Encoding fails only on a string that is not UTF-8, which no decoded message has.
	data, _ := proto.MarshalOptions{Deterministic: true}.Marshal(s)
	return data
}
