package budget

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
)

// queue asks a budget for amounts, each from a goroutine of its own, and notes who is served.
type queue struct {
	*Budget
	t      *testing.T
	served chan string
	leases map[string]**Lease
}

func inBubble(t *testing.T, capacity, share int, test func(queue)) {
	synctest.Test(t, func(t *testing.T) {
		test(queue{New(capacity, share), t, make(chan string, 100), map[string]**Lease{}})
	})
}

// ask takes the holder from the first letter of the request's name.
func (q queue) ask(ctx context.Context, name string, amount int) {
	lease := new(*Lease)
	q.leases[name] = lease
	go func() {
		var err error
		if *lease, err = q.Acquire(ctx, name[:1], amount); err == nil {
			q.served <- name
		} else if !errors.Is(err, context.Canceled) {
			q.t.Error(err)
		}
	}()
	synctest.Wait()
}

func (q queue) lease(name string) *Lease { return *q.leases[name] }

func (q queue) wantServed(want ...string) {
	q.t.Helper()
	synctest.Wait()
	var got []string
	for len(q.served) > 0 {
		got = append(got, <-q.served)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		q.t.Fatalf("served %v, want %v", got, want)
	}
}

func TestAHolderWaitsBehindItsOwnShareAndNobodyElseDoes(t *testing.T) {
	inBubble(t, 4, 2, func(q queue) {
		for _, name := range []string{"a1", "a2", "a3", "a4", "b1"} {
			q.ask(q.t.Context(), name, 1)
		}
		q.wantServed("a1", "a2", "b1")
		q.lease("a1").Release()
		q.lease("a1").Release()
		q.wantServed("a3")
	})
}

func TestWhoeverHoldsLeastGoesFirst(t *testing.T) {
	inBubble(t, 2, 2, func(q queue) {
		for _, name := range []string{"a1", "b1", "a2", "c1"} {
			q.ask(q.t.Context(), name, 1)
		}
		q.wantServed("a1", "b1")
		q.lease("b1").Release()
		q.wantServed("c1")
	})
}

func TestALargeRequestIsNotPassedUntilItGivesUp(t *testing.T) {
	inBubble(t, 4, 2, func(q queue) {
		impatient, giveUp := context.WithCancel(q.t.Context())
		q.ask(q.t.Context(), "a1", 1)
		q.ask(impatient, "b1", 4)
		q.ask(q.t.Context(), "c1", 1)
		q.wantServed("a1")
		giveUp()
		q.wantServed("c1")
	})
}

func TestAnOverdraftIsPaidBackFirst(t *testing.T) {
	inBubble(t, 4, 2, func(q queue) {
		q.ask(q.t.Context(), "a1", 1)
		q.lease("a1").Resize(5)
		q.ask(q.t.Context(), "b1", 9)
		q.wantServed("a1")
		q.lease("a1").Release()
		q.wantServed("b1")
		if q.Held("a") != 0 || q.Held("b") != 9 {
			q.t.Errorf("a holds %d, and b %d", q.Held("a"), q.Held("b"))
		}
	})
}
