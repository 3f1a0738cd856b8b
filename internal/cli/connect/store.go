package connect

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/server"
)

// Store holds the flags that name a store: a server's, or a data folder's.
type Store struct {
	Folder
	Server command.Optional[string]
	As     string
	Dialer Dialer
}

// AddFlags adds the flags.
func (s *Store) AddFlags(cmd *cobra.Command) {
	cmd.Flags().Var(&s.Server, "server", "use the server at this `host:port`")
	s.AddFlag(cmd)
	cmd.Flags().StringVar(&s.As, "as", "local", "without --server, act as this `principal`")
	s.Dialer.AddFlags(cmd, "")
	cmd.MarkFlagsMutuallyExclusive("server", "data")
	cmd.MarkFlagsMutuallyExclusive("server", "as")
}

// Run is command.Env.Run for a command that always needs a client of the store.
func (s *Store) Run(env *command.Env, run func(ctx context.Context, env *command.Env, c *client.Client, args []string) error) command.RunE {
	return env.Run(func(ctx context.Context, env *command.Env, args []string) error {
		c, closeStore, err := s.Open(ctx, env)
		if err != nil {
			return err
		}
		defer closeStore()
		return run(ctx, env, c, args)
	})
}

// Open returns a client of the store.
func (s *Store) Open(ctx context.Context, env *command.Env) (c *client.Client, closeStore func(), err error) {
	if !s.Server.Given {
		return s.openLocal(ctx, env)
	}
	if c, err = s.Dialer.Dial(s.Server.Value); err != nil {
		return nil, nil, err
	}
	return c, func() { _ = c.Close() }, nil
}

// openLocal runs the reference server in this process, on the data folder.
func (s *Store) openLocal(ctx context.Context, env *command.Env) (c *client.Client, closeStore func(), err error) {
	dir, err := s.Dir()
	if err != nil {
		return nil, nil, err
	}
	local, err := server.Open(ctx, server.Config{DataDir: dir, Version: env.Version})
	if err != nil {
		return nil, nil, err
	}
	conn, err := local.Dial(s.As)
	if err != nil {
		return nil, nil, errors.Join(err, Shutdown(local, 0))
	}
	// No network lies between, so a slow call is not a lost one.
	return client.New(conn, client.Options{Timeout: 24 * time.Hour}), func() {
		_ = conn.Close()
		_ = Shutdown(local, time.Second)
	}, nil
}
