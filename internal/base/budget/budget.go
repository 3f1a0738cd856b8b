// Package budget shares a limited amount, such as bytes of memory or turns at some work, so that no
// holder can take all of it or keep another waiting behind its own queue.
package budget

import (
	"context"
	"slices"
	"sync"
)

// A Budget lends out up to its capacity, and up to one share to each holder. An amount that is larger
// than a share is lent only to a holder that has nothing else. It is safe for concurrent use.
type Budget struct {
	capacity, share int

	mu      sync.Mutex
	used    int
	held    map[string]int
	waiting map[string][]*waiter
	arrived uint64
}

type waiter struct {
	lease   *Lease
	amount  int
	arrival uint64
	granted chan struct{}
}

// New returns a budget of which nothing is lent.
func New(capacity, share int) *Budget {
	return &Budget{capacity: capacity, share: share, held: map[string]int{}, waiting: map[string][]*waiter{}}
}

// Acquire waits until the amount can be lent, or the context ends. One holder's requests are served
// in order. Between holders, the one that holds least goes first.
func (b *Budget) Acquire(ctx context.Context, holder string, amount int) (*Lease, error) {
	lease := &Lease{budget: b, holder: holder}
	b.mu.Lock()
	if len(b.waiting) == 0 && b.withinShare(holder, amount) && b.withinCapacity(amount) {
		lease.set(amount)
		b.mu.Unlock()
		return lease, nil
	}
	b.arrived++
	w := &waiter{lease, amount, b.arrived, make(chan struct{})}
	b.waiting[holder] = append(b.waiting[holder], w)
	b.grant()
	b.mu.Unlock()

	select {
	case <-w.granted:
		return lease, nil
	case <-ctx.Done():
		b.mu.Lock()
		b.dequeue(w)
		b.mu.Unlock()
		lease.Release()
		return nil, ctx.Err()
	}
}

// Held returns how much a holder has now.
func (b *Budget) Held(holder string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.held[holder]
}

func (b *Budget) withinShare(holder string, amount int) bool {
	return b.held[holder] == 0 || b.held[holder]+amount <= b.share
}

func (b *Budget) withinCapacity(amount int) bool { return b.used == 0 || b.used+amount <= b.capacity }

// grant serves waiters until the next one does not fit. Nobody passes that one, or a stream of small
// requests could keep a large one waiting for ever.
func (b *Budget) grant() {
	for {
		var next *waiter
		for holder, queue := range b.waiting {
			if b.withinShare(holder, queue[0].amount) && (next == nil || b.before(queue[0], next)) {
				next = queue[0]
			}
		}
		if next == nil || !b.withinCapacity(next.amount) {
			return
		}
		b.dequeue(next)
		next.lease.set(next.amount)
		close(next.granted)
	}
}

func (b *Budget) before(w, other *waiter) bool {
	mine, theirs := b.held[w.lease.holder], b.held[other.lease.holder]
	return mine < theirs || mine == theirs && w.arrival < other.arrival
}

func (b *Budget) dequeue(w *waiter) {
	holder := w.lease.holder
	if b.waiting[holder] = slices.DeleteFunc(b.waiting[holder], func(queued *waiter) bool { return queued == w }); len(b.waiting[holder]) == 0 {
		delete(b.waiting, holder)
	}
}

// A Lease is an amount on loan. A nil Lease holds nothing.
type Lease struct {
	budget *Budget
	holder string
	amount int // guarded by the budget's lock
}

// Resize corrects an estimate. It never waits, so it can overdraw the budget, which then lends nothing
// more until enough has come back.
func (l *Lease) Resize(amount int) {
	if l == nil {
		return
	}
	l.budget.mu.Lock()
	defer l.budget.mu.Unlock()
	l.set(amount)
	l.budget.grant()
}

// Release gives the amount back. Releasing it again changes nothing.
func (l *Lease) Release() { l.Resize(0) }

func (l *Lease) set(amount int) {
	b := l.budget
	b.used += amount - l.amount
	if b.held[l.holder] += amount - l.amount; b.held[l.holder] == 0 {
		delete(b.held, l.holder)
	}
	l.amount = amount
}
