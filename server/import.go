package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/spool"
	"github.com/evidex-protocol/evidex/internal/transfer/verify"
)

func (s transferService) ImportRun(stream grpc.ClientStreamingServer[pb.ImportRunRequest, pb.ImportRunResponse]) error {
	response, err := s.importRun(stream.Context(), func() (*pb.BundlePart, error) {
		request, err := stream.Recv()
		if err == nil && request.GetPart() == nil {
			return nil, refuse(reason.InvalidImport, "a request has no part")
		}
		return request.GetPart(), err
	})
	switch {
	case errors.Is(err, bundle.ErrDamaged), errors.Is(err, verify.ErrAltered), errors.Is(err, ledger.ErrMismatch):
		return refuse(reason.InvalidImport, "%v", err)
	case errors.Is(err, spool.ErrFull):
		return fmt.Errorf("%w: the run alone is past the limit", store.ErrQuota)
	case err != nil:
		return err
	}
	return stream.SendAndClose(response)
}

// arrival is one import on its way in.
type arrival struct {
	*Server
	parts *bundle.Reader
	// have is the run as the caller has it already: a log of size zero if it is new.
	have *run
	// first is the index of the first entry sent, which says whether all of the history is on show.
	first uint64
}

func (s *Server) importRun(ctx context.Context, next func() (*pb.BundlePart, error)) (*pb.ImportRunResponse, error) {
	parts, err := bundle.NewReader(next)
	if err != nil {
		return nil, err
	}
	a := &arrival{Server: s, parts: parts}
	if a.have, err = a.existing(ctx); err != nil {
		return nil, err
	}
	had := a.have.Size
	if had > 0 {
		if err := a.checkSuccession(ctx); err != nil {
			return nil, err
		}
	}
	if parts.Checkpoint.Size > had || had == 0 {
		if err := a.extend(ctx); err != nil {
			return nil, err
		}
	}
	described, err := s.describeLog(a.have.Log)
	return &pb.ImportRunResponse{Run: described, Added: a.have.Size - had}, err
}

// existing returns the caller's copy, or the original if that is here and the caller can read it.
func (a *arrival) existing(ctx context.Context) (*run, error) {
	origin := a.parts.Checkpoint.Origin
	id := checkpoint.RunID(origin)
	switch r, err := a.visibleRun(ctx, id); {
	case err != nil && !errors.Is(err, errRunNotFound):
		return nil, err
	case err == nil && (!r.Imported || r.Owner == caller(ctx)):
		if r.Origin != origin {
			return nil, refuse(reason.InvalidImport, "you have another run with this id, from %s", reason.Quote(r.Origin))
		}
		return r, nil
	}
	log := store.Log{Kind: copyLogs, Owner: caller(ctx), RequestID: id, Origin: origin}
	log.ID, _ = a.ledger.NewID()
	return &run{Log: ledger.Log{Log: log}}, nil
}

// checkSuccession refuses a checkpoint that cannot follow the one on record, whatever entries come.
func (a *arrival) checkSuccession(ctx context.Context) error {
	offered := a.parts.Checkpoint
	known, err := a.provenance(a.have)
	if err != nil {
		return err
	}
	trusted, err := a.trusts(a.parts.Signer)
	switch {
	case err != nil:
		return err
	case a.have.Imported && !trusted && a.parts.Signer != known.GetSigningKey():
		return refuse(reason.SignerChanged, "your copy was signed by %s and this by %s; if the lab has rotated its key, have the operator trust the new one", known.GetSigningKey(), a.parts.Signer)
	case offered.Size > a.have.Size && a.have.Sealed:
		return a.conflict(reason.Fork, "it goes on past the seal")
	case offered.Size > a.have.Size && !a.have.Imported:
		return a.conflict(reason.Fork, "it has entries that this server's own run lacks")
	case offered.Size > a.have.Size:
		return nil
	}
	switch root, err := a.ledger.Root(ctx, a.have.ID, offered.Size); {
	case err != nil:
		return err
	case root != offered.Root:
		return a.conflict(reason.Fork, "it has another history")
	case offered.Size < a.have.Size:
		return a.conflict(reason.Rollback, "it is an earlier state")
	}
	return nil
}

// conflict shows both signed checkpoints, which together prove the conflict to anyone.
func (a *arrival) conflict(why, how string) error {
	return refuse(why, "this does not extend the run as you have it: %s.\n\nOn record:\n%s\nOffered:\n%.2000s", how, a.have.Checkpoint, a.parts.Head.GetCheckpoint())
}

// extend audits the whole run, keeping the new entries in a file, and then stores them in one commit.
func (a *arrival) extend(ctx context.Context) error {
	release, err := a.reserve(ctx)
	if err != nil {
		return err
	}
	defer release()
	fresh, err := spool.New(a.config.StorageBytes)
	if err != nil {
		return err
	}
	defer fresh.Close()
	answered, err := a.suite(ctx)
	if err != nil {
		return err
	}
	result, err := verify.Run(ctx, a.parts.Checkpoint, answered, a.entries(ctx, fresh), verify.Options{Audited: a.have.Size})
	switch {
	case errors.Is(err, verify.ErrOtherRoot) && a.first > 0:
		return a.conflict(reason.Fork, "its new entries do not follow from those on record")
	case err != nil:
		return err
	case result.Report == nil:
		return refuse(reason.InvalidImport, "%v", errors.Join(result.Fault, result.Unchecked))
	}
	if stated, err := a.parts.Report(); err != nil {
		return err
	} else if stated != nil {
		return refuse(reason.InvalidImport, "an import has no report, since this server computes its own; leave it out")
	}
	if answered != nil && a.have.Size == 0 {
		if _, err := a.putSuite(ctx, answered); err != nil {
			return err
		}
		a.have.SuiteOwner, a.have.SuiteDigest = caller(ctx), answered.Digest()
	}
	return a.commit(ctx, fresh, result.Withheld > 0)
}

func (a *arrival) commit(ctx context.Context, fresh *spool.Spool, redacted bool) error {
	provenance, err := proto.Marshal(&pb.Import{Importer: caller(ctx), SigningKey: a.parts.Signer, ImportedAt: timestamppb.Now(), Redacted: redacted})
	if err == nil {
		a.have.Log, err = a.ledger.Import(ctx, a.have.Log, ledger.Foreign{Entries: fresh.Entries(), Checkpoint: a.parts.Head.GetCheckpoint(), Provenance: provenance})
	}
	return err
}

// suite returns the suite that was sent, or else the caller's own of the digest that the run declares.
func (a *arrival) suite(ctx context.Context) (*suite.Suite, error) {
	if sent, err := a.parts.Suite(); sent != nil || err != nil {
		return sent, err
	}
	if a.have.Size > 0 {
		return a.suiteOf(ctx, a.have)
	}
	first, _, _ := submission.DecodeEntry(a.parts.Peek()) // The audit reports an entry that does not decode.
	declared := first.GetDeclaration().GetSuite()
	if declared == nil {
		return nil, nil
	}
	found, err := a.visibleSuite(ctx, &pb.SuiteRef{Owner: caller(ctx), Digest: declared.GetDigest()})
	if err != nil {
		return nil, err
	}
	return a.loadSuite(ctx, found.Owner, found.Digest)
}

// entries yields those on record, checking any that are sent again, and then the new ones.
func (a *arrival) entries(ctx context.Context, fresh *spool.Spool) iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		a.first = a.parts.Peek().GetIndex()
		next, stop := iter.Pull2(a.parts.Entries())
		defer stop()
		for kept, err := range a.ledger.Entries(ctx, a.have.ID, 0, a.have.Size, true) {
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
