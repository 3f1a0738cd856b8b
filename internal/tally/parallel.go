package tally

import (
	"context"
	"iter"
	"runtime"

	"github.com/evidex-protocol/evidex/internal/answerfile"
)

// A batch ends at whichever limit comes first, which bounds the memory in flight.
const (
	batchItems = 128
	batchBytes = 1 << 20
)

// inParallel calls work on all processors, and use on the calling goroutine in the order of the items.
func inParallel[T any](ctx context.Context, items iter.Seq2[answerfile.Item, error], work func(answerfile.Item) T, use func(*T) error) error {
	var flying []chan []T
	launch := func(batch []answerfile.Item) {
		done := make(chan []T, 1)
		flying = append(flying, done)
		go func() {
			results := make([]T, len(batch))
			for i, item := range batch {
				results[i] = work(item)
			}
			done <- results
		}()
	}
	drain := func(leave int) error {
		for ; len(flying) > leave; flying = flying[1:] {
			results := <-flying[0]
			for i := range results {
				if err := use(&results[i]); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	}

	batch, size := make([]answerfile.Item, 0, batchItems), 0
	for item, err := range items {
		if err != nil {
			return err
		}
		if batch, size = append(batch, item), size+item.Size(); len(batch) < batchItems && size < batchBytes {
			continue
		}
		launch(batch)
		batch, size = make([]answerfile.Item, 0, batchItems), 0
		if err := drain(2 * runtime.GOMAXPROCS(0)); err != nil {
			return err
		}
	}
	launch(batch)
	return drain(0)
}
