package interop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/evidex-protocol/evidex/interop/internal/adapter"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/server"
)

// shutdownTimeout is how long the reference server waits for calls that are under way.
const shutdownTimeout = time.Second

// StartReference starts the reference server on a loopback port, with an empty store and three
// principals. Stopping it removes the store.
func StartReference(ctx context.Context) (target Target, stop func(), err error) {
	dir, err := os.MkdirTemp("", "evidex-conformance-")
	if err != nil {
		return Target{}, nil, err
	}
	target.Tokens = newTokens()
	address, shutdown, err := listenReference(ctx, "127.0.0.1:0", dir, formatTokens(target.Tokens))
	if err != nil {
		return Target{}, nil, errors.Join(err, os.RemoveAll(dir))
	}
	target.Address = address
	return target, func() { _ = errors.Join(shutdown(), os.RemoveAll(dir)) }, nil
}

// meetReference starts the reference server, as a target for cases.
func meetReference(ctx context.Context, timeout time.Duration) (target *play.Target, stop func(), err error) {
	reference, stopServer, err := StartReference(ctx)
	if err != nil {
		return nil, nil, err
	}
	r, err := dial(reference)
	if err != nil {
		stopServer()
		return nil, nil, err
	}
	release := func() { _ = r.conn.Close(); stopServer() }
	if target, err = r.meet(ctx, timeout); err != nil {
		release()
		return nil, nil, err
	}
	return target, release, nil
}

// ServeReference runs the reference server as a command that [TestCommand] started, until ctx ends.
func ServeReference(ctx context.Context) error {
	for _, name := range []string{addressVariable, tokensVariable, dirVariable} {
		if os.Getenv(name) == "" {
			return fmt.Errorf("%s is not set; this command is for 'evidex conformance --' to start", name)
		}
	}
	_, shutdown, err := listenReference(ctx, os.Getenv(addressVariable), os.Getenv(dirVariable), os.Getenv(tokensVariable))
	if err != nil {
		return err
	}
	<-ctx.Done()
	return shutdown()
}

// ServeAdapter is the Go client's adapter, for [TestClient] to start. It returns when in ends.
func ServeAdapter(ctx context.Context, in io.Reader, out io.Writer) error {
	return adapter.Serve(ctx, in, out)
}

func listenReference(ctx context.Context, address, dir, tokens string) (bound string, shutdown func() error, err error) {
	config := server.Config{DataDir: dir, Tokens: map[string]string{}}
	for pair := range strings.SplitSeq(tokens, ",") {
		name, token, _ := strings.Cut(pair, "=")
		config.Tokens[token] = name
	}
	s, err := server.Open(ctx, config)
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", nil, errors.Join(err, s.Shutdown(ctx))
	}
	served := make(chan error, 1)
	go func() { served <- s.Serve(listener) }()
	return listener.Addr().String(), func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		return errors.Join(s.Shutdown(ctx), <-served)
	}, nil
}
