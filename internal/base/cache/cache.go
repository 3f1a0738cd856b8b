// Package cache keeps values that are costly to load for as long as they are in use.
package cache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

// Cache forgets a value that nobody has asked for during an idle period.
type Cache[K comparable, V any] struct {
	// values is untyped, since each instantiation of otter adds over 300 KB to the binary.
	values *otter.Cache[any, any]
}

// New returns an empty cache.
func New[K comparable, V any](idle time.Duration) *Cache[K, V] {
	return with[K, V](idle, otter.Options[any, any]{})
}

// NewBounded returns a cache that also forgets the values least in use, once all take more than maxBytes.
func NewBounded[K comparable, V any](idle time.Duration, maxBytes uint64, bytes func(V) int) *Cache[K, V] {
	return with[K, V](idle, otter.Options[any, any]{MaximumWeight: maxBytes, Weigher: func(_, v any) uint32 { return uint32(bytes(v.(V))) }})
}

func with[K comparable, V any](idle time.Duration, options otter.Options[any, any]) *Cache[K, V] {
	options.ExpiryCalculator, options.Logger = otter.ExpiryAccessing[any, any](idle), &otter.NoopLogger{}
	return &Cache[K, V]{otter.Must(&options)}
}

// Get returns the key's value, and loads it if need be. Calls that overlap share one load and its
// error, unless the context of the call that loads has ended: then the next one loads again. A load that
// fails leaves nothing behind.
func (c *Cache[K, V]) Get(ctx context.Context, key K, load func() (V, error)) (V, error) {
	value, err := c.values.Get(ctx, key, otter.LoaderFunc[any, any](func(context.Context, any) (any, error) { return load() }))
	typed, _ := value.(V) // There is none with an error.
	return typed, err
}
