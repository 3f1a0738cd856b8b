package offline

import (
	"cmp"
	"context"
	"iter"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/parallel"
	"github.com/evidex-protocol/evidex/internal/collect/convert"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

// Graded returns the run that a lab's own results would make on a server. It gives entered each entry, in
// order, and tell each outcome.
func Graded(ctx context.Context, source *convert.Run, entered func(uint64, submission.Judged), tell func(convert.Outcome)) (*graded.Run, error) {
	declaration, err := runkind.Declare(source.Request)
	if err != nil {
		return nil, err
	}
	run, err := graded.New(declaration)
	if err != nil {
		return nil, err
	}
	rules := submission.Rules{Versions: declaration.GetVersions()}
	// A source yields each key once, so no verdict depends on an earlier one.
	sink := func(submissions iter.Seq[*pb.Submission]) iter.Seq2[*pb.SubmissionResult, error] {
		return func(yield func(*pb.SubmissionResult, error) bool) {
			size := func(s *pb.Submission) int { return len(s.GetObservation().GetExplanation()) }
			for j := range parallel.Each(submissions, size, rules.Judge) {
				index := run.Size()
				entered(index, *j)
				result := &pb.SubmissionResult{Verdict: j.Record.GetVerdict(), Index: index, Rejection: j.Text.GetRejection()}
				if !yield(result, cmp.Or(run.Prepare(j.Record)(index), ctx.Err())) {
					return
				}
			}
		}
	}
	return run, source.Send(sink, tell)
}
