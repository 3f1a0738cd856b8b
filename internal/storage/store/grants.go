package store

import (
	"cmp"
	"context"
	"slices"
)

// PutGrant implements Grants.
func (db *DB) PutGrant(ctx context.Context, on Resource, grant Grant) error {
	return db.write(ctx, func(t tx) error {
		_, err := t.exec(`INSERT INTO grants (owner, kind, resource, principal, access, max_runs, repetitions, log_created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, COALESCE((SELECT created_at FROM logs WHERE id = $3), 0))
			ON CONFLICT (owner, kind, resource, principal) DO UPDATE SET access = excluded.access, max_runs = excluded.max_runs, repetitions = excluded.repetitions`,
			on.owner, on.kind, on.name, grant.Principal, int64(grant.Access), int64(grant.MaxRuns), int64(grant.Repetitions))
		return cmp.Or(err, checkNotMoved(t))
	})
}

// DeleteGrant implements Grants.
func (db *DB) DeleteGrant(ctx context.Context, on Resource, principal string) error {
	return db.write(ctx, func(t tx) error {
		_, err := t.exec(`DELETE FROM grants WHERE owner = $1 AND kind = $2 AND resource = $3 AND principal = $4`, on.owner, on.kind, on.name, principal)
		return cmp.Or(err, checkNotMoved(t))
	})
}

// Grants implements Grants.
func (db *DB) Grants(ctx context.Context, on Resource) ([]Grant, error) {
	grants, err := selectAll(ctx, db, func(g *Grant) []any { return []any{&g.Principal, &g.Access, &g.MaxRuns, &g.Repetitions} },
		`SELECT principal, access, max_runs, repetitions FROM grants WHERE owner = $1 AND kind = $2 AND resource = $3`, on.owner, on.kind, on.name)
	slices.SortFunc(grants, func(a, b Grant) int { return cmp.Compare(a.Principal, b.Principal) })
	return grants, err
}

// Granted implements Grants.
func (db *DB) Granted(ctx context.Context, on Resource, principal string) (bool, error) {
	return selectOne(ctx, db, column[bool], `SELECT EXISTS (SELECT 1 FROM grants WHERE owner = $1 AND kind = $2 AND resource = $3 AND principal = $4)`,
		on.owner, on.kind, on.name, principal)
}
