package bench

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// target is a server process, as its clients see it.
type target struct {
	*process
	token, runID string
	// keeps is set for a server whose results are real, and so must each be a first acceptance.
	keeps bool
}

func (t target) dial() (*grpc.ClientConn, error) {
	return grpc.NewClient(t.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
}

func (t target) authorize(ctx context.Context) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+t.token)
}

// timing is when each call of a load began and ended, in the order of the batches.
type timing struct {
	items        int
	starts, ends []time.Duration
}

// load sends the whole workload, each client on a connection of its own and one call at a time.
func (t target) load(ctx context.Context, w *Workload, options Options) (timing, error) {
	batches := (w.Len() + options.Batch - 1) / options.Batch
	times := timing{items: w.Len(), starts: make([]time.Duration, batches), ends: make([]time.Duration, batches)}
	group, ctx := errgroup.WithContext(t.authorize(ctx))
	var next atomic.Int64
	began := time.Now()
	for range options.Clients {
		group.Go(func() error {
			conn, err := t.dial()
			if err != nil {
				return err
			}
			defer conn.Close()
			for n := int(next.Add(1) - 1); n < batches; n = int(next.Add(1) - 1) {
				request := &pb.SubmitRequest{RunId: t.runID, Submissions: w.Batch(n*options.Batch, min((n+1)*options.Batch, w.Len()))}
				times.starts[n] = time.Since(began)
				response, err := pb.NewExchangeServiceClient(conn).Submit(ctx, request)
				if times.ends[n] = time.Since(began); err != nil {
					return err
				}
				if t.keeps && (len(response.GetResults()) != len(request.GetSubmissions()) || slices.ContainsFunc(response.GetResults(), unwanted)) {
					return fmt.Errorf("the server did not accept all of batch %d", n)
				}
			}
			return nil
		})
	}
	return times, group.Wait()
}

func unwanted(result *pb.SubmissionResult) bool {
	return result.GetVerdict() != pb.Verdict_VERDICT_ACCEPTED || result.GetDuplicate()
}

func (t timing) rate() float64 { return float64(t.items) / slices.Max(t.ends).Seconds() }

// growth is the time for each item over the whole load, against that over its first tenth.
func (t timing) growth() float64 {
	tenth := max(1, len(t.ends)/10)
	return slices.Max(t.ends).Seconds() / float64(len(t.ends)) / (slices.Max(t.ends[:tenth]).Seconds() / float64(tenth))
}

func (t timing) latencies() map[string]float64 {
	took := make([]time.Duration, len(t.ends))
	for i := range took {
		took[i] = t.ends[i] - t.starts[i]
	}
	slices.Sort(took)
	milliseconds := map[string]float64{}
	for name, percent := range map[string]int{"p50": 50, "p90": 90, "p99": 99, "max": 100} {
		milliseconds[name] = took[(len(took)-1)*percent/100].Seconds() * 1000
	}
	return milliseconds
}
