package server

import (
	"cmp"
	"context"
	"errors"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

type promotionService struct {
	pb.UnsafePromotionServiceServer
	*Server
}

func (s promotionService) OpenJournal(ctx context.Context, request *pb.OpenJournalRequest) (*pb.OpenJournalResponse, error) {
	name := cmp.Or(request.GetName(), "default")
	if !observation.IsIdentifier(name) {
		return nil, refuse(reason.InvalidRequest, "name: use 1 to 512 bytes without spaces")
	}
	log, err := s.openJournal(ctx, name, request.GetExisting())
	if errors.Is(err, store.ErrConflict) { // Another call opened it.
		log, err = s.openJournal(ctx, name, false)
	}
	if err != nil {
		return nil, err
	}
	described, err := s.describeLog(log)
	return &pb.OpenJournalResponse{Run: described, Issuer: rules.Issuer(described.GetDeclaration())}, err
}

// openJournal returns the newest journal of a name. A frozen one can take no record, so it gets a
// successor, which starts with no policy: what it had granted may have been used elsewhere.
func (s *Server) openJournal(ctx context.Context, name string, existing bool) (ledger.Log, error) {
	log := store.Log{Kind: journalLogs, Owner: caller(ctx), RequestID: name}
	var frozen ledger.Log
	for {
		found, err := s.openedBy(ctx, log)
		if errors.Is(err, store.ErrNotFound) {
			break
		} else if err != nil || !found.Frozen {
			return found, err
		}
		frozen, log.RequestID = found, name+" after "+found.ID // No name has a space.
	}
	if existing && frozen.ID == "" {
		return frozen, refuse(reason.RunNotFound, "you have no journal named %s; check the name", reason.Quote(name))
	} else if existing {
		return frozen, nil
	}
	log.ID, log.Origin = s.ledger.NewID()
	declaration := &pb.RunDeclaration{RunId: log.ID, Origin: log.Origin, Owner: log.Owner, Kind: pb.RunKind_RUN_KIND_PROMOTIONS}
	return s.ledger.Create(ctx, log, &pb.Entry{Body: &pb.Entry_Declaration{Declaration: declaration}})
}

func (s promotionService) SetPolicy(ctx context.Context, request *pb.SetPolicyRequest) (*pb.SetPolicyResponse, error) {
	entry, err := promote(ctx, s.Server, request, rules.Journal.SetPolicy)
	return &pb.SetPolicyResponse{Entry: entry}, err
}

func (s promotionService) CiteEvidence(ctx context.Context, request *pb.CiteEvidenceRequest) (*pb.CiteEvidenceResponse, error) {
	entry, err := promote(ctx, s.Server, request, rules.Journal.Cite)
	return &pb.CiteEvidenceResponse{Entry: entry}, err
}

func (s promotionService) Qualify(ctx context.Context, request *pb.QualifyRequest) (*pb.QualifyResponse, error) {
	entry, err := promote(ctx, s.Server, request, rules.Journal.Qualify)
	return &pb.QualifyResponse{Entry: entry}, err
}

func (s promotionService) Authorize(ctx context.Context, request *pb.AuthorizeRequest) (*pb.AuthorizeResponse, error) {
	entry, err := promote(ctx, s.Server, request, rules.Journal.Authorize)
	return &pb.AuthorizeResponse{Entry: entry}, err
}

func (s promotionService) StartExecution(ctx context.Context, request *pb.StartExecutionRequest) (*pb.StartExecutionResponse, error) {
	entry, err := promote(ctx, s.Server, request, rules.Journal.Start)
	return &pb.StartExecutionResponse{Entry: entry}, err
}

func (s promotionService) FinishExecution(ctx context.Context, request *pb.FinishExecutionRequest) (*pb.FinishExecutionResponse, error) {
	entry, err := promote(ctx, s.Server, request, rules.Journal.Finish)
	return &pb.FinishExecutionResponse{Entry: entry}, err
}

func (s promotionService) Explain(ctx context.Context, request *pb.ExplainRequest) (*pb.ExplainResponse, error) {
	j, err := s.visibleJournal(ctx, request.GetJournalId())
	if err != nil {
		return nil, err
	}
	return j.Explain(s.newCall(ctx), request)
}

// promote takes one step in a journal. The record is appended only to the very entries that it was
// decided on, so of any number of calls that would use one authorization, on any replicas, one does.
func promote[R rules.Request](ctx context.Context, s *Server, request R, step func(rules.Journal, rules.Call, R) (*pb.JournalRecord, error)) (*pb.JournalEntry, error) {
	for myTurn := false; ; {
		j, err := s.visibleJournal(ctx, request.GetJournalId())
		if err != nil {
			return nil, err
		} else if j.run.Imported {
			return nil, errReadOnly
		}
		call := s.newCall(ctx)
		earlier, record, err := j.Next(call, request, func() (*pb.JournalRecord, error) { return step(j.Journal, call, request) })
		if record == nil {
			return earlier, err
		}
		entry := &pb.Entry{Body: &pb.Entry_Journal{Journal: record}}
		after, err := s.ledger.Append(ctx, j.run.Log, entry)
		if err == nil {
			j.lookup.Appended(ctx, j.run.Log, after, entry)
			return &pb.JournalEntry{JournalId: j.run.ID, Index: entry.GetIndex(), RecordedAt: entry.GetRecordedAt(), Record: record}, nil
		} else if !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
		// Calls that have lost a race take turns, or in each round all but one would decide in vain.
		if !myTurn {
			select {
			case j.turn <- struct{}{}:
				myTurn = true
				defer func() { <-j.turn }()
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
}

// Look checks the witness against the ledger itself, so no signature on it is needed or believed.
func (w surroundings) Look(witness *pb.RunWitness) (rules.Run, error) {
	r, err := w.visibleRun(w.ctx, witness.GetRunId())
	if err != nil {
		return rules.Run{}, err
	}
	cited, err := checkpoint.Parse(witness.GetCheckpoint())
	if err != nil {
		return rules.Run{}, refuse(reason.InvalidRequest, "run.checkpoint: %v; give the one that GetCheckpoint returns", err)
	}
	var root checkpoint.Hash
	ours := cited.Origin == r.Origin && 0 < cited.Size && cited.Size <= r.Size
	if ours {
		if root, err = w.ledger.Root(w.ctx, r.ID, cited.Size); err != nil {
			return rules.Run{}, err
		}
	}
	if !ours || root != cited.Root {
		return rules.Run{}, refuse(reason.WrongWitness, "the checkpoint is not one of this run's; give the one that GetCheckpoint returns")
	}
	found := rules.Run{Checkpoint: cited, OpenedAt: r.first.GetRecordedAt()}
	if found.Import, err = w.provenance(r); err == nil {
		found.Report, err = w.visibleReport(w.ctx, r, cited.Size)
	}
	return found, err
}
