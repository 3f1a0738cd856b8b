package store

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConnections is the size of each of a replica's two pools.
const postgresConnections = 8

func openPostgres(options Options) (*DB, error) {
	config, err := pgx.ParseConfig(options.URL)
	if err != nil {
		// The driver's message quotes the URL, and cannot always find the password in a bad one.
		return nil, errors.New("the database URL does not parse, or names a file that cannot be read; write it as postgres://USER@HOST:5432/DATABASE")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	connect := func(options ...stdlib.OptionOpenDB) *pool {
		db := stdlib.OpenDB(*config, options...)
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
		return &pool{DB: db}
	}
	return &DB{
		name:   fmt.Sprintf("postgres://%s/%s", net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database),
		reader: connect(),
		writer: connect(stdlib.OptionAfterConnect(prepareWriter)),
	}, nil
}

// prepareWriter makes a commit mean "on disk" even where the database's default says otherwise, and
// keeps a replica that freezes in a transaction from holding a log's lock for good.
func prepareWriter(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SELECT set_config(name, CASE name WHEN 'synchronous_commit' THEN 'on' ELSE '60s' END, false)
		FROM pg_settings WHERE (name, setting) IN (('synchronous_commit', 'off'), ('idle_in_transaction_session_timeout', '0'))`)
	return err
}

// postgresTuning keeps PostgreSQL from compressing, slowly, what is compressed already. An engine
// that lacks the statement loses nothing by refusing it.
const postgresTuning = `ALTER TABLE segments
	ALTER hashes SET STORAGE EXTERNAL, ALTER marks SET STORAGE EXTERNAL,
	ALTER leaves SET STORAGE EXTERNAL, ALTER texts SET STORAGE EXTERNAL`

func hasState(err error, states ...string) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(states, e.Code)
}

func isPostgresFull(err error) bool { return hasState(err, "53100") }

// isSerializationFailure also takes in deadlocks. Either way the transaction was rolled back.
func isSerializationFailure(err error) bool { return hasState(err, "40001", "40P01") }

// isPostgresRace reports whether another replica that is creating the same tables can explain err.
func isPostgresRace(err error) bool {
	return isSerializationFailure(err) || hasState(err, "23505", "42P07", "42710", "42701")
}
