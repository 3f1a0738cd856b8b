// Package runner fills a run's open slots with a model's answers. Each answer is stored as it arrives,
// so the run itself is all the state that resuming needs.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/provider"
)

// MaxFailures is the number of failed calls in a row at which a Runner gives up.
const MaxFailures = 12

// ErrFailing means that MaxFailures was reached.
var ErrFailing = fmt.Errorf("%d calls in a row failed", MaxFailures)

// Runner joins a model to a run.
type Runner struct {
	// Ask is as provider.Model.Ask.
	Ask func(context.Context, *pb.Trial) (*pb.Answer, error)
	// Store submits to the run, and returns once the submission is on disk.
	Store func(context.Context, *pb.Submission) (*pb.SubmissionResult, error)
	// Stored is told of each submission stored, one at a time.
	Stored      func(*pb.Submission, *pb.SubmissionResult)
	Concurrency int
}

// Fill asks once for each slot, first those that have failed least, so that trials which always fail
// never keep the rest from their turn. It stops early when ctx ends, when the run cannot be written,
// or when calls keep failing, and returns why, having stored the answers that were under way.
func (r *Runner) Fill(ctx context.Context, slots []*pb.OpenSlot, trials map[string]*pb.Trial) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		group    errgroup.Group
		mu       sync.Mutex
		failures int
	)
	group.SetLimit(r.Concurrency)
	for _, open := range slices.SortedStableFunc(slices.Values(slots), func(a, b *pb.OpenSlot) int { return cmp.Compare(a.GetAttempts(), b.GetAttempts()) }) {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			s := &pb.Submission{Target: &pb.Submission_Slot{Slot: open.GetSlot()}, Attempt: open.GetAttempts()}
			answer, err := r.Ask(ctx, trials[open.GetSlot().GetTrialId()])
			failure, failed := errors.AsType[*provider.Error](err)
			switch {
			case failed:
				s.Content = &pb.Submission_Failure{Failure: &pb.Failure{Message: failure.Message}}
			case err != nil:
				return nil // Stopped before anything was paid for.
			default:
				s.Content = &pb.Submission_Answer{Answer: answer}
			}
			result, err := r.Store(context.WithoutCancel(ctx), s)
			if err != nil {
				stop(err)
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			r.Stored(s, result)
			switch failures++; {
			case !failed:
				failures = 0
			case failure.Hopeless:
				stop(failure)
			case failures >= MaxFailures:
				stop(ErrFailing)
			}
			return nil
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}
