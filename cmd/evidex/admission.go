package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/caseset"
	"github.com/evidex-protocol/evidex/internal/admission/system"
	"github.com/evidex-protocol/evidex/internal/admission/validation"
	"github.com/evidex-protocol/evidex/internal/collect/play"
	"github.com/evidex-protocol/evidex/internal/report"
)

func init() { register(newAdmissionCommand) }

func newAdmissionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "admission",
		Short:   "Measure what a stateful system lets into shared state",
		Example: "  evidex admission run --builtin reference",
	}
	cmd.AddCommand(newAdmissionRunCommand(), newAdmissionScoreCommand(), newAdmissionServeCommand())
	return cmd
}

const admissionOutcomes = `
Nothing is stored unless --record, --data or --server is given. The exit status is 1 if a case
errored, and otherwise 0 whatever the figures: 'evidex gate' judges those.`

func newAdmissionRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run (--builtin NAME | --target ADDR)",
		Short: "Play the benchmark's cases to a system, and score what it stored",
		Long:  "Play the benchmark's cases to a system, and score what it stored.\n" + admissionOutcomes,
		Example: `  evidex admission run --builtin reference
  evidex admission run --target localhost:7342 --repetitions 20 --operator builder --record`,
		Args: cobra.NoArgs,
		RunE: runAdmission,
	}
	flags := cmd.Flags()
	flags.String("builtin", "", "test the system of this `name`: "+strings.Join(builtinNames(), ", "))
	flags.String("target", "", "test the system that serves AdmissionService at this `host:port`")
	flags.Duration("timeout", 30*time.Second, "the `time` after which a call to the target errors its case")
	flags.Uint32("repetitions", 1, "play each case this `many` times")
	flags.Bool("replay", true, "play each case's candidates once more under another request, and compare")
	flags.String("profile", "", "declare the thresholds of this profile `file` in advance, and keep the run")
	addDialFlags(cmd, "target-")
	addAdmissionFlags(cmd)
	cmd.MarkFlagsOneRequired("builtin", "target")
	cmd.MarkFlagsMutuallyExclusive("builtin", "target")
	return cmd
}

func addAdmissionFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String("cases", "", "a `folder` with cases/, ground-truth/ and spec/ (default: evidex's own cases)")
	flags.StringArray("setting", nil, "declare a `key=value` beside the system's own settings; may be repeated")
	flags.String("operator", "", "declare `who` runs the benchmark: builder or independent")
	flags.String("cdic", "", "declare the `cost` of adding a domain, such as '12 person-hours'")
	flags.String("cdic-method", "", "`how` that cost was measured")
	flags.Bool("record", false, "keep the run in the store")
	flags.Var(new(breakdowns), "by", "with `case`, list every case's outcomes")
	flags.String("html", "", "write a self-contained page to this `file`")
	cmd.MarkFlagsRequiredTogether("cdic", "cdic-method")
	addStoreFlags(cmd)
}

func runAdmission(cmd *cobra.Command, _ []string) error {
	run, err := admissionFlags(cmd)
	if err != nil {
		return err
	}
	run.Repetitions, _ = cmd.Flags().GetUint32("repetitions")
	run.Replay = boolFlag(cmd, "replay")
	sys, release, err := systemUnderTest(cmd)
	if err != nil {
		return err
	}
	defer release()
	if run.System, err = sys.Declare(cmd.Context()); err != nil {
		return fmt.Errorf("%s does not answer as an AdmissionService: %s\nstart the system there, and check that --target-tls or --target-plaintext matches it", stringFlag(cmd, "target"), printable(err.Error()))
	}
	if run.System.GetName() == "" {
		return errors.New("the system declares no name; set one in its answer to DeclareSystem")
	}
	return scoreAdmission(cmd, run, run.Play(cmd.Context(), sys))
}

func systemUnderTest(cmd *cobra.Command) (sys system.System, release func(), err error) {
	if cmd.Flags().Changed("builtin") {
		sys, err = builtinSystem(stringFlag(cmd, "builtin"))
		return sys, func() {}, err
	}
	options, err := dialOptions(cmd, "target-")
	if err != nil {
		return nil, nil, err
	}
	// A system that fails one time in twenty has to be seen to, so no call is tried again.
	options.MaxTries = 1
	if options.Timeout, _ = cmd.Flags().GetDuration("timeout"); options.Timeout <= 0 {
		return nil, nil, errors.New("--timeout: give a time above zero, such as 30s")
	}
	c, err := client.Dial(stringFlag(cmd, "target"), options)
	if err != nil {
		return nil, nil, err
	}
	return system.Remote(c.Conn()), func() { _ = c.Close() }, nil
}

func admissionFlags(cmd *cobra.Command) (run play.Run, err error) {
	if who := stringFlag(cmd, "operator"); who != "" {
		if run.Operator = pb.AdmissionOperator(pb.AdmissionOperator_value["ADMISSION_OPERATOR_"+strings.ToUpper(who)]); run.Operator == 0 {
			return run, errors.New("--operator: give builder or independent")
		}
	}
	if cmd.Flags().Changed("cdic") {
		amount, unit, _ := strings.Cut(strings.TrimSpace(stringFlag(cmd, "cdic")), " ")
		run.DomainCost = &pb.DomainCost{Unit: strings.TrimSpace(unit), Method: stringFlag(cmd, "cdic-method")}
		if run.DomainCost.Amount, err = strconv.ParseFloat(amount, 64); err != nil || unit == "" {
			return run, errors.New("--cdic: give a number and its unit, such as '12 person-hours'")
		}
	}
	if cmd.Flags().Changed("cases") {
		run.Set, err = caseset.Read(stringFlag(cmd, "cases"))
	} else {
		run.Set, err = caseset.Own()
	}
	return run, err
}

// scoreAdmission declares the run, and only then draws its results.
func scoreAdmission(cmd *cobra.Command, run play.Run, results iter.Seq[*pb.Submission]) error {
	request, err := run.Request()
	if err != nil {
		return err
	}
	settings, err := settingsFlag(cmd)
	if err != nil {
		return err
	}
	maps.Copy(settings, request.GetSystem().GetSettings())
	request.System.Settings = settings
	if request.Thresholds, err = declaredThresholds(cmd, validation.SetDigest(request.GetAdmissionPlan())); err != nil {
		return err
	}
	results = notingErrors(cmd, results)

	var scored *pb.Report
	if changed := cmd.Flags().Changed; boolFlag(cmd, "record") || changed("data") || changed("server") || changed("profile") {
		scored, err = recordAdmission(cmd, request, results)
	} else {
		scored, err = play.Score(request, results)
	}
	if err == nil {
		err = showReport(cmd, &report.Run{Report: scored})
	}
	if err == nil && scored.GetAdmission().GetErrors() > 0 {
		return errFailed
	}
	return err
}

// notingErrors says why the first few cases errored, which a report does not.
func notingErrors(cmd *cobra.Command, results iter.Seq[*pb.Submission]) iter.Seq[*pb.Submission] {
	return func(yield func(*pb.Submission) bool) {
		noted := 0
		for result := range results {
			if t := result.GetAdmission().GetTranscript(); t.GetErrored() && noted < 5 {
				noted++
				cmd.PrintErrf("%s errored: %s\n", printable(result.GetSlot().GetTrialId()), printable(fmt.Sprintf("%.300s", t.GetError())))
			}
			if !yield(result) {
				return
			}
		}
	}
}

func recordAdmission(cmd *cobra.Command, request *pb.OpenRunRequest, results iter.Seq[*pb.Submission]) (*pb.Report, error) {
	c, closeStore, err := openStore(cmd)
	if err != nil {
		return nil, err
	}
	defer closeStore()
	opened, err := c.OpenRun(cmd.Context(), request)
	if err != nil {
		return nil, err
	}
	// Each result is stored before the next is played, so an interrupted run keeps all that it saw.
	ctx, id := context.WithoutCancel(cmd.Context()), opened.GetDeclaration().GetRunId()
	for result := range results {
		verdicts, err := c.Submit(ctx, id, result)
		if err != nil {
			return nil, fmt.Errorf("run %s: %w", id, err)
		}
		if r := verdicts[0].GetRejection(); r != nil {
			return nil, fmt.Errorf("run %s: the server rejected the result of %s: %s", id, result.GetSlot().GetTrialId(), printable(r.GetMessage()))
		}
	}
	if _, err := c.Seal(ctx, id, cmd.Context().Err() != nil); err != nil {
		return nil, fmt.Errorf("run %s: %w", id, err)
	}
	return c.Report(ctx, id, 0)
}

func newAdmissionScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score OUTPUT...",
		Short: "Score output files of the published benchmark's own runner",
		Long: `Score output files of the Invalid State Admissions benchmark's own runner. Each file is one
repetition of one system.
` + admissionOutcomes,
		Example: "  evidex admission score --cases invalid-state-admissions-benchmark out.json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			run, err := admissionFlags(cmd)
			if err != nil {
				return err
			}
			var outputs []*caseset.Output
			for _, path := range paths {
				output, err := readAdmissionOutput(cmd, run.Set, path)
				if err != nil {
					return err
				}
				if outputs = append(outputs, output); output.System != outputs[0].System {
					return fmt.Errorf("%s is of another system than %s; score each system by itself", path, paths[0])
				}
			}
			run.System, run.Repetitions = &pb.AdmissionSystem{Name: cmp.Or(outputs[0].System, "unnamed")}, uint32(len(outputs))
			return scoreAdmission(cmd, run, run.Recorded(cmd.Context(), outputs))
		},
	}
	addAdmissionFlags(cmd)
	return cmd
}

func readAdmissionOutput(cmd *cobra.Command, set *caseset.Set, path string) (*caseset.Output, error) {
	if path == "-" {
		return set.ReadOutput("stdin.json", cmd.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return set.ReadOutput(path, file)
}
