package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"google.golang.org/grpc"

	"github.com/evidex-protocol/evidex/internal/base/wiresize"
	"github.com/evidex-protocol/evidex/internal/httpapi/gateway"
)

// web serves the same services as HTTP/JSON.
type web struct {
	gateway  *gateway.Gateway
	breakOff context.CancelFunc
	server   *http.Server
}

func (s *Server) newWeb() web {
	g := gateway.New(gateway.Config{MaxBytes: maxRequestBytes, MaxMessages: wiresize.MaxMessages, Patience: s.config.StallTimeout, AnyHost: s.anyHost})
	s.register(webRegistrar{s, g})
	// Every request counts as anonymous until its caller is known, those that reach no method included.
	handler := func(w http.ResponseWriter, r *http.Request) {
		v := newVisit(r.Context().Value(http.LocalAddrContextKey).(net.Addr))
		defer v.leave()
		g.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitKey{}, v)))
	}
	// net/http does not notice a closed connection while a body is unread, so shutdown ends calls itself.
	calls, breakOff := context.WithCancel(context.Background())
	return web{g, breakOff, &http.Server{
		Handler:           http.HandlerFunc(handler),
		BaseContext:       func(net.Listener) context.Context { return calls },
		TLSConfig:         s.config.TLS.Clone(),
		ReadHeaderTimeout: handshakeTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		// The connection's window holds every stream's, so that calls which wait for room hold up no other.
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: 32, MaxReadFrameSize: 16 << 10,
			MaxReceiveBufferPerStream: wiresize.SmallBytes, MaxReceiveBufferPerConnection: 33 * wiresize.SmallBytes,
		},
		ErrorLog: slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelInfo),
	}}
}

type visitKey struct{}

// webRegistrar gives the gateway a route for each method of a service.
type webRegistrar struct {
	server  *Server
	gateway *gateway.Gateway
}

func (r webRegistrar) RegisterService(service *grpc.ServiceDesc, implementation any) {
	for _, m := range r.server.methodsOf(service, implementation) {
		r.gateway.Handle(service.ServiceName, m.StreamDesc, func(c *gateway.Call) error {
			return m.serve(c, c.Context().Value(visitKey{}).(visit))
		})
	}
}

// anyHost is true where being on this machine is not what lets a caller in: the server wants
// credentials, or its operator has opened it to the network without them.
func (s *Server) anyHost(r *http.Request) bool {
	local, _ := r.Context().Value(visitKey{}).(visit).conn.Conn.LocalAddr().(*net.TCPAddr)
	required, _ := s.auth.required(r.Context())
	return required || local != nil && !local.IP.IsLoopback()
}

// ServeJSON is Serve for HTTP/JSON, with the same TLS, credentials and limits.
func (s *Server) ServeJSON(listener net.Listener) error {
	err := s.CheckExposure(context.Background(), listener.Addr())
	switch {
	case err != nil:
		return errors.Join(err, listener.Close())
	case s.config.TLS != nil:
		err = s.web.server.ServeTLS(s.conns.Listen(listener), "", "")
	default:
		err = s.web.server.Serve(s.conns.Listen(listener))
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// shutdown waits for calls until the context ends, then breaks them off, and returns once none runs.
func (w web) shutdown(ctx context.Context) {
	if w.server.Shutdown(ctx) != nil {
		_ = w.server.Close()
	}
	w.breakOff()
	w.gateway.Close()
}
