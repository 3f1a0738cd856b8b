package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

func TestPostgres(t *testing.T) {
	server := pgtest.Start(t)

	t.Run("every commit through PgBouncer is synchronous, and other users' are as they were", func(t *testing.T) {
		name := server.NewDatabase(t)
		pgtest.Query(t, server.URL(name), `ALTER DATABASE `+name+` SET synchronous_commit = off`)
		pooled := server.StartBouncer(t).URL(name)
		db := open(t, store.Options{URL: pooled})
		pgtest.Query(t, pooled, `ALTER TABLE logs ADD setting TEXT DEFAULT current_setting('synchronous_commit')`)
		for _, id := range []string{"a", "b", "c", "d"} {
			create(t, db, newLog(id, "alice"))
		}
		same(t, pgtest.Query(t, pooled, `SELECT string_agg(setting, ' ') FROM logs`), "on on on on")
		for range 4 {
			same(t, pgtest.Query(t, pooled, `SHOW synchronous_commit`), "off")
		}
	})

	t.Run("writes go on after a read-only spell", func(t *testing.T) {
		name := server.NewDatabase(t)
		_ = open(t, store.Options{URL: server.URL(name)}).Close()
		pgtest.Query(t, server.URL("postgres"), `ALTER DATABASE `+name+` SET default_transaction_read_only = on`)
		written, pinged := open(t, store.Options{URL: server.URL(name)}), open(t, store.Options{URL: server.URL(name)})
		want(t, written.CreateLog(t.Context(), newLog("a", "alice"), writing(headAt(1), segment(0, 1))), store.ErrUnavailable)
		want(t, pinged.Ping(t.Context()), store.ErrUnavailable)
		pgtest.Query(t, server.URL("postgres"), `ALTER DATABASE `+name+` RESET default_transaction_read_only`)
		create(t, written, newLog("a", "alice"))
		want(t, pinged.Ping(t.Context()), nil)
	})

	t.Run("a commit that the standby lacks is not confirmed", func(t *testing.T) {
		url := server.URL(server.NewDatabase(t))
		db := open(t, store.Options{URL: url})
		want(t, db.AddKey(t.Context(), store.Identity{LogName: "lab"}, "key"), nil)
		want(t, db.Confirm(t.Context()), nil)
		server.Set("synchronous_standby_names", "absent")
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		want(t, db.Confirm(ctx), context.DeadlineExceeded)
	})
}
