// Package ledger keeps each run as a Merkle log in a store: it turns entries into leaves, finds
// duplicates and conflicts, signs checkpoints and gives proofs. Its caller checks access.
//
// What a Ledger holds in memory is only a cache. The store orders all appends, so any number of
// ledgers with listed keys can share one.
package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/sumdb/note"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/cache"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// The errors that callers act on, besides the store's. Returned errors wrap them.
var (
	// ErrSealed means that the log ends in a seal.
	ErrSealed = errors.New("the run is sealed")
	// ErrFrozen means that the log may have gone on elsewhere, so that appending here could fork it.
	ErrFrozen = errors.New("the run is frozen")
	// ErrImported means that the log is another server's.
	ErrImported = errors.New("the run is imported")
	// ErrMismatch means that the entries given to Import are not those that the checkpoint covers.
	ErrMismatch = errors.New("the entries do not match their checkpoint")
	// ErrDamaged means that what the store holds is not what a ledger wrote.
	ErrDamaged = errors.New("the stored log is damaged")
)

// Ledger reads and extends the logs of one store.
type Ledger struct {
	logs  store.Logs
	key   note.Signer
	tails *cache.Cache[string, *tail]

	mu      sync.Mutex
	waiters map[string]map[chan struct{}]bool
}

// New returns a ledger that signs with key, whose name is the log name.
func New(logs store.Logs, key note.Signer) *Ledger {
	return &Ledger{logs: logs, key: key, tails: cache.New[string, *tail](time.Minute), waiters: map[string]map[chan struct{}]bool{}}
}

// Log is a log as it stood at one moment.
type Log struct {
	store.Log
	store.Head
}

// NewID returns a random id for a log, and the origin of its checkpoints.
func (l *Ledger) NewID() (id, origin string) {
	id = strings.ToLower(rand.Text())
	return id, l.key.Name() + "/" + id
}

// Log returns a log as it stands now.
func (l *Ledger) Log(ctx context.Context, id string) (Log, error) {
	log, head, err := l.logs.Log(ctx, id)
	return Log{log, head}, err
}

// Create starts a log with its first entry, filling in the entry's index and time and the log's
// CreatedAt and FirstLeaf. It yields store.ErrConflict if the request id or ordinal is taken.
func (l *Ledger) Create(ctx context.Context, log store.Log, first *pb.Entry) (Log, error) {
	b := newBatch(store.Head{})
	leaf, err := b.addEntry(first)
	if err != nil {
		return Log{}, err
	}
	log.CreatedAt, log.FirstLeaf = b.now, leaf
	head, err := b.sign(log.Origin, l.key)
	if err != nil {
		return Log{}, err
	}
	return Log{log, head}, l.logs.CreateLog(ctx, log, b.writer(head))
}

// Append adds entries that have no free text, filling in their indexes and times, and returns once
// they are on disk. It adds all of them if the log still stands as given, on any replica, and
// otherwise none: the error is then store.ErrConflict. So a decision that was based on the log's
// entries takes effect at most once.
func (l *Ledger) Append(ctx context.Context, log Log, entries ...*pb.Entry) (Log, error) {
	if err := log.CheckOpen(); err != nil || len(entries) == 0 {
		return log, err
	}
	b := newBatch(log.Head)
	for _, entry := range entries {
		if _, err := b.addEntry(entry); err != nil {
			return Log{}, err
		}
	}
	head, err := l.commit(ctx, log, b)
	return Log{log.Log, head}, err
}

// CheckOpen returns why this server cannot append entries of its own to the log, or nil.
func (log Log) CheckOpen() error {
	switch {
	case log.Imported:
		return ErrImported
	case log.Sealed:
		return ErrSealed
	case log.Frozen:
		return ErrFrozen
	}
	return nil
}

func (l *Ledger) commit(ctx context.Context, log Log, b *batch) (store.Head, error) {
	head, err := b.sign(log.Origin, l.key)
	if err == nil {
		err = l.logs.Append(ctx, log.Log, log.Head, b.writer(head))
	}
	if err != nil {
		return store.Head{}, err
	}
	l.wake(log.ID)
	return head, nil
}

// addEntry returns the leaf that it made of the entry.
func (b *batch) addEntry(entry *pb.Entry) ([]byte, error) {
	if b.err != nil {
		return nil, b.err
	}
	if b.sealed {
		return nil, ErrSealed
	}
	entry.Index, entry.RecordedAt = b.tree.Size(), timestamppb.New(b.now)
	leaf, err := proto.MarshalOptions{Deterministic: true}.Marshal(entry)
	if err != nil {
		return nil, err
	}
	b.add(leaf, nil, nil, markOf(entry.GetSubmission()))
	b.sealed = entry.GetSeal() != nil
	return leaf, nil
}

// Watch returns a channel that is ready whenever this ledger has appended to the log since it was
// last read, and a function that ends the watch. Another replica's appends are seen only by asking
// the store.
func (l *Ledger) Watch(id string) (appended <-chan struct{}, stop func()) {
	ready := make(chan struct{}, 1)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiters[id] == nil {
		l.waiters[id] = map[chan struct{}]bool{}
	}
	l.waiters[id][ready] = true
	return ready, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if delete(l.waiters[id], ready); len(l.waiters[id]) == 0 {
			delete(l.waiters, id)
		}
	}
}

func (l *Ledger) wake(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ready := range l.waiters[id] {
		select {
		case ready <- struct{}{}:
		default:
		}
	}
}
