package connect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/server"
)

// Store holds the flags that name a store: a server's, or a data folder's.
type Store struct {
	Folder
	Server command.Optional[string]
	As     string
	Dialer Dialer
	// Missing is for the command to set. The default suits one that only reads.
	Missing Missing
}

// Missing says what to do about a data folder that holds no store.
type Missing int

const (
	// Refuse fails with store.ErrNoStore, and creates nothing.
	Refuse Missing = iota
	// Create makes the store and its key.
	Create
	// Pretend gives an empty store, which is thrown away.
	Pretend
)

// AddFlags adds the flags.
func (s *Store) AddFlags(cmd *cobra.Command) {
	cmd.Flags().Var(&s.Server, "server", "use the server at this `host:port`")
	s.AddFlag(cmd)
	cmd.Flags().StringVar(&s.As, "as", "local", "without --server, act as this `principal`")
	s.Dialer.AddFlags(cmd, "")
	cmd.MarkFlagsMutuallyExclusive("server", "data")
	cmd.MarkFlagsMutuallyExclusive("server", "as")
}

// PretendIfUnnamed lets a listing be empty for a user who has stored nothing yet. A folder that --data
// names must still hold a store, since its name may be mistyped.
func (s *Store) PretendIfUnnamed() {
	if !s.Data.Given {
		s.Missing = Pretend
	}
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
	if dir, err := s.Dir(); err == nil {
		env.UsesStore(dir)
	}
	if !s.Server.Given {
		return s.openLocal(ctx, env)
	}
	if c, err = s.Dialer.Dial(s.Server.Value); err != nil {
		return nil, nil, err
	}
	return c, func() { _ = c.Close() }, nil
}

// localConfig returns the store to open in this process, and the function to call once it is closed.
func (s *Store) localConfig(ctx context.Context, env *command.Env) (config server.Config, discard func(), err error) {
	discard = func() {}
	if config, err = (&Database{Folder: s.Folder}).Config(env); err != nil {
		return config, discard, err
	}
	if s.Missing == Create {
		return config, discard, CheckNotOrphaned(config)
	}
	if err = checkExists(ctx, config); s.Missing != Pretend || !errors.Is(err, store.ErrNoStore) {
		return config, discard, err
	}
	dir, err := os.MkdirTemp("", "evidex-")
	return server.Config{DataDir: dir, Version: env.Version}, func() { _ = os.RemoveAll(dir) }, err
}

// checkExists fails unless a server could open the store without creating it or its key.
func checkExists(ctx context.Context, config server.Config) error {
	db, err := store.Open(ctx, store.Options{Dir: config.DataDir, URL: config.DatabaseURL, MustExist: true})
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err = db.Identity(ctx); errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("%s %w with a key", db, store.ErrNoStore)
	}
	return err
}

// openLocal runs the reference server in this process, on the data folder.
func (s *Store) openLocal(ctx context.Context, env *command.Env) (c *client.Client, closeStore func(), err error) {
	config, discard, err := s.localConfig(ctx, env)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			discard()
		}
	}()
	local, err := server.Open(ctx, config)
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
		discard()
	}, nil
}
