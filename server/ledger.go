package server

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// watchPoll is how soon a watch sees what another process has done: an append, or the end of a grant.
const watchPoll = 200 * time.Millisecond

type ledgerService struct {
	pb.UnsafeLedgerServiceServer
	*Server
}

func (s ledgerService) SealRun(ctx context.Context, request *pb.SealRunRequest) (*pb.SealRunResponse, error) {
	r, err := s.ownedRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	if err := r.checkAppendable(); err != nil {
		return nil, err
	}
	trials, err := s.trialsOf(ctx, r)
	if err != nil {
		return nil, err
	}
	r.Log, err = s.ledger.Seal(ctx, r.ID, uint64(len(trials))*uint64(r.declaration.GetRepetitions()), request.GetAbandonOpenSlots())
	if err != nil {
		return nil, err
	}
	described, err := s.describe(r)
	return &pb.SealRunResponse{Run: described, Checkpoint: r.Checkpoint}, err
}

func (s ledgerService) GetCheckpoint(ctx context.Context, request *pb.GetCheckpointRequest) (*pb.GetCheckpointResponse, error) {
	r, err := s.visibleRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	return &pb.GetCheckpointResponse{Checkpoint: r.Checkpoint}, nil
}

func (s ledgerService) ListEntries(ctx context.Context, request *pb.ListEntriesRequest) (*pb.ListEntriesResponse, error) {
	r, err := s.readableRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	list := newListing("entries", r.ID)
	start, err := list.index(request.GetPageToken(), request.GetStartIndex())
	if err != nil {
		return nil, err
	}
	entries := s.ledger.Entries(ctx, r.ID, start, r.Size, !request.GetOmitText())
	page, next, err := paginate(list, entries, request.GetPageSize(), func(page []*pb.LogEntry) string {
		return formatIndex(start + uint64(len(page)))
	})
	return &pb.ListEntriesResponse{Entries: page, NextPageToken: next, Checkpoint: r.Checkpoint}, err
}

func (s ledgerService) WatchEntries(request *pb.WatchEntriesRequest, stream grpc.ServerStreamingServer[pb.WatchEntriesResponse]) error {
	ctx, next := stream.Context(), request.GetStartIndex()
	r, err := s.readableRun(ctx, request.GetRunId())
	if err != nil {
		return err
	}
	if next > r.Size {
		return refuse(reason.OutOfRange, "the run has %d entries, so a watch cannot start at %d", r.Size, next)
	}
	appended, stop := s.ledger.Watch(r.ID)
	defer stop()
	silence := time.Duration(request.GetHeartbeatSeconds()) * time.Second
	var lastSent time.Time
	for next < r.Size || !r.Sealed {
		var wait <-chan time.Time
		if next < r.Size {
			if err := setAsidePage(ctx); err != nil {
				return err
			}
			page, _, err := fill(s.ledger.Entries(ctx, r.ID, next, r.Size, !request.GetOmitText()), 0)
			if err == nil {
				err = stream.Send(&pb.WatchEntriesResponse{Entries: page, Checkpoint: r.Checkpoint})
			}
			if err != nil {
				return err
			}
			if next += uint64(len(page)); next == r.Size && r.Sealed {
				return nil
			}
			lastSent, wait = time.Now(), time.After(0)
		} else {
			if silence > 0 && time.Since(lastSent) >= silence {
				if err := stream.Send(&pb.WatchEntriesResponse{Checkpoint: r.Checkpoint}); err != nil {
					return err
				}
				lastSent = time.Now()
			}
			wait = time.After(watchPoll)
		}
		select {
		case <-appended:
		case <-wait:
		case <-s.draining:
			return status.Error(codes.Unavailable, "the server is shutting down; resume the watch")
		case <-ctx.Done():
			return ctx.Err()
		}
		// The size is read before the grant and the token, so nothing committed after their end is sent.
		if r, err = s.readableRun(ctx, request.GetRunId()); err != nil {
			return err
		}
		if _, err := s.auth.identify(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s ledgerService) GetInclusionProof(ctx context.Context, request *pb.GetInclusionProofRequest) (*pb.GetInclusionProofResponse, error) {
	r, err := s.visibleRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	if request.GetIndex() >= request.GetSize() || request.GetSize() > r.Size {
		return nil, refuse(reason.OutOfRange, "the index must be less than the size, and the size at most the run's, %d", r.Size)
	}
	hashes, err := s.ledger.InclusionProof(ctx, r.ID, request.GetIndex(), request.GetSize())
	return &pb.GetInclusionProofResponse{Hashes: hashes}, err
}

func (s ledgerService) GetConsistencyProof(ctx context.Context, request *pb.GetConsistencyProofRequest) (*pb.GetConsistencyProofResponse, error) {
	r, err := s.visibleRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	if request.GetOldSize() == 0 || request.GetOldSize() > request.GetNewSize() || request.GetNewSize() > r.Size {
		return nil, refuse(reason.OutOfRange, "the old size must be from 1 to the new size, and that at most the run's, %d", r.Size)
	}
	hashes, err := s.ledger.ConsistencyProof(ctx, r.ID, request.GetOldSize(), request.GetNewSize())
	return &pb.GetConsistencyProofResponse{Hashes: hashes}, err
}
