package server

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// run is a log with its first entry decoded. Every handler gets its run from this file, which is
// thereby the one place that decides who may see one.
type run struct {
	ledger.Log
	first       *pb.Entry
	declaration *pb.RunDeclaration
}

// The kinds of log in the store.
const (
	runLogs = "run"
	// A journal's request id is its name.
	journalLogs = "journal"
	// A copy has an id of its own, which callers never see. Its request id is the original's run id.
	copyLogs = "copy"
)

// ownedID is a run's id or a suite's digest, as one principal means it.
type ownedID struct{ owner, id string }

func newRun(log ledger.Log) (*run, error) {
	first := new(pb.Entry)
	if err := proto.Unmarshal(log.FirstLeaf, first); err != nil {
		return nil, fmt.Errorf("%w: entry 0 of %s: %w", ledger.ErrDamaged, log.ID, err)
	}
	return &run{Log: log, first: first, declaration: first.GetDeclaration()}, nil
}

// storable reports whether s could be an id, digest or name in the store. PostgreSQL fails on some
// other strings, where it should find nothing.
var storable = regexp.MustCompile(`^[A-Za-z0-9._@/-]{1,160}$`).MatchString

// errRunNotFound is the same whatever the id, and whether or not the run exists.
var errRunNotFound = refuse(reason.RunNotFound, "there is no such run, or it is not shared with you; check its id")

// visibleRun returns a run that the caller owns or may read, as it stands now. An id means this
// server's own run or, failing that, a copy of another server's: the caller's, or else a shared one.
func (s *Server) visibleRun(ctx context.Context, id string) (*run, error) {
	if !storable(id) {
		return nil, errRunNotFound
	}
	r, err := s.nativeRun(ctx, id)
	if !errors.Is(err, errRunNotFound) {
		return r, err
	}
	for _, owner := range []string{caller(ctx), ""} {
		copies, err := s.store.ListLogs(ctx, store.LogQuery{Kind: copyLogs, RequestID: id, Owner: owner, VisibleTo: caller(ctx), Limit: 1})
		if err != nil {
			return nil, err
		} else if len(copies) > 0 {
			return newRun(ledger.Log{Log: copies[0].Log, Head: copies[0].Head})
		}
	}
	return nil, errRunNotFound
}

func (s *Server) nativeRun(ctx context.Context, id string) (*run, error) {
	log, err := s.ledger.Log(ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && log.Imported {
		return nil, errRunNotFound
	} else if err != nil {
		return nil, err
	}
	if name := caller(ctx); name != log.Owner && (!log.HeldOut || name != log.SuiteOwner) {
		granted, err := s.store.Granted(ctx, store.LogResource(log.Owner, log.ID), name)
		if err != nil {
			return nil, err
		} else if !granted {
			return nil, errRunNotFound
		}
	}
	return newRun(log)
}

// ownedRun is visibleRun for a call that is reserved to the owner.
func (s *Server) ownedRun(ctx context.Context, id string) (*run, error) {
	r, err := s.visibleRun(ctx, id)
	if err == nil && r.Owner != caller(ctx) {
		return nil, refuse(reason.NotOwner, "you may read this run, but only its owner, %s, can change or share it", r.Owner)
	}
	return r, err
}

// writableRun is ownedRun without a query, for a caller that needs only what never changes.
func (s *Server) writableRun(ctx context.Context, id string) (*run, error) {
	return s.writable.Get(ctx, ownedID{caller(ctx), id}, func() (*run, error) { return s.ownedRun(ctx, id) })
}

// checkAppendable refuses a submission or a seal for a copy or a journal.
func (r *run) checkAppendable() error {
	switch {
	case r.Imported:
		return errReadOnly
	case r.Kind == journalLogs:
		return refuse(reason.JournalOnly, "this run is a journal, which takes no submission and no seal; open a run for them")
	}
	return nil
}

// readableRun is visibleRun for a call that shows entries, which say whether a canary leaked.
func (s *Server) readableRun(ctx context.Context, id string) (*run, error) {
	r, err := s.visibleRun(ctx, id)
	if err == nil && r.heldOutFrom(ctx) {
		return nil, errHeldOutRun
	}
	return r, err
}

var errHeldOutRun = refuse(reason.HeldOut, "this run answers a held-out suite, so you get only its totals, once it is complete and sealed")

// heldOutFrom reports whether the caller may only answer the run's suite.
func (r *run) heldOutFrom(ctx context.Context) bool { return r.HeldOut && r.Owner == caller(ctx) }

// describe returns the run as the protocol shows it.
func (s *Server) describe(r *run) (*pb.Run, error) {
	imported, err := s.provenance(r)
	return &pb.Run{Declaration: r.declaration, Size: r.Size, Sealed: r.Sealed, OpenedAt: r.first.GetRecordedAt(), Imported: imported, Frozen: r.Frozen}, err
}

func (s *Server) describeLog(log ledger.Log) (*pb.Run, error) {
	r, err := newRun(log)
	if err != nil {
		return nil, err
	}
	return s.describe(r)
}

// suiteOf returns a run's suite, or nil if it has none. A run keeps its suite even if the grant ends.
func (s *Server) suiteOf(ctx context.Context, r *run) (*suite.Suite, error) {
	if r.SuiteOwner == "" {
		return nil, nil
	}
	return s.loadSuite(ctx, r.SuiteOwner, r.SuiteDigest)
}
