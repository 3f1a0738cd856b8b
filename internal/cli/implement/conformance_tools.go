package implement

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/interop"
)

func listCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "list [PATTERN...]",
		Short:   "List the cases, with the requirements that they check",
		Example: "  evidex conformance list 'text/*' SUB-5",
		RunE:    env.Run(listCases),
	}
}

func listCases(_ context.Context, env *command.Env, patterns []string) error {
	cases, err := interop.Cases(patterns...)
	if err != nil {
		return err
	}
	if len(cases) == 0 {
		return fmt.Errorf("no case matches %q; a pattern is a name, in which * stands for any text, or a requirement's id", patterns)
	}
	if env.JSON {
		return writeJSONLines(env.Out, cases)
	}
	table := tabwriter.NewWriter(env.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CASE\tROLE\tLEVEL\tREQUIREMENTS")
	for _, k := range cases {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", k.Name, k.Role, k.Level, strings.Join(k.Requires, " "))
	}
	return table.Flush()
}

type vectorsOptions struct {
	bundles bool
}

func vectorsCommand(env *command.Env) *cobra.Command {
	var o vectorsOptions
	cmd := &cobra.Command{
		Use:   "vectors",
		Short: "Write out the observations and verdicts of the suite, for tests in any language",
		Long: `Write out the observations and verdicts of the suite, as one line of JSON each.

A line has the observation in base64, as plain JSON ("json"), as a serialized message ("binary") or
as both, and the verdict that it must get ("want"). With --bundles, a line has a bundle in base64,
the keys to trust, and what a verifier must find.`,
		Example: "  evidex conformance vectors > vectors.jsonl",
		Args:    cobra.NoArgs,
		RunE:    env.Run(o.run),
	}
	cmd.Flags().BoolVar(&o.bundles, "bundles", false, "write the vectors for a verifier of bundles instead")
	return cmd
}

func (o *vectorsOptions) run(_ context.Context, env *command.Env, _ []string) error {
	if o.bundles {
		return writeVectors(env.Out, interop.BundleVectors)
	}
	return writeVectors(env.Out, interop.Vectors)
}

func writeVectors[T any](w io.Writer, build func() ([]T, error)) error {
	vectors, err := build()
	if err != nil {
		return err
	}
	return writeJSONLines(w, vectors)
}

func writeJSONLines[T any](w io.Writer, items []T) error {
	out := bufio.NewWriter(w)
	for _, item := range items {
		if err := command.WriteJSON(out, item); err != nil {
			return err
		}
	}
	return out.Flush()
}

func referenceServerCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "reference-server",
		Short:   "Be the reference server, as a COMMAND for the suite to start",
		Example: "  evidex conformance -- evidex conformance reference-server",
		Args:    cobra.NoArgs,
		RunE:    env.Run(func(ctx context.Context, _ *command.Env, _ []string) error { return interop.ServeReference(ctx) }),
	}
}

func referenceClientCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "reference-client",
		Short:   "Be the Go client's adapter, as a COMMAND for the suite to start",
		Example: "  evidex conformance client -- evidex conformance reference-client",
		Args:    cobra.NoArgs,
		RunE: env.Run(func(ctx context.Context, env *command.Env, _ []string) error {
			return interop.ServeAdapter(ctx, env.In, env.Out)
		}),
	}
}
