package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// slowTokens takes a while to give what it knew when it was asked. Each token's principal is its secret.
type slowTokens struct {
	store.Tokens
	delay   time.Duration
	revoked atomic.Bool
	queries atomic.Int32
}

func (s *slowTokens) Token(ctx context.Context, secret string) (store.Token, error) {
	s.queries.Add(1)
	revoked := s.revoked.Load()
	select {
	case <-ctx.Done():
		return store.Token{}, ctx.Err()
	case <-time.After(s.delay):
	}
	if revoked {
		return store.Token{}, store.ErrNotFound
	}
	return store.Token{Principal: secret}, nil
}

func TestCallsShareOnlyALookupThatBeganAfterThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens := &slowTokens{delay: time.Millisecond}
		lookup := newTokenLookup(tokens)
		var calls sync.WaitGroup
		call := func(want error) {
			calls.Go(func() {
				if _, err := lookup.find(t.Context(), "alice"); !errors.Is(err, want) {
					t.Errorf("got %v, want %v", err, want)
				}
			})
			synctest.Wait()
		}
		call(nil)
		tokens.revoked.Store(true)
		for range 10 {
			call(store.ErrNotFound)
		}
		if calls.Wait(); tokens.queries.Load() != 2 {
			t.Errorf("there were %d queries, want 2", tokens.queries.Load())
		}
	})
}

func TestEachCallGetsItsOwnTokenWhateverTheOthersDo(t *testing.T) {
	for _, delay := range []time.Duration{time.Millisecond, 2 * sharedLookupTimeout} {
		synctest.Test(t, func(t *testing.T) {
			lookup := newTokenLookup(&slowTokens{delay: delay})
			var calls sync.WaitGroup
			for i := range 600 {
				secret := string(rune('a' + i/3)) // More tokens than queues.
				calls.Go(func() {
					ctx, cancel := context.WithTimeout(t.Context(), []time.Duration{delay * 3 / 2, time.Hour, time.Hour}[i%3])
					defer cancel()
					if token, err := lookup.find(ctx, secret); token.Principal != secret && (i%3 > 0 || err == nil) {
						t.Errorf("%s got %q, %v", secret, token.Principal, err)
					}
				})
			}
			calls.Wait()
		})
	}
}
