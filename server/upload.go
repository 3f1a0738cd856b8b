package server

import (
	"cmp"
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/chunks"
	"github.com/evidex-protocol/evidex/internal/base/spool"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

var errSuiteTooLarge = refuse(reason.TooLarge, "the suite has more than %d bytes; split it", maxSuiteBytes)

// UploadSuite receives the whole document into a file before it takes a turn at heavy work, so that a
// slow peer holds up nobody.
func (s scoringService) UploadSuite(stream grpc.ClientStreamingServer[pb.UploadSuiteRequest, pb.UploadSuiteResponse]) error {
	ctx := stream.Context()
	file, err := spool.New(s.config.spoolDir(), 0)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(file, io.LimitReader(chunks.NewReader(func() ([]byte, error) {
		request, err := stream.Recv()
		return request.GetChunk(), err
	}), maxSuiteBytes+1))
	if err != nil {
		return err
	} else if size > maxSuiteBytes {
		return errSuiteTooLarge
	}
	release, err := s.reserveWithSuite(ctx, int(size))
	if err != nil {
		return err
	}
	defer release()
	parsed, err := parseSpooled(ctx, file)
	if err != nil {
		return err
	}
	stored, err := s.putSuite(ctx, parsed)
	if err != nil {
		return err
	}
	// A suite that was already here may be held out.
	if stored, err = s.visibleSuite(ctx, &pb.SuiteRef{Digest: stored.Digest, Owner: stored.Owner}); err != nil {
		return err
	}
	return stream.SendAndClose(&pb.UploadSuiteResponse{Suite: describeSuite(stored)})
}

func parseSpooled(ctx context.Context, file *spool.Spool) (*suite.Suite, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	buffer := make([]byte, 64<<10)
	document := chunks.NewReader(func() ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n, err := io.ReadAtLeast(r, buffer, 1)
		return buffer[:n], err
	})
	parsed, err := suite.Read(document)
	if document.Err() != nil {
		return nil, document.Err()
	} else if err != nil {
		return nil, refuse(reason.InvalidSuite, "%v", err)
	}
	return parsed, nil
}

// putSuite stores a suite as the caller's. Its canonical form goes through a file: in memory it would
// double the suite, and written within the transaction it would keep other writers waiting.
func (s *Server) putSuite(ctx context.Context, parsed *suite.Suite) (store.Suite, error) {
	if parsed.Size() > maxSuiteBytes { // Defaults are written out, so it can be larger than what was sent.
		return store.Suite{}, errSuiteTooLarge
	}
	file, err := spool.New(s.config.spoolDir(), 0)
	if err != nil {
		return store.Suite{}, err
	}
	defer file.Close()
	stored := store.Suite{Owner: caller(ctx), Digest: parsed.Digest(), Trials: uint32(len(parsed.Trials())), Cases: uint32(len(parsed.Cases())), Bytes: parsed.Size()}
	if _, err := parsed.WriteTo(file); err != nil {
		return store.Suite{}, err
	}
	return stored, s.store.PutSuite(ctx, stored, file.Open)
}

// An importStream yields the parts of an import. They come from the peer until the import needs a turn
// at heavy work, which lets a fork or a rollback be refused before the rest is sent.
type importStream struct {
	server *Server
	// next returns the next part, or io.EOF.
	next       func() (*pb.BundlePart, error)
	suiteBytes int
}

func (s *Server) newImportStream(stream grpc.ClientStreamingServer[pb.ImportRunRequest, pb.ImportRunResponse]) *importStream {
	in := &importStream{server: s}
	in.next = func() (*pb.BundlePart, error) {
		request, err := stream.Recv()
		if in.suiteBytes += len(request.GetPart().GetSuiteChunk()); in.suiteBytes > maxSuiteBytes {
			return nil, refuse(reason.InvalidImport, "its suite has more than %d bytes", maxSuiteBytes)
		} else if err == nil && request.GetPart() == nil {
			return nil, refuse(reason.InvalidImport, "a request has no part")
		}
		return request.GetPart(), err
	}
	return in
}

// reserve receives the remaining parts into a file, from which next then takes them, and waits for a
// turn at heavy work.
func (in *importStream) reserve(ctx context.Context) (release func(), err error) {
	limit := in.server.config.StorageBytes
	if limit > 0 {
		limit += maxSuiteBytes // A suite that the caller has already takes no more room in the store.
	}
	file, err := spool.New(in.server.config.spoolDir(), limit)
	if err != nil {
		return nil, err
	}
	for err == nil {
		var part *pb.BundlePart
		if part, err = in.next(); err == nil {
			err = file.Add(part)
		}
	}
	if errors.Is(err, io.EOF) {
		release, err = in.server.reserveWithSuite(ctx, in.suiteBytes)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	parts := file.Messages()
	in.next = func() (*pb.BundlePart, error) {
		part := new(pb.BundlePart)
		return part, cmp.Or(ctx.Err(), parts(part))
	}
	endTurn := release
	return func() {
		endTurn()
		file.Close()
	}, nil
}
