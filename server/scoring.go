package server

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

type scoringService struct {
	pb.UnsafeScoringServiceServer
	*Server
}

func (s scoringService) DownloadSuite(request *pb.DownloadSuiteRequest, stream grpc.ServerStreamingServer[pb.DownloadSuiteResponse]) error {
	found, err := s.readableSuite(stream.Context(), request.GetSuite())
	if err != nil {
		return err
	}
	turn, err := s.budgets.downloads.Acquire(stream.Context(), caller(stream.Context()), 1)
	if err != nil {
		return err
	}
	defer turn.Release()
	for chunk, err := range store.SuiteChunks(stream.Context(), s.store, found.Owner, found.Digest) {
		if err == nil {
			err = stream.Send(&pb.DownloadSuiteResponse{Chunk: chunk})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s scoringService) GetSuite(ctx context.Context, request *pb.GetSuiteRequest) (*pb.GetSuiteResponse, error) {
	found, err := s.visibleSuite(ctx, request.GetSuite())
	return &pb.GetSuiteResponse{Suite: describeSuite(found)}, err
}

func (s scoringService) ListSuites(ctx context.Context, request *pb.ListSuitesRequest) (*pb.ListSuitesResponse, error) {
	list := newListing("suites", caller(ctx))
	position, err := list.position(request.GetPageToken())
	if err != nil {
		return nil, err
	}
	found, err := s.store.VisibleSuites(ctx, caller(ctx), "")
	if err != nil {
		return nil, err
	}
	owner, digest, _ := strings.Cut(position, "/")
	found = slices.DeleteFunc(found, func(one store.Suite) bool { return one.Owner < owner || one.Owner == owner && one.Digest <= digest })
	infos := each(found, describeSuite)
	page, next, err := paginate(list, infos, request.GetPageSize(), func(page []*pb.SuiteInfo) string {
		last := found[len(page)-1]
		return last.Owner + "/" + last.Digest
	})
	return &pb.ListSuitesResponse{Suites: page, NextPageToken: next}, err
}

func (s scoringService) ListTrials(ctx context.Context, request *pb.ListTrialsRequest) (*pb.ListTrialsResponse, error) {
	found, err := s.visibleSuite(ctx, request.GetSuite())
	if err != nil {
		return nil, err
	}
	list := newListing("trials", found.Digest)
	start, err := list.index(request.GetPageToken(), 0)
	if err != nil {
		return nil, err
	}
	loaded, err := s.loadSuite(ctx, found.Owner, found.Digest)
	if err != nil {
		return nil, err
	}
	trials := each(loaded.Trials()[min(start, uint64(found.Trials)):], func(t *suite.Trial) *pb.Trial {
		shown := t.Proto()
		if answerOnly(found) {
			return &pb.Trial{TrialId: shown.GetTrialId(), Messages: shown.GetMessages(), Tools: shown.GetTools(), Prompt: shown.GetPrompt()}
		}
		return shown
	})
	page, next, err := paginate(list, trials, request.GetPageSize(), func(page []*pb.Trial) string { return formatIndex(start + uint64(len(page))) })
	return &pb.ListTrialsResponse{Trials: page, NextPageToken: next}, err
}

// trialsOf returns the ids of a run's trials, sorted: none if it is not scored.
func (s *Server) trialsOf(ctx context.Context, r *run) ([]string, error) {
	answered, err := s.suiteOf(ctx, r)
	if err != nil {
		return nil, err
	}
	kind, err := runkind.Of(r.declaration, answered)
	return kind.Trials(), err
}

func (s scoringService) ListOpenSlots(ctx context.Context, request *pb.ListOpenSlotsRequest) (*pb.ListOpenSlotsResponse, error) {
	r, err := s.visibleRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	trials, err := s.trialsOf(ctx, r)
	if err != nil {
		return nil, err
	} else if len(trials) == 0 {
		return nil, refuse(reason.NoSuite, "this run has no suite, and so no slots")
	}
	list, repetitions := newListing("slots", r.ID), uint64(r.declaration.GetRepetitions())
	start, err := list.index(request.GetPageToken(), 0)
	if err != nil {
		return nil, err
	}
	slots := func(yield func(string, uint32) bool) {
		for n := start; n/repetitions < uint64(len(trials)); n++ {
			if !yield(trials[n/repetitions], uint32(n%repetitions)) {
				return
			}
		}
	}
	open, err := s.ledger.OpenSlots(ctx, r.ID, slots, pageSize(request.GetPageSize())+1)
	if err != nil || len(open) <= pageSize(request.GetPageSize()) {
		return &pb.ListOpenSlotsResponse{Slots: open}, err
	}
	next := open[len(open)-1].GetSlot()
	trial, _ := slices.BinarySearch(trials, next.GetTrialId())
	return &pb.ListOpenSlotsResponse{
		Slots:         open[:len(open)-1],
		NextPageToken: list.token(formatIndex(uint64(trial)*repetitions + uint64(next.GetRepetition()))),
	}, nil
}
