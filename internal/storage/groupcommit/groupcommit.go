// Package groupcommit lets concurrent callers share one expensive step, such as a commit.
package groupcommit

import (
	"fmt"
	"runtime/debug"
	"sync"
)

// Queue does jobs in groups, one group at a time. A group holds every job that arrived while the
// one before it ran, and a job that finds the queue idle starts at once.
type Queue[T any] struct {
	work func(group []T)

	mu      sync.Mutex
	waiting *group[T]
	running bool
}

type group[T any] struct {
	jobs []T
	done chan struct{}
	err  error
}

// New returns a queue that hands each group to work, in order of arrival.
func New[T any](work func(group []T)) *Queue[T] { return &Queue[T]{work: work} }

// Do returns once work has finished with a group that holds job and began after this call did.
// The error is that of a panic in work; a job carries its own result.
func (q *Queue[T]) Do(job T) error {
	q.mu.Lock()
	if q.waiting == nil {
		q.waiting = &group[T]{done: make(chan struct{})}
	}
	g := q.waiting
	g.jobs = append(g.jobs, job)
	if !q.running {
		q.running = true
		go q.drain()
	}
	q.mu.Unlock()
	<-g.done
	return g.err
}

func (q *Queue[T]) drain() {
	for {
		q.mu.Lock()
		g := q.waiting
		q.waiting, q.running = nil, g != nil
		q.mu.Unlock()
		if g == nil {
			return
		}
		q.run(g)
	}
}

func (q *Queue[T]) run(g *group[T]) {
	defer close(g.done)
	defer func() {
		if p := recover(); p != nil {
			g.err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	q.work(g.jobs)
}
