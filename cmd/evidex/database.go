package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// Whether a command may create the store that it works on.
const (
	mayCreate = false
	mustExist = true
)

// withDatabase gives an operator's command the flags that name a store, and runs it on that store.
// It can run beside any number of servers.
func withDatabase(cmd *cobra.Command, existing bool, run func(cmd *cobra.Command, db *store.DB, args []string) error) *cobra.Command {
	addDatabaseFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config, err := serverConfig(cmd)
		if err != nil {
			return err
		}
		db, err := store.Open(cmd.Context(), store.Options{Dir: config.DataDir, URL: config.DatabaseURL, MustExist: existing})
		if err != nil {
			return err
		}
		return errors.Join(run(cmd, db, args), db.Close())
	}
	return cmd
}
