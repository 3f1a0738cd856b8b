package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/checkpoint"
	"github.com/evidex-protocol/evidex/internal/journal"
	"github.com/evidex-protocol/evidex/internal/ledger"
	"github.com/evidex-protocol/evidex/internal/reason"
	"github.com/evidex-protocol/evidex/internal/receipt"
	"github.com/evidex-protocol/evidex/internal/store"
	"github.com/evidex-protocol/evidex/internal/submission"
)

// journalTail is as much of a journal as this replica has read.
type journalTail struct {
	mu   sync.Mutex
	read journal.Journal
}

// visibleJournal is visibleRun for a journal. The two results are of one size.
func (s *Server) visibleJournal(ctx context.Context, id string) (*run, journal.Journal, error) {
	r, err := s.visibleRun(ctx, id)
	if err != nil {
		return nil, journal.Journal{}, err
	}
	if r.declaration.GetKind() != evidexv1.RunKind_RUN_KIND_PROMOTIONS {
		return nil, journal.Journal{}, refuse(reason.NotAJournal, "this run is no journal; give the id that OpenJournal returns")
	}
	j, err := s.readJournal(ctx, r.Log)
	return r, j, err
}

func (s *Server) readJournal(ctx context.Context, log ledger.Log) (journal.Journal, error) {
	tail, err := s.journals.Get(log.ID, func() (*journalTail, error) { return &journalTail{read: journal.Journal{Holder: log.Owner}}, nil })
	if err != nil {
		return journal.Journal{}, err
	}
	tail.mu.Lock()
	defer tail.mu.Unlock()
	for stored, err := range s.ledger.Entries(ctx, log.ID, tail.read.Size(), log.Size, false) {
		if err != nil {
			return journal.Journal{}, err
		}
		entry, _, err := submission.DecodeEntry(stored)
		if err == nil {
			err = tail.read.Extend(entry)
		}
		if err != nil {
			return journal.Journal{}, fmt.Errorf("%w: entry %d of %s: %w", ledger.ErrDamaged, stored.GetIndex(), log.ID, err)
		}
	}
	return tail.read.AsOf(log.Size), nil
}

// surroundings is the server as the rules of a journal see it, for the length of one call.
type surroundings struct {
	*Server
	ctx context.Context
}

func (s *Server) newCall(ctx context.Context) journal.Call {
	return journal.Call{Caller: caller(ctx), Now: time.Now().UTC(), Server: surroundings{s, ctx}}
}

// Changed looks with the eyes of the journal's holder, who cited the run, whoever the caller is.
func (w surroundings) Changed(j journal.Journal, evidence *evidexv1.EvidenceRecord) (bool, error) {
	r, err := w.visibleRun(withCaller(w.ctx, j.Holder), evidence.GetRun().GetRunId())
	if errors.Is(err, errRunNotFound) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	latest, err := checkpoint.Parse(r.Checkpoint)
	if err != nil {
		return false, fmt.Errorf("%w: the checkpoint of %s: %w", ledger.ErrDamaged, r.ID, err)
	}
	trusted := true
	if key := evidence.GetRun().GetTrustedKey(); key != "" {
		trusted, err = w.trusts(key)
	}
	return !trusted || journal.DigestOf(latest) != evidence.GetDigest(), err
}

// Journal needs no grant: a policy that names the issuer learns only whether a receipt still stands.
func (w surroundings) Journal(issuer string) (journal.Journal, bool, error) {
	id, ok := journal.IDOfIssuer(issuer)
	if !ok || !storable(id) {
		return journal.Journal{}, false, nil
	}
	log, err := w.ledger.Log(w.ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && log.Kind != journalLogs {
		return journal.Journal{}, false, nil
	} else if err != nil {
		return journal.Journal{}, false, err
	}
	j, err := w.readJournal(w.ctx, log)
	return j, err == nil && j.Issuer() == issuer, err
}

func (w surroundings) Sign(r *receipt.Receipt) (string, error) { return r.Sign(w.key.Ed25519()) }

func (w surroundings) Keys() ([]receipt.Key, error) {
	published, err := w.publicKeys(w.ctx)
	if err != nil {
		return nil, err
	}
	keys := make([]receipt.Key, len(published))
	for i := range published {
		if keys[i], err = receipt.ParseKey(published[i]); err != nil {
			return nil, err
		}
	}
	return keys, nil
}
