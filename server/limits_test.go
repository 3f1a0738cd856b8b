package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

func noise(bytes int) string {
	var text strings.Builder
	for text.Len() < bytes {
		text.WriteString(rand.Text() + " ")
	}
	return text.String()
}

func wantRetryInfo(t *testing.T, err error) {
	t.Helper()
	wantRefusal(t, err, codes.ResourceExhausted, reason.RateLimited)
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.RetryInfo); ok && info.GetRetryDelay().AsDuration() > 0 {
			return
		}
	}
	t.Fatalf("%v says no time to wait", err)
}

func TestTheRateLimitIsEachPrincipalsOwn(t *testing.T) {
	l := startLab(t, Config{CallsPerSecond: 0.001})
	_, err := l.as(t, "alice").Capabilities(t.Context())
	check(t, err)
	_, err = l.as(t, "alice").Capabilities(t.Context())
	wantRetryInfo(t, err)
	_, err = l.as(t, "bob").Capabilities(t.Context())
	check(t, err)
}

func TestTheStorageLimitRefusesABatchWhole(t *testing.T) {
	l := startLab(t, Config{StorageBytes: 20_000})
	alice := l.as(t, "alice")
	id := openWith(t, alice, plain("a", noise(10_000)))
	_, err := alice.Submit(t.Context(), id, plain("b", "Small."), plain("c", noise(10_000)))
	wantRefusal(t, err, codes.ResourceExhausted, reason.StorageLimit)
	_, err = importFile(t, alice, foreignRun(noise(30_000)).Bundle())
	wantRefusal(t, err, codes.ResourceExhausted, reason.StorageLimit)
	if run, err := alice.Seal(t.Context(), id, false); err != nil || run.GetSize() != 3 {
		t.Errorf("sealed: %v, %v", run, err)
	}
	openWith(t, l.as(t, "bob"), plain("a", noise(10_000)))
}

func watch(t *testing.T, c *client.Client, id string) grpc.ServerStreamingClient[pb.WatchEntriesResponse] {
	stream, err := pb.NewLedgerServiceClient(c.Conn()).WatchEntries(bounded(t), &pb.WatchEntriesRequest{RunId: id})
	check(t, err)
	return stream
}

func TestAStalledReaderIsCutOffAndHoldsUpNobody(t *testing.T) {
	l := startLab(t, Config{MaxStreams: 1, StallTimeout: time.Second})
	alice := l.as(t, "alice")
	var large []*pb.Submission
	for i := range 60 {
		large = append(large, plain(fmt.Sprint(i), strings.Repeat(" ", 250_000)))
	}
	id, small := openWith(t, alice, large...), openWith(t, alice, plain("a", ""))
	// A fixed window keeps the reader's own buffers from taking the whole run.
	conn, err := grpc.NewClient(l.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithInitialWindowSize(1<<16))
	check(t, err)
	defer conn.Close()
	stalled := watch(t, client.New(conn, client.Options{Token: "alice"}), id)
	_, err = stalled.Header()
	check(t, err)

	_, err = watch(t, alice, small).Recv()
	wantRetryInfo(t, err)
	openWith(t, l.as(t, "bob"), plain("a", ""))
	eventually(t, "the stalled stream's place is free", func() bool {
		_, err = watch(t, alice, small).Recv()
		return client.ReasonOf(err) != reason.RateLimited
	})
	check(t, err)
	if held := l.budgets.replies.Held("alice"); held > freeBytes {
		t.Errorf("the stalled stream still holds %d bytes", held)
	}
	for pages := 0; err == nil && pages < len(large); pages++ {
		_, err = stalled.Recv()
	}
	wantRefusal(t, err, codes.Unavailable, "")
}

// raw sends bytes as they are.
type raw struct{}

func (raw) Marshal(v any) ([]byte, error) { return v.([]byte), nil }
func (raw) Unmarshal([]byte, any) error   { return nil }
func (raw) Name() string                  { return "proto" }

func TestBombsAreRefusedInBoundedMemory(t *testing.T) {
	alice := startLab(t, Config{}).as(t, "alice")
	inField := func(number protowire.Number, data []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), data)
	}
	for name, test := range map[string]struct {
		request []byte
		options []grpc.CallOption
		want    codes.Code
	}{
		"oversized":        {make([]byte, maxRequestBytes+1), nil, codes.ResourceExhausted},
		"compressed":       {make([]byte, 200<<20), []grpc.CallOption{grpc.UseCompressor(gzip.Name)}, codes.ResourceExhausted},
		"empty items":      {bytes.Repeat(inField(1, nil), 4_000_000), nil, codes.Internal},
		"empty invariants": {inField(1, inField(1, bytes.Repeat(inField(2, nil), 4_000_000))), nil, codes.Internal},
		"nested groups":    {bytes.Repeat(protowire.AppendTag(nil, 15, protowire.StartGroupType), 4_000_000), nil, codes.Internal},
		"nested JSON":      {inField(1, inField(2, bytes.Repeat([]byte("["), 1_000_000))), nil, codes.OK},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && len(test.request) > 100<<20 {
				t.Skip("slow to compress")
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := alice.Conn().Invoke(t.Context(), pb.ExchangeService_Validate_FullMethodName, test.request, nil, append(test.options, grpc.ForceCodec(raw{}))...)
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; status.Code(err) != test.want || allocated > 100<<20 {
				t.Errorf("got %v after allocating %d MiB, want %s", err, allocated>>20, test.want)
			}
			openWith(t, alice, plain("a", "Still served."))
		})
	}
}

func TestLogsAndMetricsHoldNoTokenAndNoEvidence(t *testing.T) {
	var log bytes.Buffer
	l := startLab(t, Config{
		Tokens: map[string]string{"SECRET-token": "alice"},
		Logger: slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	alice := l.as(t, "SECRET-token")
	openWith(t, alice, plain("SECRET-key", "SECRET text."), plain("SECRET key", ""))
	_, _ = alice.OpenRun(t.Context(), &pb.OpenRunRequest{System: &pb.System{Settings: map[string]string{"SECRET setting": ""}}})
	_, _ = l.as(t, "SECRET-guess").Capabilities(t.Context())
	_, metrics := get(l, "/metrics")
	check(t, l.Shutdown(t.Context()))
	told := log.String() + metrics
	for _, want := range []string{
		`"principal":"alice"`, `"reason":"INVALID_REQUEST"`, `"reason":"UNAUTHENTICATED"`,
		`evidex_submissions_total{verdict="VERDICT_REJECTED"} 1`, `grpc_server_handled_total{grpc_code="OK",grpc_method="Submit"`,
	} {
		if !strings.Contains(told, want) {
			t.Errorf("%s is missing", want)
		}
	}
	if strings.Contains(told, "SECRET") {
		t.Errorf("a secret is in:\n%s", told)
	}
}

func get(l lab, path string) (int, string) {
	recorder := httptest.NewRecorder()
	l.AdminHandler().ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, path, nil))
	return recorder.Code, recorder.Body.String()
}

func TestShutdownDrainsCallsAndReleasesWatches(t *testing.T) {
	l := startLab(t, Config{})
	alice := l.as(t, "alice")
	watching := watch(t, alice, openWith(t, alice, plain("a", "")))
	_, err := watching.Recv()
	check(t, err)
	uploading, err := pb.NewScoringServiceClient(alice.Conn()).UploadSuite(t.Context())
	check(t, err)
	if code, _ := get(l, "/readyz"); code != http.StatusOK {
		t.Errorf("ready: %d", code)
	}
	openWith(t, alice, plain("a", "")) // The server has by now seen the upload begin.

	done := make(chan error)
	go func() { done <- l.Shutdown(context.Background()) }()
	_, err = watching.Recv()
	wantRefusal(t, err, codes.Unavailable, "")
	if code, _ := get(l, "/readyz"); code != http.StatusServiceUnavailable {
		t.Errorf("draining: %d", code)
	}
	check(t, uploading.Send(&pb.UploadSuiteRequest{Chunk: []byte(suitetest.Document)}))
	_, err = uploading.CloseAndRecv()
	check(t, err)
	check(t, <-done)
}
