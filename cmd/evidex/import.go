package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

func init() {
	register(newImportCommand)
	register(newPullCommand)
}

func newImportCommand() *cobra.Command {
	return withStore(&cobra.Command{
		Use:   "import BUNDLE",
		Short: "Keep another lab's run as a read-only copy",
		Long: `Keep another lab's run as a read-only copy, under its own id and origin.

Importing it again changes nothing, and a later bundle extends the copy. A bundle that does not
verify, a fork and a rollback are refused with exit status 1. A copy gains no authority here.`,
		Example: "  evidex import run.evidex",
		Args:    cobra.ExactArgs(1),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		imported, err := importBundle(cmd, c, args[0])
		if err != nil {
			return err
		}
		return printImport(cmd, imported, true)
	})
}

func importBundle(cmd *cobra.Command, c *client.Client, path string) (*pb.ImportRunResponse, error) {
	if path == "-" {
		return nil, errors.New("a bundle is read twice, so it cannot come from standard input; save it to a file")
	}
	if _, err := soundBundle(cmd, path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	imported, err := c.Import(cmd.Context(), file)
	return imported, importFailure(cmd, err)
}

// importFailure gives a refusal of the run itself exit status 1.
func importFailure(cmd *cobra.Command, err error) error {
	switch client.ReasonOf(err) {
	case reason.Fork, reason.Rollback, reason.SignerChanged, reason.InvalidImport:
		return failure(cmd, err)
	}
	if errors.Is(err, client.ErrUnverified) {
		return failure(cmd, err)
	}
	return err
}

func warnOfProvenance(cmd *cobra.Command, run *pb.Run) {
	if origin := run.GetImported(); origin != nil && !origin.GetTrusted() {
		cmd.PrintErrf("warning: the run's provenance is not established; if this is that lab's key, run: evidex key trust %s\n", printable(origin.GetSigningKey()))
	}
}

func printImport(cmd *cobra.Command, imported *pb.ImportRunResponse, warn bool) error {
	run := imported.GetRun()
	if warn {
		warnOfProvenance(cmd, run)
	}
	fields := runFields(run)
	fields["added"] = imported.GetAdded()
	return printResult(cmd, fields, "%s has %d entries, %d of them new", run.GetDeclaration().GetRunId(), run.GetSize(), imported.GetAdded())
}

func newPullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull --from ADDR RUN",
		Short: "Import a run straight from another lab's server",
		Long: `Import a run straight from another lab's server, which must have shared it and its suite with you.

Only what the copy lacks is fetched, so a pull can be repeated or resumed at any time.`,
		Example: "  evidex pull --from evidence.example.org:7341 --from-token-file lab-a.token $RUN --follow",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().String("from", "", "the other server's `host:port`")
	cmd.Flags().Bool("follow", false, "go on pulling until the run is sealed")
	addDialFlags(cmd, "from-")
	_ = cmd.MarkFlagRequired("from") // It fails only for a flag that does not exist.
	return withStore(cmd, pull)
}

func pull(cmd *cobra.Command, c *client.Client, args []string) error {
	from, err := dial(cmd, stringFlag(cmd, "from"), "from-")
	if err != nil {
		return err
	}
	defer from.Close()
	for first := true; ; first = false {
		began := time.Now()
		imported, err := c.Pull(cmd.Context(), from, args[0])
		if err != nil {
			return importFailure(cmd, err)
		}
		if err := printImport(cmd, imported, first); err != nil || imported.GetRun().GetSealed() || !boolFlag(cmd, "follow") {
			return err
		}
		// A pull rereads the whole copy, so resting for as long again bounds the load.
		if err := awaitEntry(cmd.Context(), from, imported.GetRun(), time.Since(began)); cmd.Context().Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// awaitEntry rests, and then waits until the other server has more of the run.
func awaitEntry(ctx context.Context, from *client.Client, run *pb.Run, rest time.Duration) error {
	select {
	case <-time.After(rest):
	case <-ctx.Done():
	}
	for _, err := range from.Watch(ctx, run.GetDeclaration().GetRunId(), run.GetSize()) {
		return err
	}
	return nil
}
