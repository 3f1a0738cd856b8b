package start

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
)

// Version returns `evidex version`.
func Version(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of this program and of its protocol",
		Example: "  evidex version --json",
		Args:    cobra.NoArgs,
		RunE:    env.Run(printVersion),
	}
}

func printVersion(_ context.Context, env *command.Env, _ []string) error {
	const protocol = "evidex.v1"
	return env.Print(map[string]string{"version": env.Version, "protocol": protocol},
		"evidex %s, protocol %s", env.Version, protocol)
}
