package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/evidex-protocol/evidex/internal/base/wiresize"
	"github.com/evidex-protocol/evidex/internal/httpapi/gateway"
)

// web serves the same services as HTTP/JSON.
type web struct {
	gateway *gateway.Gateway
	server  *http.Server
}

func (s *Server) newWeb() web {
	unary, stream := s.interceptors()
	g := gateway.New(gateway.Config{
		Unary: unary, Stream: stream, MaxBytes: maxRequestBytes, MaxMessages: wiresize.MaxMessages,
		Patience: s.config.StallTimeout, AnyHost: s.anyHost,
	})
	s.register(g)
	return web{g, &http.Server{
		Handler:           g,
		TLSConfig:         s.config.TLS.Clone(),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelInfo),
	}}
}

// anyHost is true where being on this machine is not what lets a caller in: the server wants
// credentials, or its operator has opened it to the network without them.
func (s *Server) anyHost(r *http.Request) bool {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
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
		err = s.web.server.ServeTLS(listener, "", "")
	default:
		err = s.web.server.Serve(listener)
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
	w.gateway.Close()
}
