package main

import (
	"bufio"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/interop"
)

func newCaseListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [PATTERN...]",
		Short:   "List the cases, with the requirements that they check",
		Example: "  evidex conformance list 'text/*' SUB-5",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			cases, err := interop.Cases(patterns...)
			if err != nil {
				return err
			}
			if len(cases) == 0 {
				return fmt.Errorf("no case matches %q; a pattern is a name, in which * stands for any text, or a requirement's id", patterns)
			}
			if wantsJSON(cmd) {
				return printJSONLines(cmd, cases)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "CASE\tROLE\tLEVEL\tREQUIREMENTS")
			for _, k := range cases {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", k.Name, k.Role, k.Level, strings.Join(k.Requires, " "))
			}
			return table.Flush()
		},
	}
}

func newVectorsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vectors",
		Short: "Write out the observations and verdicts of the suite, for tests in any language",
		Long: `Write out the observations and verdicts of the suite, as one line of JSON each.

A line has the observation in base64, as plain JSON ("json"), as a serialized message ("binary") or
as both, and the verdict that it must get ("want"). With --bundles, a line has a bundle in base64,
the keys to trust, and what a verifier must find.`,
		Example: "  evidex conformance vectors > vectors.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if boolFlag(cmd, "bundles") {
				return printVectors(cmd, interop.BundleVectors)
			}
			return printVectors(cmd, interop.Vectors)
		},
	}
	cmd.Flags().Bool("bundles", false, "write the vectors for a verifier of bundles instead")
	return cmd
}

func printVectors[T any](cmd *cobra.Command, build func() ([]T, error)) error {
	vectors, err := build()
	if err != nil {
		return err
	}
	return printJSONLines(cmd, vectors)
}

func printJSONLines[T any](cmd *cobra.Command, items []T) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, item := range items {
		if err := printJSON(out, item); err != nil {
			return err
		}
	}
	return out.Flush()
}

func newReferenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reference-server",
		Short:   "Be the reference server, as a COMMAND for the suite to start",
		Example: "  evidex conformance -- evidex conformance reference-server",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return interop.ServeReference(cmd.Context()) },
	}
}

func newAdapterCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reference-client",
		Short:   "Be the Go client's adapter, as a COMMAND for the suite to start",
		Example: "  evidex conformance client -- evidex conformance reference-client",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return interop.ServeAdapter(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
