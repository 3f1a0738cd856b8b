package server

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/bench"
)

// BenchmarkSubmit is for profiles: it has client and server in one process, and counts observations.
// `evidex bench` gives the ratios.
func BenchmarkSubmit(b *testing.B) {
	for name, shape := range map[string]struct {
		batch, clientsPerCPU int
		raw                  bool
	}{"batches": {500, 2, false}, "answers": {500, 2, true}, "singles": {1, 16, false}} {
		b.Run(name, func(b *testing.B) {
			w, err := bench.NewWorkload(b.N, shape.raw)
			check(b, err)
			l := startLab(b, Config{})
			_, secret, err := l.store.CreateToken(b.Context(), "alice", time.Time{})
			check(b, err)
			alice := l.as(b, secret)
			info, err := alice.UploadSuite(b.Context(), w.Suite.Canonical())
			check(b, err)
			run, err := alice.OpenRun(b.Context(), &pb.OpenRunRequest{Suite: info.GetRef(), Repetitions: w.Repetitions})
			check(b, err)
			var sent atomic.Int64
			var clients errgroup.Group
			b.ReportAllocs()
			b.ResetTimer()
			for range shape.clientsPerCPU * runtime.GOMAXPROCS(0) {
				clients.Go(func() (err error) {
					for to := int(sent.Add(int64(shape.batch))); err == nil && to-shape.batch < b.N; to = int(sent.Add(int64(shape.batch))) {
						request := &pb.SubmitRequest{RunId: run.GetDeclaration().GetRunId(), Submissions: w.Batch(to-shape.batch, min(to, b.N))}
						_, err = pb.NewExchangeServiceClient(alice.Conn()).Submit(b.Context(), request)
					}
					return err
				})
			}
			check(b, clients.Wait())
		})
	}
}
