// Package server is the reference implementation of the evidex protocol, at every level.
//
//	s, err := server.Open(ctx, server.Config{DataDir: dir})
//	go s.Serve(listener)
//	defer s.Shutdown(ctx)
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	_ "google.golang.org/grpc/encoding/gzip" // Clients may compress; the size limit applies after decompression.
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/cache"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/ledger"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// A Server keeps no state of its own but caches: all that it acknowledges is in its store.
type Server struct {
	config Config
	store  store.Store
	key    *keyring.Key
	ledger *ledger.Ledger

	auth     *authenticator
	throttle *throttle
	monitor  *monitor
	health   *health.Server

	writable *cache.Cache[ownedID, *run]
	suites   *cache.Cache[ownedID, *suite.Suite]
	reports  *cache.Cache[reportID, *pb.Report]
	journals *cache.Cache[string, *journalTail]
	// heavy bounds the work whose memory grows with a suite or a run.
	heavy chan struct{}

	// public serves the network, and inner this process, through pipe. They differ only in TLS.
	public, inner *grpc.Server
	pipe          *bufconn.Listener
	web           web

	draining   chan struct{}
	startDrain func()
}

// Open opens the store, creating it and a signing key if need be. Call Shutdown when done.
func Open(ctx context.Context, config Config) (*Server, error) {
	config = config.withDefaults()
	db, err := store.Open(ctx, store.Options{Dir: config.DataDir, URL: config.DatabaseURL, Quota: config.StorageBytes})
	if err != nil {
		return nil, err
	}
	s, err := open(ctx, config, db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func open(ctx context.Context, config Config, db store.Store) (*Server, error) {
	key, err := keyring.Open(ctx, db, config.KeyFile, config.LogName)
	if err != nil {
		return nil, err
	}
	auth, err := newAuthenticator(config, db)
	if err != nil {
		return nil, err
	}
	s := &Server{
		config:   config,
		store:    db,
		key:      key,
		ledger:   ledger.New(db, key),
		auth:     auth,
		throttle: newThrottle(config),
		monitor:  newMonitor(config.Logger),
		health:   health.NewServer(),
		writable: cache.New[ownedID, *run](time.Minute),
		suites:   cache.New[ownedID, *suite.Suite](time.Minute),
		reports:  cache.New[reportID, *pb.Report](10 * time.Second),
		journals: cache.New[string, *journalTail](time.Minute),
		heavy:    make(chan struct{}, 4),
		pipe:     bufconn.Listen(1 << 20),
		draining: make(chan struct{}),
	}
	s.startDrain = sync.OnceFunc(func() { close(s.draining) })
	transport := insecure.NewCredentials()
	if config.TLS != nil {
		transport = credentials.NewTLS(config.TLS)
	}
	s.public, s.inner = s.newGRPC(transport), s.newGRPC(insecure.NewCredentials())
	s.web = s.newWeb()
	go s.inner.Serve(s.pipe) //nolint:errcheck // A pipe fails only by being closed.
	return s, nil
}

func (s *Server) newGRPC(transport credentials.TransportCredentials) *grpc.Server {
	unary, stream := s.interceptors()
	g := grpc.NewServer(
		grpc.ChainUnaryInterceptor(unary...),
		grpc.ChainStreamInterceptor(stream...),
		grpc.Creds(transport),
		grpc.ForceServerCodecV2(newBoundedCodec()),
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.MaxConcurrentStreams(256),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute}),
		grpc.WaitForHandlers(true),
	)
	s.register(g)
	for service := range g.GetServiceInfo() {
		s.health.SetServingStatus(service, grpc_health_v1.HealthCheckResponse_SERVING)
	}
	grpc_health_v1.RegisterHealthServer(g, s.health)
	reflection.Register(g)
	return g
}

// register adds every service, to gRPC or to HTTP/JSON.
func (s *Server) register(g grpc.ServiceRegistrar) {
	pb.RegisterExchangeServiceServer(g, exchangeService{Server: s})
	pb.RegisterLedgerServiceServer(g, ledgerService{Server: s})
	pb.RegisterScoringServiceServer(g, scoringService{Server: s})
	pb.RegisterTransferServiceServer(g, transferService{Server: s})
	pb.RegisterPromotionServiceServer(g, promotionService{Server: s})
}

// Serve answers gRPC calls on the listener, and closes it. After Shutdown it returns nil. It fails at
// once if CheckExposure does.
func (s *Server) Serve(listener net.Listener) error {
	if err := s.CheckExposure(context.Background(), listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	if err := s.public.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// ErrExposed means that an address can be reached from other machines, and the server lacks TLS or
// credentials.
var ErrExposed = errors.New("refusing to serve beyond loopback")

// CheckExposure returns an error that wraps ErrExposed unless it is safe to serve at the address, or
// the server is configured to be insecure.
func (s *Server) CheckExposure(ctx context.Context, address net.Addr) error {
	if tcp, ok := address.(*net.TCPAddr); !ok || tcp.IP.IsLoopback() || s.config.Insecure {
		return nil
	}
	switch required, err := s.auth.required(ctx); {
	case err != nil:
		return err
	case !required:
		return fmt.Errorf("%w at %s without tokens", ErrExposed, address)
	case s.config.TLS == nil:
		return fmt.Errorf("%w at %s without TLS", ErrExposed, address)
	}
	return nil
}

// Dial returns a connection within this process whose calls are the principal's. It needs no
// listener and no token, and passes through all that other calls do.
func (s *Server) Dial(principal string) (*grpc.ClientConn, error) {
	token, err := s.auth.mint(principal)
	if err != nil {
		return nil, err
	}
	return s.dialPipe(grpc.WithPerRPCCredentials(bearer(token)))
}

func (s *Server) dialPipe(options ...grpc.DialOption) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///evidex", append(options,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return s.pipe.DialContext(ctx) }),
	)...)
}

// Shutdown stops taking calls, tells watchers to resume elsewhere, waits for other calls until the
// context ends, and closes the store.
func (s *Server) Shutdown(ctx context.Context) error {
	s.health.Shutdown()
	s.startDrain()
	var webCalls sync.WaitGroup
	webCalls.Go(func() { s.web.shutdown(ctx) })
	for _, g := range []*grpc.Server{s.public, s.inner} {
		release := context.AfterFunc(ctx, g.Stop)
		g.GracefulStop()
		release()
	}
	webCalls.Wait()
	return s.store.Close()
}

// reserve waits for a turn at heavy work, and returns the function that ends it.
func (s *Server) reserve(ctx context.Context) (release func(), err error) {
	select {
	case s.heavy <- struct{}{}:
		return func() { <-s.heavy }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func verifiesClients(config *tls.Config) bool {
	return config != nil && config.ClientAuth >= tls.VerifyClientCertIfGiven
}
