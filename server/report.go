package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
)

// reportID names a report, which never changes.
type reportID struct {
	log  string
	size uint64
}

func (s scoringService) GetReport(ctx context.Context, request *pb.GetReportRequest) (*pb.GetReportResponse, error) {
	r, err := s.visibleRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	size := request.GetSize()
	if size == 0 {
		size = r.Size
	}
	report, err := s.visibleReport(ctx, r, size)
	return &pb.GetReportResponse{Report: report}, err
}

// visibleReport returns what the caller may see of the report on a run's first entries. Totals at
// two sizes would give away the result of each trial in between.
func (s *Server) visibleReport(ctx context.Context, r *run, size uint64) (*pb.Report, error) {
	if r.heldOutFrom(ctx) && (!r.Sealed || size != r.Size) {
		return nil, errHeldOutRun
	}
	if size > r.Size {
		return nil, refuse(reason.OutOfRange, "the run has %d entries, so there is no report on %d", r.Size, size)
	}
	report, err := s.report(ctx, r, size)
	switch {
	case err != nil || !r.heldOutFrom(ctx):
		return report, err
	case !report.GetPreservation().GetComplete():
		return nil, errHeldOutRun
	}
	return score.Totals(report), nil
}

// report computes the report on a run's first entries. The result is shared, so it must not be changed.
func (s *Server) report(ctx context.Context, r *run, size uint64) (*pb.Report, error) {
	return s.reports.Get(ctx, reportID{r.ID, size}, func() (*pb.Report, error) {
		release, err := s.reserve(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
		answered, err := s.suiteOf(ctx, r)
		if err != nil {
			return nil, err
		}
		replayed, err := runkind.Replay(ctx, answered, s.ledger.Entries(ctx, r.ID, 0, size, false), runkind.Options{})
		switch fault := replayed.Fault; {
		case errors.Is(err, runkind.ErrDamaged), fault != nil && !errors.Is(fault, runkind.ErrUnsupported):
			return nil, fmt.Errorf("%w: %w", ledger.ErrDamaged, cmp.Or(err, fault))
		case err != nil || fault != nil:
			return nil, cmp.Or(err, fault)
		}
		return replayed.Scorer.Report(), nil
	})
}
