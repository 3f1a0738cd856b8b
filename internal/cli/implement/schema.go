package implement

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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

type protoOptions struct {
	output command.Output
}

// Proto returns `evidex proto`.
func Proto(env *command.Env) *cobra.Command {
	var o protoOptions
	cmd := &cobra.Command{
		Use:   "proto",
		Short: "Write out the protocol's .proto files and descriptor set",
		Long: `Write the protocol's .proto files to a folder, for protoc or buf, and their descriptor set,
` + schema.DescriptorSet + `, for tools such as grpcurl. Files of those names are replaced.`,
		Example: `  evidex proto -o evidex-proto
  protoc -I evidex-proto --cpp_out=. evidex-proto/evidex/v1/*.proto`,
		Args: cobra.NoArgs,
		RunE: env.Run(o.run),
	}
	o.output = "evidex-proto"
	cmd.Flags().VarP(&o.output, "output", "o", "the `folder` to write to")
	return cmd
}

func (o *protoOptions) run(_ context.Context, env *command.Env, _ []string) error {
	files, err := schema.Files()
	if err != nil {
		return err
	}
	folder := string(o.output)
	var written []string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.MkdirAll(path, 0o777)
		}
		written = append(written, path)
		return env.WriteFile(path, func(w io.Writer) error {
			data, err := fs.ReadFile(files, name)
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		})
	})
	if err != nil {
		return fmt.Errorf("%w; choose another folder with -o", err)
	}
	return env.Print(map[string]any{"files": written}, "wrote %d .proto files and %s to %s", len(written)-1, schema.DescriptorSet, folder)
}
