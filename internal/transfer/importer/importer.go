// Package importer stores another lab's run as a read-only copy, or extends that copy. It verifies the
// whole run first, and refuses a fork, a rollback and a change of signer. docs/protocol/bundles.md has
// the rules. Who may see which run or suite is the server's decision, and not made here.
package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/spool"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/verify"
)

// A Destination is what an import needs of the server, acting for the principal that imports.
type Destination struct {
	Ledger *ledger.Ledger
	// SpoolDir and MaxBytes place and bound the file that holds the new entries, as in spool.New. The
	// file is compressed as the store is, so the same limit suits both.
	SpoolDir string
	MaxBytes int64
	// Trusts reports whether the operator trusts a public key.
	Trusts func(key string) (bool, error)
	// Reserve waits for a turn at verifying a run, and returns the function that ends it.
	Reserve func(context.Context) (release func(), err error)
	// Suite returns the principal's own suite of that digest, and PutSuite stores one as its own.
	Suite    func(ctx context.Context, digest string) (*suite.Suite, error)
	PutSuite func(context.Context, *suite.Suite) error
}

// Import reads the rest of parts, and returns the log as it then stands. have is the run as the
// principal has it: its copy, the original, or a log of size zero to create. It stores all of the new
// entries or none. An import that the protocol does not allow yields a *Refusal.
func (d Destination) Import(ctx context.Context, have ledger.Log, parts *bundle.Reader) (ledger.Log, error) {
	a := &arrival{Destination: d, have: have, parts: parts}
	if have.Size > 0 {
		if err := a.checkSuccession(ctx); err != nil || parts.Checkpoint.Size == have.Size {
			return have, err
		}
	}
	log, err := a.extend(ctx)
	if errors.Is(err, bundle.ErrDamaged) || errors.Is(err, verify.ErrAltered) || errors.Is(err, ledger.ErrMismatch) {
		return ledger.Log{}, invalid(err)
	}
	return log, err
}

// Provenance says where a copy came from, or returns nil for a log that is no copy.
func Provenance(log ledger.Log) (*pb.Import, error) {
	if !log.Imported {
		return nil, nil
	}
	imported := new(pb.Import)
	if err := proto.Unmarshal(log.Provenance, imported); err != nil {
		return nil, fmt.Errorf("%w: the provenance of %s: %w", ledger.ErrDamaged, log.ID, err)
	}
	return imported, nil
}

// arrival is the state of one import.
type arrival struct {
	Destination
	have  ledger.Log
	parts *bundle.Reader
	// first is the index of the first entry sent. A pull leaves out those that the copy has.
	first uint64
}

// extend verifies the whole run, keeping the new entries in a file, and then stores them in one commit.
func (a *arrival) extend(ctx context.Context) (ledger.Log, error) {
	release, err := a.Reserve(ctx)
	if err != nil {
		return ledger.Log{}, err
	}
	defer release()
	fresh, err := spool.New(a.SpoolDir, a.MaxBytes)
	if err != nil {
		return ledger.Log{}, err
	}
	defer fresh.Close()
	answered, err := a.suite(ctx)
	if err != nil {
		return ledger.Log{}, err
	}
	result, err := a.verify(ctx, answered, fresh)
	if err != nil {
		return ledger.Log{}, err
	}
	if answered != nil && a.have.Size == 0 {
		if err := a.PutSuite(ctx, answered); err != nil {
			return ledger.Log{}, err
		}
		a.have.SuiteOwner, a.have.SuiteDigest = a.have.Owner, answered.Digest()
	}
	provenance, err := proto.Marshal(&pb.Import{Importer: a.have.Owner, SigningKey: a.parts.Signer, ImportedAt: timestamppb.Now(), Redacted: result.Withheld > 0})
	if err != nil {
		return ledger.Log{}, err
	}
	return a.Ledger.Import(ctx, a.have, ledger.Foreign{Entries: spooled(fresh), Checkpoint: a.parts.Head.GetCheckpoint(), Provenance: provenance})
}

// spooled yields the entries in a spool, each time that it is ranged over.
func spooled(s *spool.Spool) iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		for next := s.Messages(); ; {
			entry := new(pb.LogEntry)
			if err := next(entry); errors.Is(err, io.EOF) || !yield(entry, err) || err != nil {
				return
			}
		}
	}
}

// verify reads the import to its end, and returns a result only if it has no fault.
func (a *arrival) verify(ctx context.Context, answered *suite.Suite, fresh *spool.Spool) (*verify.Result, error) {
	result, err := verify.Run(ctx, a.parts.Checkpoint, answered, a.entries(ctx, fresh), verify.Options{Audited: a.have.Size})
	switch {
	case errors.Is(err, verify.ErrOtherRoot) && a.first > 0:
		return nil, a.conflict(reason.Fork, "its new entries do not follow from those on record")
	case err != nil:
		return nil, err
	case result.Report == nil:
		return nil, invalid(errors.Join(result.Fault, result.Unchecked))
	}
	stated, err := a.parts.Report()
	if stated != nil {
		return nil, invalid("an import has no report, since this server computes its own; leave it out")
	}
	return result, err
}

// suite returns the suite that was sent, or else the principal's own of the digest that the run declares.
func (a *arrival) suite(ctx context.Context) (*suite.Suite, error) {
	if sent, err := verify.ReadSuite(a.parts); sent != nil || err != nil {
		return sent, err
	}
	first := a.parts.Peek()
	if a.have.Size > 0 {
		first = &pb.LogEntry{Leaf: a.have.FirstLeaf}
	}
	entry, _, _ := submission.DecodeEntry(first) // Verifying reports an entry that does not decode.
	if declared := entry.GetDeclaration().GetSuite(); declared != nil {
		return a.Suite(ctx, declared.GetDigest())
	}
	return nil, nil
}

// entries yields the whole run: first the stored entries, each compared with its copy if that was sent
// again, and then the new ones.
func (a *arrival) entries(ctx context.Context, fresh *spool.Spool) iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		a.first = a.parts.Peek().GetIndex()
		next, stop := iter.Pull2(a.parts.Entries())
		defer stop()
		for kept, err := range a.Ledger.Entries(ctx, a.have.ID, 0, a.have.Size, true) {
			if err == nil && kept.GetIndex() >= a.first {
				var sent *pb.LogEntry
				if sent, err, _ = next(); sent != nil && !bytes.Equal(sent.GetLeaf(), kept.GetLeaf()) {
					err = a.conflict(reason.Fork, fmt.Sprintf("its entry %d differs", kept.GetIndex()))
				}
			}
			if !yield(kept, err) {
				return
			}
		}
		for sent, err, ok := next(); ok; sent, err, ok = next() {
			if err == nil {
				err = fresh.Add(sent)
			}
			if sent.GetIndex() == 0 && a.have.FirstLeaf == nil {
				a.have.FirstLeaf = sent.GetLeaf()
			}
			if !yield(sent, err) {
				return
			}
		}
	}
}
