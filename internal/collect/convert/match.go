package convert

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// A Mismatch says how a recorded run departs from what its source converts to.
type Mismatch string

func (m Mismatch) Error() string { return string(m) }

func mismatch(format string, args ...any) error { return Mismatch(fmt.Sprintf(format, args...)) }

// MatchDeclaration returns a Mismatch unless a run declares these results. What the source does not say of
// the system or the task, the run's owner is free to.
func (r *Run) MatchDeclaration(d *pb.RunDeclaration) error {
	ours, theirs := r.Request.GetSystem(), d.GetSystem()
	if ours.GetModel() != "" && ours.GetModel() != theirs.GetModel() || ours.GetVersion() != "" && ours.GetVersion() != theirs.GetVersion() {
		return mismatch("the run is declared to be of %s, and the source is of %s", reason.Quote(theirs.GetModel()), reason.Quote(ours.GetModel()))
	}
	for _, key := range slices.Sorted(maps.Keys(ours.GetSettings())) {
		if declared, ok := theirs.GetSettings()[key]; !ok || declared != ours.GetSettings()[key] {
			return mismatch("the run does not declare the setting %s as the source has it", reason.Quote(key))
		}
	}
	want, got := r.Request.GetGradedPlan(), d.GetGradedPlan()
	switch {
	case got == nil:
		return mismatch("the run has no plan, so it was not converted from any source")
	case !proto.Equal(want.GetSource(), got.GetSource()):
		return mismatch("the run names other files as its source")
	case want.GetTask() != "" && want.GetTask() != got.GetTask():
		return mismatch("the run's task is %s, and the source's %s", reason.Quote(got.GetTask()), reason.Quote(want.GetTask()))
	case want.GetSamples() != got.GetSamples() || want.GetEpochs() != got.GetEpochs():
		return mismatch("the run plans %d × %d observations, and the source %d × %d", got.GetSamples(), got.GetEpochs(), want.GetSamples(), want.GetEpochs())
	case !equalMessages(want.GetScores(), got.GetScores()):
		return mismatch("the run's scores or their scales are not the source's")
	case !equalMessages(want.GetClaims(), got.GetClaims()):
		return mismatch("the run's claims are not the source's")
	}
	return nil
}

func equalMessages[M proto.Message](a, b []M) bool {
	return slices.EqualFunc(a, b, func(x, y M) bool { return proto.Equal(x, y) })
}

// recorded is what a run holds under one key, as digests.
type recorded struct {
	// fields are those of the observation that stands, and zero if none does.
	fields digest
	// explanation is that observation's, and rejected those of the entries that were rejected.
	explanation digest
	rejected    []digest
}

type digest [sha256.Size]byte

func textDigest(o *pb.Observation) digest {
	if o.GetExplanation() == "" {
		return digest{}
	}
	return sha256.Sum256([]byte(o.GetExplanation()))
}

func fieldsDigest(s *pb.Submission) digest {
	fields := observation.WithExplanation(submission.ObservationOf(s), nil)
	return submission.Fingerprint(&pb.Submission{Labels: s.GetLabels(), Content: &pb.Submission_Observation{Observation: fields}})
}

// MatchSubmissions returns a Mismatch unless the observations that stand in a run are exactly those of
// these results. The rationales must be there too, unless the run is redacted. Any other error is of reading.
func (r *Run) MatchSubmissions(stored iter.Seq2[*pb.StoredSubmission, error], redacted bool) error {
	keys := map[string]recorded{}
	for entry, err := range stored {
		if err != nil {
			return err
		}
		s := entry.GetSubmission()
		held := keys[s.GetKey()]
		if text := textDigest(submission.ObservationOf(s)); submission.Fills(entry.GetResult().GetVerdict()) {
			held.fields, held.explanation = fieldsDigest(s), text
		} else if entry.GetOversized() != nil {
			held.rejected = append(held.rejected, digest(entry.GetOversized().GetSha256()))
		} else {
			held.rejected = append(held.rejected, text)
		}
		keys[s.GetKey()] = held
	}
	for s, err := range r.Submissions {
		if err != nil {
			return err
		}
		held, key, text := keys[s.GetKey()], reason.Quote(s.GetKey()), textDigest(s.GetObservation())
		setAside := held.explanation == digest{} && (redacted || slices.Contains(held.rejected, text) || slices.Contains(held.rejected, submission.Fingerprint(s)))
		switch {
		case held.fields == digest{}:
			return mismatch("the run lacks the sample %s", key)
		case held.fields != fieldsDigest(s):
			return mismatch("the run's verdicts on the sample %s are not the source's", key)
		case held.explanation != text && !setAside:
			return mismatch("the run's rationale for the sample %s is not the source's", key)
		}
		delete(keys, s.GetKey())
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if keys[key].fields != (digest{}) {
			return mismatch("the run has a sample that the source lacks, under the key %s", reason.Quote(key))
		}
	}
	return nil
}
