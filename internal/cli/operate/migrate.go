package operate

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

type migrateOptions struct {
	database connect.Database
}

// Migrate returns `evidex migrate`.
func Migrate(env *command.Env) *cobra.Command {
	var o migrateOptions
	cmd := &cobra.Command{
		Use:   "migrate --database URL",
		Short: "Move a data folder's store into an empty PostgreSQL database",
		Long: `Move a data folder's store into an empty PostgreSQL database, with every checkpoint unchanged.

Open runs go on in the database. The folder's store takes no more writes, so that they cannot go on
there too, and the folder keeps the keys: serve with both --data and --database.`,
		Example: "  evidex migrate --data /var/lib/evidex --database postgres://evidex@db/evidex",
		Args:    cobra.NoArgs,
		RunE:    env.Run(o.run),
	}
	o.database.AddFlags(cmd)
	return cmd
}

func (o *migrateOptions) run(ctx context.Context, env *command.Env, _ []string) error {
	config, err := o.database.Config(env)
	if err != nil {
		return err
	} else if config.DatabaseURL == "" {
		return command.Usage(errors.New("name the database to move to"))
	}
	source, err := store.Open(ctx, store.Options{Dir: config.DataDir, MustExist: true})
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := store.Open(ctx, store.Options{URL: config.DatabaseURL})
	if err != nil {
		return err
	}
	defer target.Close()
	if err := source.Move(ctx, target); err != nil {
		return err
	}
	if err := target.Bind(ctx, config.DataDir); err != nil {
		return err
	}
	return checkStore(ctx, env, target, "moved to")
}
