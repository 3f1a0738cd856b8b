package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// journalTail is as much of a journal as this replica has read.
type journalTail struct {
	mu   sync.Mutex
	read rules.Journal
}

// visibleJournal is visibleRun for a journal. The two results are of one size.
func (s *Server) visibleJournal(ctx context.Context, id string) (*run, rules.Journal, error) {
	r, err := s.visibleRun(ctx, id)
	if err != nil {
		return nil, rules.Journal{}, err
	}
	if !runkind.IsJournal(r.declaration) {
		return nil, rules.Journal{}, refuse(reason.NotAJournal, "this run is no journal; give the id that OpenJournal returns")
	}
	j, err := s.readJournal(ctx, r.Log)
	return r, j, err
}

func (s *Server) readJournal(ctx context.Context, log ledger.Log) (rules.Journal, error) {
	tail, err := s.journals.Get(ctx, log.ID, func() (*journalTail, error) { return &journalTail{read: rules.Journal{Holder: log.Owner}}, nil })
	if err != nil {
		return rules.Journal{}, err
	}
	tail.mu.Lock()
	defer tail.mu.Unlock()
	for stored, err := range s.ledger.Entries(ctx, log.ID, tail.read.Size(), log.Size, false) {
		if err != nil {
			return rules.Journal{}, err
		}
		entry, _, err := submission.DecodeEntry(stored)
		if err == nil {
			err = tail.read.Extend(entry)
		}
		if err != nil {
			return rules.Journal{}, fmt.Errorf("%w: entry %d of %s: %w", ledger.ErrDamaged, stored.GetIndex(), log.ID, err)
		}
	}
	return tail.read.AsOf(log.Size), nil
}

// surroundings is the server as the rules of a journal see it, for the length of one call.
type surroundings struct {
	*Server
	ctx context.Context
}

func (s *Server) newCall(ctx context.Context) rules.Call {
	return rules.Call{Caller: caller(ctx), Now: time.Now().UTC(), Server: surroundings{s, ctx}}
}

// Changed looks with the eyes of the journal's holder, who cited the run, whoever the caller is.
func (w surroundings) Changed(j rules.Journal, evidence *pb.EvidenceRecord) (bool, error) {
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
	return !trusted || rules.DigestOf(latest) != evidence.GetDigest(), err
}

// Journal needs no grant: a policy that names the issuer learns only whether a receipt still stands.
func (w surroundings) Journal(issuer string) (rules.Journal, bool, error) {
	id, ok := rules.IDOfIssuer(issuer)
	if !ok || !storable(id) {
		return rules.Journal{}, false, nil
	}
	log, err := w.ledger.Log(w.ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && log.Kind != journalLogs {
		return rules.Journal{}, false, nil
	} else if err != nil {
		return rules.Journal{}, false, err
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
