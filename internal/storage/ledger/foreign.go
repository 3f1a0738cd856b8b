package ledger

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"time"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Foreign is what Import takes from another server's log.
type Foreign struct {
	// Entries yields the entries after those that are here already, up to the checkpoint's size. It
	// runs inside a transaction, perhaps more than once, so it should read from memory or a local
	// file, and must not use the store. An entry's bytes may be reused once it has been yielded.
	Entries iter.Seq2[*pb.LogEntry, error]
	// Checkpoint is kept verbatim. Its signature is for the caller to check.
	Checkpoint string
	// Provenance replaces that of the log's head.
	Provenance []byte
}

// Import adds another server's entries to an imported log, all of them or none, if the log then has
// the checkpoint's origin, size and root, and each text that is present matches its leaf. A log of
// size zero is created, and needs its FirstLeaf. It yields store.ErrConflict as Append does.
func (l *Ledger) Import(ctx context.Context, log Log, foreign Foreign) (Log, error) {
	want, err := checkpoint.Parse(foreign.Checkpoint)
	switch {
	case err != nil:
		return Log{}, fmt.Errorf("%w: %w", ErrMismatch, err)
	case log.Size > 0 && !log.Imported:
		return Log{}, fmt.Errorf("%s is this server's own log, and cannot take another's entries", log.ID)
	case want.Origin != log.Origin || want.Size == 0:
		return Log{}, fmt.Errorf("%w: it is for %s at size %d, and the log is %s", ErrMismatch, want.Origin, want.Size, log.Origin)
	case log.Sealed:
		return Log{}, ErrSealed
	}
	var head store.Head
	write := func(add func(store.Segment) error) (store.Head, error) {
		b := newBatch(log.Head)
		for entry, err := range foreign.Entries {
			if err == nil {
				err = b.addForeign(entry, log.FirstLeaf)
			}
			if err == nil {
				err = b.drain(add)
			}
			if err != nil {
				return store.Head{}, err
			}
		}
		if b.err != nil {
			return store.Head{}, b.err
		}
		if b.tree.Size() != want.Size || b.tree.Root() != want.Root {
			return store.Head{}, fmt.Errorf("%w: they give root %s at size %d, and it has %s at size %d", ErrMismatch, b.tree.Root(), b.tree.Size(), want.Root, want.Size)
		}
		head = b.finish(foreign.Checkpoint)
		head.Provenance = foreign.Provenance
		return head, b.drain(add)
	}
	if log.Size == 0 {
		log.Imported, log.Ordinal, log.CreatedAt = true, 0, time.Now().UTC().Truncate(time.Microsecond)
		err = l.logs.CreateLog(ctx, log.Log, write)
	} else {
		err = l.logs.Append(ctx, log.Log, log.Head, write)
	}
	if err != nil {
		return Log{}, err
	}
	l.wake(log.ID)
	return Log{log.Log, head}, nil
}

func (b *batch) addForeign(stored *pb.LogEntry, firstLeaf []byte) error {
	if b.err != nil {
		return b.err
	}
	index := b.tree.Size()
	entry, _, err := submission.CheckEntry(stored, index)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrMismatch, err)
	case b.sealed:
		return fmt.Errorf("%w: entry %d follows the seal", ErrMismatch, index)
	case index == 0 && !bytes.Equal(stored.GetLeaf(), firstLeaf):
		return fmt.Errorf("%w: entry 0 is not the run's declaration", ErrMismatch)
	}
	b.add(stored.GetLeaf(), stored.GetSalt(), stored.GetText(), markOf(entry.GetSubmission()))
	b.sealed = entry.GetSeal() != nil
	return nil
}
