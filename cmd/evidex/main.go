// Command evidex exchanges, scores and verifies evaluation evidence. Run `evidex demo` to see it work.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// exitStatus ends a command that did its work and has already said how that came out.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Any other error means that the command could not run, and exits with 2.
const (
	errFailed     exitStatus = 1 // rejected, failed or FAIL
	errIncomplete exitStatus = 3 // incomplete or INDETERMINATE
)

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintf(stderr, "evidex: %v%s\n", err, advice(err))
	return 2
}

var commands []func() *cobra.Command

// register adds a top-level command. Each command's file calls it from init.
func register(command func() *cobra.Command) { commands = append(commands, command) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "evidex",
		Short: "Exchange, score and verify evaluation evidence",
		Long: `Exchange, score and verify evaluation evidence.

Exit status: 0 fine or PASS; 1 rejected, failed or FAIL; 2 could not run; 3 incomplete or INDETERMINATE.`,
		Example:       "  evidex demo",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool("json", false, "print JSON, and nothing else, on standard output")
	root.SetFlagErrorFunc(usageError)
	for _, command := range commands {
		root.AddCommand(command())
	}
	explainArguments(root)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nsee '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}

// explainArguments makes wrong arguments show the usage, and a mistyped subcommand an error rather
// than a page of help with status 0.
func explainArguments(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.Runnable() {
			cmd.Args = cobra.NoArgs
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err != nil {
					return usageError(cmd, err)
				}
				return nil
			}
		}
		explainArguments(cmd)
	}
}
