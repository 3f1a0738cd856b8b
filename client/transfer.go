package client

import (
	"context"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/chunks"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
)

// Export writes a run's bundle, which discloses its suite. If it fails, w may hold part of one.
func (c *Client) Export(ctx context.Context, request *pb.ExportRunRequest, w io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.transfer.ExportRun(ctx, request)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, chunks.NewReader(func() ([]byte, error) {
		response, err := stream.Recv()
		return response.GetChunk(), err
	}))
	return err
}

// Import stores the run in a bundle as a read-only copy of the caller's, or extends that copy. The
// server judges every entry again, and ignores the report that the bundle states.
func (c *Client) Import(ctx context.Context, file io.ReadSeeker) (*pb.ImportRunResponse, error) {
	return c.importParts(ctx, func(_ context.Context, send func(*pb.BundlePart) error) error {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		decoder, err := bundle.NewDecoder(file)
		for err == nil {
			var part *pb.BundlePart
			if part, err = decoder.Next(); err == nil && part.GetReportChunk() == nil {
				err = send(part)
			}
		}
		if errors.Is(err, bundle.ErrDamaged) {
			return unverified(err)
		}
		return err
	})
}

// Pull imports a run straight from another server, which must have the ledger level. It fetches only
// the entries that the caller's copy lacks.
func (c *Client) Pull(ctx context.Context, from *Client, runID string) (*pb.ImportRunResponse, error) {
	return c.importParts(ctx, func(ctx context.Context, send func(*pb.BundlePart) error) error {
		start, err := c.copySize(ctx, runID)
		if err != nil {
			return err
		}
		contents, err := from.contents(ctx, runID, start)
		if err != nil {
			return fmt.Errorf("reading from the other server: %w", err)
		}
		return contents.Send(send)
	})
}

// copySize returns the number of entries of a run that an import need not send.
func (c *Client) copySize(ctx context.Context, runID string) (uint64, error) {
	run, err := c.Run(ctx, runID)
	if status.Code(err) == codes.NotFound {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	me, err := c.Capabilities(ctx)
	if run.GetImported() != nil && run.GetImported().GetImporter() != me.GetPrincipal() {
		return 0, err
	}
	return run.GetSize(), err
}

// contents returns a run's entries from a given index up to its latest checkpoint. If that index is 0, the
// suite comes too.
func (c *Client) contents(ctx context.Context, runID string, start uint64) (contents bundle.Contents, err error) {
	signed, err := c.ledger.GetCheckpoint(ctx, &pb.GetCheckpointRequest{RunId: runID})
	if err != nil {
		return contents, err
	}
	latest, err := checkpoint.Parse(signed.GetCheckpoint())
	if err != nil || checkpoint.RunID(latest.Origin) != runID {
		return contents, fmt.Errorf("%w: the server sent no checkpoint of this run", ErrUnverified)
	}
	run, err := c.Run(ctx, runID)
	if err != nil {
		return contents, err
	}
	contents.Head = &pb.BundleHead{Checkpoint: signed.GetCheckpoint(), PublicKeys: []string{run.GetImported().GetSigningKey()}}
	if run.GetImported() == nil {
		capabilities, err := c.Capabilities(ctx)
		if err != nil {
			return contents, err
		}
		contents.Head.PublicKeys = capabilities.GetPublicKeys()
	}
	if ref := SuiteOf(run); ref != nil && start == 0 {
		document, err := c.DownloadSuite(ctx, ref)
		if err != nil {
			return contents, err
		}
		contents.Suite = func(yield func([]byte, error) bool) { yield(document, nil) }
	}
	contents.Entries = func(yield func(*pb.LogEntry, error) bool) {
		for entry, err := range c.Entries(ctx, runID, start) {
			if err == nil && entry.GetIndex() >= latest.Size || !yield(entry, err) {
				return
			}
		}
	}
	return contents, nil
}

// SuiteOf returns the reference by which to ask the run's server for its suite, or nil if it has none. An
// imported run's suite is stored under the principal that imported it, not the owner that the run declares.
func SuiteOf(run *pb.Run) *pb.SuiteRef {
	ref := run.GetDeclaration().GetSuite()
	if ref != nil && run.GetImported() != nil {
		return &pb.SuiteRef{Digest: ref.GetDigest(), Owner: run.GetImported().GetImporter()}
	}
	return ref
}

// importParts makes one import of what produce sends. produce may end with io.EOF.
func (c *Client) importParts(ctx context.Context, produce func(context.Context, func(*pb.BundlePart) error) error) (response *pb.ImportRunResponse, err error) {
	err = c.conn.retry(ctx, func(ctx context.Context) error {
		stream, err := c.transfer.ImportRun(ctx)
		if err != nil {
			return err
		}
		// Send gives io.EOF once the server has answered, and the stream's status then says how.
		err = produce(ctx, func(part *pb.BundlePart) error { return stream.Send(&pb.ImportRunRequest{Part: part}) })
		if err == nil || errors.Is(err, io.EOF) {
			response, err = stream.CloseAndRecv()
		}
		return err
	})
	return response, err
}
