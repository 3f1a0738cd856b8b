package main

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
)

func init() { register(newSuiteCommand) }

func newSuiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "suite",
		Short:   "Build, store and list suites",
		Example: "  evidex suite build -o suite.json\n  evidex suite push suite.json",
	}
	cmd.AddCommand(newSuiteBuildCommand(), withStore(&cobra.Command{
		Use:     "push SUITE",
		Short:   "Store a suite, and print its digest",
		Example: "  evidex suite push --server localhost:7341 suite.json",
		Args:    cobra.ExactArgs(1),
	}, pushSuite), withStore(&cobra.Command{
		Use:     "list",
		Short:   "List the suites that you own or have been granted",
		Example: "  evidex suite list --server localhost:7341",
		Args:    cobra.NoArgs,
	}, listSuites))
	return cmd
}

func newSuiteBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [CASES...] -o SUITE",
		Short: "Freeze cases and their trials as a suite",
		Long: `Freeze cases and their trials as a suite.

CASES are JSON or YAML files, or folders of them; with none, the built-in cases are used. With --plan,
the trials are those of a UNISON-StateBench plan, and have no prompts. The file written is the suite's
canonical form, so its SHA-256 is the suite's digest.`,
		Example: "  evidex suite build --quick -o quick.json\n  evidex suite build cases/ --seed 7 -o suite.json\n  evidex suite build cases/ --plan plan.json -o suite.json",
		RunE:    buildSuite,
	}
	cmd.Flags().String("plan", "", "take the trials from this UNISON-StateBench plan `file`")
	cmd.Flags().StringP("output", "o", "", "write the suite to this `file`")
	_ = cmd.MarkFlagRequired("output")
	addGeneratorFlags(cmd)
	return cmd
}

func buildSuite(cmd *cobra.Command, paths []string) error {
	s, err := makeSuite(cmd, paths)
	if err != nil {
		return err
	}
	path := stringFlag(cmd, "output")
	err = writeFile(cmd, path, func(w io.Writer) error {
		_, err := s.WriteTo(w)
		return err
	})
	if err != nil || path == "-" {
		return err
	}
	cases, trials := len(s.Cases()), len(s.Trials())
	return printResult(cmd, map[string]any{"digest": s.Digest(), "cases": cases, "trials": trials},
		"%s: %d cases, %d trials, digest %s", path, cases, trials, s.Digest())
}

func makeSuite(cmd *cobra.Command, paths []string) (*suite.Suite, error) {
	var cases []*suite.Case
	if len(paths) > 0 {
		set, err := casefile.Read(paths...)
		if err != nil {
			return nil, err
		}
		for _, warning := range set.Warnings {
			cmd.PrintErrln("warning:", warning)
		}
		if cases = set.Cases; !cmd.Flags().Changed("plan") {
			warnUnderivable(cmd, set)
		}
	}
	switch {
	case !cmd.Flags().Changed("plan"):
		return generateSuite(cmd, cases)
	case cases == nil:
		return nil, errors.New("a plan holds no cases; name the files or the folder that it was made from")
	}
	return casefile.ReadPlan(stringFlag(cmd, "plan"), cases)
}

func pushSuite(cmd *cobra.Command, c *client.Client, args []string) error {
	s, err := readSuiteFile(args[0])
	if err != nil {
		return err
	}
	info, err := c.UploadSuite(cmd.Context(), s.Canonical())
	if err != nil {
		return err
	}
	return printResult(cmd, suiteFields(info), "%s", printable(info.GetRef().GetDigest()))
}

func listSuites(cmd *cobra.Command, c *client.Client, _ []string) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	if !wantsJSON(cmd) {
		fmt.Fprintln(table, "DIGEST\tOWNER\tTRIALS\tACCESS")
	}
	for info, err := range c.Suites(cmd.Context()) {
		if err == nil && wantsJSON(cmd) {
			err = printJSON(cmd.OutOrStdout(), suiteFields(info))
		} else if ref := info.GetRef(); err == nil {
			fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", printable(ref.GetDigest()), printable(ref.GetOwner()), info.GetTrials(), plainjson.EnumName(info.GetAccess()))
		}
		if err != nil {
			return err
		}
	}
	return table.Flush()
}

func suiteFields(info *pb.SuiteInfo) map[string]any {
	fields := plainjson.Fields(info)
	delete(fields, "ref")
	fields["digest"], fields["owner"] = info.GetRef().GetDigest(), info.GetRef().GetOwner()
	return fields
}
