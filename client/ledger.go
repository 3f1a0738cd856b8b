package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// Entries yields a run's entries from index start on, as they are stored. It does not verify them.
func (c *Client) Entries(ctx context.Context, runID string, start uint64) iter.Seq2[*pb.LogEntry, error] {
	return pages(func(token string) ([]*pb.LogEntry, string, error) {
		page, err := c.ledger.ListEntries(ctx, &pb.ListEntriesRequest{RunId: runID, StartIndex: start, PageToken: token})
		return page.GetEntries(), page.GetNextPageToken(), err
	})
}

// heartbeatSeconds is well under the minute after which proxies commonly close a quiet stream.
const heartbeatSeconds = 15

// Watch yields a run's entries from index start on, and then new ones as they are committed, until the
// run is sealed or the context ends. It resumes a broken stream where it stopped, and gives up only
// when [Options.MaxTries] streams in a row have failed without an answer.
func (c *Client) Watch(ctx context.Context, runID string, start uint64) iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		for page, err := range c.WatchPages(ctx, runID, start) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, entry := range page {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// WatchPages is [Client.Watch] that yields the entries which arrive together as one page, never empty.
// It suits a caller that works on many at once, and must finish with them before it waits for more.
func (c *Client) WatchPages(ctx context.Context, runID string, start uint64) iter.Seq2[[]*pb.LogEntry, error] {
	return func(yield func([]*pb.LogEntry, error) bool) {
		next, maxTries := start, c.conn.options.MaxTries
		for tries := 1; ; tries++ {
			answered, err := c.watchOnce(ctx, runID, &next, yield)
			if err == nil {
				return
			}
			cause := err
			if answered {
				tries, maxTries = 1, c.conn.watchTries
				if status.Code(err) == codes.Internal { // So gRPC reports a stream that a proxy has reset.
					cause = &Error{Code: codes.Unavailable}
				}
			}
			if tries >= maxTries || !c.conn.wait(ctx, cause, tries) {
				yield(nil, err)
				return
			}
		}
	}
}

// WatchSubmissions yields a run's submissions from entry start on, and then new ones as they are
// committed, until the run is sealed or the context ends.
func (c *Client) WatchSubmissions(ctx context.Context, runID string, start uint64) iter.Seq2[*pb.StoredSubmission, error] {
	return func(yield func(*pb.StoredSubmission, error) bool) {
		for entry, err := range c.Watch(ctx, runID, start) {
			if err != nil {
				yield(nil, err)
				return
			}
			if stored, err := submission.DecodeStored(entry); err != nil {
				yield(nil, unverified(err))
				return
			} else if stored != nil && !yield(stored, nil) {
				return
			}
		}
	}
}

// watchOnce follows one stream, advancing next. Its error is nil when there is no more to yield.
func (c *Client) watchOnce(ctx context.Context, runID string, next *uint64, yield func([]*pb.LogEntry, error) bool) (answered bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.ledger.WatchEntries(ctx, &pb.WatchEntriesRequest{RunId: runID, StartIndex: *next, HeartbeatSeconds: heartbeatSeconds})
	if err != nil {
		return false, err
	}
	for ; ; answered = true {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return answered, nil
		} else if err != nil {
			return answered, err
		}
		page, inOrder := response.GetEntries(), 0
		for ; inOrder < len(page) && page[inOrder].GetIndex() == *next; inOrder++ {
			*next++
		}
		if inOrder > 0 && !yield(page[:inOrder], nil) {
			return true, nil
		} else if inOrder < len(page) {
			return true, fmt.Errorf("%w: the server sent entry %d in place of entry %d", ErrUnverified, page[inOrder].GetIndex(), *next)
		}
	}
}
