package server

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// journalState is what this replica knows of a journal.
type journalState struct {
	lookup *ledger.Lookup[rules.Entry]
	// turn has room for the one call that is trying again after another appended first.
	turn chan struct{}
}

// journal is a journal as it stood at one moment.
type journal struct {
	rules.Journal
	*journalState
	run *run
}

// visibleJournal is visibleRun for a journal.
func (s *Server) visibleJournal(ctx context.Context, id string) (journal, error) {
	r, err := s.visibleRun(ctx, id)
	if err != nil {
		return journal{}, err
	}
	if !runkind.IsJournal(r.declaration) {
		return journal{}, refuse(reason.NotAJournal, "this run is no journal; give the id that OpenJournal returns")
	}
	return s.readJournal(ctx, r)
}

func (s *Server) readJournal(ctx context.Context, r *run) (journal, error) {
	state, err := s.journals.Get(ctx, r.ID, func() (*journalState, error) {
		id := r.declaration.GetRunId()
		scheme := ledger.Scheme[rules.Entry]{
			Name: "journal " + rules.TermsVersion, Terms: rules.Terms,
			Decode: func(e *pb.Entry) rules.Entry { return rules.Decode(id, e) },
		}
		return &journalState{ledger.NewLookup(s.ledger, s.store, scheme, r.ID), make(chan struct{}, 1)}, nil
	})
	if err != nil {
		return journal{}, err
	}
	entries, err := state.lookup.At(ctx, r.Log)
	j := rules.Open(r.declaration, r.Owner, entries)
	if strings.Contains(r.RequestID, " ") { // A name has none, so openJournal made this a successor.
		j.Since = r.CreatedAt
	}
	return journal{j, state, r}, err
}

var observationScheme = ledger.Scheme[*pb.Entry]{
	Name:   "observations " + rules.TermsVersion,
	Decode: func(e *pb.Entry) *pb.Entry { return e },
	Terms: func(e *pb.Entry, _ func(uint64) (*pb.Entry, error)) ([]string, error) {
		return rules.ObservationTerms(e), nil
	},
}

// surroundings is the server as the rules of a journal see it, for the length of one call.
type surroundings struct {
	*Server
	ctx context.Context
	// seen has the runs of observations that the call has read, so that it sees each at one size.
	seen map[ownedID]rules.Observations
}

func (s *Server) newCall(ctx context.Context) rules.Call {
	return rules.Call{Caller: caller(ctx), Now: time.Now().UTC(), Server: surroundings{s, ctx, map[ownedID]rules.Observations{}}}
}

func (w surroundings) Observations(reader, runID string) (rules.Observations, error) {
	found, ok := w.seen[ownedID{reader, runID}]
	if ok {
		return found, nil
	}
	r, err := w.visibleRun(withCaller(w.ctx, reader), runID)
	switch {
	case errors.Is(err, errRunNotFound):
		return found, &rules.Refusal{Reason: reason.RunNotFound, Message: status.Convert(err).Message()}
	case err != nil:
		return found, err
	case runkind.Digest(r.declaration) != "" || runkind.IsJournal(r.declaration):
		return found, &rules.Refusal{Reason: reason.WrongWitness, Message: "only an observation of a run without a suite can be cited by itself; cite the whole run"}
	}
	lookup, err := w.observed.Get(w.ctx, r.ID, func() (*ledger.Lookup[*pb.Entry], error) {
		return ledger.NewLookup(w.ledger, w.store, observationScheme, r.ID), nil
	})
	if err != nil {
		return found, err
	}
	found.Declaration, found.Frozen = r.declaration, r.Frozen
	if found.Import, err = w.provenance(r); err != nil {
		return found, err
	}
	if found.Entries, err = lookup.At(w.ctx, r.Log); err == nil {
		w.seen[ownedID{reader, runID}] = found
	}
	return found, err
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
	r, err := newRun(log)
	if err != nil {
		return rules.Journal{}, false, err
	}
	j, err := w.readJournal(w.ctx, r)
	return j.Journal, err == nil && j.Issuer() == issuer, err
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
