package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Terms holds the indexes by which entries are found without reading their log.
type Terms interface {
	// AddTerms stores the postings that are not stored yet.
	AddTerms(ctx context.Context, postings []Posting) error
	// FirstWithTerm returns, in order, up to limit entries with the term, from one index up to another.
	FirstWithTerm(ctx context.Context, term Term, from, to uint64, limit int) ([]uint64, error)
	// LastWithTerm returns the last entry with the term before an index, or ErrNotFound.
	LastWithTerm(ctx context.Context, term Term, to uint64) (uint64, error)
}

// A Term is the hash of something that entries of one log are looked up by.
type Term [16]byte

// A Posting says that an entry has a term.
type Posting struct {
	Term  Term
	Entry uint64
}

// postingsPerInsert spreads the cost of parsing a statement, which is more than that of a row.
const postingsPerInsert = 32

// AddTerms implements Terms.
func (db *DB) AddTerms(ctx context.Context, postings []Posting) error {
	return db.write(ctx, func(t tx) error {
		for chunk := range slices.Chunk(postings, postingsPerInsert) {
			rows, args := make([]string, len(chunk)), make([]any, 0, 2*len(chunk))
			for i := range chunk {
				rows[i], args = fmt.Sprintf("($%d, $%d)", 2*i+1, 2*i+2), append(args, chunk[i].Term[:], int64(chunk[i].Entry))
			}
			if _, err := t.exec(`INSERT INTO terms (term, entry) VALUES `+strings.Join(rows, ", ")+` ON CONFLICT DO NOTHING`, args...); err != nil {
				return err
			}
		}
		return nil
	})
}

// FirstWithTerm implements Terms.
func (db *DB) FirstWithTerm(ctx context.Context, term Term, from, to uint64, limit int) ([]uint64, error) {
	// SQLite plans a statement again whenever a bare parameter is bound to its LIMIT.
	return selectAll(ctx, db, column[uint64], `SELECT entry FROM terms WHERE term = $1 AND entry >= $2 AND entry < $3 ORDER BY entry LIMIT CAST($4 AS BIGINT)`,
		term[:], int64(from), int64(to), limit)
}

// LastWithTerm implements Terms.
func (db *DB) LastWithTerm(ctx context.Context, term Term, to uint64) (uint64, error) {
	return selectOne(ctx, db, column[uint64], `SELECT entry FROM terms WHERE term = $1 AND entry < $2 ORDER BY entry DESC LIMIT 1`, term[:], int64(to))
}
