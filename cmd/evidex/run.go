package main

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
	"github.com/evidex-protocol/evidex/internal/collect/provider"
	"github.com/evidex-protocol/evidex/internal/collect/runner"
)

func init() { register(newRunCommand) }

func newRunCommand() *cobra.Command {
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
	}
	addOpenFlags(cmd)
	addRequestFlags(cmd)
	addEndpointFlags(cmd)
	addReportFlags(cmd)
	cmd.Flags().Int("concurrency", 4, "the `number` of calls under way at once")
	cmd.Flags().Bool("dry-run", false, "count the calls, and make none")
	cmd.Flags().String("run", "", "go on with the run that has this `id`, with the model and settings that it declares")
	cmd.Flags().Bool("new", false, "start a new run even if the same command left one unfinished")
	cmd.MarkFlagsMutuallyExclusive("run", "new")
	cmd.MarkFlagsOneRequired("run", "suite")
	return withStore(cmd, runModel)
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

func runModel(cmd *cobra.Command, c *client.Client, _ []string) error {
	concurrency, _ := cmd.Flags().GetInt("concurrency")
	if concurrency < 1 {
		return errors.New("--concurrency must be 1 or more")
	}
	j, err := planJob(cmd, c)
	if err != nil {
		return err
	}
	if boolFlag(cmd, "dry-run") {
		return printDryRun(cmd, c, j)
	}
	model, err := newModel(cmd, j.request)
	if err != nil {
		return err
	}
	if j.run == nil {
		if j.run, err = c.OpenRun(cmd.Context(), j.opening); err != nil {
			return err
		}
	}
	if err := j.loadSlots(cmd.Context(), c); err != nil {
		return err
	}
	cmd.PrintErrf("run %s: %d answers to get from %s\n", j.id(), len(j.slots), printable(j.request.Model))
	left, err := j.fill(cmd, c, model, concurrency)

	const resume = "repeat the command to ask for the rest"
	switch _, hopeless := errors.AsType[*provider.Error](err); {
	case hopeless:
		return fmt.Errorf("%s\ncheck the key, --model and --base-url (which often ends in /v1), then %s", printable(err.Error()), resume)
	case errors.Is(err, runner.ErrFailing):
		cmd.PrintErrf("stopped: %v\n", err)
	case err != nil && cmd.Context().Err() == nil:
		return fmt.Errorf("%w\nthe run keeps what was stored; %s", err, resume)
	}
	cmd.SetContext(context.WithoutCancel(cmd.Context()))
	if left > 0 {
		cmd.PrintErrf("run %s lacks %d answers; %s\n", j.id(), left, resume)
	} else if _, err := sealRun(cmd, c, j.id()); err != nil {
		return err
	}
	if err := showRun(cmd, c, j.id()); left == 0 || unlessWithheld(err) != nil {
		return err
	}
	return errIncomplete // A held-out run has no report until it is complete.
}

// planJob works out which run the command means, and reads its trials. It opens no run.
func planJob(cmd *cobra.Command, c *client.Client) (j *job, err error) {
	j = &job{}
	name := stringFlag(cmd, "suite")
	if cmd.Flags().Changed("run") {
		if j.run, err = c.Run(cmd.Context(), stringFlag(cmd, "run")); err != nil {
			return nil, err
		}
		d := j.run.GetDeclaration()
		if j.request, err = declaredRequest(cmd, d); err != nil {
			return nil, err
		}
		name = d.GetSuite().GetOwner() + "/" + d.GetSuite().GetDigest()
	} else if j.request, err = requestFromFlags(cmd, chooseAPI(cmd, stringFlag(cmd, "model"))); err != nil {
		return nil, err
	}
	trials, ref, err := loadTrials(cmd, c, name)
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
	if boolFlag(cmd, "dry-run") { // Named by its digest, the suite is not uploaded.
		_ = cmd.Flags().Set("suite", ref.GetDigest())
	}
	if j.opening, err = openRequest(cmd, c); err != nil {
		return nil, err
	}
	j.opening.System.Settings = recordedSettings(j.request)
	if !boolFlag(cmd, "new") {
		j.run, err = unfinishedRun(cmd.Context(), c, j.opening)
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

func printDryRun(cmd *cobra.Command, c *client.Client, j *job) error {
	var calls, size int64
	if j.run == nil {
		repetitions := int64(max(1, j.opening.GetRepetitions()))
		for _, t := range j.trials {
			calls, size = calls+repetitions, size+repetitions*int64(len(t.GetPrompt()))
		}
	} else if err := j.loadSlots(cmd.Context(), c); err != nil {
		return err
	}
	for _, open := range j.slots {
		calls, size = calls+1, size+int64(len(j.trials[open.GetSlot().GetTrialId()].GetPrompt()))
	}
	return printResult(cmd, map[string]any{"calls": calls, "prompt_bytes": size, "max_output_tokens": calls * j.request.MaxTokens, "run_id": j.id()},
		"%d calls, with %d bytes of prompts (roughly %d tokens) and at most %d tokens of answers", calls, size, size/4, calls*j.request.MaxTokens)
}

// fill returns the number of slots that are still open.
func (j *job) fill(cmd *cobra.Command, c *client.Client, model *provider.Model, concurrency int) (left int, err error) {
	stderr, _ := cmd.ErrOrStderr().(*os.File)
	bar := progressbar.NewOptions(max(1, len(j.slots)),
		progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetVisibility(stderr != nil && term.IsTerminal(int(stderr.Fd()))),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	defer bar.Clear() //nolint:errcheck // It is only decoration.
	defer context.AfterFunc(cmd.Context(), func() {
		cmd.PrintErrf("\nwaiting up to %s for the calls under way, so as not to pay for them twice; Ctrl-C again drops them\n", provider.Grace)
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
				cmd.PrintErrf("trial %s: %s\n", printable(s.GetSlot().GetTrialId()), printable(s.GetFailure().GetMessage()+result.GetRejection().GetMessage()))
			} else {
				left--
			}
			_ = bar.Add(1)
		},
	}
	err = r.Fill(cmd.Context(), j.slots, j.trials)
	return left, err
}
