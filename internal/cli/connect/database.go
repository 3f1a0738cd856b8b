package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/server"
)

// Database holds the flags of a command that works on a store itself, and not through a server.
type Database struct {
	Folder
	URL command.Optional[string]
	Key string

	usesKey bool
}

// AddFlags adds --data and --database.
func (d *Database) AddFlags(cmd *cobra.Command) {
	d.AddFlag(cmd)
	cmd.Flags().Var(&d.URL, "database", "use the PostgreSQL database at this `URL`, not the data folder's (default: $EVIDEX_DATABASE)")
}

// AddKeyFlag adds --key.
func (d *Database) AddKeyFlag(cmd *cobra.Command) {
	d.usesKey = true
	cmd.Flags().StringVar(&d.Key, "key", "", "the signing key's `file` (default: signing.key in the data folder)")
}

// KeyFile returns the path of the signing key.
func (d *Database) KeyFile() (string, error) {
	dir, err := d.Dir()
	return cmp.Or(d.Key, filepath.Join(dir, keyring.FileName)), err
}

// Config says where the store and its key are.
func (d *Database) Config(env *command.Env) (server.Config, error) {
	dir, err := d.Dir()
	config := server.Config{DataDir: dir, DatabaseURL: d.URL.Value, KeyFile: d.Key, Version: env.Version}
	if !d.URL.Given {
		config.DatabaseURL = os.Getenv("EVIDEX_DATABASE")
	} else if config.DatabaseURL == "" {
		return config, errors.New("--database is empty; give a postgres:// URL, or leave the flag out")
	}
	return config, err
}

// CheckNotOrphaned refuses to start a SQLite store in a folder that has a key and no store. Its store
// is then elsewhere or lost, and a new one would have no tokens and yet sign under the same name.
func CheckNotOrphaned(config server.Config) error {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(config.DataDir, name))
		return err == nil
	}
	// A new store is made before its key, so a process that looks for the key first cannot see it alone.
	if config.DatabaseURL != "" || !has(keyring.FileName) || has(store.FileName) || has(store.DatabaseFile) || has(store.UnfinishedBackup) {
		return nil
	}
	return fmt.Errorf("%s has a signing key but no store; if its store is in PostgreSQL, set EVIDEX_DATABASE; to start a new one with that key, run 'evidex key create'", config.DataDir)
}

// A Need is what an operator's command needs of a data folder.
type Need int

const (
	// Existing is for a command that works on a store that is there.
	Existing Need = iota
	// Tokens is for one that may create the store, and has no use for its key.
	Tokens
	// Key is for the one that gives a store its key.
	Key
)

// Run is command.Env.Run for an operator's command, which can run beside any number of servers.
func (d *Database) Run(env *command.Env, need Need, run func(ctx context.Context, env *command.Env, db *store.DB, args []string) error) command.RunE {
	return env.Run(func(ctx context.Context, env *command.Env, args []string) error {
		config, err := d.Config(env)
		if err != nil {
			return err
		}
		if need == Tokens {
			if err := CheckNotOrphaned(config); err != nil {
				return err
			}
		}
		dir := config.DataDir
		if d.URL.Given && !d.usesKey && !d.named() {
			dir = "" // The user's default folder has nothing to do with that database.
		}
		db, err := store.Open(ctx, store.Options{Dir: dir, URL: config.DatabaseURL, MustExist: need == Existing})
		if err != nil {
			return err
		}
		if err = run(ctx, env, db, args); err == nil && need != Existing {
			err = db.Bind(ctx, dir)
		}
		return errors.Join(err, db.Close())
	})
}
