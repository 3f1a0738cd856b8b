package implement

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/docs"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/httpapi/schema"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
	"github.com/evidex-protocol/evidex/interop"
)

//go:embed templates
var templates embed.FS

type protoOptions struct {
	output command.Output
}

// Proto returns `evidex proto`.
func Proto(env *command.Env) *cobra.Command {
	var o protoOptions
	cmd := &cobra.Command{
		Use:   "proto",
		Short: "Write out all that is needed to implement the protocol",
		Long: `Write to a folder all that is needed to implement the protocol. Files of these names are replaced.

  docs/               the protocol's text, and how to test against it
  evidex/v1/          the .proto files, and the text rule's data
  buf.gen.*.yaml      a template for 'buf generate' in each language
  vectors/            observations and bundles with their verdicts, as JSON lines
  ` + schema.DescriptorSet + `        the descriptor set, for tools such as grpcurl`,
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
	files, err := protocolFiles()
	if err != nil {
		return err
	}
	folder := string(o.output)
	var written []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := filepath.Join(folder, filepath.FromSlash(name))
		err := os.MkdirAll(filepath.Dir(target), 0o777)
		if err == nil {
			err = env.WriteFile(target, files[name])
		}
		if err != nil {
			return fmt.Errorf("%w; choose another folder with -o", err)
		}
		written = append(written, target)
	}
	return env.Print(map[string]any{"files": written}, "wrote %d files to %s; start with docs/conformance.md there", len(written), folder)
}

// protocolFiles returns a function that writes each file, by its path.
func protocolFiles() (map[string]func(io.Writer) error, error) {
	content := func(data []byte) func(io.Writer) error {
		return func(w io.Writer) error { _, err := w.Write(data); return err }
	}
	files := map[string]func(io.Writer) error{
		"evidex/v1/text_rule.json":   content([]byte(textrule.Data)),
		"vectors/observations.jsonl": func(w io.Writer) error { return writeVectors(w, interop.Vectors) },
		"vectors/bundles.jsonl":      func(w io.Writer) error { return writeVectors(w, interop.BundleVectors) },
	}
	add := func(source fs.FS, folder string) error {
		return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(source, name)
			if folder == "docs" { // What the project has in proto/ lies at the top here.
				data = bytes.ReplaceAll(data, []byte("../proto/evidex/"), []byte("../evidex/"))
			}
			files[path.Join(folder, name)] = content(data)
			return err
		})
	}
	sources, err := schema.Files()
	if err != nil {
		return nil, err
	}
	generators, err := fs.Sub(templates, "templates")
	if err != nil {
		return nil, err
	}
	return files, errors.Join(add(sources, ""), add(generators, ""), add(docs.Protocol, "docs"))
}
