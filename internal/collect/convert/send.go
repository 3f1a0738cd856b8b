package convert

import (
	"iter"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// A Sink takes submissions and yields their results, in order, as a client's SubmitAll does. It draws the
// submissions on the caller's goroutine.
type Sink func(iter.Seq[*pb.Submission]) iter.Seq2[*pb.SubmissionResult, error]

// An Outcome is what became of one submission.
type Outcome struct {
	*pb.SubmissionResult
	Submission *pb.Submission
	// Again is set if it was rejected, and its fields will be sent again without the rationale.
	Again bool
}

// Send gives the run's submissions to a sink, and tells of each. Where a rationale is rejected, the sample
// follows at the end without it. The rejected entry keeps the text, so neither is lost.
func (r *Run) Send(sink Sink, tell func(Outcome)) error {
	var again []*pb.Submission
	err := send(sink, r.Submissions, func(o Outcome) {
		fields := o.Submission.GetObservation()
		if o.Again = isAboutText(o.GetRejection()) && fields.Explanation != nil; o.Again {
			again = append(again, &pb.Submission{
				Target: o.Submission.GetTarget(), Labels: o.Submission.GetLabels(),
				Content: &pb.Submission_Observation{Observation: observation.WithExplanation(fields, nil)},
			})
		}
		tell(o)
	})
	if err != nil || len(again) == 0 {
		return err
	}
	return send(sink, func(yield func(*pb.Submission, error) bool) {
		for _, s := range again {
			if !yield(s, nil) {
				return
			}
		}
	}, tell)
}

func isAboutText(r *pb.Rejection) bool {
	return r.GetReason() == reason.TextOverridesField || r.GetReason() == reason.TooLarge
}

func send(sink Sink, submissions iter.Seq2[*pb.Submission, error], tell func(Outcome)) (readErr error) {
	var waiting []*pb.Submission
	for result, err := range sink(func(yield func(*pb.Submission) bool) {
		for s, err := range submissions {
			if readErr, waiting = err, append(waiting, s); err != nil || !yield(s) {
				return
			}
		}
	}) {
		if err != nil {
			return err
		}
		tell(Outcome{SubmissionResult: result, Submission: waiting[0]})
		waiting[0], waiting = nil, waiting[1:]
	}
	return readErr
}
