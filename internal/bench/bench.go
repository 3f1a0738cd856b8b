// Package bench measures the reference server against the limit of its transport, both in one run,
// and the commands on a large run. Each server is a second process on loopback, with a
// temporary store. docs/performance.md has the figures.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/heap"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Options shape a benchmark. All but DatabaseURL and GOGC are required.
type Options struct {
	// Program is the path of evidex.
	Program string
	// DatabaseURL names a PostgreSQL database in which to make, and then drop, a schema.
	DatabaseURL string

	// GOGC is set in every process. Zero leaves each to pace its collector as it does for a user.
	GOGC int

	Observations, Batch, Clients int
}

// IngestResult has rates in observations a second.
type IngestResult struct {
	Store        string  `json:"store"`
	Observations int     `json:"observations"`
	MeanBytes    int     `json:"mean_bytes"`
	Batch        int     `json:"batch"`
	Clients      int     `json:"clients"`
	GOGC         int     `json:"gogc"`
	Rate         float64 `json:"rate"`
	Ceiling      float64 `json:"ceiling"`
	Ratio        float64 `json:"ratio"`
	// Latency is that of a call, in milliseconds.
	Latency map[string]float64 `json:"latency_ms"`
	// Growth is the time for each observation over the whole load, against that over its first tenth.
	Growth  float64 `json:"growth"`
	PeakMiB float64 `json:"peak_mib,omitzero"`
}

// Ingest sends one workload to the ceiling and then to the server, which authenticates, validates,
// adds to the tree and syncs to disk.
func Ingest(ctx context.Context, options Options) (*IngestResult, error) {
	if options.GOGC > 0 {
		defer heap.Fix(options.GOGC)()
	}
	w, err := NewWorkload(options.Observations, false)
	if err != nil {
		return nil, err
	}
	result := &IngestResult{Store: "sqlite", Observations: w.Len(), MeanBytes: w.MeanBytes, Batch: options.Batch, Clients: options.Clients, GOGC: options.GOGC}
	if options.DatabaseURL != "" {
		result.Store = "postgres"
	}
	return result, withServer(ctx, w, options, func(server target, _ string) error {
		ceiling := target{token: server.token, runID: server.runID}
		if ceiling.process, err = options.start(ctx, "bench", "ceiling"); err != nil {
			return err
		}
		most, err := ceiling.load(ctx, w, options)
		if ceiling.stop(); err != nil {
			return err
		}
		times, err := server.load(ctx, w, options)
		if err != nil {
			return err
		}
		result.Rate, result.Ceiling, result.Ratio = times.rate(), most.rate(), times.rate()/most.rate()
		result.Latency, result.Growth, result.PeakMiB = times.latencies(), times.growth(), peakMiB(server.cmd.Process.Pid)
		return nil
	})
}

// withServer calls use with a new server, its data folder, and an open run for the workload.
func withServer(ctx context.Context, w *Workload, options Options, use func(server target, dir string) error) (err error) {
	dir, err := os.MkdirTemp("", "evidex-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if options.DatabaseURL != "" {
		url, drop, failure := store.Scratch(ctx, options.DatabaseURL)
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, drop()) }()
		options.DatabaseURL = url
	}
	token, err := options.command(ctx, "token", "create", "bench", "--data", dir).CombinedOutput()
	if err != nil {
		return fmt.Errorf("creating a token: %w: %s", err, token)
	}
	server := target{token: strings.TrimSpace(string(token)), keeps: true}
	if server.process, err = options.start(ctx, "serve", "--data", dir); err != nil {
		return err
	}
	defer server.stop()
	if server.runID, err = server.openRun(ctx, w); err != nil {
		return err
	}
	return use(server, dir)
}

func (t target) openRun(ctx context.Context, w *Workload) (string, error) {
	conn, err := t.dial()
	if err != nil {
		return "", err
	}
	defer conn.Close()
	ctx = t.authorize(ctx)
	upload, err := pb.NewScoringServiceClient(conn).UploadSuite(ctx)
	if err != nil {
		return "", err
	}
	_ = upload.Send(&pb.UploadSuiteRequest{Chunk: w.Suite.Canonical()}) // The stream's status says why it failed.
	uploaded, err := upload.CloseAndRecv()
	if err != nil {
		return "", err
	}
	opened, err := pb.NewExchangeServiceClient(conn).OpenRun(ctx, &pb.OpenRunRequest{RequestId: "bench", Suite: uploaded.GetSuite().GetRef(), Repetitions: w.Repetitions})
	return opened.GetRun().GetDeclaration().GetRunId(), err
}
