package fault

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
)

// leaves changes each entry that ListEntries returns, and serializes its leaf again.
func leaves(change func(*pb.LogEntry, *pb.Entry)) Wrapper {
	return responses(func(r *pb.ListEntriesResponse) {
		for _, logged := range r.GetEntries() {
			leaf := &pb.Entry{}
			if proto.Unmarshal(logged.GetLeaf(), leaf) != nil {
				continue
			}
			before := proto.CloneOf(leaf)
			if change(logged, leaf); !proto.Equal(before, leaf) {
				logged.Leaf, _ = proto.Marshal(leaf) // It was decoded a moment ago.
			}
		}
	})
}

// compact writes each correction over the entry that it supersedes.
func compact(r *pb.ListEntriesResponse) {
	for _, logged := range r.GetEntries() {
		var leaf pb.Entry
		if proto.Unmarshal(logged.GetLeaf(), &leaf) != nil || leaf.GetSubmission().GetSupersedes() == 0 {
			continue
		}
		for _, old := range r.GetEntries() {
			if old.GetIndex() == leaf.GetSubmission().GetSupersedes() {
				old.Leaf = logged.GetLeaf()
			}
		}
	}
}

// watchAsOwner checks access when a watch starts, and never again.
func watchAsOwner(b Backend) proxy.Handler {
	return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
		request, _ := call.Request()
		if watch, ok := request.(*pb.WatchEntriesRequest); ok {
			if _, err := ask[*pb.GetRunResponse](rpc{b, ctx, call}, &pb.GetRunRequest{RunId: watch.GetRunId()}); err != nil {
				return err
			}
			call.Token = b.Owner
		}
		return b.Serve(ctx, call, send)
	}
}

func init() {
	server("leaves-the-index-out-of-leaves", "LED-1", leaves(func(_ *pb.LogEntry, leaf *pb.Entry) { leaf.Index = 0 }))
	server("puts-the-explanation-in-the-leaf", "LED-2", leaves(func(logged *pb.LogEntry, leaf *pb.Entry) {
		var text pb.EntryText
		if o := leaf.GetSubmission().GetObservation(); o != nil && proto.Unmarshal(logged.GetText(), &text) == nil && text.GetExplanation() != "" {
			o.Explanation = new(text.GetExplanation())
		}
	}))
	server("uses-one-salt", "LED-3", leaves(func(logged *pb.LogEntry, leaf *pb.Entry) {
		if len(logged.GetSalt()) > 0 {
			logged.Salt = make([]byte, 16)
			sum := sha256.Sum256(slices.Concat(logged.GetSalt(), logged.GetText()))
			leaf.TextDigest = sum[:]
		}
	}))
	server("does-not-sign-checkpoints", "LED-4", responses(func(r *pb.GetCheckpointResponse) {
		r.Checkpoint, _, _ = strings.Cut(r.GetCheckpoint(), "—")
	}))
	server("rewrites-superseded-entries", "LED-5 RUN-3 NC-4.3", responses(compact))
	server("signs-before-it-appends", "LED-6", replace(func(r rpc, request *pb.SubmitRequest) (*pb.SubmitResponse, error) {
		before, _ := ask[*pb.GetCheckpointResponse](r, &pb.GetCheckpointRequest{RunId: request.GetRunId()}) // Submit fails alike.
		response, err := ask[*pb.SubmitResponse](r, request)
		if err == nil {
			response.Checkpoint = before.GetCheckpoint()
		}
		return response, err
	}))
	server("gives-audit-paths-from-the-root", "LED-7", responses(func(r *pb.GetInclusionProofResponse) { slices.Reverse(r.Hashes) }))
	server("proves-against-the-latest-size", "LED-7", replace(func(r rpc, request *pb.GetConsistencyProofRequest) (*pb.GetConsistencyProofResponse, error) {
		run, _ := ask[*pb.GetRunResponse](r, &pb.GetRunRequest{RunId: request.GetRunId()}) // The proof fails alike.
		request.NewSize = run.GetRun().GetSize()
		return ask[*pb.GetConsistencyProofResponse](r, request)
	}))
	server("cannot-supersede", "LED-8 NC-4.2", submissions(func(s *pb.Submission) { s.Supersedes = nil }))
	server("seals-without-an-entry", "LED-9", replace(func(r rpc, request *pb.SealRunRequest) (*pb.SealRunResponse, error) {
		response, err := ask[*pb.GetRunResponse](r, &pb.GetRunRequest{RunId: request.GetRunId()})
		if err == nil {
			response.Run.Sealed = true
		}
		return &pb.SealRunResponse{Run: response.GetRun()}, err
	}))
	server("watches-from-the-start", "LED-10", requests(func(r *pb.WatchEntriesRequest) { r.StartIndex = 0 }))
	server("repeats-an-entry-as-a-heartbeat", "LED-12", requests(func(r *pb.WatchEntriesRequest) {
		if r.GetHeartbeatSeconds() > 0 && r.GetStartIndex() > 0 {
			r.StartIndex--
		}
	}))
	server("ignores-omit-text", "LED-11", requests(func(r *pb.ListEntriesRequest) { r.OmitText = false }))

	server("lets-a-reader-write", "SHR-1", overlooks(reason.NotOwner, "Submit"))
	server("forgets-to-unshare", "SHR-2", replace(func(rpc, *pb.UnshareRequest) (*pb.UnshareResponse, error) { return &pb.UnshareResponse{}, nil }))
	server("checks-a-watch-only-once", "SHR-2", watchAsOwner)
	server("reads-unset-access-as-read", "SHR-3", requests(func(r *pb.ShareRequest) {
		if r.GetGrant() != nil && r.GetGrant().GetAccess() == pb.Access_ACCESS_UNSPECIFIED {
			r.Grant.Access = pb.Access_ACCESS_READ
		}
	}))
	server("shares-all-runs-at-once", "SHR-4", stateful(func() Wrapper {
		var shared sync.Map
		return both(requests(func(r *pb.ShareRequest) { shared.Store(r.GetGrant().GetPrincipal(), true) }),
			replace(func(r rpc, request *pb.GetRunRequest) (*pb.GetRunResponse, error) {
				caller, _ := ask[*pb.GetCapabilitiesResponse](r, &pb.GetCapabilitiesRequest{}) // GetRun fails alike.
				if _, ok := shared.Load(caller.GetPrincipal()); ok {
					r.call.Token = r.Owner
				}
				return ask[*pb.GetRunResponse](r, request)
			}))
	}))
	server("hands-out-a-held-out-suite", "SHR-5", overlooks(reason.HeldOut, "DownloadSuite"))
	server("lists-held-out-entries", "SHR-6", overlooks(reason.HeldOut, "ListEntries"))
	server("reports-early-on-a-held-out-run", "SHR-7", overlooks(reason.HeldOut, "GetReport"))
	server("ignores-the-fixed-repetitions", "SHR-9", requests(func(r *pb.ShareRequest) {
		if r.GetGrant().GetAccess() == pb.Access_ACCESS_ANSWER {
			r.Grant.Repetitions = 0
		}
	}))
	server("ignores-the-cap-on-runs", "SHR-8", requests(func(r *pb.ShareRequest) {
		if r.GetGrant().GetAccess() == pb.Access_ACCESS_ANSWER {
			r.Grant.MaxRuns = 0
		}
	}))
}
