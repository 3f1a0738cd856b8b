package ledger

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// byRequestID finds a record by its request id, and counts the entries that it decodes.
func byRequestID(decoded *int) Scheme[string] {
	return Scheme[string]{
		Name:   "test",
		Decode: func(e *pb.Entry) string { *decoded++; return e.GetJournal().GetRequestId() },
		Terms: func(id string, _ func(uint64) (string, error)) ([]string, error) {
			return []string{"id " + id, "id " + id}, nil
		},
	}
}

func (f *fixture) appendIDs(ids ...string) Log {
	var entries []*pb.Entry
	for _, id := range ids {
		entries = append(entries, &pb.Entry{Body: &pb.Entry_Journal{Journal: &pb.JournalRecord{RequestId: id}}})
	}
	return must(f.Append(f.Context(), must(f.Log(f.Context(), f.id)), entries...))
}

// readOnlyTerms is a store that takes no writes.
type readOnlyTerms struct{ store.Terms }

func (readOnlyTerms) AddTerms(context.Context, []store.Posting) error { return store.ErrFull }

func TestALookupFindsWhatAScanDoes(t *testing.T) {
	f, dice := newFixture(t), rand.New(rand.NewPCG(2, 2))
	scheme, ids := byRequestID(new(int)), []string{""}
	replicas := []*Lookup[string]{NewLookup(f.Ledger, f.db, scheme, f.id), nil, NewLookup(f.Ledger, readOnlyTerms{f.db}, scheme, f.id)}
	var views []View[string]
	for len(ids) < 3*recentEntries {
		more := make([]string, 1+dice.IntN(2*storeAfter))
		for i := range more {
			more[i] = fmt.Sprint(dice.IntN(200))
		}
		log := f.appendIDs(more...)
		ids, replicas[1] = append(ids, more...), NewLookup(f.Ledger, f.db, scheme, f.id)
		views = append(views, must(replicas[dice.IntN(3)].At(t.Context(), log)))
		for range 20 { // An earlier view stays as it was.
			v, id, limit := views[len(views)-1-dice.IntN(min(len(views), 30))], fmt.Sprint(dice.IntN(220)), 1+dice.IntN(8)
			after := dice.Uint64N(v.Size())
			var want []uint64
			var last uint64
			for i := range v.Size() {
				if ids[i] == id {
					if last = i; i > after && len(want) < limit {
						want = append(want, i)
					}
				}
			}
			if got := must(v.First("id "+id, after, limit)); !slices.Equal(got, want) || must(v.Last("id "+id)) != last || must(v.Entry(after)) != ids[after] {
				t.Fatalf("at size %d, %s after %d: got %v and %d, want %v and %d", v.Size(), id, after, got, must(v.Last("id "+id)), want, last)
			}
		}
	}
}

func TestANewProcessReadsOnlyTheEndOfALongLog(t *testing.T) {
	f, decoded := newFixture(t), 0
	must(NewLookup(f.Ledger, f.db, byRequestID(&decoded), f.id).At(t.Context(), f.appendIDs(slices.Repeat([]string{"old"}, 2000)...)))
	decoded = 0
	v := must(NewLookup(f.Ledger, f.db, byRequestID(&decoded), f.id).At(t.Context(), f.appendIDs("new")))
	if last := must(v.Last("id old")); decoded != 1 || last != 2000 {
		t.Errorf("it decoded %d entries, and found entry %d", decoded, last)
	}
}

func TestALookupFreezesALogThatHasLostEntries(t *testing.T) {
	f := newFixture(t)
	x, log := NewLookup(f.Ledger, f.db, byRequestID(new(int)), f.id), f.appendIDs("kept")
	lost, after := &pb.Entry{Body: &pb.Entry_Journal{Journal: &pb.JournalRecord{RequestId: "lost"}}}, log
	after.Size++
	must(x.At(t.Context(), log))
	x.Appended(t.Context(), log, after, lost)
	if last := must(must(x.At(t.Context(), log)).Last("id lost")); last != 0 {
		t.Errorf("the lost entry is still found, at %d", last)
	}
	if err := must(f.Log(t.Context(), f.id)).CheckOpen(); !errors.Is(err, ErrFrozen) {
		t.Errorf("got %v, want a frozen log", err)
	}
}
