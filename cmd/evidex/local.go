package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/server"
)

// openLocal runs the reference server in this process, on the data folder.
func openLocal(cmd *cobra.Command) (c *client.Client, closeStore func(), err error) {
	config, err := serverConfig(cmd)
	if err != nil {
		return nil, nil, err
	}
	s, err := server.Open(cmd.Context(), config)
	if err != nil {
		return nil, nil, err
	}
	conn, err := s.Dial(stringFlag(cmd, "as"))
	if err != nil {
		return nil, nil, errors.Join(err, shutdown(s, 0))
	}
	// No network lies between, so a slow call is not a lost one.
	return client.New(conn, client.Options{Timeout: 24 * time.Hour}), func() {
		_ = conn.Close()
		_ = shutdown(s, time.Second)
	}, nil
}

func shutdown(s *server.Server, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return s.Shutdown(ctx)
}

// addDatabaseFlags adds the flags of a command that works on a store itself, and not through a server.
func addDatabaseFlags(cmd *cobra.Command) {
	addDataFlag(cmd)
	cmd.Flags().String("database", "", "use the PostgreSQL database at this `URL`, not the data folder's (default: $EVIDEX_DATABASE)")
}

func addKeyFlag(cmd *cobra.Command) {
	cmd.Flags().String("key", "", "the signing key's `file` (default: signing.key in the data folder)")
}

// serverConfig reads the flags that say where a store and its key are.
func serverConfig(cmd *cobra.Command) (server.Config, error) {
	dir, err := dataDir(cmd)
	config := server.Config{DataDir: dir, KeyFile: stringFlag(cmd, "key"), LogName: stringFlag(cmd, "log-name"), Version: buildVersion()}
	if flag := cmd.Flags().Lookup("database"); flag != nil && !flag.Changed {
		config.DatabaseURL = os.Getenv("EVIDEX_DATABASE")
	} else if flag != nil {
		if config.DatabaseURL = flag.Value.String(); config.DatabaseURL == "" {
			return config, errors.New("--database is empty; give a postgres:// URL, or leave the flag out")
		}
	}
	return config, err
}
