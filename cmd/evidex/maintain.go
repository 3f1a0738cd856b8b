package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/storage/fsck"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

func init() {
	register(newFsckCommand)
	register(newBackupCommand)
	register(newMigrateCommand)
}

func newFsckCommand() *cobra.Command {
	return withDatabase(&cobra.Command{
		Use:     "fsck",
		Short:   "Check every run in a store against its checkpoints",
		Long:    "Check every entry, text and suite in a store against the checkpoints and digests that cover it.\nIt changes nothing, can run beside a server, and exits 1 if it finds a problem.",
		Example: "  evidex fsck --data /var/lib/evidex",
		Args:    cobra.NoArgs,
	}, mustExist, func(cmd *cobra.Command, db *store.DB, _ []string) error { return checkStore(cmd, db, "checked") })
}

// checkStore ends each of these commands, so that none reports a copy that it has not read back.
func checkStore(cmd *cobra.Command, db *store.DB, done string) error {
	r, err := fsck.Check(cmd.Context(), db)
	if err != nil {
		return err
	}
	for _, problem := range r.Problems {
		cmd.PrintErrln(printable(problem))
	}
	err = printResult(cmd, r, "%s %s: %d runs, %d entries, %d checkpoints, %d suites, %d problems", done, db, r.Logs, r.Entries, r.Checkpoints, r.Suites, len(r.Problems))
	if err == nil && len(r.Problems) > 0 {
		return errFailed
	}
	return err
}

func newBackupCommand() *cobra.Command {
	cmd := withDatabase(&cobra.Command{
		Use:   "backup -o FOLDER",
		Short: "Copy a store, while it is in use, into a new data folder",
		Long: `Copy a store, while it is in use, into a new data folder. To restore it, serve that folder.

Runs that were open are frozen in the copy: they can be read, scored and exported, but take no new
entry, so the copy cannot fork a run that went on. The folder holds the signing key: guard it.`,
		Example: "  evidex backup --data /var/lib/evidex -o /backups/monday",
		Args:    cobra.NoArgs,
	}, mustExist, backup)
	cmd.Flags().StringP("output", "o", "", "the `folder` to create")
	_ = cmd.MarkFlagRequired("output") // It fails only for a flag that does not exist.
	addKeyFlag(cmd)
	return cmd
}

func backup(cmd *cobra.Command, db *store.DB, _ []string) error {
	folder := stringFlag(cmd, "output")
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", folder)
	}
	copied, err := store.Open(cmd.Context(), store.Options{Dir: folder})
	if err != nil {
		return err
	}
	defer copied.Close()
	if err := db.Backup(cmd.Context(), copied); err != nil {
		return err
	}
	if err := backUpKeys(cmd, folder); err != nil {
		return err
	}
	return checkStore(cmd, copied, "wrote")
}

func backUpKeys(cmd *cobra.Command, folder string) error {
	dir, err := dataDir(cmd)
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
	path, err := keyFile(cmd)
	if err != nil {
		return err
	}
	key, err := keyring.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		cmd.PrintErrf("warning: there is no signing key at %s, so the backup has none; name it with --key\n", path)
		return nil
	} else if err != nil {
		return err
	}
	return key.Save(filepath.Join(folder, keyring.FileName))
}

func newMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate --database URL",
		Short: "Move a data folder's store into an empty PostgreSQL database",
		Long: `Move a data folder's store into an empty PostgreSQL database, with every checkpoint unchanged.

Open runs go on in the database. The folder's store takes no more writes, so that they cannot go on
there too, and the folder keeps the keys: serve with both --data and --database.`,
		Example: "  evidex migrate --data /var/lib/evidex --database postgres://evidex@db/evidex",
		Args:    cobra.NoArgs,
		RunE:    migrate,
	}
	addDatabaseFlags(cmd)
	return cmd
}

func migrate(cmd *cobra.Command, _ []string) error {
	config, err := serverConfig(cmd)
	if err != nil {
		return err
	} else if config.DatabaseURL == "" {
		return usageError(cmd, errors.New("name the database to move to"))
	}
	source, err := store.Open(cmd.Context(), store.Options{Dir: config.DataDir, MustExist: true})
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := store.Open(cmd.Context(), store.Options{URL: config.DatabaseURL})
	if err != nil {
		return err
	}
	defer target.Close()
	if err := source.Move(cmd.Context(), target); err != nil {
		return err
	}
	return checkStore(cmd, target, "moved to")
}
