package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// migrations holds one file for each format version. A released file never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// formatTable has a row for each migration that has been applied.
const formatTable = "evidex_format"

// Format returns the version of the store's format, or zero if it has not been created.
func (db *DB) Format(ctx context.Context) (int64, error) {
	query := `SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = current_schema() AND table_name = $1`
	if db.isSQLite() {
		query = `SELECT COUNT(*) FROM sqlite_master WHERE name = $1`
	}
	tables, err := selectOne(ctx, db, column[int64], query, formatTable)
	if err != nil || tables == 0 {
		return 0, err
	}
	return selectOne(ctx, db, column[int64], `SELECT COALESCE(MAX(version_id), 0) FROM `+formatTable)
}

// upgrade applies the migrations that the store lacks. Processes that start together take no lock:
// each migration is a transaction, so the loser's fails, and its next try finds the work done.
func (db *DB) upgrade(ctx context.Context, files fs.FS, mustExist bool) error {
	dialect := goose.DialectPostgres
	if db.isSQLite() {
		dialect = goose.DialectSQLite3
	}
	dir, err := fs.Sub(files, "migrations")
	if err != nil {
		return err
	}
	raced := func(err error) bool { return isSQLiteRace(err) || isPostgresRace(err) }
	return retry(ctx, raced, func() error {
		provider, err := goose.NewProvider(dialect, db.writer.DB, dir, goose.WithTableName(formatTable), goose.WithDisableGlobalRegistry(true))
		if err != nil {
			return err
		}
		sources := provider.ListSources()
		latest := sources[len(sources)-1].Version
		found, err := db.Format(ctx)
		switch {
		case err != nil || found == latest:
			return err
		case found > latest:
			return fmt.Errorf("%w: it is version %d, and this release reads up to %d; upgrade evidex", ErrNewerFormat, found, latest)
		case found == 0 && mustExist:
			return fmt.Errorf("it %w; check the name", ErrNoStore)
		case db.readOnly:
			return ErrReadOnly
		}
		if db.isSQLite() && found == 0 {
			if err := db.setUpSQLite(ctx); err != nil {
				return err
			}
		}
		if _, err := provider.Up(ctx); err != nil {
			return err
		}
		if !db.isSQLite() {
			_, _ = db.writer.ExecContext(ctx, postgresTuning)
		}
		return nil
	})
}
