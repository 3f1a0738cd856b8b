// Package client talks to an evidex server. It batches, retries what is safe to retry, follows pages,
// and checks a run's history against its signed checkpoints.
//
//	c, err := client.Dial("localhost:7341", client.Options{})
//	run, err := c.OpenRun(ctx, &evidexv1.OpenRunRequest{})
//	results, err := c.Submit(ctx, run.GetDeclaration().GetRunId(), client.Observed(o))
//
// A rejected submission is a result, not an error. A call that fails returns an [*Error].
package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Options configure a Client. The zero value suits a loopback server without tokens.
type Options struct {
	// Token is the bearer token sent with every call.
	Token string
	// TLS secures the connection that Dial makes. If it is nil, Dial uses no TLS for a loopback
	// address and the system's roots for any other.
	TLS *tls.Config
	// Plaintext makes Dial use no TLS whatever the address, which exposes the token to the network.
	Plaintext bool

	// Timeout bounds each try of a unary call; the default is one minute. The context bounds them all.
	Timeout time.Duration
	// MaxTries is the most times that one call is tried; the default is 6. To resume a watch it is 40,
	// which outlasts five minutes without a server.
	MaxTries int
	// Backoff is the wait before the second try, which then doubles up to 10 s; the default is 100 ms.
	Backoff time.Duration

	// BatchItems is the most submissions in one call; the default is 500. The server's limit caps it.
	BatchItems int
	// InFlight is the most batches sent at once. The default, 1, still builds each batch while the one
	// before is on its way. With more, the run's entries may not follow the order of submission.
	InFlight int
}

// A Client is safe for concurrent use.
type Client struct {
	conn      *retryConn
	close     func() error
	exchange  pb.ExchangeServiceClient
	ledger    pb.LedgerServiceClient
	scoring   pb.ScoringServiceClient
	transfer  pb.TransferServiceClient
	promotion pb.PromotionServiceClient
	limits    atomic.Pointer[pb.Limits]
}

// Dial returns a client of the server at address, a host:port. It connects at the first call.
func Dial(address string, options Options) (*Client, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not a server's address; write host:port", address)
	}
	transport := credentials.NewTLS(options.TLS)
	if options.Plaintext || options.TLS == nil && isLoopback(host) {
		transport = insecure.NewCredentials()
	}
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(transport),
		// A call would otherwise wait for good on a peer that has vanished.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 20 * time.Second}),
		// gRPC fails calls until it reconnects, so it must do that as often as they are retried.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second},
			MinConnectTimeout: 20 * time.Second,
		}))
	if err != nil {
		return nil, err
	}
	c := New(conn, options)
	c.close = conn.Close
	return c, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "" || strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// New returns a client that uses a connection of the caller's, which Close leaves open.
func New(conn grpc.ClientConnInterface, options Options) *Client {
	options.Timeout = cmp.Or(max(options.Timeout, 0), time.Minute)
	watchTries := cmp.Or(max(options.MaxTries, 0), 40)
	options.MaxTries = cmp.Or(max(options.MaxTries, 0), 6)
	options.Backoff = cmp.Or(max(options.Backoff, 0), 100*time.Millisecond)
	options.BatchItems = cmp.Or(max(options.BatchItems, 0), 500)
	options.InFlight = max(options.InFlight, 1)
	retrying := &retryConn{conn: conn, options: options, watchTries: watchTries}
	return &Client{
		conn:      retrying,
		close:     func() error { return nil },
		exchange:  pb.NewExchangeServiceClient(retrying),
		ledger:    pb.NewLedgerServiceClient(retrying),
		scoring:   pb.NewScoringServiceClient(retrying),
		transfer:  pb.NewTransferServiceClient(retrying),
		promotion: pb.NewPromotionServiceClient(retrying),
	}
}

// Close releases the connection that Dial made.
func (c *Client) Close() error { return c.close() }

// Conn returns a connection for generated stubs, to reach a method that Client does not wrap. Its
// calls carry the token and return [*Error]; its unary calls are retried, so they must be idempotent.
func (c *Client) Conn() grpc.ClientConnInterface { return c.conn }

// Capabilities says what the server implements, and who it takes the caller to be.
func (c *Client) Capabilities(ctx context.Context) (*pb.GetCapabilitiesResponse, error) {
	return c.exchange.GetCapabilities(ctx, &pb.GetCapabilitiesRequest{})
}
