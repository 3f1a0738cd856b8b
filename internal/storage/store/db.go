package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"time"

	"github.com/evidex-protocol/evidex/internal/storage/groupcommit"
)

// Options says where a store is.
type Options struct {
	// Dir is the data folder, which holds the store unless URL is set.
	Dir string
	// URL is the address of a PostgreSQL database.
	URL string
	// MustExist makes it an error that the store has not been created yet.
	MustExist bool
	// Quota is the most bytes of logs and suites that one owner may store. Zero means no limit.
	Quota int64
}

// DB is a Store on SQLite or PostgreSQL.
type DB struct {
	name   string
	quota  int64
	reader *pool
	writer *pool
	// commits lets SQLite's writers share a sync, as PostgreSQL does by itself. It is nil there.
	commits *groupcommit.Queue[*transaction]
	// remote says that a SQLite store is on a network file system.
	remote bool
	// readOnly refuses every write.
	readOnly bool
	// temporary is a folder that Close removes.
	temporary string
	// postgres is nil on SQLite.
	postgres *postgresConnector
}

var _ Store = (*DB)(nil)

// Open opens a store, creating it or bringing its format up to date if need be.
func Open(ctx context.Context, options Options) (*DB, error) {
	if err := checkFolder(ctx, options); err != nil {
		return nil, err
	}
	if options.URL == "" && options.Dir != "" && exists(options.Dir, FileName) && isReadOnly(options.Dir) {
		return openReadOnly(ctx, options.Dir)
	}
	open := openSQLite
	if options.URL != "" {
		open = openPostgres
	}
	db, err := open(options)
	if err != nil {
		return nil, err
	}
	db.quota = options.Quota
	if err = db.checkBinding(ctx, options.Dir); err == nil {
		err = db.upgrade(ctx, migrations, options.MustExist)
	}
	if err == nil && db.isSQLite() {
		err = db.settleSQLite(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", db, err), db.Close())
	}
	return db, nil
}

// String names the store, without any password.
func (db *DB) String() string { return db.name }

func (db *DB) isSQLite() bool { return db.commits != nil }

// Ping implements Store.
func (db *DB) Ping(ctx context.Context) error {
	if !db.isSQLite() {
		return db.pingPostgres(ctx)
	}
	_, err := db.HasTokens(ctx)
	return err
}

// Confirm implements Store. PostgreSQL shows a commit whose wait for the standby was cut short, and
// its log is sent in order, so one more commit waits for them all. SQLite shows no commit that is not
// synced, but for those that it recovers, which settleSQLite has dealt with.
func (db *DB) Confirm(ctx context.Context) error {
	if db.isSQLite() {
		return nil
	}
	return db.write(ctx, func(t tx) error {
		_, err := t.exec(`UPDATE log_identity SET moved_to = moved_to`)
		return err
	})
}

// Close waits for the queries that have started.
func (db *DB) Close() error {
	return errors.Join(db.reader.Close(), db.writer.Close(), os.RemoveAll(db.temporary))
}

// pool keeps SQLite's statements prepared: parsing one costs more than running it.
type pool struct {
	*sql.DB
	statements sync.Map
}

func (p *pool) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := p.statements.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	statement, err := p.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	kept, raced := p.statements.LoadOrStore(query, statement)
	if raced {
		statement.Close()
	}
	return kept.(*sql.Stmt), nil
}

func (db *DB) query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if !db.isSQLite() {
		return db.reader.QueryContext(ctx, query, args...)
	}
	statement, err := db.reader.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	// Watching for cancellation costs SQLite more than a query does.
	return statement.QueryContext(context.WithoutCancel(ctx), args...)
}

// selectAll runs a query and scans each row into the fields that columns points to.
func selectAll[T any](ctx context.Context, db *DB, columns func(*T) []any, query string, args ...any) (all []T, err error) {
	defer func() { err = classify(ctx, err) }()
	rows, err := db.query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func selectOne[T any](ctx context.Context, db *DB, columns func(*T) []any, query string, args ...any) (row T, err error) {
	all, err := selectAll(ctx, db, columns, query, args...)
	if err != nil {
		return row, err
	}
	if len(all) == 0 {
		return row, ErrNotFound
	}
	return all[0], nil
}

func column[T any](v *T) []any { return []any{v} }

// tx is a transaction that may write.
type tx struct {
	ctx context.Context
	*sql.Tx
}

// exec returns the number of rows that the statement changed.
func (t tx) exec(query string, args ...any) (int64, error) {
	result, err := t.ExecContext(t.ctx, query, args...)
	if err != nil {
		return 0, classify(t.ctx, err)
	}
	return result.RowsAffected()
}

// change runs a statement that changes one row, unless another writer came first.
func (t tx) change(query string, args ...any) error {
	changed, err := t.exec(query, args...)
	if err == nil && changed == 0 {
		return ErrConflict
	}
	return err
}

// write runs work in a transaction and commits it. Work may be run more than once.
func (db *DB) write(ctx context.Context, work func(tx) error) error {
	if db.isSQLite() {
		t := &transaction{ctx: ctx, work: work}
		if err := db.commits.Do(t); err != nil {
			return err
		}
		return t.err
	}
	return db.postgres.onPrimary(func() error {
		return retry(ctx, isSerializationFailure, func() error { return db.transact(ctx, work) })
	})
}

func (db *DB) transact(ctx context.Context, work func(tx) error) error {
	if db.readOnly {
		return ErrReadOnly
	}
	t, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return classify(ctx, err)
	}
	defer t.Rollback() //nolint:errcheck // After a commit it does nothing; otherwise there is an error already.
	if err := work(tx{ctx, t}); err != nil {
		return err
	}
	return classify(ctx, t.Commit())
}

// retry repeats try while its error is transient, for about five seconds.
func retry(ctx context.Context, passing func(error) bool, try func() error) error {
	for pause := 2 * time.Millisecond; ; pause += pause / 2 {
		err := try()
		if err == nil || !passing(err) || pause > 2*time.Second {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}

// classify wraps an error of the driver in the sentinel that callers act on.
func classify(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case isSQLiteFull(err) || isPostgresFull(err):
		return fmt.Errorf("%w: %w", ErrFull, err)
	default:
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
}

// checkQuota fails if the transaction has left the owner over the quota. Transactions that overlap
// on PostgreSQL do not see each other, so each of them can pass the quota by its own size.
func (db *DB) checkQuota(t tx, owner string) error {
	if db.quota == 0 {
		return nil
	}
	var used int64
	err := t.QueryRowContext(t.ctx, `SELECT CAST(
		(SELECT COALESCE(SUM(h.bytes), 0) FROM logs l JOIN heads h ON h.log_id = l.id WHERE l.owner = $1) +
		(SELECT COALESCE(SUM(bytes), 0) FROM suites WHERE owner = $1) AS BIGINT)`, owner).Scan(&used)
	if err == nil && used > db.quota {
		return fmt.Errorf("%w: this would take %s to %d bytes, and the limit is %d", ErrQuota, owner, used, db.quota)
	}
	return classify(t.ctx, err)
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// blob keeps a nil slice from becoming NULL.
func blob(b []byte) []byte {
	if b == nil {
		return []byte{}
	}
	return b
}

func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// instant scans what micros wrote.
type instant struct{ into *time.Time }

func (i instant) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", value)
	}
	if n != 0 {
		*i.into = time.UnixMicro(n).UTC()
	}
	return nil
}
