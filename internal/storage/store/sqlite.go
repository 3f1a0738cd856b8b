package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/evidex-protocol/evidex/internal/base/durable"
	"github.com/evidex-protocol/evidex/internal/storage/groupcommit"
)

// FileName is the name of the SQLite database in a data folder.
const FileName = "evidex.db"

const sqliteReaders = 8

func openSQLite(options Options) (*DB, error) {
	if options.Dir == "" {
		return nil, errors.New("a store needs a data folder or a database URL")
	}
	path, err := filepath.Abs(filepath.Join(options.Dir, FileName))
	if err != nil {
		return nil, err
	}
	disk := diskOf(path)
	if disk.unlocked != "" {
		return nil, fmt.Errorf("%s is on a network file system whose locks other machines do not see (%s), where two of them would damage a store; choose a data folder on a local disk, or use PostgreSQL", options.Dir, disk.unlocked)
	}
	if _, err := os.Stat(path); err != nil {
		if options.MustExist {
			return nil, fmt.Errorf("%s %w; check the folder's name: %w", options.Dir, ErrNoStore, err)
		}
		if err := createPrivate(path); err != nil {
			return nil, fmt.Errorf("cannot keep a store in %s; choose another data folder: %w", options.Dir, err)
		}
	}
	db := &DB{name: path, remote: disk.remote}
	db.commits = groupcommit.New(db.commitGroup)
	if db.reader, err = connectSQLite(path, sqliteReaders, "_query_only=1"); err != nil {
		return nil, err
	}
	// An immediate transaction waits for another process's lock, where a deferred one would fail.
	// EXTRA also syncs the removal of a rollback journal, which is what commits in that mode.
	db.writer, err = connectSQLite(path, 1, "_txlock=immediate&_synchronous=EXTRA&_pragma=fullfsync(1)&_pragma=temp_store(memory)&_pragma=journal_size_limit(67108864)")
	return db, err
}

func connectSQLite(path string, connections int, settings string) (*pool, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_busy_timeout=30000&" + settings}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &pool{DB: db}, nil
}

// createPrivate makes an empty database that only this user can read. SQLite gives its journal the
// same permissions. The file is linked into place because closing a descriptor of a live database
// would drop this process's locks on it.
func createPrivate(path string) error {
	if err := durable.WriteFile(path, nil, os.Link); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// setUpSQLite makes the settings that stay with a new file. Large pages suit large segments.
func (db *DB) setUpSQLite(ctx context.Context) error {
	settings := `PRAGMA page_size = 16384`
	if !db.remote {
		settings += `; PRAGMA journal_mode = WAL`
	}
	_, err := db.writer.ExecContext(ctx, settings)
	return err
}

// settleSQLite syncs what a process that was killed in mid-commit left in the write-ahead log, since
// SQLite recovers and shows it. On a network file system it changes to a rollback journal: the log's
// index is shared memory, which machines do not share.
func (db *DB) settleSQLite(ctx context.Context) error {
	if !db.remote {
		// Where the disk is full, the log is synced before the checkpoint fails, and reading must go on.
		if _, err := db.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`); !isSQLiteFull(err) {
			return classify(ctx, err)
		}
		return nil
	}
	// Leaving the log takes the only connection to the file.
	db.reader.SetMaxIdleConns(0)
	defer db.reader.SetMaxIdleConns(sqliteReaders)
	err := retry(ctx, isSQLiteRace, func() error {
		_, err := db.writer.ExecContext(ctx, `PRAGMA journal_mode = DELETE`)
		return err
	})
	if isSQLiteRace(err) {
		return fmt.Errorf("it is on a network file system, and another process has it open in a way that is unsafe there; stop that process: %w", err)
	}
	return classify(ctx, err)
}

// transaction is one caller's share of a commit.
type transaction struct {
	ctx  context.Context
	work func(tx) error
	err  error
}

// commitGroup commits the work of several callers with one sync. Work that fails by itself is
// undone alone; a failure of the database fails them all.
func (db *DB) commitGroup(group []*transaction) {
	err := db.transact(context.Background(), func(t tx) error {
		if len(group) == 1 {
			return group[0].run(t)
		}
		for _, member := range group {
			if _, err := t.exec(`SAVEPOINT member`); err != nil {
				return err
			}
			end := `RELEASE member`
			if member.err = member.run(t); member.err != nil {
				if errors.Is(member.err, ErrUnavailable) || errors.Is(member.err, ErrFull) {
					return member.err
				}
				end = `ROLLBACK TO member; RELEASE member`
			}
			if _, err := t.exec(end); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		for _, member := range group {
			member.err = err
		}
	}
}

func (member *transaction) run(t tx) error {
	if err := member.ctx.Err(); err != nil {
		return err
	}
	return member.work(t)
}

func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func isSQLiteFull(err error) bool { return sqliteCode(err) == sqlite3.SQLITE_FULL }

// isSQLiteRace reports whether another process that is setting up the same file can explain err.
func isSQLiteRace(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_BUSY || code == sqlite3.SQLITE_ERROR
}
