package action

import (
	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
)

// Digest returns `evidex digest`.
func Digest(env *command.Env) *cobra.Command {
	var action binding
	cmd := &cobra.Command{
		Use:   "digest (--action TEXT | --action-file FILE)",
		Short: "Print an action's digest, for the scenario_id of an observation about it",
		Long: `Print an action's digest, for the scenario_id of an observation about it.

A context is digested in the same way. Spacing, the order of members and the spelling of numbers make
no difference to a file's digest.`,
		Example: "  evidex digest --action-file refund.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			digest, err := action.digest()
			if err != nil {
				return err
			}
			return env.Print(map[string]any{"digest": digest}, "%s", digest)
		},
	}
	action.addFlags(cmd, "action")
	action.require(cmd)
	return cmd
}
