package server

import (
	"bufio"
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
)

type transferService struct {
	pb.UnsafeTransferServiceServer
	*Server
}

func (s transferService) ExportRun(request *pb.ExportRunRequest, stream grpc.ServerStreamingServer[pb.ExportRunResponse]) error {
	ctx := stream.Context()
	r, err := s.readableRun(ctx, request.GetRunId())
	if err != nil {
		return err
	}
	contents := bundle.Contents{Entries: s.ledger.Entries(ctx, r.ID, 0, r.Size, !request.GetRedact())}
	if r.SuiteOwner != "" {
		found, err := s.readableSuite(ctx, &pb.SuiteRef{Owner: r.SuiteOwner, Digest: r.SuiteDigest})
		if err != nil {
			return err
		}
		if (found.HeldOut || r.declaration.GetHeldOut()) && !request.GetDiscloseSuite() {
			return refuse(reason.HeldOut, "a bundle holds the run's suite, with its expected answers, and this suite is held out; to export it all the same, set disclose_suite (--disclose-suite)")
		}
		contents.Suite = store.SuiteChunks(ctx, s.store, r.SuiteOwner, r.SuiteDigest)
	}
	turn, err := s.budgets.downloads.Acquire(ctx, caller(ctx), 1)
	if err != nil {
		return err
	}
	defer turn.Release()
	if contents.Head, err = s.bundleHead(ctx, r); err != nil {
		return err
	}
	if contents.Report, err = s.report(ctx, r, r.Size); err != nil {
		return err
	}
	if size := proto.Size(contents.Report); size > bundle.MaxReportBytes { // No receiver would read the bundle.
		return refuse(reason.TooLarge, "the run's report has %d bytes, and a bundle holds %d; share the run for the other lab to import from this server, or run a suite with fewer cases", size, bundle.MaxReportBytes)
	}
	file := bufio.NewWriterSize(chunkSender{stream}, maxChunkBytes)
	if err := bundle.Write(file, contents, s.key); err != nil {
		return err
	}
	return file.Flush()
}

// bundleHead signs this server's own run afresh, so that a receiver need trust only the present key.
func (s *Server) bundleHead(ctx context.Context, r *run) (*pb.BundleHead, error) {
	head := &pb.BundleHead{Checkpoint: r.Checkpoint, ExporterKey: s.key.Public(), ExportedBy: caller(ctx), ExportedAt: timestamppb.Now()}
	if r.Imported {
		imported, err := s.provenance(r)
		head.PublicKeys = []string{imported.GetSigningKey()}
		return head, err
	}
	var err error
	if head.PublicKeys, err = s.publicKeys(ctx); err != nil {
		return nil, err
	}
	latest, err := checkpoint.Open(r.Checkpoint, head.PublicKeys...)
	if err == nil {
		head.Checkpoint, err = latest.Sign(s.key)
	}
	return head, err
}

const maxChunkBytes = 1 << 20

type chunkSender struct {
	stream grpc.ServerStreamingServer[pb.ExportRunResponse]
}

func (w chunkSender) Write(data []byte) (int, error) {
	for chunk := range slices.Chunk(data, maxChunkBytes) {
		if err := w.stream.Send(&pb.ExportRunResponse{Chunk: chunk}); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}
