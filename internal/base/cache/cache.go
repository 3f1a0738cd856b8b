// Package cache keeps values that are costly to load for as long as they are in use.
package cache

import (
	"sync"
	"time"
)

// Cache forgets a value that nobody has asked for during one idle period, at the latest after two.
type Cache[K comparable, V any] struct {
	idle time.Duration

	mu    sync.Mutex
	items map[K]*item[V]
}

type item[V any] struct {
	used bool // guarded by the cache's lock

	mu     sync.Mutex
	loaded bool
	value  V
}

// New returns an empty cache.
func New[K comparable, V any](idle time.Duration) *Cache[K, V] {
	return &Cache[K, V]{idle: idle, items: map[K]*item[V]{}}
}

// Get returns the key's value, and loads it if need be. Loads of one key never overlap, and a load
// that fails leaves nothing behind.
func (c *Cache[K, V]) Get(key K, load func() (V, error)) (V, error) {
	c.mu.Lock()
	it := c.items[key]
	if it == nil {
		it = new(item[V])
		c.items[key] = it
	}
	it.used = true
	c.mu.Unlock()

	it.mu.Lock()
	defer it.mu.Unlock()
	if !it.loaded {
		value, err := load()
		if err != nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.forget(key, it)
			return value, err
		}
		it.value, it.loaded = value, true
		c.expire(key, it)
	}
	return it.value, nil
}

func (c *Cache[K, V]) expire(key K, it *item[V]) {
	time.AfterFunc(c.idle, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if !it.used {
			c.forget(key, it)
			return
		}
		it.used = false
		c.expire(key, it)
	})
}

func (c *Cache[K, V]) forget(key K, it *item[V]) {
	if c.items[key] == it {
		delete(c.items, key)
	}
}
