package connect

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
)

// Folder is the flag that names a data folder.
type Folder struct {
	Data command.Optional[string]
}

// AddFlag adds --data.
func (f *Folder) AddFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&f.Data, "data", "the data `folder` (default: $EVIDEX_DATA, or evidex in the user's configuration folder)")
}

// Dir returns the folder that --data names, or the default one.
func (f *Folder) Dir() (string, error) {
	if f.Data.Value != "" {
		return f.Data.Value, nil
	} else if f.Data.Given {
		return "", errors.New("--data is empty; name a folder, or leave the flag out")
	}
	if dir := os.Getenv("EVIDEX_DATA"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a data folder with --data", err)
	}
	return filepath.Join(dir, "evidex"), nil
}

// named reports whether the user chose the folder.
func (f *Folder) named() bool { return f.Data.Given || os.Getenv("EVIDEX_DATA") != "" }
