package server

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// throttle keeps one principal from crowding out the others.
type throttle struct {
	rate       float64
	maxStreams int

	mu    sync.Mutex
	users map[string]*usage
	unary int
}

type usage struct {
	calls          *rate.Limiter
	streams, unary int
}

func newThrottle(config Config) *throttle {
	return &throttle{rate: config.CallsPerSecond, maxStreams: config.MaxStreams, users: map[string]*usage{}}
}

// usage needs the lock. A principal may make two seconds' worth of calls at once.
func (t *throttle) usage(name string) *usage {
	if t.users[name] == nil {
		t.users[name] = &usage{calls: rate.NewLimiter(rate.Limit(t.rate), max(1, int(2*t.rate)))}
	}
	return t.users[name]
}

func (t *throttle) call(name string) error {
	if t.rate == 0 {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	turn := t.usage(name).calls.ReserveN(now, 1)
	if wait := turn.DelayFrom(now); wait > 0 {
		turn.CancelAt(now)
		return slowDown(wait, "%s may make %g calls a second; wait, or send larger batches", name, t.rate)
	}
	return nil
}

// begin counts a call as under way, until end is called.
func (t *throttle) begin(name string, stream bool) (end func(), err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	u := t.usage(name)
	switch {
	case stream && u.streams >= t.maxStreams:
		return nil, slowDown(time.Second, "%s may have %d streams open; close one", name, t.maxStreams)
	case !stream && (u.unary >= maxOwnCalls || u.unary >= assuredCalls && t.unary >= maxCalls):
		return nil, slowDown(time.Second, "%s has %d calls under way, and the server takes no more just now; send fewer at once", name, u.unary)
	}
	count := func(change int) {
		if stream {
			u.streams += change
		} else {
			u.unary, t.unary = u.unary+change, t.unary+change
		}
	}
	count(1)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		count(-1)
	}, nil
}
