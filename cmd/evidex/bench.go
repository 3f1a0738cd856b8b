package main

import (
	"errors"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/bench"
)

func init() { register(newBenchCommand) }

func newBenchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "bench",
		Short:   "Measure this machine, with throw-away servers on loopback",
		Example: "  evidex bench ingest --json",
	}
	ceiling := &cobra.Command{
		Use:     "ceiling",
		Short:   "Be the server that decodes each batch and discards it",
		Example: "  evidex bench ceiling",
		Hidden:  true,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listener, err := net.Listen("tcp", stringFlag(cmd, "listen"))
			if err != nil {
				return err
			}
			return errors.Join(printJSON(cmd.OutOrStdout(), map[string]string{"listen": listener.Addr().String()}), bench.ServeCeiling(cmd.Context(), listener))
		},
	}
	ceiling.Flags().String("listen", "127.0.0.1:0", "serve at this `host:port`")
	cmd.AddCommand(ceiling,
		benchmark("ingest", "Compare the rate of batches with that of a server which only decodes them", bench.Options{Observations: 1e6, Batch: 500, Clients: 4}, benchIngest),
		benchmark("single", "Compare the rate of single submissions with that of such a server", bench.Options{Observations: 1e5, Batch: 1, Clients: 32}, benchIngest),
		benchmark("verify", "Time the verification of a bundle of raw answers", bench.Options{Observations: 1e6, Batch: 500, Clients: 4}, benchVerify),
	)
	return cmd
}

func benchmark(name, short string, options bench.Options, run func(*cobra.Command, bench.Options) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: "  evidex bench " + name + " --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if min(options.Observations, options.Batch, options.Clients, options.GOGC) < 1 || options.Observations > 1e7 || options.Clients > 1000 {
				return errors.New("every count must be at least 1, with at most 10,000,000 observations and 1,000 clients")
			}
			if options.Program, err = os.Executable(); err != nil {
				return err
			}
			return run(cmd, options)
		},
	}
	flags := cmd.Flags()
	flags.IntVarP(&options.Observations, "observations", "n", options.Observations, "how many to send")
	flags.IntVar(&options.Batch, "batch", options.Batch, "observations in each call")
	flags.IntVar(&options.Clients, "clients", options.Clients, "connections, each with one call at a time")
	flags.IntVar(&options.GOGC, "gogc", 100, "GOGC for every process")
	flags.StringVar(&options.DatabaseURL, "database", "", "use a temporary schema in the PostgreSQL database at this `URL`")
	return cmd
}

func benchIngest(cmd *cobra.Command, options bench.Options) error {
	r, err := bench.Ingest(cmd.Context(), options)
	if err != nil {
		return err
	}
	return printResult(cmd, r, "%d observations of %d bytes into %s, %d to a call, from %d clients\n"+
		"rate     %.0f a second\nceiling  %.0f a second\nratio    %.3f\nlatency  %.1f ms at the median, %.1f ms at the 99th percentile\n"+
		"growth   %.2f times the first tenth's time for each\nmemory   %.0f MiB at most",
		r.Observations, r.MeanBytes, r.Store, r.Batch, r.Clients, r.Rate, r.Ceiling, r.Ratio, r.Latency["p50"], r.Latency["p99"], r.Growth, r.PeakMiB)
}

func benchVerify(cmd *cobra.Command, options bench.Options) error {
	r, err := bench.Verify(cmd.Context(), options)
	if err != nil {
		return err
	}
	return printResult(cmd, r, "verified %d answers of %d bytes, a bundle of %d MiB, in %.1f s and %.0f MiB", r.Answers, r.MeanBytes, r.BundleBytes>>20, r.Seconds, r.PeakMiB)
}
