package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/chat"
)

// fake is a run of numbered trials.
type fake struct {
	Runner
	slots  []*pb.OpenSlot
	trials map[string]*pb.Trial
	stored []*pb.Submission
}

func newFake(slots, concurrency int, ask func(ctx context.Context, n int) (*pb.Answer, error)) *fake {
	f := &fake{trials: map[string]*pb.Trial{}}
	for n := range slots {
		id := strconv.Itoa(n)
		f.slots, f.trials[id] = append(f.slots, &pb.OpenSlot{Slot: &pb.Slot{TrialId: id}}), &pb.Trial{TrialId: id}
	}
	f.Concurrency = concurrency
	f.Ask = func(ctx context.Context, t *pb.Trial) (*pb.Answer, map[string]string, error) {
		n, _ := strconv.Atoi(t.GetTrialId())
		answer, err := ask(ctx, n)
		return answer, map[string]string{"trial": t.GetTrialId()}, err
	}
	f.Store = func(ctx context.Context, _ *pb.Submission) (*pb.SubmissionResult, error) { return nil, ctx.Err() }
	f.Stored = func(s *pb.Submission, _ *pb.SubmissionResult) { f.stored = append(f.stored, s) }
	return f
}

func (f *fake) run(ctx context.Context) error { return f.Fill(ctx, f.slots, f.trials) }

func from(model string) *pb.Answer { return &pb.Answer{Generation: &pb.Generation{Model: model}} }

func TestSlotsThatFailedLeastGoFirst(t *testing.T) {
	f := newFake(4, 1, func(context.Context, int) (*pb.Answer, error) { return from(""), nil })
	f.slots[0].Attempts, f.slots[2].Attempts = 3, 1
	err := f.run(t.Context())
	var got []string
	for _, s := range f.stored {
		got = append(got, fmt.Sprintf("%s:%d:%s", s.GetSlot().GetTrialId(), s.GetAttempt(), s.GetLabels()["trial"]))
	}
	if want := []string{"1:0:1", "3:0:3", "2:1:2", "0:3:0"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestWhenARunStops(t *testing.T) {
	wrongKey, noCredit, busy := &chat.Fault{Kind: chat.Misdirected}, &chat.Fault{Kind: chat.Exhausted}, &chat.Fault{Kind: chat.Passing}
	for name, test := range map[string]struct {
		fault  error
		fails  func(n int) bool
		stored int
		want   error
	}{
		"a wrong key":           {wrongKey, func(n int) bool { return n == 2 }, 3, wrongKey},
		"no credit":             {noCredit, func(n int) bool { return n >= 5 }, 6, noCredit},
		"failures in a row":     {busy, func(n int) bool { return n > 0 }, 1 + MaxFailures, ErrFailing},
		"failures now and then": {busy, func(n int) bool { return n%MaxFailures > 0 }, 40, nil},
	} {
		f := newFake(40, 1, func(_ context.Context, n int) (*pb.Answer, error) {
			if test.fails(n) {
				return nil, test.fault
			}
			return from(""), nil
		})
		if err := f.run(t.Context()); !errors.Is(err, test.want) || len(f.stored) != test.stored || f.stored[len(f.stored)-1].GetFailure() == nil {
			t.Errorf("%s: got %v after %d submissions, want %v after %d, the last a failure", name, err, len(f.stored), test.want, test.stored)
		}
	}
}

func TestAReplyFromAnotherModelIsAFailure(t *testing.T) {
	for earlier, stored := range map[string]int{"": 4, "heron": 2} {
		f := newFake(9, 1, func(_ context.Context, n int) (*pb.Answer, error) {
			return from([]string{"", "otter", "", "heron"}[n]), nil
		})
		f.Model = earlier
		err := f.run(t.Context())
		why := f.stored[len(f.stored)-1].GetFailure().GetMessage()
		if !errors.Is(err, ErrOtherModel) || len(f.stored) != stored || !strings.Contains(why, "otter") || !strings.Contains(why, "heron") {
			t.Errorf("after %q: got %v, and %d submissions that end with %q", earlier, err, len(f.stored), why)
		}
	}
}

func TestAnInterruptKeepsWhatWasPaidForAndRecordsNoFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var calls atomic.Int32
		f := newFake(9, 4, func(ctx context.Context, n int) (*pb.Answer, error) {
			calls.Add(1)
			if <-ctx.Done(); n%2 == 0 {
				return from(""), nil
			}
			return nil, ctx.Err()
		})
		err := f.run(ctx)
		if !errors.Is(err, context.DeadlineExceeded) || calls.Load() != 4 || len(f.stored) != 2 || f.stored[0].GetAnswer() == nil || f.stored[1].GetAnswer() == nil {
			t.Errorf("got %v after %d calls, with %v; want 4 calls and 2 answers", err, calls.Load(), f.stored)
		}
	})
}

func TestAStoreThatFailsStopsTheCalls(t *testing.T) {
	var calls int
	f := newFake(9, 1, func(context.Context, int) (*pb.Answer, error) {
		calls++
		return from(""), nil
	})
	full := errors.New("the disk is full")
	f.Store = func(context.Context, *pb.Submission) (*pb.SubmissionResult, error) { return nil, full }
	if err := f.run(t.Context()); !errors.Is(err, full) || calls != 1 || f.stored != nil {
		t.Errorf("got %v after %d calls, with %v", err, calls, f.stored)
	}
}
