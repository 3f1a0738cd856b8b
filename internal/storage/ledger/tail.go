package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"sync"
	"time"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/storage/groupcommit"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// tail is what this process knows of the end of a run. It may be behind the store, which then
// refuses the append that was based on it.
type tail struct {
	ledger *Ledger
	queue  *groupcommit.Queue[*job]

	mu    sync.Mutex
	log   Log
	index index
}

func (l *Ledger) tail(id string) *tail {
	t, _ := l.tails.Get(context.Background(), id, func() (*tail, error) {
		t := &tail{ledger: l, log: Log{Log: store.Log{ID: id}}, index: newIndex()}
		t.queue = groupcommit.New(t.submitGroup)
		return t, nil
	})
	return t
}

// catchUp brings the index up to the store's head.
func (t *tail) catchUp(ctx context.Context) error {
	now, err := t.ledger.Log(ctx, t.log.ID)
	if err != nil {
		return err
	}
	extends, err := t.ledger.extends(ctx, now, t.log.Head)
	if err != nil {
		return err
	}
	if !extends {
		// The database has lost entries that were acknowledged, as after a failover to a standby
		// that lagged. Going on from here would sign a second history.
		if err := t.ledger.logs.Freeze(ctx, now.ID); err != nil {
			return err
		}
		now.Frozen, t.log.Head, t.index = !now.Imported, store.Head{}, newIndex()
	}
	for segment, err := range t.ledger.segments(ctx, now.ID, t.log.Size, now.Size, store.Marks) {
		if err == nil && len(segment.Marks) != segment.Count*markSize {
			err = fmt.Errorf("%w: the marks of entries %d to %d", ErrDamaged, segment.First, segment.End()-1)
		}
		if err != nil {
			t.log.Head, t.index = store.Head{}, newIndex()
			return err
		}
		for i := range segment.Count {
			m := readMark(segment.Marks[i*markSize:])
			t.index.apply(change{m, t.index.targets[m.target]}, uint32(segment.First)+uint32(i))
		}
	}
	t.log = now
	return nil
}

// extends reports whether the stored log still starts with the tree of an earlier head.
func (l *Ledger) extends(ctx context.Context, now Log, old store.Head) (bool, error) {
	if old.Size == 0 || now.Size <= old.Size {
		return old.Size == 0 || now.Size == old.Size && bytes.Equal(now.Frontier, old.Frontier), nil
	}
	next, err := l.segmentAt(ctx, now.ID, old.Size, store.Tree)
	return next.First == old.Size && bytes.Equal(next.Frontier, old.Frontier), err
}

// untilOrdered repeats an append, after catching up, for as long as other replicas come first.
func (t *tail) untilOrdered(ctx context.Context, try func() error) error {
	for losses := 0; ; losses++ {
		err := try()
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(1 + time.Duration(min(losses, 10))*time.Millisecond)):
		}
		if err := t.catchUp(ctx); err != nil {
			return err
		}
	}
}

// SlotsOpenError says that a run was not sealed because this many slots are open.
type SlotsOpenError uint64

func (e SlotsOpenError) Error() string { return fmt.Sprintf("%d slots are open", uint64(e)) }

// Seal ends a run that has that many slots, unless it is sealed already. With slots open it yields a
// SlotsOpenError, unless told to abandon them.
func (l *Ledger) Seal(ctx context.Context, id string, slots uint64, abandon bool) (Log, error) {
	t := l.tail(id)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.catchUp(ctx); err != nil {
		return Log{}, err
	}
	err := t.untilOrdered(ctx, func() error {
		if err := t.log.CheckOpen(); err != nil {
			if t.log.Sealed {
				return nil
			}
			return err
		}
		open := slots - min(slots, t.index.filled)
		if open > 0 && !abandon {
			return SlotsOpenError(open)
		}
		sealed, err := l.Append(ctx, t.log, &pb.Entry{Body: &pb.Entry_Seal{Seal: &pb.Seal{AbandonedSlots: open}}})
		if err == nil {
			t.log = sealed
		}
		return err
	})
	return t.log, err
}

// OpenSlots returns the first of the given slots, as trial ids and repetitions, that nothing fills,
// up to a limit.
func (l *Ledger) OpenSlots(ctx context.Context, id string, slots iter.Seq2[string, uint32], limit int) ([]*pb.OpenSlot, error) {
	t := l.tail(id)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.catchUp(ctx); err != nil {
		return nil, err
	}
	var open []*pb.OpenSlot
	for trialID, repetition := range slots {
		if len(open) == limit {
			break
		}
		if now := t.index.targets[slotTarget(trialID, repetition)]; now.filledBy == 0 {
			open = append(open, &pb.OpenSlot{Slot: &pb.Slot{TrialId: trialID, Repetition: repetition}, Attempts: now.attempts})
		}
	}
	return open, nil
}
