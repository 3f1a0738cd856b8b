package client

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// UploadSuite stores a suite's JSON document as the caller's. Storing it again changes nothing.
func (c *Client) UploadSuite(ctx context.Context, document []byte) (*pb.SuiteInfo, error) {
	return c.UploadSuiteFrom(ctx, func() (io.Reader, error) { return bytes.NewReader(document), nil })
}

// UploadSuiteFrom is UploadSuite for a document that is not in memory. It calls open for each try.
func (c *Client) UploadSuiteFrom(ctx context.Context, open func() (io.Reader, error)) (*pb.SuiteInfo, error) {
	var response *pb.UploadSuiteResponse
	err := c.conn.retry(ctx, func(ctx context.Context) error {
		document, err := open()
		if err != nil {
			return err
		}
		stream, err := c.scoring.UploadSuite(ctx)
		if err != nil {
			return err
		}
		for {
			chunk, err := io.ReadAll(io.LimitReader(document, 1<<20))
			if err != nil {
				return err
			} else if len(chunk) == 0 || stream.Send(&pb.UploadSuiteRequest{Chunk: chunk}) != nil {
				break // If the stream has failed, its status says why.
			}
		}
		response, err = stream.CloseAndRecv()
		return err
	})
	return response.GetSuite(), err
}

// DownloadSuite returns a suite's canonical JSON document, having checked it against its digest.
func (c *Client) DownloadSuite(ctx context.Context, suite *pb.SuiteRef) ([]byte, error) {
	var document []byte
	err := c.conn.retry(ctx, func(ctx context.Context) error {
		document = document[:0]
		stream, err := c.scoring.DownloadSuite(ctx, &pb.DownloadSuiteRequest{Suite: suite})
		for err == nil {
			var response *pb.DownloadSuiteResponse
			response, err = stream.Recv()
			document = append(document, response.GetChunk()...)
		}
		return err
	})
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if digest := sha256.Sum256(document); hex.EncodeToString(digest[:]) != suite.GetDigest() {
		return nil, fmt.Errorf("%w: the server sent another suite than %s", ErrUnverified, suite.GetDigest())
	}
	return document, nil
}

// Suite describes a suite.
func (c *Client) Suite(ctx context.Context, suite *pb.SuiteRef) (*pb.SuiteInfo, error) {
	response, err := c.scoring.GetSuite(ctx, &pb.GetSuiteRequest{Suite: suite})
	return response.GetSuite(), err
}

// Suites yields the suites that the caller owns or has been granted.
func (c *Client) Suites(ctx context.Context) iter.Seq2[*pb.SuiteInfo, error] {
	return pages(func(token string) ([]*pb.SuiteInfo, string, error) {
		page, err := c.scoring.ListSuites(ctx, &pb.ListSuitesRequest{PageToken: token})
		return page.GetSuites(), page.GetNextPageToken(), err
	})
}

// Trials yields a suite's trials, by id.
func (c *Client) Trials(ctx context.Context, suite *pb.SuiteRef) iter.Seq2[*pb.Trial, error] {
	return pages(func(token string) ([]*pb.Trial, string, error) {
		page, err := c.scoring.ListTrials(ctx, &pb.ListTrialsRequest{Suite: suite, PageToken: token})
		return page.GetTrials(), page.GetNextPageToken(), err
	})
}

// OpenSlots yields the slots of a run that have no answer yet. To resume a run, answer those.
func (c *Client) OpenSlots(ctx context.Context, runID string) iter.Seq2[*pb.OpenSlot, error] {
	return pages(func(token string) ([]*pb.OpenSlot, string, error) {
		page, err := c.scoring.ListOpenSlots(ctx, &pb.ListOpenSlotsRequest{RunId: runID, PageToken: token})
		return page.GetSlots(), page.GetNextPageToken(), err
	})
}

// Report returns the report on a run's first size entries, or on all of them if size is zero.
func (c *Client) Report(ctx context.Context, runID string, size uint64) (*pb.Report, error) {
	report := new(pb.Report)
	for part, err := range pages(func(token string) ([]*pb.Report, string, error) {
		page, err := c.scoring.GetReport(ctx, &pb.GetReportRequest{RunId: runID, Size: size, PageToken: token})
		return []*pb.Report{page.GetReport()}, page.GetNextPageToken(), err
	}) {
		if err != nil {
			return nil, err
		}
		proto.Merge(report, part)
	}
	return report, nil
}
