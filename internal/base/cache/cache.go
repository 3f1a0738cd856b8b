// Package cache keeps values that are costly to load for as long as they are in use.
package cache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

// Cache forgets a value that nobody has asked for during an idle period.
type Cache[K comparable, V any] struct {
	values *otter.Cache[K, V]
}

// New returns an empty cache.
func New[K comparable, V any](idle time.Duration) *Cache[K, V] {
	return with(idle, otter.Options[K, V]{})
}

// NewBounded returns a cache that also forgets the values least in use, once all take more than maxBytes.
func NewBounded[K comparable, V any](idle time.Duration, maxBytes uint64, bytes func(V) int) *Cache[K, V] {
	return with(idle, otter.Options[K, V]{MaximumWeight: maxBytes, Weigher: func(_ K, v V) uint32 { return uint32(bytes(v)) }})
}

func with[K comparable, V any](idle time.Duration, options otter.Options[K, V]) *Cache[K, V] {
	options.ExpiryCalculator, options.Logger = otter.ExpiryAccessing[K, V](idle), &otter.NoopLogger{}
	return &Cache[K, V]{otter.Must(&options)}
}

// Get returns the key's value, and loads it if need be. Calls that overlap share one load and its
// error, unless the context of the call that loads has ended: then the next one loads again. A load that
// fails leaves nothing behind.
func (c *Cache[K, V]) Get(ctx context.Context, key K, load func() (V, error)) (V, error) {
	return c.values.Get(ctx, key, otter.LoaderFunc[K, V](func(context.Context, K) (V, error) { return load() }))
}
