package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli"
	clicommand "github.com/evidex-protocol/evidex/internal/cli/command"
)

// execute is main in the test's own process.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Execute(ctx, &clicommand.Env{In: stdin, Out: stdout, Err: stderr, Version: buildVersion()}, args)
}

func newRootCommand() *cobra.Command { return cli.New(&clicommand.Env{Version: buildVersion()}) }
