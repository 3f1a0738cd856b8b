package store_test

import (
	"testing"

	"github.com/evidex-protocol/evidex/internal/storage/store"
)

func testTerms(t *testing.T, options store.Options) {
	db, ctx, terms := open(t, options), t.Context(), []store.Term{{1}, {0, 1}}
	var postings []store.Posting
	for entry := range uint64(100) {
		postings = append(postings, store.Posting{Term: terms[entry%2], Entry: entry})
	}
	want(t, db.AddTerms(ctx, postings[:70]), nil)
	want(t, db.AddTerms(ctx, postings[30:]), nil) // Another replica had stored some of them.
	first, err := db.FirstWithTerm(ctx, terms[0], 66, 100, 3)
	want(t, err, nil)
	same(t, first, []uint64{66, 68, 70})
	first, err = db.FirstWithTerm(ctx, terms[1], 94, 99, 10)
	want(t, err, nil)
	same(t, first, []uint64{95, 97})
	last, err := db.LastWithTerm(ctx, terms[0], 98)
	want(t, err, nil)
	same(t, last, 96)
	_, err = db.LastWithTerm(ctx, terms[1], 1)
	want(t, err, store.ErrNotFound)
}
