package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/base/durable"
)

// One data folder has one store: its SQLite file, or the database that its DatabaseFile names.
const (
	// DatabaseFile says which PostgreSQL database holds a data folder's store.
	DatabaseFile = "database.json"
	// UnfinishedBackup is the folder, in a backup, that is there until the rest is whole.
	UnfinishedBackup = "unfinished-backup"
)

// binding is the content of a DatabaseFile. It holds no user name and no password.
type binding struct {
	Database string `json:"database"`
	// LogName tells the store at another address, as after a failover, from another store.
	LogName string `json:"log_name"`
}

// readBinding returns the zero binding for a folder that has none.
func readBinding(dir string) (b binding, err error) {
	path := filepath.Join(dir, DatabaseFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return b, nil
	} else if err == nil && (json.Unmarshal(data, &b) != nil || b.Database == "") {
		err = fmt.Errorf("%s does not name a database; restore it, or delete it and give --database", path)
	}
	return b, err
}

func exists(elements ...string) bool {
	_, err := os.Stat(filepath.Join(elements...))
	return err == nil
}

// checkFolder refuses, before anything is created, a folder that must not be used as the options say.
func checkFolder(ctx context.Context, options Options) error {
	dir := options.Dir
	if dir == "" {
		return nil
	}
	if exists(dir, UnfinishedBackup) {
		return fmt.Errorf("%s is a backup that did not finish, and holds no usable store; make the backup again", dir)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil
	}
	switch bound, err := readBinding(dir); {
	case err != nil:
		return err
	case options.URL == "" && bound.Database != "":
		return fmt.Errorf("%s: %w to %s; set EVIDEX_DATABASE to its URL, or use a server with --server", dir, ErrMoved, bound.Database)
	case options.URL == "" || bound.Database != "" || !exists(dir, FileName):
		return nil
	}
	own, err := Open(ctx, Options{Dir: dir})
	if err != nil {
		return err
	}
	defer own.Close()
	inUse, err := selectOne(ctx, own, column[bool], `SELECT NOT EXISTS (SELECT 1 FROM log_identity WHERE moved_to <> '')
		AND (EXISTS (SELECT 1 FROM tokens) OR EXISTS (SELECT 1 FROM logs) OR EXISTS (SELECT 1 FROM suites))`)
	if err == nil && inUse {
		err = fmt.Errorf("%s has a store of its own, in %s, and a database is named too; leave out --database and EVIDEX_DATABASE, "+
			"move the store with 'evidex migrate', or name another data folder", dir, FileName)
	}
	return err
}

// checkBinding refuses a database other than the one that holds the folder's store.
func (db *DB) checkBinding(ctx context.Context, dir string) error {
	if db.isSQLite() || dir == "" {
		return nil
	}
	bound, err := readBinding(dir)
	if err != nil || bound.Database == "" {
		return err
	}
	var identity Identity
	if format, err := db.Format(ctx); err != nil {
		return err
	} else if format > 0 {
		if identity, err = db.Identity(ctx); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	if bound.LogName == "" && bound.Database == db.name || bound.LogName != "" && bound.LogName == identity.LogName {
		return nil
	}
	return fmt.Errorf("it does not hold the store of %s, which was last at %s; check the URL, or name another data folder", dir, bound.Database)
}

// Bind records in a data folder that this database holds its store, so that no command makes a second
// one there. It does nothing on SQLite, or in a folder that is read-only, where none can be made.
func (db *DB) Bind(ctx context.Context, dir string) error {
	if db.isSQLite() || dir == "" || isReadOnly(dir) {
		return nil
	}
	identity, err := db.Identity(ctx)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	now := binding{Database: db.name, LogName: identity.LogName}
	if bound, err := readBinding(dir); err != nil || bound == now {
		return err
	}
	if err := durable.MkdirAll(dir); cannotWrite(err) {
		return nil
	}
	data, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(dir, DatabaseFile), data, os.Rename)
}
