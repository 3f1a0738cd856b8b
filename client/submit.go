package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// Submit sends submissions to a run, and returns a result for each, in order. On an error it returns
// the results so far; the other submissions may or may not be stored, and can be sent again.
func (c *Client) Submit(ctx context.Context, runID string, submissions ...*pb.Submission) ([]*pb.SubmissionResult, error) {
	results := make([]*pb.SubmissionResult, 0, len(submissions))
	for result, err := range c.SubmitAll(ctx, runID, slices.Values(submissions)) {
		if err != nil {
			return results, err
		}
		results = append(results, result)
	}
	return results, nil
}

// SubmitAll is Submit for any number of submissions. It reads them on the caller's goroutine, and
// yields each batch's results while the next batch is on its way.
//
// A submission with neither key nor slot is given a random key, in place, so that sending it again is
// safe; it must not be changed after that. One that exceeds the server's limit on a whole request is
// not sent, and gets a TOO_LARGE rejection with index 0.
func (c *Client) SubmitAll(ctx context.Context, runID string, submissions iter.Seq[*pb.Submission]) iter.Seq2[*pb.SubmissionResult, error] {
	return func(yield func(*pb.SubmissionResult, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		maxItems, maxBytes, err := c.batchLimits(ctx, runID)
		if err != nil {
			yield(nil, err)
			return
		}
		var inFlight []*batch
		for next := range batches(submissions, maxItems, maxBytes) {
			var oldest *batch
			if len(inFlight) == c.conn.options.InFlight {
				oldest, inFlight = inFlight[0], inFlight[1:]
				<-oldest.done
			}
			if oldest == nil || oldest.err == nil {
				go c.send(ctx, runID, next, maxBytes)
				inFlight = append(inFlight, next)
			}
			if oldest != nil && !oldest.report(yield) {
				return
			}
		}
		for _, b := range inFlight {
			if !b.report(yield) {
				return
			}
		}
	}
}

// batchLimits returns the most submissions, and the most bytes of them, that one request may hold.
func (c *Client) batchLimits(ctx context.Context, runID string) (items, bytes int, err error) {
	limits := c.limits.Load()
	if limits == nil {
		capabilities, err := c.Capabilities(ctx)
		if err != nil {
			return 0, 0, err
		}
		limits = capabilities.GetLimits()
		c.limits.Store(limits)
	}
	const leastItems, leastBytes = 500, 4 << 20 // the protocol requires every server to take this much
	items = min(c.conn.options.BatchItems, int(cmp.Or(limits.GetMaxBatchItems(), leastItems)))
	return items, int(cmp.Or(limits.GetMaxRequestBytes(), leastBytes)) - fieldSize(len(runID)), nil
}

type batch struct {
	submissions []*pb.Submission
	bytes       int

	done    chan struct{} // closed once the two below are set
	results []*pb.SubmissionResult
	err     error
}

func batches(submissions iter.Seq[*pb.Submission], maxItems, maxBytes int) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		prefix, keys := rand.Text()[:16]+"-", 0
		b := &batch{done: make(chan struct{})}
		for s := range submissions {
			if s != nil && s.GetTarget() == nil {
				keys++
				s.Target = &pb.Submission_Key{Key: prefix + strconv.Itoa(keys)}
			}
			size := fieldSize(proto.Size(s))
			if n := len(b.submissions); n == maxItems || n > 0 && b.bytes+size > maxBytes {
				if !yield(b) {
					return
				}
				b = &batch{done: make(chan struct{})}
			}
			b.submissions, b.bytes = append(b.submissions, s), b.bytes+size
		}
		if len(b.submissions) > 0 {
			yield(b)
		}
	}
}

func fieldSize(length int) int { return protowire.SizeTag(1) + protowire.SizeBytes(length) }

func (c *Client) send(ctx context.Context, runID string, b *batch, maxBytes int) {
	defer close(b.done)
	if b.bytes > maxBytes { // Only a single submission can exceed the limit.
		b.results = []*pb.SubmissionResult{{
			Verdict:   pb.Verdict_VERDICT_REJECTED,
			Rejection: reason.Reject(reason.TooLarge, "", "the submission has %d bytes, and the server takes %d in a request, so it was not sent; shorten it", b.bytes, maxBytes),
		}}
		return
	}
	response, err := c.exchange.Submit(ctx, &pb.SubmitRequest{RunId: runID, Submissions: b.submissions})
	if b.results, b.err = response.GetResults(), err; err == nil && len(b.results) != len(b.submissions) {
		b.err = fmt.Errorf("the server gave %d results for %d submissions", len(b.results), len(b.submissions))
	}
}

// report waits for the batch, and yields its results or its error. It returns false if the caller must stop.
func (b *batch) report(yield func(*pb.SubmissionResult, error) bool) bool {
	<-b.done
	if b.err != nil {
		yield(nil, b.err)
		return false
	}
	for _, result := range b.results {
		if !yield(result, nil) {
			return false
		}
	}
	return true
}
