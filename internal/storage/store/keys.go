package store

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// Identity implements Keys.
func (db *DB) Identity(ctx context.Context) (Identity, error) {
	identity, err := selectOne(ctx, db, func(i *Identity) []any { return []any{&i.LogName, &i.MovedTo} }, `SELECT log_name, moved_to FROM log_identity`)
	if err != nil {
		return Identity{}, err
	}
	identity.PublicKeys, err = selectAll(ctx, db, column[string], `SELECT public_key FROM public_keys ORDER BY ordinal DESC`)
	return identity, err
}

// AddKey implements Keys.
func (db *DB) AddKey(ctx context.Context, known Identity, publicKey string) error {
	return db.write(ctx, func(t tx) error {
		if len(known.PublicKeys) == 0 {
			if err := t.change(`INSERT INTO log_identity (id, log_name, moved_to) VALUES (1, $1, '') ON CONFLICT DO NOTHING`, known.LogName); err != nil {
				return err
			}
		}
		return cmp.Or(checkNotMoved(t), t.change(`INSERT INTO public_keys (ordinal, public_key, added_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			len(known.PublicKeys), publicKey, micros(time.Now())))
	})
}

// CheckNotMoved returns an error that says where the store went, if it was migrated.
func (i Identity) CheckNotMoved() error {
	if i.MovedTo != "" {
		return fmt.Errorf("%w to %s; use that database", ErrMoved, i.MovedTo)
	}
	return nil
}

// checkNotMoved keeps a server that was running during a migration from storing what the new
// database would lack.
func checkNotMoved(t tx) error {
	var identity Identity
	err := t.QueryRowContext(t.ctx, `SELECT COALESCE(MAX(moved_to), '') FROM log_identity`).Scan(&identity.MovedTo)
	return cmp.Or(classify(t.ctx, err), identity.CheckNotMoved())
}
