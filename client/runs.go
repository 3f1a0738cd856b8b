package client

import (
	"context"
	"crypto/rand"
	"iter"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// OpenRun starts a run. A request without a request id gets a random one, so that a retry cannot
// open a second run.
func (c *Client) OpenRun(ctx context.Context, request *pb.OpenRunRequest) (*pb.Run, error) {
	if request.GetRequestId() == "" {
		given := request
		request = &pb.OpenRunRequest{RequestId: rand.Text()}
		proto.Merge(request, given)
	}
	response, err := c.exchange.OpenRun(ctx, request)
	return response.GetRun(), err
}

// Run describes a run as it stands now.
func (c *Client) Run(ctx context.Context, runID string) (*pb.Run, error) {
	response, err := c.exchange.GetRun(ctx, &pb.GetRunRequest{RunId: runID})
	return response.GetRun(), err
}

// Runs yields the runs that the caller can see, oldest first. Like every sequence here, it ends after
// the first error.
func (c *Client) Runs(ctx context.Context) iter.Seq2[*pb.Run, error] {
	return pages(func(token string) ([]*pb.Run, string, error) {
		page, err := c.exchange.ListRuns(ctx, &pb.ListRunsRequest{PageToken: token})
		return page.GetRuns(), page.GetNextPageToken(), err
	})
}

// Submissions yields a run's submissions from entry start on, whatever their verdicts.
func (c *Client) Submissions(ctx context.Context, runID string, start uint64) iter.Seq2[*pb.StoredSubmission, error] {
	return pages(func(token string) ([]*pb.StoredSubmission, string, error) {
		page, err := c.exchange.ListSubmissions(ctx, &pb.ListSubmissionsRequest{RunId: runID, StartIndex: start, PageToken: token})
		return page.GetSubmissions(), page.GetNextPageToken(), err
	})
}

// Seal closes a run for good. A run with open slots is sealed only if abandonOpenSlots is set, and
// then stays incomplete.
func (c *Client) Seal(ctx context.Context, runID string, abandonOpenSlots bool) (*pb.Run, error) {
	response, err := c.ledger.SealRun(ctx, &pb.SealRunRequest{RunId: runID, AbandonOpenSlots: abandonOpenSlots})
	return response.GetRun(), err
}

// Share gives a principal access to a run or suite of the caller's, replacing any that it had.
func (c *Client) Share(ctx context.Context, resource *pb.Resource, grant *pb.Grant) error {
	_, err := c.ledger.Share(ctx, &pb.ShareRequest{Resource: resource, Grant: grant})
	return err
}

// Unshare takes that access away.
func (c *Client) Unshare(ctx context.Context, resource *pb.Resource, principal string) error {
	_, err := c.ledger.Unshare(ctx, &pb.UnshareRequest{Resource: resource, Principal: principal})
	return err
}

// Grants lists who has access to a run or suite of the caller's.
func (c *Client) Grants(ctx context.Context, resource *pb.Resource) ([]*pb.Grant, error) {
	response, err := c.ledger.ListGrants(ctx, &pb.ListGrantsRequest{Resource: resource})
	return response.GetGrants(), err
}

// pages yields the items of a listing, fetching each page when it is needed.
func pages[T any](fetch func(token string) (items []*T, next string, err error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for token := ""; ; {
			items, next, err := fetch(token)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if token = next; token == "" {
				return
			}
		}
	}
}
