package ledger

import (
	"context"
	"crypto/sha256"
	"errors"
	"math"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

const (
	// The terms of entries are stored once storeAfter entries lack them, so appends pay little for the
	// index, and a new process has few entries to read.
	storeAfter = 64
	// recentEntries bounds the entries whose terms are kept in memory, and those of one transaction.
	recentEntries = 1024
	// decodedBytes bounds the leaves that are kept decoded.
	decodedBytes = 128 << 10
	// LookupBytes is about the most memory that a Lookup takes.
	LookupBytes = 1 << 20
	// progress is the term of each entry up to which all terms are stored. No scheme gives it.
	progress = ""
)

// A Scheme says how the entries of a log are read and looked up.
type Scheme[T any] struct {
	// Name must change whenever Terms does, so that stored terms are made again.
	Name   string
	Decode func(*pb.Entry) T
	// Terms returns what an entry is found by. It may read the entries before it.
	Terms func(entry T, earlier func(index uint64) (T, error)) ([]string, error)
}

// A Lookup finds the entries of one log by their terms, in a time that does not grow with the log. Its
// index follows from the entries alone, and is made when it is first needed, so it serves a log that any
// release or replica wrote or imported. The newest entries' terms are in memory, and the rest in the store.
type Lookup[T any] struct {
	ledger *Ledger
	terms  store.Terms
	scheme Scheme[T]
	id     string

	// advancing guards the next four, and is held while entries are added.
	advancing sync.Mutex
	head      store.Head // the latest that was seen
	read      uint64     // the number of first entries whose terms are known
	stored    uint64     // the number of first entries whose terms are in the store
	unstored  []store.Posting

	mu sync.Mutex
	// recent has the terms of every entry that was read, from the index recentFrom on.
	recent     map[string][]uint64
	recentFrom uint64
	decoded    map[uint64]T
	bytes      int
}

// NewLookup returns a lookup in the log with that id. It reads nothing yet.
func NewLookup[T any](l *Ledger, terms store.Terms, scheme Scheme[T], id string) *Lookup[T] {
	return &Lookup[T]{ledger: l, terms: terms, scheme: scheme, id: id, recent: map[string][]uint64{}, decoded: map[uint64]T{}}
}

// A View is a log's first entries, for the length of one call.
type View[T any] struct {
	lookup *Lookup[T]
	ctx    context.Context
	size   uint64
}

// At returns a view of the log as it is given.
func (x *Lookup[T]) At(ctx context.Context, log Log) (View[T], error) {
	x.advancing.Lock()
	defer x.advancing.Unlock()
	return View[T]{x, ctx, log.Size}, x.advance(ctx, log)
}

// Appended takes in an entry that the caller has just appended, which saves reading it back.
func (x *Lookup[T]) Appended(ctx context.Context, before, after Log, entry *pb.Entry) {
	x.advancing.Lock()
	defer x.advancing.Unlock()
	if x.head.Checkpoint == before.Checkpoint && x.read == before.Size && x.add(ctx, entry, proto.Size(entry)) == nil {
		x.head = after.Head
	}
}

func (x *Lookup[T]) advance(ctx context.Context, log Log) (err error) {
	if log.Size < x.head.Size {
		// Another call has seen more of the log, or the database has lost entries. Ask again.
		if log, err = x.ledger.Log(ctx, x.id); err != nil {
			return err
		}
	}
	if extends, err := x.ledger.extends(ctx, log, x.head); err != nil {
		return err
	} else if !extends {
		// The database has lost entries that were acknowledged, which may have been executions.
		if err := x.ledger.logs.Freeze(ctx, x.id); err != nil {
			return err
		}
		x.restart(0)
	}
	if x.head = log.Head; log.Size-x.read > storeAfter { // Another process may have done the work.
		last, err := x.terms.LastWithTerm(ctx, x.hash(progress), log.Size)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if err == nil && last >= x.read {
			x.restart(last + 1)
		}
	}
	for stored, err := range x.ledger.Entries(ctx, x.id, x.read, log.Size, false) {
		if err != nil {
			return err
		}
		entry, _, err := submission.DecodeEntry(stored)
		if err != nil {
			return damaged(err)
		}
		if err := x.add(ctx, entry, len(stored.GetLeaf())); err != nil {
			return err
		}
		if x.read%recentEntries == 0 {
			x.store(ctx)
		}
	}
	if x.read-x.stored >= storeAfter {
		x.store(ctx)
	}
	return nil
}

// restart drops all that is in memory, and goes on from an index up to which the terms are stored.
func (x *Lookup[T]) restart(from uint64) {
	x.read, x.stored, x.unstored = from, from, nil
	x.mu.Lock()
	defer x.mu.Unlock()
	x.recent, x.recentFrom, x.decoded, x.bytes = map[string][]uint64{}, from, map[uint64]T{}, 0
}

func (x *Lookup[T]) add(ctx context.Context, entry *pb.Entry, bytes int) error {
	index, decoded := x.read, x.keep(x.read, entry, bytes)
	terms, err := x.scheme.Terms(decoded, View[T]{x, ctx, index}.Entry)
	if err != nil {
		return err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, term := range terms {
		if have := x.recent[term]; len(have) == 0 || have[len(have)-1] < index {
			x.recent[term] = append(have, index)
			x.unstored = append(x.unstored, store.Posting{Term: x.hash(term), Entry: index})
		}
	}
	x.read++
	return nil
}

// store saves the terms that have been read. If the store takes no writes, they stay in memory.
func (x *Lookup[T]) store(ctx context.Context) {
	if x.terms.AddTerms(ctx, append(x.unstored, store.Posting{Term: x.hash(progress), Entry: x.read - 1})) != nil {
		return
	}
	x.stored, x.unstored = x.read, nil
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.read-x.recentFrom >= recentEntries {
		x.recent, x.recentFrom = map[string][]uint64{}, x.read
	}
}

func (x *Lookup[T]) keep(index uint64, entry *pb.Entry, bytes int) T {
	decoded := x.scheme.Decode(entry)
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.bytes += bytes; x.bytes > decodedBytes {
		x.decoded, x.bytes = map[uint64]T{}, bytes
	}
	x.decoded[index] = decoded
	return decoded
}

func (x *Lookup[T]) hash(term string) store.Term {
	sum := sha256.Sum256([]byte(x.id + "\x00" + x.scheme.Name + "\x00" + term))
	return store.Term(sum[:])
}

// Size returns the number of entries in view.
func (v View[T]) Size() uint64 { return v.size }

// Entry returns an entry in view. It is shared, so it must not be changed.
func (v View[T]) Entry(index uint64) (T, error) {
	x := v.lookup
	x.mu.Lock()
	decoded, ok := x.decoded[index]
	x.mu.Unlock()
	if ok {
		return decoded, nil
	}
	for stored, err := range x.ledger.Entries(v.ctx, x.id, index, index+1, false) {
		if err != nil {
			return decoded, err
		}
		entry, _, err := submission.DecodeEntry(stored)
		if err != nil {
			return decoded, damaged(err)
		}
		decoded = x.keep(index, entry, len(stored.GetLeaf()))
	}
	return decoded, nil
}

// inMemory returns the recent entries in view that have a term, and the index from which that is all of them.
func (v View[T]) inMemory(term string) (indexes []uint64, from uint64) {
	v.lookup.mu.Lock()
	defer v.lookup.mu.Unlock()
	indexes = v.lookup.recent[term]
	end, _ := slices.BinarySearch(indexes, v.size)
	return indexes[:end], min(v.lookup.recentFrom, v.size)
}

// First returns, in order, up to limit entries that have a term and come after an index.
func (v View[T]) First(term string, after uint64, limit int) (found []uint64, err error) {
	recent, from := v.inMemory(term)
	if after+1 < from {
		if found, err = v.lookup.terms.FirstWithTerm(v.ctx, v.lookup.hash(term), after+1, from, min(limit, math.MaxInt32)); err != nil {
			return nil, err
		}
	}
	start, _ := slices.BinarySearch(recent, after+1)
	recent = recent[start:]
	return append(found, recent[:min(len(recent), limit-len(found))]...), nil
}

// Last returns the last entry that has a term, or 0 if none after the first does.
func (v View[T]) Last(term string) (uint64, error) {
	recent, from := v.inMemory(term)
	if len(recent) > 0 {
		return recent[len(recent)-1], nil
	} else if from == 0 {
		return 0, nil
	}
	last, err := v.lookup.terms.LastWithTerm(v.ctx, v.lookup.hash(term), from)
	if errors.Is(err, store.ErrNotFound) {
		return 0, nil
	}
	return last, err
}
