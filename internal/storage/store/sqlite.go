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

	"github.com/evidex-protocol/evidex/internal/storage/groupcommit"
)

// FileName is the name of the SQLite database in a data folder.
const FileName = "evidex.db"

func openSQLite(options Options) (*DB, error) {
	if options.Dir == "" {
		return nil, errors.New("a store needs a data folder or a database URL")
	}
	path, err := filepath.Abs(filepath.Join(options.Dir, FileName))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil {
		if options.MustExist {
			return nil, fmt.Errorf("%s holds no store; check the folder's name: %w", options.Dir, err)
		}
		if err := createPrivate(path); err != nil {
			return nil, fmt.Errorf("cannot keep a store in %s; choose another data folder: %w", options.Dir, err)
		}
	}
	connect := func(connections int, settings string) (*pool, error) {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_busy_timeout=30000&" + settings}
		db, err := sql.Open("sqlite", address.String())
		if err != nil {
			return nil, err
		}
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
		return &pool{DB: db}, nil
	}
	db := &DB{name: path}
	db.commits = groupcommit.New(db.commitGroup)
	if db.reader, err = connect(8, "_query_only=1"); err != nil {
		return nil, err
	}
	// An immediate transaction waits for another process's lock, where a deferred one would fail.
	db.writer, err = connect(1, "_txlock=immediate&_synchronous=FULL&_pragma=fullfsync(1)&_pragma=temp_store(memory)&_pragma=journal_size_limit(67108864)")
	return db, err
}

// createPrivate makes an empty database that only this user can read. SQLite gives its journal the
// same permissions. The file is linked into place because closing a descriptor of a live database
// would drop this process's locks on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), FileName+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := f.Close(); err != nil {
		return err
	}
	if err := os.Link(f.Name(), path); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// sqliteSetup holds the settings that stay with the file. Large pages suit large segments.
const sqliteSetup = `PRAGMA page_size = 16384; PRAGMA journal_mode = WAL`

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
