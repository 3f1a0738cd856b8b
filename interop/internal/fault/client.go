package fault

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Ask puts a request to an adapter, and returns its reply.
type Ask = func(context.Context, any) (any, error)

// client adds a faulty client that breaks the requirements with these ids. Call it from init.
func client(name, breaks string, wrap func(Ask) Ask) {
	all = append(all, Fault{Name: "client/" + name, Breaks: strings.Fields(breaks), Client: wrap})
}

// onTheWire puts a wrapper between the Go client and its server, where it acts as part of the client.
func onTheWire(wrap Wrapper) func(Ask) Ask {
	return func(next Ask) Ask {
		return func(ctx context.Context, request any) (any, error) {
			address, ok := tree.Get(request, "address").(string)
			if !ok {
				return next(ctx, request)
			}
			conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
			if err != nil {
				return nil, err
			}
			defer conn.Close()
			near, stop, err := proxy.Listen(wrap(Backend{Serve: proxy.Forward(conn)}))
			if err != nil {
				return nil, err
			}
			defer stop()
			redirected := maps.Clone(request.(tree.Map))
			redirected["address"] = near
			return next(ctx, redirected)
		}
	}
}

// asked changes what the Go client is asked to do.
func asked(change func(request tree.Map)) func(Ask) Ask {
	return func(next Ask) Ask {
		return func(ctx context.Context, request any) (any, error) {
			changed := tree.Clone(request).(tree.Map)
			change(changed)
			return next(ctx, changed)
		}
	}
}

// replied changes what the Go client reports.
func replied(change func(reply tree.Map)) func(Ask) Ask {
	return func(next Ask) Ask {
		return func(ctx context.Context, request any) (any, error) {
			reply, err := next(ctx, request)
			if err == nil {
				change(reply.(tree.Map))
			}
			return reply, err
		}
	}
}

// recoded makes the client treat one status as it does another.
func recoded(from string, to codes.Code) func(Ask) Ask {
	return onTheWire(failing(from, func(_ rpc, err error, _ func(proto.Message) error) error { return status.Error(to, err.Error()) }))
}

func init() {
	client("retries-internal-errors", "CLI-1", recoded("INTERNAL", codes.Unavailable))
	client("never-retries", "CLI-1", recoded("UNAVAILABLE", codes.Unknown))
	client("does-not-wait-as-told", "CLI-1", recoded("RATE_LIMITED", codes.Unavailable))
	client("restarts-a-broken-watch", "CLI-1", onTheWire(stateful(func() Wrapper {
		var first *uint64
		return requests(func(r *pb.WatchEntriesRequest) {
			first = cmp.Or(first, new(r.GetStartIndex()))
			r.StartIndex = *first
		})
	})))
	client("renews-the-request-id", "CLI-2", onTheWire(requests(func(r *pb.OpenRunRequest) { r.RequestId = rand.Text() })))
	client("counts-retries-as-attempts", "CLI-2", onTheWire(stateful(func() Wrapper {
		var attempt uint32
		return submissions(func(s *pb.Submission) { s.Attempt, attempt = attempt, attempt+1 })
	})))
	client("numbers-keys-from-zero", "CLI-3", asked(func(request tree.Map) {
		list, _ := request["submissions"].([]any)
		for i, s := range list {
			if s := s.(tree.Map); s["key"] == nil {
				s["key"] = fmt.Sprint(i)
			}
		}
	}))
	client("sends-no-keys", "CLI-3", onTheWire(submissions(func(s *pb.Submission) { s.Target = nil })))
	client("ignores-the-limit-on-bytes", "CLI-4", onTheWire(responses(func(r *pb.GetCapabilitiesResponse) { r.Limits.MaxRequestBytes = 64 << 20 })))
	client("returns-batches-as-they-finish", "CLI-4", replied(func(reply tree.Map) {
		if list, _ := reply["results"].([]any); len(list) > 500 {
			reply["results"] = slices.Concat(list[500:], list[:500])
		}
	}))
	client("reads-one-page", "CLI-5", onTheWire(responses(func(r *pb.ListSubmissionsResponse) { r.NextPageToken = "" })))
	client("accepts-whatever-is-not-rejected", "CLI-6", onTheWire(results(func(result *pb.SubmissionResult) {
		if result.GetVerdict() != pb.Verdict_VERDICT_REJECTED {
			result.Verdict = pb.Verdict_VERDICT_ACCEPTED
		}
	})))
	client("loses-the-reason", "CLI-7", replied(func(reply tree.Map) {
		failure, _ := reply["error"].(tree.Map)
		delete(failure, "reason")
	}))
	client("ignores-the-earlier-checkpoint", "CLI-8 NC-4.3", asked(func(request tree.Map) { delete(request, "earlier_checkpoint") }))
	client("does-not-check-texts", "CLI-8", onTheWire(requests(func(r *pb.ListEntriesRequest) { r.OmitText = true })))
	client("sends-unknown-as-false", "CLI-9 SP-3.2", onTheWire(invariants(func(i *pb.Invariant) {
		if i.GetEpistemicStatus() == unknown {
			i.EpistemicStatus, i.Value = known, observation.Bool(false)
		}
	})))
	client("sends-numbers-in-single-precision", "CLI-9", onTheWire(invariants(func(i *pb.Invariant) {
		if n, ok := i.GetValue().GetKind().(*pb.Value_NumberValue); ok {
			n.NumberValue = float64(float32(n.NumberValue))
		}
	})))
	client("hashes-in-upper-case", "DIG-1", replied(func(reply tree.Map) {
		if digest, ok := reply["scoring_digest"].(string); ok {
			reply["scoring_digest"] = strings.ToUpper(digest)
		}
	}))
}
