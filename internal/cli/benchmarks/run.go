package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/collect/provider"
	"github.com/evidex-protocol/evidex/internal/collect/runner"
)

type runOptions struct {
	store       connect.Store
	opening     evidence.Opening
	request     requestFlags
	endpoint    endpointFlags
	showing     evidence.Showing
	concurrency int
	dryRun      bool
	runID       command.Optional[string]
	new         bool
}

// Run returns `evidex run`.
func Run(env *command.Env) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run --suite SUITE --model MODEL",
		Short: "Put a suite to a model, and report",
		Long: `Put a suite to a model, store each answer as it comes, seal the run and print its report.

The model is served by OpenAI, by Anthropic, or at --base-url by anything that speaks either API. The
key is read from OPENAI_API_KEY or ANTHROPIC_API_KEY, and never stored. Each --setting is sent in the
request, and recorded. After Ctrl-C or failed calls it exits 3; repeat the command, and it asks only
for the answers that the run lacks.`,
		Example: "  evidex run --suite suite.json --model llama3.2 --base-url http://localhost:11434/v1\n" +
			"  evidex run --suite suite.json --model claude-haiku-4-5 --setting temperature=0 --repetitions 3 --dry-run",
		Args: cobra.NoArgs,
		RunE: o.store.Run(env, o.run),
	}
	o.store.AddFlags(cmd)
	flags := cmd.Flags()
	flags.IntVar(&o.concurrency, "concurrency", 4, "the `number` of calls under way at once")
	flags.BoolVar(&o.dryRun, "dry-run", false, "count the calls, and make none")
	flags.Var(&o.runID, "run", "go on with the run that has this `id`, with the model and settings that it declares")
	flags.BoolVar(&o.new, "new", false, "start a new run even if the same command left one unfinished")
	o.opening.AddFlags(cmd)
	o.request.addFlags(cmd)
	o.endpoint.addFlags(cmd)
	o.showing.AddFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("run", "new")
	cmd.MarkFlagsOneRequired("run", "suite")
	return cmd
}

// A job is the work of one `evidex run`.
type job struct {
	// run is nil until there is one; opening then says how to make it.
	run     *pb.Run
	opening *pb.OpenRunRequest
	request provider.Request
	trials  map[string]*pb.Trial
	slots   []*pb.OpenSlot
}

func (j *job) id() string { return j.run.GetDeclaration().GetRunId() }

func (o *runOptions) run(ctx context.Context, env *command.Env, c *client.Client, _ []string) error {
	if o.concurrency < 1 {
		return errors.New("--concurrency must be 1 or more")
	}
	j, err := o.plan(ctx, c)
	if err != nil {
		return err
	}
	if o.dryRun {
		return printDryRun(ctx, env, c, j)
	}
	model, err := o.endpoint.model(j.request)
	if err != nil {
		return err
	}
	if j.run == nil {
		if j.run, err = c.OpenRun(ctx, j.opening); err != nil {
			return err
		}
	}
	if err := j.loadSlots(ctx, c); err != nil {
		return err
	}
	env.Notef("run %s: %d answers to get from %s\n", j.id(), len(j.slots), command.Printable(j.request.Model))
	left, err := j.fill(ctx, env, c, model, o.concurrency)

	const resume = "repeat the command to ask for the rest"
	switch _, hopeless := errors.AsType[*provider.Error](err); {
	case hopeless:
		return fmt.Errorf("%s\ncheck the key, --model and --base-url (which often ends in /v1), then %s", command.Printable(err.Error()), resume)
	case errors.Is(err, runner.ErrFailing):
		env.Notef("stopped: %v\n", err)
	case err != nil && ctx.Err() == nil:
		return fmt.Errorf("%w\nthe run keeps what was stored; %s", err, resume)
	}
	ctx = context.WithoutCancel(ctx)
	if left > 0 {
		env.Notef("run %s lacks %d answers; %s\n", j.id(), left, resume)
	} else if _, err := evidence.Seal(ctx, env, c, j.id(), false); err != nil {
		return err
	}
	if err := o.showing.ShowRun(ctx, env, c, j.id()); left == 0 || evidence.UnlessWithheld(err) != nil {
		return err
	}
	return command.ErrIncomplete // A held-out run has no report until it is complete.
}

// plan works out which run the command means, and reads its trials. It opens no run.
func (o *runOptions) plan(ctx context.Context, c *client.Client) (j *job, err error) {
	j = &job{}
	name := o.opening.Suite.Value
	if o.runID.Given {
		if j.run, err = connect.FindRun(ctx, c, o.runID.Value); err != nil {
			return nil, err
		}
		d := j.run.GetDeclaration()
		if j.request, err = o.declaredRequest(ctx, d); err != nil {
			return nil, err
		}
		name = d.GetSuite().GetOwner() + "/" + d.GetSuite().GetDigest()
	} else if j.request, err = o.request.fromFlags(o.endpoint.api(o.opening.Model.Value), o.opening.Model.Value, o.opening.Settings); err != nil {
		return nil, err
	}
	trials, ref, err := evidence.LoadTrials(ctx, c, name)
	if err != nil {
		return nil, err
	}
	j.trials = map[string]*pb.Trial{}
	for t, err := range withPrompts(trials) {
		if err != nil {
			return nil, err
		}
		j.trials[t.GetTrialId()] = t
	}
	if j.run != nil {
		return j, nil
	}
	opening := o.opening
	if o.dryRun { // Named by its digest, the suite is not uploaded.
		opening.Suite.Value = ref.GetDigest()
	}
	if j.opening, err = opening.Request(ctx, c); err != nil {
		return nil, err
	}
	j.opening.System.Settings = recordedSettings(j.request)
	if !o.new {
		j.run, err = unfinishedRun(ctx, c, j.opening)
	}
	return j, err
}

// unfinishedRun returns the caller's latest open run that was declared as this one would be, or nil.
func unfinishedRun(ctx context.Context, c *client.Client, want *pb.OpenRunRequest) (latest *pb.Run, err error) {
	capabilities, err := c.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	for run, err := range c.Runs(ctx) {
		if err != nil {
			return nil, err
		}
		d := run.GetDeclaration()
		if !run.GetSealed() && run.GetImported() == nil && d.GetOwner() == capabilities.GetPrincipal() &&
			d.GetSuite().GetDigest() == want.GetSuite().GetDigest() && proto.Equal(d.GetSystem(), want.GetSystem()) &&
			d.GetRepetitions() == max(1, want.GetRepetitions()) && d.GetOrdinal() >= latest.GetDeclaration().GetOrdinal() &&
			slices.EqualFunc(d.GetThresholds(), want.GetThresholds(), func(a, b *pb.Threshold) bool { return proto.Equal(a, b) }) {
			latest = run
		}
	}
	return latest, nil
}

func (j *job) loadSlots(ctx context.Context, c *client.Client) error {
	for slot, err := range c.OpenSlots(ctx, j.id()) {
		if err != nil {
			return err
		}
		j.slots = append(j.slots, slot)
	}
	if j.run.GetSealed() && len(j.slots) > 0 {
		return fmt.Errorf("run %s is sealed, and takes no more answers; leave out --run to start another", j.id())
	}
	return nil
}

func printDryRun(ctx context.Context, env *command.Env, c *client.Client, j *job) error {
	var calls, size int64
	if j.run == nil {
		repetitions := int64(max(1, j.opening.GetRepetitions()))
		for _, t := range j.trials {
			calls, size = calls+repetitions, size+repetitions*int64(len(t.GetPrompt()))
		}
	} else if err := j.loadSlots(ctx, c); err != nil {
		return err
	}
	for _, open := range j.slots {
		calls, size = calls+1, size+int64(len(j.trials[open.GetSlot().GetTrialId()].GetPrompt()))
	}
	return env.Print(map[string]any{"calls": calls, "prompt_bytes": size, "max_output_tokens": calls * j.request.MaxTokens, "run_id": j.id()},
		"%d calls, with %d bytes of prompts (roughly %d tokens) and at most %d tokens of answers", calls, size, size/4, calls*j.request.MaxTokens)
}

// fill returns the number of slots that are still open.
func (j *job) fill(ctx context.Context, env *command.Env, c *client.Client, model *provider.Model, concurrency int) (left int, err error) {
	stderr, _ := env.Err.(*os.File)
	bar := progressbar.NewOptions(max(1, len(j.slots)),
		progressbar.OptionSetWriter(env.Err), progressbar.OptionSetVisibility(stderr != nil && term.IsTerminal(int(stderr.Fd()))),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	defer bar.Clear() //nolint:errcheck // It is only decoration.
	defer context.AfterFunc(ctx, func() {
		env.Notef("\nwaiting up to %s for the calls under way, so as not to pay for them twice; Ctrl-C again drops them\n", provider.Grace)
	})()

	left = len(j.slots)
	r := runner.Runner{
		Ask: model.Ask, Concurrency: concurrency,
		Store: func(ctx context.Context, s *pb.Submission) (*pb.SubmissionResult, error) {
			results, err := c.Submit(ctx, j.id(), s)
			if err != nil {
				return nil, err
			}
			return results[0], nil
		},
		Stored: func(s *pb.Submission, result *pb.SubmissionResult) {
			if rejected := result.GetVerdict() == pb.Verdict_VERDICT_REJECTED; rejected || s.GetFailure() != nil {
				_ = bar.Clear()
				env.Notef("trial %s: %s\n", command.Printable(s.GetSlot().GetTrialId()), command.Printable(s.GetFailure().GetMessage()+result.GetRejection().GetMessage()))
			} else {
				left--
			}
			_ = bar.Add(1)
		},
	}
	err = r.Fill(ctx, j.slots, j.trials)
	return left, err
}
