package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/evidex-protocol/evidex/internal/storage/groupcommit"
)

func cannotWrite(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// isReadOnly reports whether a data folder exists, and cannot or should not be written: the
// permissions are honoured for a superuser too.
func isReadOnly(dir string) bool {
	for _, path := range []string{dir, filepath.Join(dir, FileName)} {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o222 == 0 {
			return true
		}
	}
	probe, err := os.CreateTemp(dir, ".probe-*")
	if err == nil {
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	return cannotWrite(err)
}

// openReadOnly opens a SQLite store without writing to its folder. One of an older format is read
// through an upgraded copy, which Close removes.
func openReadOnly(ctx context.Context, dir string) (*DB, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	db, err := connectReadOnly(path)
	if err != nil {
		return nil, err
	}
	if err = db.upgrade(ctx, migrations, true); errors.Is(err, ErrReadOnly) {
		defer db.Close()
		return db.upgradedCopy(ctx)
	} else if err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", db, err), db.Close())
	}
	return db, nil
}

func connectReadOnly(path string) (db *DB, err error) {
	settings := "mode=ro"
	if !exists(path+"-wal") && !exists(path+"-journal") {
		settings += "&immutable=1" // Otherwise SQLite needs to create the log's index.
	}
	db = &DB{name: path, readOnly: true}
	db.commits = groupcommit.New(db.commitGroup)
	db.reader, err = connectSQLite(path, sqliteReaders, settings)
	db.writer = db.reader
	return db, err
}

func (db *DB) upgradedCopy(ctx context.Context) (copied *DB, err error) {
	dir, err := os.MkdirTemp("", "evidex-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("%s is read-only and of an older format, and making a copy to read failed: %w", db, err), os.RemoveAll(dir))
		}
	}()
	if _, err := db.reader.ExecContext(ctx, `VACUUM INTO $1`, filepath.Join(dir, FileName)); err != nil {
		return nil, err
	}
	if copied, err = Open(ctx, Options{Dir: dir}); err != nil {
		return nil, err
	}
	copied.name, copied.readOnly, copied.temporary = db.name, true, dir
	return copied, nil
}
