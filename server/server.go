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
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/cache"
	"github.com/evidex-protocol/evidex/internal/base/conntable"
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
	budgets  budgets
	conns    *conntable.Table
	monitor  *monitor
	health   *healthService

	writable *cache.Cache[ownedID, *run]
	suites   *cache.Cache[ownedID, *suite.Suite]
	reports  *cache.Cache[reportID, *pb.Report]
	journals *cache.Cache[string, *journalState]
	observed *cache.Cache[string, *ledger.Lookup[*pb.Entry]]
	parts    *cache.Cache[partsID, []*pb.Report]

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
	if err := db.Bind(ctx, config.DataDir); err != nil {
		return nil, errors.Join(err, s.Shutdown(ctx))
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
		budgets:  newBudgets(),
		conns:    conntable.New(maxConnections, maxAnonymousCalls),
		monitor:  newMonitor(config.Logger),
		health:   newHealthService(db),
		writable: cache.NewBounded[ownedID](time.Minute, 32*mib, func(r *run) int { return 1<<10 + 4*len(r.FirstLeaf) }),
		suites:   cache.NewBounded[ownedID](time.Minute, 3*maxSuiteBytes/2, func(s *suite.Suite) int { return int(s.Size()) }),
		journals: cache.NewBounded[string](time.Minute, 64*mib, func(*journalState) int { return ledger.LookupBytes }),
		observed: cache.NewBounded[string](time.Minute, 64*mib, func(*ledger.Lookup[*pb.Entry]) int { return ledger.LookupBytes }),
		reports:  cache.NewBounded[reportID](10*time.Second, maxCachedReports, func(r *pb.Report) int { return 4 * proto.Size(r) }),
		parts:    cache.NewBounded[partsID](10*time.Second, maxCachedReports, weighParts),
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
	go s.inner.Serve(s.conns.Listen(s.pipe)) //nolint:errcheck // A pipe fails only by being closed.
	return s, nil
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
	if err := s.public.Serve(s.conns.Listen(listener)); !errors.Is(err, grpc.ErrServerStopped) {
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
// context ends, breaks off those that remain, and closes the store.
func (s *Server) Shutdown(ctx context.Context) error {
	s.health.drain()
	s.startDrain()
	// gRPC would wait for a peer that has not finished its handshake, even once it is told to stop.
	s.conns.CloseUnclaimed()
	defer context.AfterFunc(ctx, s.conns.CloseAll)()
	var stopping sync.WaitGroup
	stopping.Go(func() { s.web.shutdown(ctx) })
	stopping.Go(s.public.GracefulStop)
	stopping.Go(s.inner.GracefulStop)
	stopping.Wait()
	return s.store.Close()
}

func verifiesClients(config *tls.Config) bool {
	return config != nil && config.ClientAuth >= tls.VerifyClientCertIfGiven
}
