package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/report"
)

// depth is how much of a run a command wants beyond its report. A reader that may not see that much
// gets less, so check the fields of the report.Run.
type depth int

const (
	figuresOnly depth = iota // Report and Suite
	withSlots                // and Scorer
	withAnswers              // and Entries
)

// openSource returns the run that an argument names: a bundle, a file of answers if the command has --suite,
// or else a run of the store's, as it stood at --size.
func openSource(cmd *cobra.Command, name string, d depth) (*report.Run, error) {
	info, err := os.Stat(name)
	switch isFile := err == nil && !info.IsDir() || name == answerfile.Stdin; {
	case isBundle(name):
		return openBundle(cmd, name, d)
	case isFile && stringFlag(cmd, "suite") != "":
		run, _, err := scoreFiles(cmd, []string{name}, d)
		return run, err
	case isFile && cmd.Flags().Lookup("suite") != nil:
		return nil, fmt.Errorf("%s is a file, not the id of a run; if it holds answers, give --suite too", name)
	case isFile:
		return nil, fmt.Errorf("%s is a file, not the id of a run; if it holds answers, use 'evidex score'", name)
	}
	c, closeStore, err := openStore(cmd)
	if err != nil {
		return nil, err
	}
	defer closeStore()
	return fetchRun(cmd, c, name, d)
}

func fetchRun(cmd *cobra.Command, c *client.Client, runID string, d depth) (*report.Run, error) {
	size, _ := cmd.Flags().GetUint64("size")
	served, err := c.Report(cmd.Context(), runID, size)
	if err != nil {
		return nil, err
	}
	run := &report.Run{Report: served}
	if served.GetPreservation() == nil {
		return run, nil
	}
	described, err := c.Run(cmd.Context(), runID)
	if err != nil {
		return nil, err
	}
	if run.Suite, err = downloadSuite(cmd, c, client.SuiteOf(described)); err != nil || d == figuresOnly {
		return run, unlessWithheld(err)
	}
	replayed, err := report.Replay(cmd.Context(), run.Suite, c.Entries(cmd.Context(), runID, 0), served.GetSize(), d == withAnswers)
	if err != nil {
		return run, unlessWithheld(err)
	}
	return replayed, nil
}

// unlessWithheld drops the error of a reader that may see a run's report, but not what lies behind it.
func unlessWithheld(err error) error {
	if e, ok := errors.AsType[*client.Error](err); ok && (e.Code == codes.PermissionDenied || e.Code == codes.NotFound) {
		return nil
	}
	return err
}

func downloadSuite(cmd *cobra.Command, c *client.Client, ref *pb.SuiteRef) (*suite.Suite, error) {
	document, err := c.DownloadSuite(cmd.Context(), ref)
	if err != nil {
		return nil, err
	}
	return suite.Parse(document)
}
