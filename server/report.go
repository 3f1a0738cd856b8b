package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/wiresize"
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

// partsID names a report as a caller gets it: whole, or only its totals.
type partsID struct {
	reportID
	totals bool
}

// maxPartBytes is a variable so that a test need not build a report of that size.
var maxPartBytes = maxPageBytes

// maxCachedReports is the memory for the reports that are kept whole, and again for those kept in parts.
const maxCachedReports = 64 * mib

// weighParts lets the cache keep even the largest report, which would otherwise be computed for each part.
func weighParts(parts []*pb.Report) int {
	return min(4*len(parts)*proto.Size(parts[0]), maxCachedReports/2)
}

func (s scoringService) GetReport(ctx context.Context, request *pb.GetReportRequest) (*pb.GetReportResponse, error) {
	r, err := s.visibleRun(ctx, request.GetRunId())
	if err != nil {
		return nil, err
	}
	list := newListing("report", r.ID)
	position, err := list.position(request.GetPageToken())
	if err != nil {
		return nil, err
	}
	// A token holds the size, so that every part is of one report while the run grows.
	size, n := cmp.Or(request.GetSize(), r.Size), uint64(0)
	if position != "" {
		if _, err := fmt.Sscanf(position, "%d/%d", &size, &n); err != nil || size == 0 {
			return nil, errPageToken
		}
	}
	parts, err := s.parts.Get(ctx, partsID{reportID{r.ID, size}, r.heldOutFrom(ctx)}, func() ([]*pb.Report, error) {
		report, err := s.visibleReport(ctx, r, size)
		if err != nil {
			return nil, err
		}
		return wiresize.Split(report, maxPartBytes), nil
	})
	if err != nil {
		return nil, err
	} else if n >= uint64(len(parts)) {
		return nil, errPageToken
	}
	response := &pb.GetReportResponse{Report: parts[n]}
	if n+1 < uint64(len(parts)) {
		response.NextPageToken = list.token(fmt.Sprintf("%d/%d", size, n+1))
	}
	if n == 0 && r.Imported { // Trust can change at any time, so it is no part of what is cached.
		response.Report = proto.CloneOf(response.GetReport())
		response.Report.Imported, err = s.provenance(r)
	}
	return response, err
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
