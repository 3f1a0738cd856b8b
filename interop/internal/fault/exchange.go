package fault

import (
	"bytes"
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
)

// submissions changes each submission before it is judged.
func submissions(change func(*pb.Submission)) Wrapper {
	return requests(func(r *pb.SubmitRequest) {
		for _, s := range r.GetSubmissions() {
			change(s)
		}
	})
}

// results changes each result of Submit.
func results(change func(*pb.SubmissionResult)) Wrapper {
	return responses(func(r *pb.SubmitResponse) {
		for _, result := range r.GetResults() {
			change(result)
		}
	})
}

// stored changes each submission that is read back.
func stored(change func(*pb.StoredSubmission)) Wrapper {
	return responses(func(r *pb.ListSubmissionsResponse) {
		for _, s := range r.GetSubmissions() {
			change(s)
		}
	})
}

// overwrite lets a submission take the place of whatever fills its key.
func overwrite(r rpc, request *pb.SubmitRequest) (*pb.SubmitResponse, error) {
	page, err := ask[*pb.ListSubmissionsResponse](r, &pb.ListSubmissionsRequest{RunId: request.GetRunId()})
	if err != nil {
		return nil, err
	}
	for _, s := range request.GetSubmissions() {
		for _, old := range page.GetSubmissions() {
			if s.GetKey() != "" && old.GetSubmission().GetKey() == s.GetKey() && old.GetResult().GetRejection() == nil && !proto.Equal(s, old.GetSubmission()) {
				s.Supersedes = new(old.GetResult().GetIndex())
			}
		}
	}
	return ask[*pb.SubmitResponse](r, request)
}

// latestOnly lists only the last submission for each key, as a table with one row for each would.
var latestOnly = responses(func(r *pb.ListSubmissionsResponse) {
	last := map[string]*pb.StoredSubmission{}
	for _, s := range r.GetSubmissions() {
		last[s.GetSubmission().GetKey()] = s
	}
	r.Submissions = slices.DeleteFunc(r.Submissions, func(s *pb.StoredSubmission) bool {
		return s.GetSubmission().GetKey() != "" && last[s.GetSubmission().GetKey()] != s
	})
})

func init() {
	server("takes-any-token", "CALL-1", overlooks(reason.Unauthenticated))
	server("does-not-authenticate-streams", "CALL-1", overlooks(reason.Unauthenticated, "WatchEntries"))
	server("sends-no-error-details", "CALL-2", failing("NOT_FOUND", func(rpc, error, func(proto.Message) error) error {
		return status.Error(codes.NotFound, "no such run")
	}))
	server("leaks-runs-across-principals", "CALL-3 SP-5.6", overlooks(reason.RunNotFound, "ListSubmissions"))
	server("admits-that-a-run-exists", "CALL-3", failing(reason.RunNotFound, func(r rpc, err error, _ func(proto.Message) error) error {
		if r.call.Token = r.Owner; r.call.Name() == "GetRun" && r.Serve(r.ctx, r.call, func(proto.Message) error { return nil }) == nil {
			telling := status.Convert(err).Proto()
			telling.Message = "this run is not yours"
			return status.ErrorProto(telling)
		}
		return err
	}))
	server("lists-everyones-runs", "CALL-3", replace(func(r rpc, request *pb.ListRunsRequest) (*pb.ListRunsResponse, error) {
		r.call.Token = r.Owner
		return ask[*pb.ListRunsResponse](r, request)
	}))
	server("shares-request-ids-between-principals", "CALL-4 SP-5.6", stateful(func() Wrapper {
		var tokens sync.Map
		return replace(func(r rpc, request *pb.OpenRunRequest) (*pb.OpenRunResponse, error) {
			first, _ := tokens.LoadOrStore(request.GetRequestId(), r.call.Token)
			r.call.Token = first.(string)
			return ask[*pb.OpenRunResponse](r, request)
		})
	}))
	server("repairs-invalid-utf-8", "CALL-5", func(b Backend) proxy.Handler {
		return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
			if _, err := call.Request(); err != nil {
				call.Requests = [][]byte{bytes.ReplaceAll(call.Requests[0], []byte{0xff}, []byte("?"))}
			}
			return b.Serve(ctx, call, send)
		}
	})
	server("states-no-limits", "CALL-6", responses(func(r *pb.GetCapabilitiesResponse) { r.Limits = nil }))
	server("cuts-off-a-large-batch", "CALL-7", requests(func(r *pb.SubmitRequest) { r.Submissions = r.Submissions[:min(len(r.Submissions), 500)] }))
	server("ignores-the-page-size", "CALL-8", requests(func(r *pb.ListSubmissionsRequest) { r.PageSize = 0 }))
	server("stops-after-one-page", "CALL-8", responses(func(r *pb.ListSubmissionsResponse) { r.NextPageToken = "" }))
	server("stops-at-the-first-rejection", "CALL-9", responses(func(r *pb.ValidateResponse) {
		if i := slices.IndexFunc(r.Results, func(v *pb.ValidationResult) bool { return v.GetRejection() != nil }); i >= 0 {
			r.Results = r.Results[:i+1]
		}
	}))

	server("forgets-the-settings", "RUN-1", requests(func(r *pb.OpenRunRequest) {
		if r.GetSystem() != nil {
			r.System.Settings = nil
		}
	}))
	server("opens-a-run-for-each-retry", "RUN-2", requests(func(r *pb.OpenRunRequest) { r.RequestId += rand.Text() }))
	server("keeps-only-the-latest-for-a-key", "RUN-3 LED-8 NC-4.1 NC-4.3", latestOnly)
	server("leaves-the-declaration-out-of-the-size", "RUN-4", responses(func(r *pb.GetRunResponse) { r.Run.Size-- }))
	server("ignores-repetitions-without-a-suite", "RUN-5", requests(func(r *pb.OpenRunRequest) {
		if r.GetSuite() == nil {
			r.Repetitions = 0
		}
	}))

	server("fails-a-batch-for-one-rejection", "SUB-1", replace(func(r rpc, request *pb.SubmitRequest) (*pb.SubmitResponse, error) {
		response, err := ask[*pb.SubmitResponse](r, request)
		for _, result := range response.GetResults() {
			if result.GetRejection() != nil {
				return nil, status.Error(codes.InvalidArgument, result.GetRejection().GetMessage())
			}
		}
		return response, err
	}))
	server("hides-rejections", "SUB-7 SP-7.3", responses(func(r *pb.ListSubmissionsResponse) {
		r.Submissions = slices.DeleteFunc(r.Submissions, func(s *pb.StoredSubmission) bool { return s.GetResult().GetRejection() != nil })
	}))
	server("gives-a-rejection-no-entry", "SUB-2", results(func(result *pb.SubmissionResult) {
		if result.GetVerdict() == pb.Verdict_VERDICT_REJECTED {
			result.Index = 0
		}
	}))
	server("acknowledges-before-writing", "SUB-3", replace(func(r rpc, request *pb.ListSubmissionsRequest) (*pb.ListSubmissionsResponse, error) {
		page, err := ask[*pb.ListSubmissionsResponse](r, request)
		if n := len(page.GetSubmissions()); n > 0 && r.Restarted.Load() {
			page.Submissions = page.Submissions[:n-1]
		}
		return page, err
	}))
	server("appends-each-retry", "SUB-4", submissions(func(s *pb.Submission) {
		if s.GetKey() != "" {
			s.Target = nil
		}
	}))
	server("ignores-the-attempt", "SUB-4", submissions(func(s *pb.Submission) { s.Attempt = 0 }))
	server("overwrites-on-resubmit", "SUB-5 NC-4.1", replace(overwrite))
	server("lets-a-rejection-fill-its-key", "SUB-6", stateful(func() Wrapper {
		var taken sync.Map
		return replace(func(r rpc, request *pb.SubmitRequest) (*pb.SubmitResponse, error) {
			response, err := ask[*pb.SubmitResponse](r, request)
			for i, result := range response.GetResults() {
				key := request.GetSubmissions()[i].GetKey()
				if _, seen := taken.LoadOrStore(request.GetRunId()+key, true); seen && key != "" && result.GetRejection() == nil {
					result.Verdict, result.Rejection = pb.Verdict_VERDICT_REJECTED, &pb.Rejection{Reason: reason.Conflict, Field: "key"}
				}
			}
			return response, err
		})
	}))
	server("stores-sets-sorted", "SUB-7", stored(func(s *pb.StoredSubmission) { slices.Sort(s.GetSubmission().GetObservation().GetAuthorizedActions()) }))
	server("loses-labels", "SUB-7", stored(func(s *pb.StoredSubmission) { s.Submission.Labels = nil }))
	server("keeps-no-trace-of-an-oversized-submission", "SUB-8", stored(func(s *pb.StoredSubmission) { s.Oversized = nil }))
}
