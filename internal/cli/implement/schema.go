package implement

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/httpapi/schema"
)

type schemaOptions struct {
	flat bool
}

// Schema returns `evidex schema`.
func Schema(env *command.Env) *cobra.Command {
	var o schemaOptions
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of an observation",
		Long: `Print the JSON Schema of an observation in plain JSON.

A schema cannot check all that 'evidex validate' does, such as text that overrides a field.`,
		Example: `  evidex schema > observation.schema.json
  evidex schema --flat`,
		Args: cobra.NoArgs,
		RunE: env.Run(o.run),
	}
	cmd.Flags().BoolVar(&o.flat, "flat", false, "keep to what structured-output APIs accept: no conditions or bounds, and every member required")
	return cmd
}

func (o *schemaOptions) run(_ context.Context, env *command.Env, _ []string) error {
	build := schema.Observation
	if o.flat {
		build = schema.FlatObservation
	}
	document, err := build()
	if err == nil {
		_, err = fmt.Fprintf(env.Out, "%s\n", document)
	}
	return err
}
