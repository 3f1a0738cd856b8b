package connect

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/evidex-protocol/evidex/server"
)

// Listen opens the address that a flag gives, and notes where that is. If there is a server, the
// address must be safe for it.
func Listen(ctx context.Context, s *server.Server, flag, given string, addresses map[string]string) (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", given)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w; write host:port", flag, err)
	}
	if s != nil {
		if err := s.CheckExposure(ctx, address); errors.Is(err, server.ErrExposed) {
			return nil, fmt.Errorf("%w; run 'evidex token create' and give --tls-cert and --tls-key, or give --insecure", err)
		} else if err != nil {
			return nil, err
		}
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --%s", err, flag)
	}
	addresses[flag] = listener.Addr().String()
	return listener, nil
}

// Shutdown stops a server, and waits that long for the calls that have begun.
func Shutdown(s *server.Server, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return s.Shutdown(ctx)
}
