package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
)

// CreateLog implements Logs.
func (db *DB) CreateLog(ctx context.Context, log Log, write Writer) error {
	return db.write(ctx, func(t tx) error {
		if err := checkNotMoved(t); err != nil {
			return err
		}
		err := t.change(`INSERT INTO logs (id, kind, owner, request_id, request_digest, origin, created_at, imported,
				suite_owner, suite_digest, ordinal, held_out, first_leaf)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT DO NOTHING`,
			log.ID, log.Kind, log.Owner, log.RequestID, blob(log.RequestDigest), log.Origin, micros(log.CreatedAt), flag(log.Imported),
			log.SuiteOwner, log.SuiteDigest, sql.NullInt64{Int64: int64(log.Ordinal), Valid: log.Ordinal != 0}, flag(log.HeldOut), blob(log.FirstLeaf))
		if err != nil {
			return err
		}
		_, err = t.exec(`INSERT INTO heads (log_id, size, frontier, checkpoint, sealed, frozen, bytes, provenance)
			VALUES ($1, 0, $2, '', 0, 0, $3, $2)`, log.ID, blob(nil), len(log.FirstLeaf))
		if err != nil {
			return err
		}
		return db.extend(t, log, Head{}, write)
	})
}

// Append implements Logs.
func (db *DB) Append(ctx context.Context, log Log, from Head, write Writer) error {
	return db.write(ctx, func(t tx) error { return db.extend(t, log, from, write) })
}

// extend is where the database orders a log. Of two writers with the same head, the second collides
// on the first segment's key. The head is compared by its frontier too, so a writer that remembers
// more than a rolled-back database holds cannot leave a gap or graft one history onto another.
func (db *DB) extend(t tx, log Log, from Head, write Writer) error {
	next, bytes := from.Size, 0
	head, err := write(func(s Segment) error {
		if s.First != next || s.Count < 1 {
			return fmt.Errorf("log %s: a segment of %d entries starts at %d, not %d", log.ID, s.Count, s.First, next)
		}
		next = s.End()
		bytes += len(s.Checkpoint) + len(s.Frontier) + len(s.Hashes) + len(s.Marks) + len(s.Leaves) + len(s.Texts)
		return t.change(`INSERT INTO segments (log_id, first_index, entries, checkpoint, frontier, hashes, marks, leaves, texts)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`,
			log.ID, int64(s.First), s.Count, s.Checkpoint, blob(s.Frontier), blob(s.Hashes), blob(s.Marks), blob(s.Leaves), blob(s.Texts))
	})
	if err != nil {
		return err
	}
	if head.Size != next {
		return fmt.Errorf("log %s: the head has size %d, but the segments end at %d", log.ID, head.Size, next)
	}
	err = t.change(`UPDATE heads SET size = $1, frontier = $2, checkpoint = $3, sealed = $4, provenance = $5, bytes = bytes + $6
		WHERE log_id = $7 AND size = $8 AND frontier = $9 AND sealed = 0 AND frozen = 0`,
		int64(head.Size), blob(head.Frontier), head.Checkpoint, flag(head.Sealed), blob(head.Provenance), bytes,
		log.ID, int64(from.Size), blob(from.Frontier))
	// An append of the seal alone skips the quota, so that an owner with no room left can still seal a
	// run.
	if err != nil || head.Sealed && head.Size == from.Size+1 {
		return err
	}
	return db.checkQuota(t, log.Owner)
}

const selectLogs = `SELECT l.id, l.kind, l.owner, l.request_id, l.request_digest, l.origin, l.created_at, l.imported,
		l.suite_owner, l.suite_digest, COALESCE(l.ordinal, 0), l.held_out, l.first_leaf,
		h.size, h.frontier, h.checkpoint, h.sealed, h.frozen <> 0, h.provenance
	FROM logs l JOIN heads h ON h.log_id = l.id`

func (row *Listed) columns() []any {
	l, h := &row.Log, &row.Head
	return []any{&l.ID, &l.Kind, &l.Owner, &l.RequestID, &l.RequestDigest, &l.Origin, instant{&l.CreatedAt}, &l.Imported,
		&l.SuiteOwner, &l.SuiteDigest, &l.Ordinal, &l.HeldOut, &l.FirstLeaf,
		&h.Size, &h.Frontier, &h.Checkpoint, &h.Sealed, &h.Frozen, &h.Provenance}
}

// Log implements Logs.
func (db *DB) Log(ctx context.Context, id string) (Log, Head, error) {
	row, err := selectOne(ctx, db, (*Listed).columns, selectLogs+` WHERE l.id = $1`, id)
	return row.Log, row.Head, err
}

// LogID implements Logs.
func (db *DB) LogID(ctx context.Context, owner, kind string, imported bool, requestID string) (string, error) {
	return selectOne(ctx, db, column[string], `SELECT id FROM logs WHERE owner = $1 AND kind = $2 AND imported = $3 AND request_id = $4`,
		owner, kind, flag(imported), requestID)
}

// ListLogs implements Logs.
func (db *DB) ListLogs(ctx context.Context, query LogQuery) ([]Listed, error) {
	var args []any
	bind := func(value any) string {
		args = append(args, value)
		return fmt.Sprint("$", len(args))
	}
	var filter string
	for _, field := range [][2]string{{"kind", query.Kind}, {"owner", query.Owner}, {"request_id", query.RequestID}, {"suite_digest", query.SuiteDigest}} {
		if field[1] != "" {
			filter += " AND l." + field[0] + " = " + bind(field[1])
		}
	}
	// Both planners go by the limit only if it is written out, and SQLite's needs plain values to seek by.
	limit, after := cmp.Or(query.Limit, math.MaxInt32), ""
	if query.AfterID != "" {
		createdAt, err := selectOne(ctx, db, column[int64], `SELECT created_at FROM logs WHERE id = $1`, query.AfterID)
		if errors.Is(err, ErrNotFound) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		after = "(" + bind(createdAt) + ", " + bind(query.AfterID) + ")"
	}
	// page ends a query whose rows are in the order of these two columns.
	page := func(order string) string {
		if after == "" {
			return fmt.Sprintf("%s ORDER BY %s LIMIT %d", filter, order, limit)
		}
		return fmt.Sprintf("%s AND (%s) > %s ORDER BY %[2]s LIMIT %[4]d", filter, order, after, limit)
	}
	const byAge = "l.created_at, l.id"
	where := "1 = 1" + page(byAge)
	if query.VisibleTo != "" {
		caller := bind(query.VisibleTo)
		owned, heldOut, granted := "l.owner = "+caller, "l.suite_owner = "+caller+" AND l.held_out = 1", "g.principal = "+caller+" AND g.kind = 'log'"
		if query.RequestID != "" { // Few logs have one request id, so each is checked.
			where = fmt.Sprintf(`(%s OR %s OR EXISTS (SELECT 1 FROM grants g WHERE g.owner = l.owner AND g.resource = l.id AND %s))%s`, owned, heldOut, granted, page(byAge))
		} else { // The page is the start of the three pages that each way of seeing a log would give.
			where = fmt.Sprintf(`l.id IN (SELECT id FROM (SELECT l.id FROM logs l WHERE %s) owned
				UNION SELECT id FROM (SELECT l.id FROM logs l WHERE %s) held
				UNION SELECT id FROM (SELECT l.id FROM grants g JOIN logs l ON l.id = g.resource WHERE %s) granted)
				ORDER BY %s LIMIT %d`, owned+page(byAge), heldOut+page(byAge), granted+page("g.log_created_at, g.resource"), byAge, limit)
		}
	}
	return selectAll(ctx, db, (*Listed).columns, selectLogs+" WHERE "+where, args...)
}

// CountRuns implements Logs.
func (db *DB) CountRuns(ctx context.Context, owner, suiteOwner, suiteDigest string) (ordinal, onCopy uint32, err error) {
	counts, err := selectOne(ctx, db, func(n *[2]uint32) []any { return []any{&n[0], &n[1]} },
		`SELECT COALESCE(MAX(ordinal), 0), COUNT(CASE WHEN suite_owner = $1 THEN ordinal END) FROM logs WHERE owner = $2 AND suite_digest = $3`,
		suiteOwner, owner, suiteDigest)
	return counts[0], counts[1], err
}

// Segments implements Logs.
func (db *DB) Segments(ctx context.Context, id string, index uint64, limit int, parts Parts) ([]Segment, error) {
	choose := func(s *Segment) (names string, fields []any) {
		names, fields = "first_index, entries", []any{&s.First, &s.Count}
		with := func(part Parts, partNames string, partFields ...any) {
			if parts&part != 0 {
				names, fields = names+", "+partNames, append(fields, partFields...)
			}
		}
		with(Tree, "checkpoint, frontier, hashes", &s.Checkpoint, &s.Frontier, &s.Hashes)
		with(Marks, "marks", &s.Marks)
		with(Leaves, "leaves", &s.Leaves)
		with(Texts, "texts", &s.Texts)
		return names, fields
	}
	names, _ := choose(new(Segment))
	return selectAll(ctx, db, func(s *Segment) []any { _, fields := choose(s); return fields },
		`SELECT `+names+` FROM segments WHERE log_id = $1 AND first_index >=
			(SELECT MAX(first_index) FROM segments WHERE log_id = $1 AND first_index <= $2)
		ORDER BY first_index LIMIT $3`, id, int64(index), limit)
}
