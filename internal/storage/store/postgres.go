package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync/atomic"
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
	// PgBouncer in transaction mode gives each transaction another session, so nothing may outlast
	// one: no named statement, and no setting.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	isOtherServer := func(f *pgconn.FallbackConfig) bool { return f.Host != config.Host || f.Port != config.Port }
	if config.ValidateConnect == nil && slices.ContainsFunc(config.Fallbacks, isOtherServer) {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	connector := &postgresConnector{Connector: stdlib.GetConnector(*config)}
	connect := func() *pool {
		db := sql.OpenDB(connector)
		db.SetMaxOpenConns(postgresConnections)
		db.SetMaxIdleConns(postgresConnections)
		return &pool{DB: db}
	}
	return &DB{
		name:     fmt.Sprintf("postgres://%s/%s", net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database),
		reader:   connect(),
		writer:   connect(),
		postgres: connector,
	}, nil
}

// postgresConnector makes the connections of both pools.
type postgresConnector struct {
	driver.Connector
	// generation is raised to retire every connection made so far.
	generation atomic.Int64
}

func (c *postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	generation := c.generation.Load()
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &postgresConn{conn.(*stdlib.Conn), c, generation}, nil
}

// onPrimary tries once more, on a new connection, if try finds its session read-only. A session stays
// so after the database has stopped being, and after a failover it is one of the old primary. Readers
// are retired too, since they would go on reading there.
func (c *postgresConnector) onPrimary(try func() error) (err error) {
	for range 2 {
		if err = try(); !hasState(err, "25006") && !errors.Is(err, errReadOnly) {
			break
		}
		c.generation.Add(1)
	}
	return err
}

var errReadOnly = fmt.Errorf("%w: it is read-only, as a standby is", ErrUnavailable)

type postgresConn struct {
	*stdlib.Conn
	connector  *postgresConnector
	generation int64
}

// ResetSession is called before a connection is used again.
func (c *postgresConn) ResetSession(ctx context.Context) error {
	if c.generation != c.connector.generation.Load() {
		return driver.ErrBadConn
	}
	return c.Conn.ResetSession(ctx)
}

// beginWrite makes a commit mean "on disk, and on any synchronous standby" even where the database's
// default says otherwise, and keeps a replica that freezes in a transaction from holding a log's lock
// for good. It takes one round trip, as BEGIN alone does.
const beginWrite = `BEGIN;
	SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') IN ('off', 'local');
	SELECT set_config('idle_in_transaction_session_timeout', '60s', true) WHERE current_setting('idle_in_transaction_session_timeout') = '0'`

func (c *postgresConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if options != (driver.TxOptions{}) {
		return c.Conn.BeginTx(ctx, options)
	}
	t, err := c.Conn.Conn().BeginTx(ctx, pgx.TxOptions{BeginQuery: beginWrite})
	if err != nil && c.Conn.Conn().IsClosed() {
		// Nothing is written yet, so database/sql may take another connection.
		err = fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	}
	return postgresTx{ctx, t}, err
}

type postgresTx struct {
	ctx context.Context
	tx  pgx.Tx
}

func (t postgresTx) Commit() error   { return t.tx.Commit(t.ctx) }
func (t postgresTx) Rollback() error { return t.tx.Rollback(t.ctx) }

// pingPostgres uses a writer's connection, so it also fails while all of them wait for a standby.
func (db *DB) pingPostgres(ctx context.Context) error {
	return db.postgres.onPrimary(func() error {
		var readOnly bool
		err := db.writer.QueryRowContext(ctx, `SELECT current_setting('transaction_read_only') = 'on'`).Scan(&readOnly)
		if readOnly {
			return errReadOnly
		}
		return classify(ctx, err)
	})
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
