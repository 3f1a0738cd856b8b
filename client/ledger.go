package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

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

// Watch yields a run's entries from index start on, and then new ones as they are committed, until the
// run is sealed or the context ends. It resumes a broken stream where it stopped.
func (c *Client) Watch(ctx context.Context, runID string, start uint64) iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		next := start
		for tries := 1; ; tries++ {
			from := next
			err := c.watchOnce(ctx, runID, &next, yield)
			if err == nil {
				return
			}
			if next > from {
				tries = 1
			}
			if !c.conn.wait(ctx, err, tries) {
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

// watchOnce follows one stream, advancing next. It returns nil when there is no more to yield.
func (c *Client) watchOnce(ctx context.Context, runID string, next *uint64, yield func(*pb.LogEntry, error) bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.ledger.WatchEntries(ctx, &pb.WatchEntriesRequest{RunId: runID, StartIndex: *next})
	if err != nil {
		return err
	}
	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range response.GetEntries() {
			if entry.GetIndex() != *next {
				return fmt.Errorf("%w: the server sent entry %d in place of entry %d", ErrUnverified, entry.GetIndex(), *next)
			}
			if *next++; !yield(entry, nil) {
				return nil
			}
		}
	}
}
