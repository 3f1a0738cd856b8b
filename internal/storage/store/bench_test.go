package store_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

// BenchmarkListLogs lists all that a principal sees, as ListRuns does: a third of it owned, a third held
// out, and a third granted.
func BenchmarkListLogs(b *testing.B) {
	for _, database := range []string{"sqlite", "postgres"} {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(database, "/", n), func(b *testing.B) {
				options := store.Options{Dir: b.TempDir()}
				if database == "postgres" {
					options.URL = pgtest.Start(b).NewURL(b)
				}
				db, err := store.Open(b.Context(), options)
				if err != nil {
					b.Fatal(err)
				}
				defer db.Close()
				fillWithLogs(b, db, n)
				if database == "postgres" {
					pgtest.Query(b, options.URL, `ANALYZE`) // as autovacuum does within a minute
				}
				for b.Loop() {
					for seen, after := 0, ""; seen < n; {
						logs, err := db.ListLogs(b.Context(), store.LogQuery{VisibleTo: "alice", AfterID: after, Limit: 32})
						if err != nil || len(logs) == 0 {
							b.Fatalf("after %d logs: %v", seen, err)
						}
						seen, after = seen+len(logs), logs[len(logs)-1].Log.ID
					}
				}
			})
		}
	}
}

func fillWithLogs(b *testing.B, db *store.DB, n int) {
	const writers = 50
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			for i := w; i < n; i += writers {
				log := newLog(fmt.Sprint(i), []string{"alice", "bob", "carol"}[i%3])
				log.SuiteOwner, log.HeldOut = "alice", log.Owner == "bob"
				err := db.CreateLog(b.Context(), log, writing(headAt(1), segment(0, 1)))
				if err == nil && log.Owner == "carol" {
					err = db.PutGrant(b.Context(), store.LogResource(log.Owner, log.ID), store.Grant{Principal: "alice", Access: 1})
				}
				if err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
}
