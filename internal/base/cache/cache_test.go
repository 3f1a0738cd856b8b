package cache

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAValueIsKeptWhileItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, loads := New[string, int](time.Minute), 0
		defer c.values.StopAllGoroutines()
		if _, err := c.Get(t.Context(), "k", func() (int, error) { return 0, errors.New("failed") }); err == nil {
			t.Error("a failed load succeeded")
		}
		for _, step := range []struct {
			after time.Duration
			want  int
		}{{0, 1}, {50 * time.Second, 1}, {50 * time.Second, 1}, {50 * time.Second, 1}, {121 * time.Second, 2}} {
			time.Sleep(step.after)
			if got, _ := c.Get(t.Context(), "k", func() (int, error) { loads++; return loads, nil }); got != step.want {
				t.Errorf("after %s: load %d, want %d", step.after, got, step.want)
			}
		}
	})
}

func TestOneCallersCancellationDoesNotFailAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New[string, int](time.Minute)
		defer c.values.StopAllGoroutines()
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go func() {
			_, _ = c.Get(impatient, "k", func() (int, error) { <-impatient.Done(); return 0, impatient.Err() })
		}()
		synctest.Wait()
		if got, err := c.Get(t.Context(), "k", func() (int, error) { return 7, nil }); got != 7 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}
