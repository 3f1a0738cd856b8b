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
	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

// MaxFailures is the number of failed calls in a row at which a Runner gives up.
const MaxFailures = 12

// Why Fill gives up, besides a *chat.Fault that no other trial would escape.
var (
	ErrFailing    = fmt.Errorf("%d calls in a row failed", MaxFailures)
	ErrOtherModel = errors.New("a run is of one model")
)

// Runner joins a model to a run.
type Runner struct {
	// Ask is as provider.Model.Ask.
	Ask func(context.Context, *pb.Trial) (*pb.Answer, map[string]string, error)
	// Store submits to the run, and returns once the submission is on disk.
	Store func(context.Context, *pb.Submission) (*pb.SubmissionResult, error)
	// Stored is told of each submission stored, one at a time.
	Stored      func(*pb.Submission, *pb.SubmissionResult)
	Concurrency int
	// Model is the model that the run's replies have named, if any has. A reply that names another
	// is stored as a failure.
	Model string

	mu       sync.Mutex
	failures int
}

// Fill asks once for each slot, first those that have failed least, so that trials which always fail
// never keep the rest from their turn. It stops early when ctx ends, when the run cannot be written,
// or when no more calls can succeed, and returns why, having stored the answers that were under way.
func (r *Runner) Fill(ctx context.Context, slots []*pb.OpenSlot, trials map[string]*pb.Trial) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group errgroup.Group
	group.SetLimit(r.Concurrency)
	for _, open := range slices.SortedStableFunc(slices.Values(slots), func(a, b *pb.OpenSlot) int { return cmp.Compare(a.GetAttempts(), b.GetAttempts()) }) {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil
			}
			err := r.fill(ctx, open, trials[open.GetSlot().GetTrialId()])
			if err != nil {
				stop(err)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}

// fill asks for one slot and stores what comes. An error means that the run must stop.
func (r *Runner) fill(ctx context.Context, open *pb.OpenSlot, t *pb.Trial) error {
	answer, labels, failure := r.Ask(ctx, t)
	if failure != nil && ctx.Err() != nil {
		return nil // The stop is the cause, and says nothing of the model.
	}
	if failure == nil {
		failure = r.checkModel(answer.GetGeneration().GetModel())
	}
	s := &pb.Submission{
		Target: &pb.Submission_Slot{Slot: open.GetSlot()}, Attempt: open.GetAttempts(),
		Content: &pb.Submission_Answer{Answer: answer}, Labels: labels,
	}
	if failure != nil {
		s.Content = &pb.Submission_Failure{Failure: &pb.Failure{Message: failure.Error()}}
	}
	result, err := r.Store(context.WithoutCancel(ctx), s)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Stored(s, result)
	fault, _ := errors.AsType[*chat.Fault](failure)
	switch r.failures++; {
	case failure == nil:
		r.failures = 0
	case fault == nil || fault.Kind == chat.Misdirected || fault.Kind == chat.Exhausted:
		return failure
	case r.failures >= MaxFailures:
		return ErrFailing
	}
	return nil
}

func (r *Runner) checkModel(named string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Model = cmp.Or(r.Model, named); named != "" && named != r.Model {
		return fmt.Errorf("the reply is from %.100q and earlier ones were from %.100q, but %w", named, r.Model, ErrOtherModel)
	}
	return nil
}
