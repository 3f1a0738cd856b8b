package connect

import (
	"cmp"
	"context"
	"errors"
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
}

// AddFlags adds --data and --database.
func (d *Database) AddFlags(cmd *cobra.Command) {
	d.AddFlag(cmd)
	cmd.Flags().Var(&d.URL, "database", "use the PostgreSQL database at this `URL`, not the data folder's (default: $EVIDEX_DATABASE)")
}

// AddKeyFlag adds --key.
func (d *Database) AddKeyFlag(cmd *cobra.Command) {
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

// Whether a command may create the store that it works on.
const (
	MayCreate = false
	MustExist = true
)

// Run is command.Env.Run for an operator's command, which can run beside any number of servers.
func (d *Database) Run(env *command.Env, existing bool, run func(ctx context.Context, env *command.Env, db *store.DB, args []string) error) command.RunE {
	return env.Run(func(ctx context.Context, env *command.Env, args []string) error {
		config, err := d.Config(env)
		if err != nil {
			return err
		}
		db, err := store.Open(ctx, store.Options{Dir: config.DataDir, URL: config.DatabaseURL, MustExist: existing})
		if err != nil {
			return err
		}
		return errors.Join(run(ctx, env, db, args), db.Close())
	})
}
