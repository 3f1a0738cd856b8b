package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/base/heap"
	"github.com/evidex-protocol/evidex/internal/cli/action"
	"github.com/evidex-protocol/evidex/internal/cli/benchmarks"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/exchange"
	"github.com/evidex-protocol/evidex/internal/cli/implement"
	"github.com/evidex-protocol/evidex/internal/cli/labs"
	"github.com/evidex-protocol/evidex/internal/cli/operate"
	"github.com/evidex-protocol/evidex/internal/cli/start"
)

// groups lists every command, in the order of the help.
var groups = []struct {
	title    string
	commands []func(*command.Env) *cobra.Command
}{
	{"Start", list(start.Demo, start.Score, start.Report, start.Compare, start.Version)},
	{"Exchange", list(exchange.Validate, exchange.Open, exchange.Submit, exchange.Seal, exchange.Get, exchange.Runs, exchange.Share, exchange.Unshare)},
	{"Between labs", list(labs.Export, labs.Verify, labs.Import, labs.Pull, labs.Key)},
	{"Benchmarks", list(benchmarks.Suite, benchmarks.Trials, benchmarks.Run, benchmarks.Admission)},
	{"Evidence to action", list(action.Gate, action.Cite, action.Digest, action.Receipt, action.Policy, action.Authorize, action.Execution, action.Explain, action.Journal)},
	{"Operate", list(operate.Serve, operate.Embed, operate.Token, operate.Fsck, operate.Backup, operate.Migrate, operate.Bench)},
	{"Implement", list(implement.Conformance, implement.Schema, implement.Proto)},
}

func list[T any](items ...T) []T { return items }

// Main runs the command line of this process, and returns its exit status.
func Main(version string) int {
	heap.Pace()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	env := &command.Env{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Version: version}
	return Execute(ctx, env, os.Args[1:])
}

// Execute runs one command line, and returns its exit status.
func Execute(ctx context.Context, env *command.Env, args []string) int {
	defer env.EscapeOut()()
	root := New(env)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[command.Status](err); ok {
		return int(status)
	}
	env.Notef("evidex: %v%s\n", err, connect.Advice(err))
	return 2
}

// New returns the tree of commands.
func New(env *command.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "evidex",
		Short: "Exchange, score and verify evaluation evidence",
		Long: `Exchange, score and verify evaluation evidence.

Wherever a command takes a RUN, give its id, four or more of its first letters, or "latest".

Exit status: 0 fine or PASS; 1 rejected, failed or FAIL; 2 could not run; 3 incomplete or INDETERMINATE.`,
		Example:       "  evidex demo",
		Version:       env.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(env.In)
	root.SetOut(env.Out)
	root.SetErr(env.Err)
	root.PersistentFlags().BoolVar(&env.JSON, "json", false, "print JSON, and nothing else, on standard output")
	root.SetFlagErrorFunc(command.WithUsage)
	keepOrder()
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, build := range group.commands {
			cmd := build(env)
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	explainArguments(root)
	return root
}

// keepOrder has the help list commands as they were added, which is the order of their use.
var keepOrder = sync.OnceFunc(func() { cobra.EnableCommandSorting = false })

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
					return command.WithUsage(cmd, err)
				}
				return nil
			}
		}
		explainArguments(cmd)
	}
}
