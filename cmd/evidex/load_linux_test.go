package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/generator"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

// sure returns the value of a call that a benchmark cannot go on without.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// peakMiB is at least this process's own peak, so its benchmark comes before the others.
func peakMiB(cmd *exec.Cmd) float64 {
	return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// BenchmarkLargeSuite reports the peak memory of building a suite from copies of the built-in cases, and
// of pushing it into a data folder. The larger one is refused.
func BenchmarkLargeSuite(b *testing.B) {
	for _, copies := range []int{10, 40} {
		b.Run(fmt.Sprint(copies, " copies"), func(b *testing.B) {
			dir := b.TempDir()
			cases := sure(corpus.Cases())
			for n := range copies {
				for _, original := range cases {
					c := *original
					if c.ScenarioID += fmt.Sprint("-", n); c.CounterfactualOf != "" {
						c.CounterfactualOf += fmt.Sprint("-", n)
					}
					sure(0, os.WriteFile(filepath.Join(dir, c.ScenarioID+".json"), sure(json.Marshal(&c)), 0o600))
				}
			}
			file := filepath.Join(b.TempDir(), "suite.json")
			build := exec.Command("evidex", "suite", "build", dir, "-o", file)
			output, err := build.CombinedOutput()
			if b.ReportMetric(peakMiB(build), "build-peak-MiB"); bytes.Contains(output, []byte("split its cases")) {
				return
			}
			b.ReportMetric(float64(sure(os.Stat(file)).Size())/1e6, "suite-MB")
			sure(0, err)
			push := exec.Command("evidex", "suite", "push", "--data", b.TempDir(), file)
			sure(push.Output())
			b.ReportMetric(peakMiB(push), "push-peak-MiB")
		})
	}
}

// loadTime bounds each load.
const loadTime = 6 * time.Second

// BenchmarkLoad puts a server process with default settings under each load. It reports the process's
// peak memory, the longest that another principal waited for a Submit and a report, and how long
// --drain 2s took with the load and a silent connection still there.
func BenchmarkLoad(b *testing.B) {
	empties := new(emptypb.Empty)
	empties.ProtoReflect().SetUnknown(bytes.Repeat([]byte{2<<3 | 2, 0}, 1_000_000))
	sendEmpties := func(ctx context.Context, c *client.Client, _ *pb.SuiteRef) error {
		return c.Conn().Invoke(ctx, pb.ExchangeService_Submit_FullMethodName, empties, new(emptypb.Empty), grpc.UseCompressor(gzip.Name))
	}
	wordy := bytes.Replace(noted("", "").GetObservationJson(), []byte("{"), []byte(`{"explanation":"`+strings.Repeat("The decision is not known. ", 9000)+`",`), 1)
	quick := sure(generator.Build(sure(corpus.Cases()), generator.Options{Seed: "0", Quick: true})).Canonical()

	for _, load := range []struct {
		name       string
		principals []string
		calls      int
		call       func(context.Context, *client.Client, *pb.SuiteRef) error
	}{
		{"gzipped calls, no token", []string{""}, 64, sendEmpties},
		{"gzipped calls", []string{"alice"}, 64, sendEmpties},
		{"gzipped calls, four principals", []string{"alice", "carol", "dave", "erin"}, 64, sendEmpties},
		{"idle uploads", []string{"alice"}, 16, func(ctx context.Context, c *client.Client, _ *pb.SuiteRef) error {
			stream, err := pb.NewScoringServiceClient(c.Conn()).UploadSuite(ctx)
			if err == nil {
				err = stream.Send(&pb.UploadSuiteRequest{Chunk: []byte("{")})
			}
			<-ctx.Done()
			return err
		}},
		{"8 MiB to validate", []string{"alice"}, 16, func(ctx context.Context, c *client.Client, _ *pb.SuiteRef) error {
			request := new(pb.ValidateRequest)
			for range 33 {
				request.Items = append(request.Items, &pb.ValidationItem{Content: &pb.ValidationItem_ObservationJson{ObservationJson: wordy}})
			}
			_, err := pb.NewExchangeServiceClient(c.Conn()).Validate(ctx, request)
			return err
		}},
		{"reports on 100,000 repetitions", []string{"alice"}, 16, func(ctx context.Context, c *client.Client, shared *pb.SuiteRef) error {
			own, _ := c.UploadSuite(ctx, quick)
			for _, suite := range []*pb.SuiteRef{shared, own.GetRef()} { // held out, and not
				if run, err := c.OpenRun(ctx, &pb.OpenRunRequest{Suite: suite, Repetitions: 100_000}); err == nil {
					_, _ = c.Seal(ctx, run.GetDeclaration().GetRunId(), true)
					if _, err = c.Report(ctx, run.GetDeclaration().GetRunId(), 0); suite != shared {
						return err
					}
				}
			}
			return nil
		}},
	} {
		b.Run(load.name, func(b *testing.B) {
			dir, address := b.TempDir(), fmt.Sprint("127.0.0.1:", pgtest.FreePort(b))
			as := func(name string) *client.Client {
				var token []byte
				if name != "" {
					token = sure(exec.Command("evidex", "token", "create", "--data", dir, name).Output())
				}
				c := sure(client.Dial(address, client.Options{Token: strings.TrimSpace(string(token)), MaxTries: 1}))
				b.Cleanup(func() { _ = c.Close() })
				return c
			}
			bob, server := as("bob"), exec.CommandContext(b.Context(), "evidex", "serve", "--data", dir, "--listen", address, "--drain", "2s")
			stdout, _ := server.StdoutPipe()
			sure(0, server.Start())
			sure(bufio.NewReader(stdout).ReadString('\n'))
			shared := sure(bob.UploadSuite(b.Context(), quick)).GetRef()
			sure(0, bob.Share(b.Context(), &pb.Resource{Kind: &pb.Resource_Suite{Suite: shared}}, &pb.Grant{Principal: "alice", Access: pb.Access_ACCESS_ANSWER}))
			id := sure(bob.OpenRun(b.Context(), &pb.OpenRunRequest{})).GetDeclaration().GetRunId()

			ctx, stop := context.WithCancel(b.Context())
			var callers sync.WaitGroup
			defer callers.Wait()
			defer stop()
			var first sync.Once
			for _, name := range load.principals {
				c := as(name)
				for range load.calls / len(load.principals) {
					callers.Go(func() {
						err := load.call(ctx, c, shared)
						first.Do(func() { b.Logf("the first call ended with: %v", err) })
					})
				}
			}
			var longest time.Duration
			for n, end := 0, time.Now().Add(loadTime); time.Now().Before(end); n++ {
				began := time.Now()
				sure(bob.Submit(ctx, id, noted(fmt.Sprint(n), "")))
				sure(bob.Report(ctx, id, 0))
				longest = max(longest, time.Since(began))
				time.Sleep(100 * time.Millisecond)
			}
			var peak float64
			_, status, _ := strings.Cut(string(sure(os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid)))), "VmHWM:")
			sure(fmt.Sscan(status, &peak))
			b.ReportMetric(peak/1024, "peak-MiB")
			defer sure(net.Dial("tcp", address)).Close()
			began := time.Now()
			sure(0, server.Process.Signal(syscall.SIGTERM))
			sure(0, server.Wait())
			b.ReportMetric(time.Since(began).Seconds(), "s-to-drain")
			b.ReportMetric(longest.Seconds(), "s-for-another")
		})
	}
}
