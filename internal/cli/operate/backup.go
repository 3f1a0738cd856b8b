package operate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

type backupOptions struct {
	database connect.Database
	output   command.Output
}

// Backup returns `evidex backup`.
func Backup(env *command.Env) *cobra.Command {
	var o backupOptions
	cmd := &cobra.Command{
		Use:   "backup -o FOLDER",
		Short: "Copy a store, while it is in use, into a new data folder",
		Long: `Copy a store, while it is in use, into a new data folder. To restore it, serve that folder.

Runs that were open are frozen in the copy: they can be read, scored and exported, but take no new
entry, so the copy cannot fork a run that went on. The folder holds the signing key: guard it.`,
		Example: "  evidex backup --data /var/lib/evidex -o /backups/monday",
		Args:    cobra.NoArgs,
		RunE:    o.database.Run(env, connect.MustExist, o.run),
	}
	o.database.AddFlags(cmd)
	cmd.Flags().VarP(&o.output, "output", "o", "the `folder` to create")
	o.database.AddKeyFlag(cmd)
	command.Require(cmd, "output")
	return cmd
}

func (o *backupOptions) run(ctx context.Context, env *command.Env, db *store.DB, _ []string) error {
	folder := string(o.output)
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", folder)
	}
	copied, err := store.Open(ctx, store.Options{Dir: folder})
	if err != nil {
		return err
	}
	defer copied.Close()
	if err := db.Backup(ctx, copied); err != nil {
		return err
	}
	if err := o.copyKeys(env, folder); err != nil {
		return err
	}
	return checkStore(ctx, env, copied, "wrote")
}

func (o *backupOptions) copyKeys(env *command.Env, folder string) error {
	dir, err := o.database.Dir()
	if err != nil {
		return err
	}
	trusted, err := trust.Load(filepath.Join(dir, trust.FileName))
	if err == nil && len(trusted) > 0 {
		err = trust.Update(filepath.Join(folder, trust.FileName), trusted, nil)
	}
	if err != nil {
		return err
	}
	path, err := o.database.KeyFile()
	if err != nil {
		return err
	}
	key, err := keyring.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		env.Notef("warning: there is no signing key at %s, so the backup has none; name it with --key\n", path)
		return nil
	} else if err != nil {
		return err
	}
	return key.Save(filepath.Join(folder, keyring.FileName))
}
