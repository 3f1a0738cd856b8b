package client

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
)

const (
	maxBackoff = 10 * time.Second
	// Pages stay under gRPC's usual 4 MiB, but the results of a batch that is all rejected may not.
	maxResponseBytes = 256 << 20
)

// retryConn adds the token, deadlines, typed errors and the protocol's retry table to a connection.
type retryConn struct {
	conn    grpc.ClientConnInterface
	options Options
	// watchTries is MaxTries for a watch that the server has answered.
	watchTries int
}

func (c *retryConn) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	options = append(options, grpc.MaxCallRecvMsgSize(maxResponseBytes))
	return c.retry(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
		defer cancel()
		return typed(c.conn.Invoke(c.withToken(ctx), method, request, reply, options...))
	})
}

func (c *retryConn) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := c.conn.NewStream(c.withToken(ctx), desc, method, options...)
	if err != nil {
		return nil, typed(err)
	}
	return typedStream{stream}, nil
}

func (c *retryConn) withToken(ctx context.Context) context.Context {
	if c.options.Token == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+c.options.Token)
}

// retry calls try until it succeeds or may not be repeated. Each try's context ends with it.
func (c *retryConn) retry(ctx context.Context, try func(context.Context) error) error {
	for tries := 1; ; tries++ {
		tryCtx, cancel := context.WithCancel(ctx)
		err := try(tryCtx)
		cancel()
		if err == nil || tries >= c.options.MaxTries || !c.wait(ctx, err, tries) {
			return err
		}
	}
}

// wait reports whether the error allows a repeat, and if so waits as befits this many failures.
func (c *retryConn) wait(ctx context.Context, err error, tries int) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	delay := c.options.Backoff
	for i := 1; i < tries && delay < maxBackoff; i++ {
		delay = min(2*delay, maxBackoff)
	}
	delay -= rand.N(delay/4 + 1)
	switch {
	case e.Code == codes.ResourceExhausted && e.retryAfter != nil:
		delay = max(delay, *e.retryAfter)
	case e.Code != codes.Unavailable && e.Code != codes.Aborted && e.Code != codes.DeadlineExceeded:
		return false
	}
	select {
	case <-time.After(delay):
		return true
	case <-ctx.Done():
		return false
	}
}

type typedStream struct{ grpc.ClientStream }

func (s typedStream) SendMsg(m any) error { return typed(s.ClientStream.SendMsg(m)) }
func (s typedStream) RecvMsg(m any) error { return typed(s.ClientStream.RecvMsg(m)) }
