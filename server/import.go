package server

import (
	"context"
	"errors"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/importer"
)

func (s transferService) ImportRun(stream grpc.ClientStreamingServer[pb.ImportRunRequest, pb.ImportRunResponse]) error {
	ctx := stream.Context()
	in := s.newImportStream(stream)
	parts, err := bundle.NewReader(func() (*pb.BundlePart, error) { return in.next() })
	if errors.Is(err, bundle.ErrDamaged) {
		return refuse(reason.InvalidImport, "%v", err)
	} else if err != nil {
		return err
	}
	had, err := s.logToExtend(ctx, parts.Checkpoint.Origin)
	if err != nil {
		return err
	}
	has, err := s.destination(in).Import(ctx, had, parts)
	if refusal, ok := errors.AsType[*importer.Refusal](err); ok {
		return refuseImport(refusal)
	} else if err != nil {
		return err
	}
	described, err := s.describeLog(has)
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.ImportRunResponse{Run: described, Added: has.Size - had.Size})
}

// logToExtend returns the caller's copy of a run, or the original if that is here and the caller can
// read it, or else an empty log for a new copy.
func (s *Server) logToExtend(ctx context.Context, origin string) (ledger.Log, error) {
	id := checkpoint.RunID(origin)
	switch r, err := s.visibleRun(ctx, id); {
	case err != nil && !errors.Is(err, errRunNotFound):
		return ledger.Log{}, err
	case err == nil && (!r.Imported || r.Owner == caller(ctx)):
		if r.Origin != origin {
			return ledger.Log{}, refuse(reason.InvalidImport, "you have another run with this id, from %s", reason.Quote(r.Origin))
		}
		return r.Log, nil
	}
	log := store.Log{Kind: copyLogs, Owner: caller(ctx), RequestID: id, Origin: origin}
	log.ID, _ = s.ledger.NewID()
	return ledger.Log{Log: log}, nil
}

func (s *Server) destination(in *importStream) importer.Destination {
	return importer.Destination{
		Ledger: s.ledger, SpoolDir: s.config.spoolDir(), MaxBytes: s.config.StorageBytes, Trusts: s.trusts, Reserve: in.reserve,
		Suite: func(ctx context.Context, digest string) (*suite.Suite, error) {
			found, err := s.visibleSuite(ctx, &pb.SuiteRef{Owner: caller(ctx), Digest: digest})
			if err != nil {
				return nil, err
			}
			return s.loadSuite(ctx, found.Owner, found.Digest)
		},
		PutSuite: func(ctx context.Context, sent *suite.Suite) error {
			_, err := s.putSuite(ctx, sent)
			return err
		},
	}
}

// refuseImport gives a conflict's checkpoints as data too. It gives both whole or neither, since a
// part of one proves nothing.
func refuseImport(r *importer.Refusal) error {
	info := &errdetails.ErrorInfo{Reason: r.Reason, Domain: reason.Domain}
	if r.Offered != "" && max(len(r.OnRecord), len(r.Offered)) <= importer.MaxShownBytes {
		info.Metadata = map[string]string{reason.OnRecordKey: r.OnRecord, reason.OfferedKey: r.Offered}
	}
	s, err := status.New(codeOf[r.Reason], r.Message).WithDetails(info)
	if err != nil {
		return err
	}
	return s.Err()
}
