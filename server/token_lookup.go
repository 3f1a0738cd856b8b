package server

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/evidex-protocol/evidex/internal/storage/groupcommit"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// sharedLookupTimeout is how long a query that hangs can hold up other calls than its own.
const sharedLookupTimeout = 2 * time.Second

// tokenLookup lets calls that wait together with one token share a query. Each gets the answer to a
// query that began after it arrived, so nothing is cached and a revocation holds at once.
type tokenLookup struct {
	tokens store.Tokens
	seed   maphash.Seed
	// A token always goes to the same queue, and different tokens seldom wait for each other.
	queues [64]*groupcommit.Queue[*tokenQuery]
}

type tokenQuery struct {
	ctx    context.Context
	secret string

	answered bool
	token    store.Token
	err      error
}

func newTokenLookup(tokens store.Tokens) *tokenLookup {
	l := &tokenLookup{tokens: tokens, seed: maphash.MakeSeed()}
	for i := range l.queues {
		l.queues[i] = groupcommit.New(l.answer)
	}
	return l
}

// find is [store.Tokens.Token].
func (l *tokenLookup) find(ctx context.Context, secret string) (store.Token, error) {
	shared, cancel := context.WithTimeout(ctx, sharedLookupTimeout)
	defer cancel()
	q := &tokenQuery{ctx: shared, secret: secret}
	if err := l.queues[maphash.String(l.seed, secret)%uint64(len(l.queues))].Do(q); err != nil {
		return store.Token{}, err
	}
	if !q.answered {
		return l.tokens.Token(ctx, secret)
	}
	return q.token, q.err
}

func (l *tokenLookup) answer(group []*tokenQuery) {
	answers := map[string]*tokenQuery{}
	for _, q := range group {
		if same := answers[q.secret]; same != nil {
			q.answered, q.token, q.err = true, same.token, same.err
		} else if q.ctx.Err() == nil {
			q.token, q.err = l.tokens.Token(q.ctx, q.secret)
			if q.answered = q.ctx.Err() == nil; q.answered { // One caller's giving up is no answer for another.
				answers[q.secret] = q
			}
		}
	}
}
