package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"

	"github.com/evidex-protocol/evidex/internal/protocol/principal"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// authenticator finds out who is calling. It asks the store each time, so that a token which any
// process has revoked fails from the next call on.
type authenticator struct {
	tokens store.Tokens
	lookup *tokenLookup
	// fixed maps the SHA-256 of each token that is not in the store to its principal.
	fixed sync.Map
	// closed is set for good once there are credentials of any kind.
	closed atomic.Bool
}

func newAuthenticator(config Config, tokens store.Tokens) (*authenticator, error) {
	a := &authenticator{tokens: tokens, lookup: newTokenLookup(tokens)}
	a.closed.Store(len(config.Tokens) > 0 || verifiesClients(config.TLS))
	for token, name := range config.Tokens {
		if token == "" {
			return nil, errors.New("a token cannot be empty")
		}
		if err := a.fix(token, name); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *authenticator) fix(token, name string) error {
	err := principal.Check(name)
	if err == nil {
		a.fixed.Store(sha256.Sum256([]byte(token)), name)
	}
	return err
}

// mint returns a token that lives as long as this process.
func (a *authenticator) mint(name string) (string, error) {
	token := rand.Text()
	return token, a.fix(token, name)
}

// required reports whether a caller needs a credential.
func (a *authenticator) required(ctx context.Context) (bool, error) {
	if a.closed.Load() {
		return true, nil
	}
	has, err := a.tokens.HasTokens(ctx)
	if has {
		a.closed.Store(true)
	}
	return has, err
}

var errUnauthenticated = refuse(reason.Unauthenticated, "this call has no valid token; ask the server's operator for one")

// identify returns the principal of a call.
func (a *authenticator) identify(ctx context.Context) (string, error) {
	secret, _ := auth.AuthFromMD(ctx, "bearer")
	if name, ok := a.fixed.Load(sha256.Sum256([]byte(secret))); ok {
		return name.(string), nil
	}
	if required, err := a.required(ctx); err != nil || !required {
		return principal.Local, err
	}
	if secret == "" {
		return certified(ctx)
	}
	token, err := a.lookup.find(ctx, secret)
	if errors.Is(err, store.ErrNotFound) || err == nil && !token.Valid(time.Now()) {
		return "", errUnauthenticated
	}
	return token.Principal, err
}

// certified returns the principal that the caller's verified certificate names.
func certified(ctx context.Context) (string, error) {
	if p, ok := peer.FromContext(ctx); ok {
		if info, ok := p.AuthInfo.(credentials.TLSInfo); ok && len(info.State.VerifiedChains) > 0 {
			if name := info.State.VerifiedChains[0][0].Subject.CommonName; principal.Check(name) == nil {
				return name, nil
			}
		}
	}
	return "", errUnauthenticated
}

// bearer sends a token within this process, where it needs no TLS.
type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }
