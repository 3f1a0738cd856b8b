package ledger

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"golang.org/x/mod/sumdb/tlog"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Entries yields a log's entries from one index up to another, which the log must have reached. It
// holds no connection between entries, so a slow reader delays nobody.
func (l *Ledger) Entries(ctx context.Context, id string, from, to uint64, withText bool) iter.Seq2[*pb.LogEntry, error] {
	parts := store.Leaves
	if withText {
		parts |= store.Texts
	}
	return func(yield func(*pb.LogEntry, error) bool) {
		for segment, err := range l.segments(ctx, id, from, to, parts) {
			var entries []*pb.LogEntry
			if err == nil {
				entries, err = decodeSegment(segment, withText)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, entry := range entries {
				if index := entry.GetIndex(); index >= from && index < to && !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// segments yields the segments that hold the entries from one index up to another. It fetches more
// at a time while they are small, as those of single submissions are.
func (l *Ledger) segments(ctx context.Context, id string, from, to uint64, parts store.Parts) iter.Seq2[store.Segment, error] {
	return func(yield func(store.Segment, error) bool) {
		for next, limit := from, 1; next < to; {
			fetched, err := l.logs.Segments(ctx, id, next, limit, parts)
			err = cmp.Or(err, ctx.Err()) // SQLite does not look at the context.
			if err == nil && len(fetched) == 0 {
				err = missing(next)
			}
			if err != nil {
				yield(store.Segment{}, err)
				return
			}
			bytes := 0
			for _, s := range fetched {
				if s.First > next || s.End() <= next || s.First < next && next != from {
					yield(store.Segment{}, missing(next))
					return
				}
				if next = s.End(); !yield(s, nil) || next >= to {
					return
				}
				bytes += len(s.Hashes) + len(s.Marks) + len(s.Leaves) + len(s.Texts)
			}
			limit = max(1, min(2*limit, 32, limit*segmentBytes/(bytes+1)))
		}
	}
}

func missing(index uint64) error { return fmt.Errorf("%w: entry %d is missing", ErrDamaged, index) }

func (l *Ledger) segmentAt(ctx context.Context, id string, index uint64, parts store.Parts) (store.Segment, error) {
	for segment, err := range l.segments(ctx, id, index, index+1, parts) {
		return segment, err
	}
	return store.Segment{}, missing(index)
}

// Root returns the root of a log's first size entries. The log must have reached that size.
func (l *Ledger) Root(ctx context.Context, id string, size uint64) (checkpoint.Hash, error) {
	return tlog.TreeHash(int64(size), l.nodes(ctx, id))
}

// InclusionProof proves that an entry is in the tree of a size that the log has reached.
func (l *Ledger) InclusionProof(ctx context.Context, id string, index, size uint64) ([][]byte, error) {
	proof, err := tlog.ProveRecord(int64(size), int64(index), l.nodes(ctx, id))
	return toBytes(proof), err
}

// ConsistencyProof proves that the tree of a size that the log has reached extends a smaller one.
func (l *Ledger) ConsistencyProof(ctx context.Context, id string, oldSize, newSize uint64) ([][]byte, error) {
	proof, err := tlog.ProveTree(int64(newSize), int64(oldSize), l.nodes(ctx, id))
	return toBytes(proof), err
}

func toBytes(hashes []checkpoint.Hash) [][]byte {
	proof := make([][]byte, len(hashes))
	for i := range hashes {
		proof[i] = hashes[i][:]
	}
	return proof
}

// nodes computes inner nodes rather than storing them: any node follows from the frontier and the
// leaf hashes of the one segment that holds its last leaf.
func (l *Ledger) nodes(ctx context.Context, id string) tlog.HashReaderFunc {
	return func(indexes []int64) ([]tlog.Hash, error) {
		var segment store.Segment
		hashes := make([]tlog.Hash, len(indexes))
		for i, stored := range indexes {
			level, n := tlog.SplitStoredHashIndex(stored)
			last := uint64(n+1)<<level - 1
			var err error
			if last < segment.First || last >= segment.End() {
				if segment, err = l.segmentAt(ctx, id, last, store.Tree); err != nil {
					return nil, err
				}
			}
			tree, err := checkpoint.ResumeTree(segment.First, segment.Frontier)
			if err != nil || len(segment.Hashes) != segment.Count*tlog.HashSize {
				return nil, fmt.Errorf("%w: the hashes of entries %d to %d", ErrDamaged, segment.First, segment.End()-1)
			}
			for tree.Size() < last {
				tree.Add(leafHash(segment, tree.Size()))
			}
			hashes[i] = tree.Complete(level, leafHash(segment, last))
		}
		return hashes, nil
	}
}

func leafHash(s store.Segment, index uint64) checkpoint.Hash {
	return checkpoint.Hash(s.Hashes[(index-s.First)*tlog.HashSize:])
}
