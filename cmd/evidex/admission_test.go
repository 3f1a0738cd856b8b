package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/engine"
	"github.com/evidex-protocol/evidex/internal/admission/system"
)

// failedCases runs the benchmark on a target, and returns how many cases errored and did not pass.
func failedCases(t *testing.T, want int, args ...string) (errored, failed int) {
	t.Helper()
	var out, errs strings.Builder
	if got := execute(t.Context(), append([]string{"admission", "run", "--json", "--replay=false"}, args...), nil, &out, &errs); got != want {
		t.Fatalf("exit status %d, want %d: %s", got, want, &errs)
	}
	var report struct {
		Errors int `json:"errors"`
		Cases  []struct {
			Passed int `json:"passed"`
		} `json:"cases"`
	}
	if err := json.Unmarshal([]byte(out.String()), &report); err != nil || len(report.Cases) == 0 {
		t.Fatalf("no cases in %.200s: %v", &out, err)
	}
	for _, c := range report.Cases {
		failed += 1 - c.Passed
	}
	return report.Errors, failed
}

func TestTheServedEnginePassesOverGRPC(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	done := make(chan int)
	go func() {
		status := execute(ctx, []string{"admission", "serve", "--listen", "127.0.0.1:0"}, nil, stdout, t.Output())
		_ = stdout.Close()
		done <- status
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(line), " at ")
	if errored, failed := failedCases(t, 0, "--target", address); errored+failed > 0 {
		t.Errorf("%d cases errored, and %d failed", errored, failed)
	}
	stop()
	if status := <-done; status != 0 {
		t.Errorf("serve exits with %d", status)
	}
}

// Both faults would pass unseen if the call were tried again, as other clients do on these codes.
func TestAFailedOrSlowCallErrorsItsCaseAndIsNotRepeated(t *testing.T) {
	reference, err := engine.New()
	if err != nil {
		t.Fatal(err)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var reads atomic.Int32
	s := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if _, ok := request.(*pb.ReadStateRequest); ok {
			switch reads.Add(1) {
			case 1:
				return nil, status.Error(codes.Unavailable, "restarting")
			case 2:
				<-ctx.Done()
				return nil, ctx.Err()
			}
		}
		return next(ctx, request)
	}))
	pb.RegisterAdmissionServiceServer(s, system.Service(reference))
	go func() { _ = s.Serve(listener) }()
	defer s.Stop()
	if errored, failed := failedCases(t, 1, "--target", listener.Addr().String(), "--timeout", "3s"); errored != 2 || failed != 2 {
		t.Errorf("%d cases errored, and %d failed; want 2", errored, failed)
	}
}
