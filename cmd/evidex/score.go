package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/collect/offline"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/report"
)

func init() { register(newScoreCommand) }

func newScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score --suite SUITE ANSWERS...",
		Short: "Report on files of answers, storing nothing",
		Long: `Report on files of answers, storing nothing.

ANSWERS hold lines of {"trial_id", "repetition"?, and one of "observation", "answer" and "failure"},
UNISON-StateBench records, or a harness's log; - is standard input. A store is needed only if SUITE is
a digest. Exits 3 if a slot is left open, and otherwise 1 if a message was rejected.`,
		Example: "  evidex score --suite suite.json answers.jsonl\n  evidex score --suite suite.json --html report.html answers.jsonl",
		Args:    cobra.MinimumNArgs(1),
		RunE:    scoreAnswers,
	}
	addAnswerFlags(cmd)
	_ = cmd.MarkFlagRequired("suite")
	cmd.Flags().String("model", "", "the `name` of the model that answered, for the report")
	addReportFlags(cmd)
	addStoreFlags(cmd)
	return cmd
}

// addAnswerFlags adds the flags that scoreFiles reads.
func addAnswerFlags(cmd *cobra.Command) {
	cmd.Flags().String("suite", "", "the `suite` that files answer: a file, or the digest of one that the store has")
	cmd.Flags().Uint32("repetitions", 0, "answers to each trial (default: as many as the files use)")
}

func scoreAnswers(cmd *cobra.Command, paths []string) error {
	run, rejected, err := scoreFiles(cmd, paths, reportDepth(cmd))
	if err != nil {
		return err
	}
	if err := showReport(cmd, run); err != nil || rejected == 0 {
		return err
	}
	return errFailed
}

// maxRejectionsShown keeps a file that is wrong throughout from burying the report.
const maxRejectionsShown = 100

// scoreFiles scores answers to the suite that --suite names, and prints the rejections that it counts.
func scoreFiles(cmd *cobra.Command, paths []string, d depth) (run *report.Run, rejected int, err error) {
	run = &report.Run{Name: strings.Join(paths, " ")}
	var shown []string
	options := offline.Options{
		System: &pb.System{Model: stringFlag(cmd, "model")},
		Rejected: func(place answerfile.Place, r *pb.Rejection) {
			if rejected++; rejected <= maxRejectionsShown {
				shown = append(shown, place.Describe(r))
			}
		},
	}
	if options.Repetitions, _ = cmd.Flags().GetUint32("repetitions"); options.Repetitions == 0 && cmd.Flags().Changed("repetitions") {
		return nil, 0, errors.New("--repetitions is 0; give 1 or more, or leave it out")
	}
	if d == withAnswers {
		run.Entries = report.Entries{}
		options.Entered = run.Entries.Keep
	}
	if run.Suite, err = loadSuite(cmd, stringFlag(cmd, "suite")); err != nil {
		return nil, 0, err
	}
	if run.Scorer, err = offline.Score(cmd.Context(), run.Suite, notingModel(options.System, answerfile.Read(cmd.InOrStdin(), paths...)), options); err != nil {
		return nil, 0, err
	}
	if rejected > len(shown) {
		shown = append(shown, fmt.Sprintf("and %d more messages were rejected", rejected-len(shown)))
	}
	for _, line := range shown {
		cmd.PrintErrln(line)
	}
	run.Report = run.Scorer.Report()
	return run, rejected, nil
}

// loadSuite reads a suite from a file or, given a digest, from the store.
func loadSuite(cmd *cobra.Command, name string) (*suite.Suite, error) {
	ref := parseSuiteRef(name)
	if ref == nil {
		return readSuiteFile(name)
	}
	c, closeStore, err := openStore(cmd)
	if err != nil {
		return nil, err
	}
	defer closeStore()
	return downloadSuite(cmd, c, ref)
}
