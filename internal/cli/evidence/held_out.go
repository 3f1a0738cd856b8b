package evidence

import (
	"context"
	"errors"
	"slices"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/report"
)

// heldOut reports whether any copy of a suite that the caller can see is shared for answering only.
func heldOut(ctx context.Context, c *client.Client, s *suite.Suite) (bool, error) {
	for info, err := range c.Suites(ctx) {
		if err != nil || info.GetHeldOut() && info.GetRef().GetDigest() == s.Digest() {
			return err == nil, err
		}
	}
	return false, nil
}

// noteHeldOut asks the store about the suite of a run that was read from files, if a page or rows are
// to be written. Such a command needs no store, so one that is not there knows of no held-out suite.
func noteHeldOut(ctx context.Context, env *command.Env, from *connect.Store, run *report.Run, d Depth) {
	if run.Suite == nil || d != WithAnswers {
		return
	}
	if c, closeStore, err := from.Open(ctx, env); err == nil {
		defer closeStore()
		run.HeldOut, _ = heldOut(ctx, c, run.Suite)
	}
}

// CheckDisclosure refuses the files of a run whose suite is held out, unless told to disclose it. Each has the expected answers.
func CheckDisclosure(runs []*report.Run, disclose bool) error {
	if disclose || !slices.ContainsFunc(runs, func(run *report.Run) bool {
		return run.Suite != nil && (run.HeldOut || run.Report.GetDeclaration().GetHeldOut())
	}) {
		return nil
	}
	return errors.New("no file was written: the suite is held out, and a page or an export holds its expected answers; to write them all the same, give --disclose-suite")
}
