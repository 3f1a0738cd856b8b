package store

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"strings"
)

// Scratch makes an empty schema in a PostgreSQL database. It returns the URL of a store that lives
// in it, apart from anything else in the database, and the function that drops it.
func Scratch(ctx context.Context, databaseURL string) (scratchURL string, drop func() error, err error) {
	address, err := url.Parse(databaseURL)
	if err != nil || address.Scheme == "" {
		return "", nil, errors.New("the database URL does not parse; write it as postgres://USER@HOST:5432/DATABASE")
	}
	db, err := openPostgres(Options{URL: databaseURL})
	if err != nil {
		return "", nil, err
	}
	schema := "evidex_scratch_" + strings.ToLower(rand.Text())
	if _, err := db.writer.ExecContext(ctx, `CREATE SCHEMA `+schema); err != nil {
		return "", nil, errors.Join(err, db.Close())
	}
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String(), func() error {
		_, err := db.writer.ExecContext(context.WithoutCancel(ctx), `DROP SCHEMA `+schema+` CASCADE`)
		return errors.Join(err, db.Close())
	}, nil
}
