package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/httpapi/schema"
)

func init() {
	register(newSchemaCommand)
	register(newProtoCommand)
}

func newSchemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of an observation",
		Long: `Print the JSON Schema of an observation in plain JSON.

A schema cannot check all that 'evidex validate' does, such as text that overrides a field.`,
		Example: `  evidex schema > observation.schema.json
  evidex schema --flat`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build := schema.Observation
			if boolFlag(cmd, "flat") {
				build = schema.FlatObservation
			}
			document, err := build()
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", document)
			}
			return err
		},
	}
	cmd.Flags().Bool("flat", false, "keep to what structured-output APIs accept: no conditions or bounds, and every member required")
	return cmd
}

func newProtoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "proto",
		Short: "Write out the protocol's .proto files and descriptor set",
		Long: `Write the protocol's .proto files to a folder, for protoc or buf, and their descriptor set,
` + schema.DescriptorSet + `, for tools such as grpcurl. Files of those names are replaced.`,
		Example: `  evidex proto -o evidex-proto
  protoc -I evidex-proto --cpp_out=. evidex-proto/evidex/v1/*.proto`,
		Args: cobra.NoArgs,
		RunE: writeProto,
	}
	cmd.Flags().StringP("output", "o", "evidex-proto", "the `folder` to write to")
	return cmd
}

func writeProto(cmd *cobra.Command, _ []string) error {
	files, err := schema.Files()
	if err != nil {
		return err
	}
	folder := stringFlag(cmd, "output")
	var written []string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.MkdirAll(path, 0o777)
		}
		written = append(written, path)
		return writeFile(cmd, path, func(w io.Writer) error {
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
	return printResult(cmd, map[string]any{"files": written}, "wrote %d .proto files and %s to %s", len(written)-1, schema.DescriptorSet, folder)
}
