package server

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// throttle keeps one principal from crowding out the others.
type throttle struct {
	rate       float64
	maxStreams int

	mu    sync.Mutex
	users map[string]*usage
}

type usage struct {
	calls   *rate.Limiter
	streams int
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

func (t *throttle) openStream(name string) (release func(), err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	u := t.usage(name)
	if u.streams >= t.maxStreams {
		return nil, slowDown(time.Second, "%s may have %d streams open; close one", name, t.maxStreams)
	}
	u.streams++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		u.streams--
	}, nil
}

// impatientStream gives up on a peer that neither takes nor sends a message. gRPC can interrupt a
// blocked message only by ending the call, which the handler does on getting the error.
type impatientStream struct {
	grpc.ServerStream
	patience time.Duration
}

func (s impatientStream) SendMsg(m any) error { return s.within(s.ServerStream.SendMsg, m) }
func (s impatientStream) RecvMsg(m any) error { return s.within(s.ServerStream.RecvMsg, m) }

func (s impatientStream) within(transfer func(any) error, m any) error {
	done := make(chan error, 1)
	go func() { done <- transfer(m) }()
	select {
	case err := <-done:
		return err
	case <-time.After(s.patience):
		return status.Errorf(codes.DeadlineExceeded, "the stream stalled for %s; call again", s.patience)
	}
}
