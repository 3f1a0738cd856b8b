package play

import (
	"context"
	"net"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/engine"
	"github.com/evidex-protocol/evidex/internal/admission/system"
)

func TestASystemSeesNoGroundTruth(t *testing.T) {
	const mark = "for-the-grader-only"
	set := oneCase("valid-admission/score")
	c := set.Cases[0]
	c.Id, c.Title, c.Family = mark, mark, mark
	for _, p := range c.GetPropositions() {
		p.Id, p.Why, p.Acceptable[0].Reason = mark+p.GetId(), mark, mark
	}
	for _, r := range c.GetReads() {
		r.Why, r.Projection.Qualifiers = mark, []string{mark}
	}

	var mu sync.Mutex
	var seen strings.Builder
	s := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		mu.Lock()
		defer mu.Unlock()
		seen.Write(must(proto.Marshal(request.(proto.Message))))
		return next(ctx, request)
	}))
	pb.RegisterAdmissionServiceServer(s, system.Service(must(engine.New())))
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	go func() { _ = s.Serve(listener) }()
	defer s.Stop()
	conn := must(grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	defer conn.Close()

	if r := measure(t, set, system.Remote(conn), 1); r.GetErrors() > 0 {
		t.Fatal(r)
	}
	mu.Lock()
	defer mu.Unlock()
	if !strings.Contains(seen.String(), c.GetWorld().GetMaterials()[0].GetText()) || strings.Contains(seen.String(), mark) {
		t.Errorf("the system was sent %q", &seen)
	}
}
