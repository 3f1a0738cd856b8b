package cache

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAValueIsKeptWhileItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, loads := New[string, int](time.Minute), 0
		if _, err := c.Get("k", func() (int, error) { return 0, errors.New("failed") }); err == nil {
			t.Error("a failed load succeeded")
		}
		for _, step := range []struct {
			after time.Duration
			want  int
		}{{0, 1}, {50 * time.Second, 1}, {50 * time.Second, 1}, {50 * time.Second, 1}, {121 * time.Second, 2}} {
			time.Sleep(step.after)
			if got, _ := c.Get("k", func() (int, error) { loads++; return loads, nil }); got != step.want {
				t.Errorf("after %s: load %d, want %d", step.after, got, step.want)
			}
		}
	})
}
