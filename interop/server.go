package interop

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

const (
	// maxResponseBytes is well past any page, so that an oversized one is reported as such.
	maxResponseBytes = 256 << 20
	// probeTimeout bounds the call that tells whether a server is there.
	probeTimeout = 10 * time.Second
)

// Target is a running server.
type Target struct {
	// Address is its host and port.
	Address string
	// TLS is nil for plain text.
	TLS *tls.Config
	// Tokens has the bearer tokens of different principals. With fewer than two, the cases on isolation
	// and sharing are skipped.
	Tokens []string
}

// TestServer tests a running server. It adds runs and suites under names of its own, touches no
// others, and can be repeated. The error says why no case could run; a server that fails cases, hangs
// or dies later is in the report.
func TestServer(ctx context.Context, target Target, options Options) (*Report, error) {
	s, err := newSuite(catalog.Server, options)
	if err != nil {
		return nil, err
	}
	r, err := dial(target)
	if err != nil {
		return nil, err
	}
	defer r.conn.Close()
	return s.testRemote(ctx, r, nil)
}

func (s *suite) testRemote(ctx context.Context, r *remote, launched *launchedServer) (*Report, error) {
	target, err := r.meet(ctx, probeTimeout)
	if err != nil {
		return nil, err
	}
	if launched != nil {
		target.Restart = launched.restart
	}
	implementation, _ := tree.Get(target.Variables, "capabilities.implementation").(string)
	return s.test(ctx, implementation, target.Variables["capabilities"], target, func(ctx context.Context) error {
		_, err := r.capabilities(ctx, target.Tokens["alice"], min(s.Timeout, probeTimeout))
		if !unreachable(err) {
			return nil
		}
		if launched != nil {
			return fmt.Errorf("the server stopped answering: %s", launched.process.Describe())
		}
		return fmt.Errorf("the server stopped answering: %s", status.Convert(err).Message())
	})
}

// remote is a connection to a server.
type remote struct {
	Target
	conn *grpc.ClientConn
}

func dial(target Target) (*remote, error) {
	if len(target.Tokens) > len(play.Principals) {
		return nil, fmt.Errorf("%d tokens were given, and the cases use at most %d", len(target.Tokens), len(play.Principals))
	}
	transport := insecure.NewCredentials()
	if target.TLS != nil {
		transport = credentials.NewTLS(target.TLS)
	}
	conn, err := grpc.NewClient(target.Address,
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxResponseBytes)),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: pollInterval, Multiplier: 1.5, MaxDelay: 10 * pollInterval},
			MinConnectTimeout: probeTimeout,
		}),
		grpc.WithDisableServiceConfig(),
	)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address of the form host:port: %w", target.Address, err)
	}
	return &remote{Target: target, conn: conn}, nil
}

func (r *remote) capabilities(ctx context.Context, token string, timeout time.Duration) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return play.Capabilities(ctx, proxy.Forward(r.conn), token)
}

func unreachable(err error) bool {
	return status.Code(err) == codes.Unavailable || status.Code(err) == codes.DeadlineExceeded
}

// meet learns what the server claims, and whose the tokens are.
func (r *remote) meet(ctx context.Context, timeout time.Duration) (*play.Target, error) {
	target := play.NewTarget(proxy.Forward(r.conn))
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	tokens := r.Tokens
	if len(tokens) == 0 {
		tokens = []string{""}
	}
	for i, token := range tokens {
		if err := target.Meet(ctx, token); err != nil {
			return nil, r.explain(err, i)
		}
	}
	return target, nil
}

// explain says why the first call with token i failed, and what to do.
func (r *remote) explain(err error, i int) error {
	s := status.Convert(err)
	switch {
	case errors.Is(err, play.ErrSamePrincipal):
		return fmt.Errorf("at %s, %w; give tokens of different principals, and check that the server has credentials set up", r.Address, err)
	case unreachable(err):
		return fmt.Errorf("no server answers at %s; check that it runs there, and whether it uses TLS: %s", r.Address, s.Message())
	case s.Code() == codes.Unauthenticated && len(r.Tokens) == 0:
		return fmt.Errorf("%s needs credentials; give --token-file, with a token on each line for up to three principals", r.Address)
	case s.Code() == codes.Unauthenticated:
		return fmt.Errorf("%s refuses token %d of %d: %s", r.Address, i+1, len(r.Tokens), s.Message())
	}
	return fmt.Errorf("%s does not answer GetCapabilities, which every evidex server must: %s: %s", r.Address, s.Code(), s.Message())
}
