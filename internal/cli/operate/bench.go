package operate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/bench"
	"github.com/evidex-protocol/evidex/internal/cli/command"
)

// Bench returns `evidex bench`.
func Bench(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "bench",
		Short:   "Measure this machine, with throw-away servers on loopback",
		Example: "  evidex bench ingest --json",
	}
	cmd.AddCommand(ceilingCommand(env),
		benchmark(env, "ingest", "Compare the rate of batches with that of a server which only decodes them", bench.Options{Observations: 1e6, Batch: 500, Clients: 4, GOGC: 100}, benchIngest),
		benchmark(env, "single", "Compare the rate of single submissions with that of such a server", bench.Options{Observations: 1e5, Batch: 1, Clients: 32, GOGC: 100}, benchIngest),
		comparison(env, "verify", "Time the verification of a bundle of raw answers", 100, benchVerify),
		comparison(env, "run", "Time submit, report, get, a watch, export and verify on one run", 0, benchRun),
	)
	return cmd
}

type ceilingOptions struct {
	listen string
}

func ceilingCommand(env *command.Env) *cobra.Command {
	var o ceilingOptions
	cmd := &cobra.Command{
		Use:     "ceiling",
		Short:   "Be the server that decodes each batch and discards it",
		Example: "  evidex bench ceiling",
		Hidden:  true,
		Args:    cobra.NoArgs,
		RunE:    env.Run(o.run),
	}
	cmd.Flags().StringVar(&o.listen, "listen", "127.0.0.1:0", "serve at this `host:port`")
	return cmd
}

func (o *ceilingOptions) run(ctx context.Context, env *command.Env, _ []string) error {
	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return err
	}
	return errors.Join(command.WriteJSON(env.Out, map[string]string{"listen": listener.Addr().String()}), bench.ServeCeiling(ctx, listener))
}

func benchmark(env *command.Env, name, short string, options bench.Options, run func(context.Context, *command.Env, bench.Options) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: "  evidex bench " + name + " --json",
		Args:    cobra.NoArgs,
		RunE: env.Run(func(ctx context.Context, env *command.Env, _ []string) (err error) {
			if min(options.Observations, options.Batch, options.Clients) < 1 || options.GOGC < 0 || options.Observations > 1e7 || options.Clients > 1000 {
				return errors.New("every count must be at least 1, with at most 10,000,000 observations and 1,000 clients")
			}
			if options.Program, err = os.Executable(); err != nil {
				return err
			}
			return run(ctx, env, options)
		}),
	}
	flags := cmd.Flags()
	flags.IntVarP(&options.Observations, "observations", "n", options.Observations, "how many to send")
	flags.IntVar(&options.Batch, "batch", options.Batch, "observations in each call")
	flags.IntVar(&options.Clients, "clients", options.Clients, "connections, each with one call at a time")
	flags.IntVar(&options.GOGC, "gogc", options.GOGC, "GOGC for every process; 0 leaves it unset, as most users do")
	flags.StringVar(&options.DatabaseURL, "database", "", "use a temporary schema in the PostgreSQL database at this `URL`")
	return cmd
}

func benchIngest(ctx context.Context, env *command.Env, options bench.Options) error {
	r, err := bench.Ingest(ctx, options)
	if err != nil {
		return err
	}
	return env.Print(r, "%d observations of %d bytes into %s, %d to a call, from %d clients\n"+
		"rate     %.0f a second\nceiling  %.0f a second\nratio    %.3f\nlatency  %.1f ms at the median, %.1f ms at the 99th percentile\n"+
		"growth   %.2f times the first tenth's time for each\nmemory   %.0f MiB at most",
		r.Observations, r.MeanBytes, r.Store, r.Batch, r.Clients, r.Rate, r.Ceiling, r.Ratio, r.Latency["p50"], r.Latency["p99"], r.Growth, r.PeakMiB)
}

// A timing is what a benchmark of commands found for one program.
type timing struct {
	result any
	text   string
	steps  map[string]bench.Step
}

// comparison returns a benchmark that can also be run on another build, and then gives the ratios.
func comparison(env *command.Env, name, short string, gogc int, run func(context.Context, bench.Options) (timing, error)) *cobra.Command {
	var against string
	cmd := benchmark(env, name, short, bench.Options{Observations: 1e6, Batch: 500, Clients: 4, GOGC: gogc}, func(ctx context.Context, env *command.Env, options bench.Options) error {
		this, err := run(ctx, options)
		if err != nil {
			return err
		} else if against == "" {
			return env.Print(this.result, "%s", this.text)
		}
		options.Program = against
		other, err := run(ctx, options)
		if err != nil {
			return fmt.Errorf("%s: %w", against, err)
		}
		speed, text := map[string]float64{}, fmt.Sprintf("%s\n\n%s:\n%s\n", this.text, against, other.text)
		for _, step := range bench.RunSteps {
			if ours, ok := this.steps[step]; ok {
				speed[step] = other.steps[step].Seconds / ours.Seconds
				text += fmt.Sprintf("\n%-8s %.2f times as fast", step, speed[step])
			}
		}
		return env.Print(map[string]any{"this": this.result, "against": other.result, "times_as_fast": speed}, "%s", text)
	})
	cmd.Flags().StringVar(&against, "against", "", "do the same with the evidex at this `path`, as server and client, and compare")
	return cmd
}

func benchVerify(ctx context.Context, options bench.Options) (timing, error) {
	r, err := bench.Verify(ctx, options)
	if err != nil {
		return timing{}, err
	}
	text := fmt.Sprintf("verified %d answers of %d bytes, a bundle of %d MiB, in %.1f s and %.0f MiB", r.Answers, r.MeanBytes, r.BundleBytes>>20, r.Seconds, r.PeakMiB)
	return timing{r, text, map[string]bench.Step{"verify": r.Step}}, nil
}

func benchRun(ctx context.Context, options bench.Options) (timing, error) {
	r, err := bench.Run(ctx, options)
	if err != nil {
		return timing{}, err
	}
	text := fmt.Sprintf("%d observations, a bundle of %d MiB, and %.0f MiB at most in the server", r.Observations, r.BundleBytes>>20, r.ServerPeakMiB)
	for _, name := range bench.RunSteps {
		step := r.Steps[name]
		text += fmt.Sprintf("\n%-8s %.1f s, %.1f s of processor time, %.0f MiB", name, step.Seconds, step.CPUSeconds, step.PeakMiB)
	}
	return timing{r, text, r.Steps}, nil
}
