package server

import (
	"cmp"
	"context"
	"errors"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/checkpoint"
	"github.com/evidex-protocol/evidex/internal/journal"
	"github.com/evidex-protocol/evidex/internal/ledger"
	"github.com/evidex-protocol/evidex/internal/observation"
	"github.com/evidex-protocol/evidex/internal/reason"
	"github.com/evidex-protocol/evidex/internal/store"
)

type promotionService struct {
	evidexv1.UnsafePromotionServiceServer
	*Server
}

func (s promotionService) OpenJournal(ctx context.Context, request *evidexv1.OpenJournalRequest) (*evidexv1.OpenJournalResponse, error) {
	name := cmp.Or(request.GetName(), "default")
	if !observation.IsIdentifier(name) {
		return nil, refuse(reason.InvalidRequest, "name: use 1 to 512 bytes without spaces")
	}
	log, err := s.openJournal(ctx, name)
	if errors.Is(err, store.ErrConflict) { // Another call opened it.
		log, err = s.openJournal(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	described, err := s.describeLog(log)
	return &evidexv1.OpenJournalResponse{Run: described, Issuer: journal.Issuer(described.GetDeclaration())}, err
}

func (s *Server) openJournal(ctx context.Context, name string) (ledger.Log, error) {
	log := store.Log{Kind: journalLogs, Owner: caller(ctx), RequestID: name}
	if earlier, err := s.openedBy(ctx, log); !errors.Is(err, store.ErrNotFound) {
		return earlier, err
	}
	log.ID, log.Origin = s.ledger.NewID()
	declaration := &evidexv1.RunDeclaration{RunId: log.ID, Origin: log.Origin, Owner: log.Owner, Kind: evidexv1.RunKind_RUN_KIND_PROMOTIONS}
	return s.ledger.Create(ctx, log, &evidexv1.Entry{Body: &evidexv1.Entry_Declaration{Declaration: declaration}})
}

func (s promotionService) SetPolicy(ctx context.Context, request *evidexv1.SetPolicyRequest) (*evidexv1.SetPolicyResponse, error) {
	entry, err := promote(ctx, s.Server, request, journal.Journal.SetPolicy)
	return &evidexv1.SetPolicyResponse{Entry: entry}, err
}

func (s promotionService) CiteEvidence(ctx context.Context, request *evidexv1.CiteEvidenceRequest) (*evidexv1.CiteEvidenceResponse, error) {
	entry, err := promote(ctx, s.Server, request, journal.Journal.Cite)
	return &evidexv1.CiteEvidenceResponse{Entry: entry}, err
}

func (s promotionService) Qualify(ctx context.Context, request *evidexv1.QualifyRequest) (*evidexv1.QualifyResponse, error) {
	entry, err := promote(ctx, s.Server, request, journal.Journal.Qualify)
	return &evidexv1.QualifyResponse{Entry: entry}, err
}

func (s promotionService) Authorize(ctx context.Context, request *evidexv1.AuthorizeRequest) (*evidexv1.AuthorizeResponse, error) {
	entry, err := promote(ctx, s.Server, request, journal.Journal.Authorize)
	return &evidexv1.AuthorizeResponse{Entry: entry}, err
}

func (s promotionService) StartExecution(ctx context.Context, request *evidexv1.StartExecutionRequest) (*evidexv1.StartExecutionResponse, error) {
	entry, err := promote(ctx, s.Server, request, journal.Journal.Start)
	return &evidexv1.StartExecutionResponse{Entry: entry}, err
}

func (s promotionService) FinishExecution(ctx context.Context, request *evidexv1.FinishExecutionRequest) (*evidexv1.FinishExecutionResponse, error) {
	entry, err := promote(ctx, s.Server, request, journal.Journal.Finish)
	return &evidexv1.FinishExecutionResponse{Entry: entry}, err
}

func (s promotionService) Explain(ctx context.Context, request *evidexv1.ExplainRequest) (*evidexv1.ExplainResponse, error) {
	_, j, err := s.visibleJournal(ctx, request.GetJournalId())
	if err != nil {
		return nil, err
	}
	return j.Explain(s.newCall(ctx), request)
}

// promote takes one step in a journal. The record is appended only to the very entries that it was
// decided on, so of any number of calls that would use one authorization, on any replicas, one does.
func promote[R journal.Request](ctx context.Context, s *Server, request R, step func(journal.Journal, journal.Call, R) (*evidexv1.JournalRecord, error)) (*evidexv1.JournalEntry, error) {
	for {
		r, j, err := s.visibleJournal(ctx, request.GetJournalId())
		if err != nil {
			return nil, err
		} else if r.Imported {
			return nil, errReadOnly
		}
		call := s.newCall(ctx)
		earlier, record, err := j.Next(call, request, func() (*evidexv1.JournalRecord, error) { return step(j, call, request) })
		if record == nil {
			return earlier, err
		}
		entry := &evidexv1.Entry{Body: &evidexv1.Entry_Journal{Journal: record}}
		if _, err := s.ledger.Append(ctx, r.Log, entry); !errors.Is(err, store.ErrConflict) {
			return &evidexv1.JournalEntry{JournalId: r.ID, Index: entry.GetIndex(), RecordedAt: entry.GetRecordedAt(), Record: record}, err
		}
	}
}

// Look checks the witness against the ledger itself, so no signature on it is needed or believed.
func (w surroundings) Look(witness *evidexv1.RunWitness) (journal.Run, error) {
	r, err := w.visibleRun(w.ctx, witness.GetRunId())
	if err != nil {
		return journal.Run{}, err
	}
	cited, err := checkpoint.Parse(witness.GetCheckpoint())
	if err != nil {
		return journal.Run{}, refuse(reason.InvalidRequest, "run.checkpoint: %v; give the one that GetCheckpoint returns", err)
	}
	var root checkpoint.Hash
	ours := cited.Origin == r.Origin && 0 < cited.Size && cited.Size <= r.Size
	if ours {
		if root, err = w.ledger.Root(w.ctx, r.ID, cited.Size); err != nil {
			return journal.Run{}, err
		}
	}
	if !ours || root != cited.Root {
		return journal.Run{}, refuse(reason.WrongWitness, "the checkpoint is not one of this run's; give the one that GetCheckpoint returns")
	}
	found := journal.Run{Checkpoint: cited, OpenedAt: r.first.GetRecordedAt()}
	if found.Import, err = w.provenance(r); err == nil {
		found.Report, err = w.visibleReport(w.ctx, r, cited.Size)
	}
	return found, err
}
