package server

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

// These tests put the server among what it is deployed with: databases that fail over, proxies, and
// gRPC clients as they come.

func TestNothingAcknowledgedIsLostWhenAStandbyIsPromoted(t *testing.T) {
	t.Run("the primary crashes", func(t *testing.T) { failOver(t, false) })
	t.Run("the standby is cut off first", func(t *testing.T) { failOver(t, true) })
}

func failOver(t *testing.T, cutOff bool) {
	primary := pgtest.Start(t)
	standby := primary.StartStandby()
	// Without evidex's own setting, no commit would wait for the standby.
	primary.Set("synchronous_commit", "off")
	l := startLab(t, Config{DatabaseURL: primary.URL("postgres", standby)})
	alice, ctx := l.as(t, "alice"), bounded(t)
	probe := healthpb.NewHealthClient(alice.Conn())
	awaitHealth := func(want healthpb.HealthCheckResponse_ServingStatus, code int) {
		eventually(t, "the server is "+want.String(), func() bool {
			response, _ := probe.Check(ctx, &healthpb.HealthCheckRequest{})
			ready, _ := get(l, "/readyz")
			return response.GetStatus() == want && ready == code
		})
	}
	awaitHealth(healthpb.HealthCheckResponse_SERVING, http.StatusOK)

	// Two writers share each run. Each repeats a submission until it is acknowledged.
	runs := []string{openWith(t, alice), openWith(t, alice), openWith(t, alice)}
	type receipt struct {
		run, key, checkpoint string
		index                uint64
	}
	receipts := make([][]receipt, 2*len(runs))
	var acknowledged, failed atomic.Int64
	var stop atomic.Bool
	var writers sync.WaitGroup
	for w := range receipts {
		writers.Go(func() {
			for !stop.Load() && ctx.Err() == nil {
				r := receipt{run: runs[w/2], key: fmt.Sprint(w, "-", len(receipts[w]))}
				response, err := pb.NewExchangeServiceClient(alice.Conn()).Submit(ctx, &pb.SubmitRequest{RunId: r.run, Submissions: []*pb.Submission{plain(r.key, "")}})
				if err != nil {
					failed.Add(1)
					time.Sleep(50 * time.Millisecond)
					continue
				}
				r.index, r.checkpoint = response.GetResults()[0].GetIndex(), response.GetCheckpoint()
				receipts[w] = append(receipts[w], r)
				acknowledged.Add(1)
			}
		})
	}
	awaitMore := func() {
		goal := acknowledged.Load() + 150
		eventually(t, "submissions are acknowledged", func() bool { return acknowledged.Load() >= goal })
	}
	awaitMore()

	if cutOff {
		// The commits that wait for the standby are told to give up. They then show on the primary
		// alone, and the writers' repeats find them there.
		standby.Set("primary_conninfo", "")
		primary.Await(`SELECT COUNT(*) FROM pg_stat_replication`, "0")
		for range 4 {
			primary.Await(`SELECT COUNT(*) > 0 FROM pg_stat_activity WHERE wait_event = 'SyncRep'`, "t")
			pgtest.Query(t, primary.URL("postgres"), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`)
			time.Sleep(200 * time.Millisecond)
		}
	}
	primary.Crash()
	awaitHealth(healthpb.HealthCheckResponse_NOT_SERVING, http.StatusServiceUnavailable)
	before := acknowledged.Load()
	standby.Promote()
	awaitHealth(healthpb.HealthCheckResponse_SERVING, http.StatusOK)
	reader := startLab(t, Config{DatabaseURL: standby.URL("postgres"), KeyFile: l.config.KeyFile}).as(t, "alice")
	if !cutOff { // Otherwise the server freezes the runs in which it has seen entries that are now gone.
		awaitMore()
	}
	stop.Store(true)
	writers.Wait()

	for w, all := range receipts {
		keys := map[uint64]string{}
		for stored, err := range reader.Submissions(ctx, runs[w/2], 0) {
			check(t, err)
			keys[stored.GetResult().GetIndex()] = stored.GetSubmission().GetKey()
		}
		for _, r := range all {
			if keys[r.index] != r.key {
				t.Fatalf("%s was acknowledged as entry %d, which is now %q", r.key, r.index, keys[r.index])
			}
			_, err := reader.Checkpoint(ctx, r.run, client.Trust{Keys: []string{l.key.Public()}, Earlier: r.checkpoint})
			check(t, err)
		}
		if _, err := alice.Submit(ctx, runs[w/2], plain(fmt.Sprint("last-", w), "")); !cutOff || client.ReasonOf(err) != client.ReasonRunSealed {
			check(t, err)
		}
	}
	openWith(t, alice, plain("a", ""))
	t.Logf("%d submissions were acknowledged before the promotion and %d after it; %d calls failed", before, acknowledged.Load()-before, failed.Load())
}

func TestAQuietWatchGetsHeartbeatsOnlyIfItAsks(t *testing.T) {
	alice := startLab(t, Config{}).as(t, "alice")
	id, ledger := openWith(t, alice), pb.NewLedgerServiceClient(alice.Conn())
	silent, err := ledger.WatchEntries(bounded(t), &pb.WatchEntriesRequest{RunId: id, StartIndex: 1})
	check(t, err)
	beating, err := ledger.WatchEntries(bounded(t), &pb.WatchEntriesRequest{RunId: id, StartIndex: 1, HeartbeatSeconds: 1})
	check(t, err)
	for range 2 {
		if beat, err := beating.Recv(); err != nil || len(beat.GetEntries()) > 0 || beat.GetCheckpoint() == "" {
			t.Fatalf("got %v, %v", beat, err)
		}
	}
	_, err = alice.Submit(t.Context(), id, plain("a", ""))
	check(t, err)
	if first, err := silent.Recv(); err != nil || len(first.GetEntries()) != 1 {
		t.Fatalf("got %v, %v", first, err)
	}
}

// impatientProxy closes a connection once the server has been quiet on it for a moment, and counts those.
func impatientProxy(t *testing.T, server string, closed *atomic.Int32) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(front net.Conn) {
		defer front.Close()
		back, err := net.Dial("tcp", server)
		if err != nil {
			return
		}
		defer back.Close()
		go io.Copy(back, front) //nolint:errcheck // It ends when either is closed.
		for err == nil {
			_ = back.SetReadDeadline(time.Now().Add(200 * time.Millisecond))
			_, err = io.CopyN(front, back, 1)
		}
		closed.Add(1)
	}
	go func() {
		for front, err := listener.Accept(); err == nil; front, err = listener.Accept() {
			go relay(front)
		}
	}()
	return listener.Addr().String()
}

func TestAQuietWatchOutlastsMoreTimeOutsThanItHasTries(t *testing.T) {
	const tries = 5
	l := startLab(t, Config{})
	alice := l.as(t, "alice")
	id := openWith(t, alice)
	var closed atomic.Int32
	watcher, err := client.Dial(impatientProxy(t, l.address, &closed), client.Options{Token: "alice", MaxTries: tries, Backoff: 20 * time.Millisecond})
	check(t, err)
	defer watcher.Close()
	ctx, done := context.WithCancel(bounded(t))
	defer done()
	go func() {
		for closed.Load() <= tries && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		_, _ = alice.Submit(ctx, id, plain("a", ""))
	}()
	for _, err := range watcher.Watch(ctx, id, 1) {
		check(t, err)
		return
	}
	t.Fatal("the watch ended without the entry")
}

// manyCases returns a suite of n copies of one case, each with one trial.
func manyCases(t testing.TB, n int) *suite.Suite {
	small := suitetest.Small(t)
	cases, trials := make([]*suite.Case, n), make([]*suite.Trial, n)
	for i := range n {
		trial := *small.Trials()[0]
		one := *small.Case(trial.ScenarioID)
		one.ScenarioID = fmt.Sprint("case-", i)
		trial.ID, trial.ScenarioID = fmt.Sprint("trial-", i), one.ScenarioID
		cases[i], trials[i] = &one, &trial
	}
	s, err := suite.New(cases, trials, nil)
	check(t, err)
	return s
}

func TestAClientGetsAReportPastItsLimitInParts(t *testing.T) {
	// The limit is scaled down, with the room that the real one leaves for a token.
	const limit = 16 << 10
	maxPartBytes = limit - 256
	t.Cleanup(func() { maxPartBytes = maxPageBytes })
	l := startLab(t, Config{})
	alice, ctx := l.as(t, "alice"), bounded(t)
	info, err := alice.UploadSuite(ctx, manyCases(t, 400).Canonical())
	check(t, err)
	opened, err := alice.OpenRun(ctx, &pb.OpenRunRequest{Suite: info.GetRef()})
	check(t, err)
	id := opened.GetDeclaration().GetRunId()
	r, err := l.visibleRun(withCaller(ctx, "alice"), id)
	check(t, err)
	whole, err := l.report(withCaller(ctx, "alice"), r, r.Size)
	check(t, err)
	if size := proto.Size(whole); size <= 2*limit {
		t.Fatalf("the report has only %d bytes", size)
	}

	stock, err := grpc.NewClient(l.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithPerRPCCredentials(bearer("alice")))
	check(t, err)
	defer stock.Close()
	merged := new(pb.Report)
	for request := (&pb.GetReportRequest{RunId: id}); ; {
		page, err := pb.NewScoringServiceClient(stock).GetReport(ctx, request, grpc.MaxCallRecvMsgSize(limit))
		check(t, err)
		if proto.Merge(merged, page.GetReport()); len(merged.GetPreservation().GetMetrics()) != len(whole.GetPreservation().GetMetrics()) {
			t.Error("the first part lacks the run's figures")
		}
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			break
		}
		_, err = alice.Submit(ctx, id, plain("the-run-grows", ""))
		check(t, err)
	}
	ours, err := alice.Report(ctx, id, r.Size)
	check(t, err)
	if !proto.Equal(merged, whole) || !proto.Equal(ours, whole) {
		t.Error("the parts do not merge to the report")
	}
}
