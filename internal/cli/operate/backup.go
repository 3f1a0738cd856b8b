package operate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/base/durable"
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
		RunE:    o.database.Run(env, connect.Existing, o.run),
	}
	o.database.AddFlags(cmd)
	cmd.Flags().VarP(&o.output, "output", "o", "the `folder` to create")
	o.database.AddKeyFlag(cmd)
	command.Require(cmd, "output")
	return cmd
}

func (o *backupOptions) run(ctx context.Context, env *command.Env, db *store.DB, _ []string) error {
	folder := string(o.output)
	staging := filepath.Join(folder, store.UnfinishedBackup)
	if err := clearUnfinished(folder); err != nil {
		return err
	}
	// While this folder is there, no command takes the backup for a store, however this one ends.
	if err := durable.MkdirAll(staging); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(staging, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := o.copy(ctx, env, db, dir); err != nil {
		return err
	}
	if err := publish(dir, folder, staging); err != nil {
		return err
	}
	copied, err := store.Open(ctx, store.Options{Dir: folder, MustExist: true})
	if err != nil {
		return err
	}
	defer copied.Close()
	return checkStore(ctx, env, copied, "wrote")
}

func (o *backupOptions) copy(ctx context.Context, env *command.Env, db *store.DB, dir string) error {
	copied, err := store.Open(ctx, store.Options{Dir: dir})
	if err != nil {
		return err
	}
	if err := errors.Join(db.Backup(ctx, copied), copied.Close()); err != nil {
		return err
	}
	identity, err := db.Identity(ctx)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return o.copyKeys(env, identity, dir)
}

// publish moves a finished backup's files into its folder, and only then removes the mark of an unfinished one.
func publish(dir, folder, staging string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := os.Rename(filepath.Join(dir, file.Name()), filepath.Join(folder, file.Name())); err != nil {
			return err
		}
	}
	if err := durable.SyncFolder(folder); err != nil {
		return err
	}
	return cmp.Or(os.RemoveAll(staging), durable.SyncFolder(folder))
}

// clearUnfinished removes what a backup that failed had moved into a folder, and refuses any other content.
func clearUnfinished(folder string) error {
	files, _ := os.ReadDir(folder)
	_, err := os.Stat(filepath.Join(folder, store.UnfinishedBackup))
	ours := []string{store.FileName, store.FileName + "-wal", store.FileName + "-shm", keyring.FileName, trust.FileName}
	files = slices.DeleteFunc(files, func(file fs.DirEntry) bool { return file.Name() == store.UnfinishedBackup })
	if slices.ContainsFunc(files, func(file fs.DirEntry) bool { return err != nil || !slices.Contains(ours, file.Name()) }) {
		return fmt.Errorf("%s is not empty; name a new folder", folder)
	}
	for _, file := range files {
		if err := os.Remove(filepath.Join(folder, file.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (o *backupOptions) copyKeys(env *command.Env, identity store.Identity, folder string) error {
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
	if len(identity.PublicKeys) > 0 && !slices.Contains(identity.PublicKeys, key.Public()) {
		return fmt.Errorf("%s is not a key of this store, so the backup could not be served; name the right one with --key", path)
	}
	return key.Save(filepath.Join(folder, keyring.FileName))
}
