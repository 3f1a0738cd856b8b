package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

const suiteChunkBytes = 1 << 20

// PutSuite implements Suites.
func (db *DB) PutSuite(ctx context.Context, suite Suite, open func() (io.Reader, error)) error {
	return db.write(ctx, func(t tx) error {
		added, err := t.exec(`INSERT INTO suites (owner, digest, trials, cases, bytes) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			suite.Owner, suite.Digest, int64(suite.Trials), int64(suite.Cases), suite.Bytes)
		if err != nil || added == 0 {
			return err
		}
		if err := cmp.Or(checkNotMoved(t), db.checkQuota(t, suite.Owner)); err != nil {
			return err
		}
		document, err := open()
		if err != nil {
			return err
		}
		buffer := make([]byte, min(suite.Bytes, suiteChunkBytes))
		for n, left := 0, suite.Bytes; left > 0; n, left = n+1, left-suiteChunkBytes {
			chunk := buffer[:min(left, suiteChunkBytes)]
			if _, err := io.ReadFull(document, chunk); err != nil {
				return err
			}
			if _, err := t.exec(`INSERT INTO suite_chunks (owner, digest, ordinal, chunk) VALUES ($1, $2, $3, $4)`, suite.Owner, suite.Digest, n, chunk); err != nil {
				return err
			}
		}
		return nil
	})
}

// SuiteChunk implements Suites.
func (db *DB) SuiteChunk(ctx context.Context, owner, digest string, n int) ([]byte, error) {
	return selectOne(ctx, db, column[[]byte], `SELECT chunk FROM suite_chunks WHERE owner = $1 AND digest = $2 AND ordinal = $3`, owner, digest, n)
}

// SuiteChunks yields a stored suite's document.
func SuiteChunks(ctx context.Context, suites Suites, owner, digest string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for n := 0; ; n++ {
			chunk, err := suites.SuiteChunk(ctx, owner, digest, n)
			if errors.Is(err, ErrNotFound) || !yield(chunk, err) || err != nil {
				return
			}
		}
	}
}

func (s *Suite) columns() []any {
	return []any{&s.Owner, &s.Digest, &s.Trials, &s.Cases, &s.Bytes, &s.Access, &s.MaxRuns, &s.Repetitions, &s.HeldOut}
}

// heldOut is the column for Suite.HeldOut, of the table suites under the name s.
var heldOut = fmt.Sprintf(`EXISTS (SELECT 1 FROM grants a WHERE a.owner = s.owner AND a.kind = 'suite' AND a.resource = s.digest AND a.access = %d)`, AnswerOnly)

// VisibleSuites implements Suites.
func (db *DB) VisibleSuites(ctx context.Context, principal, digest string) ([]Suite, error) {
	matches := `= $2`
	if digest == "" {
		matches = `<> $2`
	}
	suites, err := selectAll(ctx, db, (*Suite).columns, `
		SELECT owner, digest, trials, cases, bytes, 0, 0, 0, `+heldOut+` FROM suites s WHERE owner = $1 AND digest `+matches+`
		UNION ALL
		SELECT s.owner, s.digest, s.trials, s.cases, s.bytes, g.access, g.max_runs, g.repetitions, `+heldOut+`
		FROM grants g JOIN suites s ON s.owner = g.owner AND s.digest = g.resource
		WHERE g.principal = $1 AND g.kind = 'suite' AND g.owner <> $1 AND s.digest `+matches, principal, digest)
	// The order is that of bytes, whatever the database's collation.
	slices.SortFunc(suites, func(a, b Suite) int { return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Digest, b.Digest)) })
	return suites, err
}

// AllSuites returns every suite, in no particular order.
func (db *DB) AllSuites(ctx context.Context) ([]Suite, error) {
	return selectAll(ctx, db, (*Suite).columns, `SELECT owner, digest, trials, cases, bytes, 0, 0, 0, `+heldOut+` FROM suites s`)
}
