package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// The values of heads.frozen. Anything but zero stops appends.
const (
	frozenRestored = 1 // for good: the log may have gone on elsewhere
	frozenMoved    = 2 // in the source of a migration: the log goes on in the copy
)

// freezeOpen freezes the logs that this store could otherwise extend with entries of its own.
const freezeOpen = `UPDATE heads SET frozen = $1 WHERE frozen = 0 AND sealed = 0 AND log_id IN (SELECT id FROM logs WHERE imported = 0)`

// Freeze implements Logs.
func (db *DB) Freeze(ctx context.Context, id string) error {
	return db.write(ctx, func(t tx) error {
		_, err := t.exec(freezeOpen+` AND log_id = $2`, frozenRestored, id)
		return err
	})
}

// Backup copies the store, as it stands at one moment, into an empty SQLite store, while others go
// on using it. The logs that were still open are frozen in the copy, which therefore cannot fork them.
func (db *DB) Backup(ctx context.Context, to *DB) error {
	if !to.isSQLite() {
		return errors.New("a backup is a data folder")
	}
	// The copy of a store that has moved would pass for a backup of all that came after.
	if identity, err := db.Identity(ctx); err == nil && identity.MovedTo != "" {
		return identity.CheckNotMoved()
	}
	snapshot, err := db.reader.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return classify(ctx, err)
	}
	defer snapshot.Rollback() //nolint:errcheck // It wrote nothing.
	return to.transact(ctx, func(t tx) error {
		if err := copyTables(tx{ctx, snapshot}, t, to); err != nil {
			return err
		}
		_, err := t.exec(freezeOpen, frozenRestored)
		return err
	})
}

// Move copies a SQLite store into an empty store, in which its logs go on, and retires the source
// so that they cannot go on there too. If it fails, it can be run again with the same destination.
func (db *DB) Move(ctx context.Context, to *DB) error {
	if !db.isSQLite() {
		return errors.New("only a data folder can be moved; back the database up into one first")
	}
	// The source is retired before the copy is committed, so the two are never both writable.
	return to.transact(ctx, func(target tx) error {
		return db.transact(ctx, func(source tx) error {
			var identity Identity
			if err := source.QueryRowContext(ctx, `SELECT log_name, moved_to FROM log_identity`).Scan(&identity.LogName, &identity.MovedTo); err != nil {
				return fmt.Errorf("%s has no key, so it was never served, and there is nothing to move: %w", db, err)
			}
			if identity.MovedTo != to.name {
				if err := identity.CheckNotMoved(); err != nil {
					return err
				}
			}
			if err := copyTables(source, target, db); err != nil {
				return err
			}
			_, thaw := target.exec(`UPDATE heads SET frozen = 0 WHERE frozen = $1`, frozenMoved)
			_, adopt := target.exec(`UPDATE log_identity SET moved_to = ''`)
			_, freeze := source.exec(`UPDATE heads SET frozen = $1 WHERE frozen = 0 AND sealed = 0`, frozenMoved)
			_, retire := source.exec(`UPDATE log_identity SET moved_to = $1`, to.name)
			return errors.Join(thaw, adopt, freeze, retire)
		})
	})
}

// copyTables copies every row. It asks the SQLite side what the tables are, so that it cannot miss
// one that a later format adds.
func copyTables(from, to tx, sqlite *DB) error {
	tables, err := selectAll(from.ctx, sqlite, column[string],
		`SELECT name FROM sqlite_master WHERE type = 'table' AND name <> $1 AND name NOT LIKE 'sqlite_%' ORDER BY rowid`, formatTable)
	if err != nil {
		return err
	}
	for _, table := range tables {
		var used bool
		if err := to.QueryRowContext(to.ctx, `SELECT EXISTS (SELECT 1 FROM `+table+`)`).Scan(&used); err != nil {
			return classify(to.ctx, err)
		}
		if used {
			return errors.New("the destination holds data already; name an empty one")
		}
		if err := copyTable(from, to, table); err != nil {
			return fmt.Errorf("copying %s: %w", table, classify(to.ctx, err))
		}
	}
	return nil
}

func copyTable(from, to tx, table string) error {
	rows, err := from.QueryContext(from.ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, fields, places := make([]any, len(names)), make([]any, len(names)), make([]string, len(names))
	for i := range names {
		fields[i], places[i] = &values[i], fmt.Sprint("$", i+1)
	}
	insert, err := to.PrepareContext(to.ctx, fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, table, strings.Join(names, ", "), strings.Join(places, ", ")))
	if err != nil {
		return err
	}
	defer insert.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		for i, value := range values {
			if b, ok := value.([]byte); ok {
				values[i] = blob(b)
			}
		}
		if _, err := insert.ExecContext(to.ctx, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}

// CheckFile returns what SQLite finds wrong with its own file. PostgreSQL has tools of its own.
func (db *DB) CheckFile(ctx context.Context) ([]string, error) {
	if !db.isSQLite() {
		return nil, nil
	}
	return selectAll(ctx, db, column[string], `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
		UNION ALL SELECT 'log ' || id || ' has no head' FROM logs WHERE id NOT IN (SELECT log_id FROM heads)
		UNION ALL SELECT 'the head ' || log_id || ' has no log' FROM heads WHERE log_id NOT IN (SELECT id FROM logs)`)
}
