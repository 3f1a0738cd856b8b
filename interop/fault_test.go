package interop

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/interop/internal/adapter"
	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/fault"
	"github.com/evidex-protocol/evidex/interop/internal/generate"
	"github.com/evidex-protocol/evidex/interop/internal/play"
)

// reference starts the reference server for the length of a test.
func reference(t *testing.T) (Target, *play.Target) {
	t.Helper()
	target, stop, err := StartReference(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	r, err := dial(target)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.conn.Close() })
	met, err := r.meet(t.Context(), patience)
	if err != nil {
		t.Fatal(err)
	}
	return target, met
}

// askGoClient is the Go client's adapter, within this process.
func askGoClient(ctx context.Context, request any) (reply any, err error) {
	line, err := json.Marshal(request)
	if err == nil {
		line, err = adapter.Answer(ctx, line)
	}
	if err == nil {
		err = json.Unmarshal(line, &reply)
	}
	return reply, err
}

// withFault returns the target with the fault wrapped around its server or its client.
func withFault(t *testing.T, target play.Target, f fault.Fault) (*play.Target, catalog.Role) {
	if f.Server != nil {
		backend := fault.Backend{Serve: target.Server, Owner: target.Tokens["alice"], Restarted: new(atomic.Bool)}
		target.Server = f.Server(backend)
		target.Restart = func(context.Context) error { backend.Restarted.Store(true); return nil }
		return &target, catalog.Server
	}
	greeting, err := askGoClient(t.Context(), map[string]string{"op": "hello"})
	if err != nil {
		t.Fatal(err)
	}
	return behindAdapter(target, greeting, f.Client(askGoClient)), catalog.Client
}

// TestEachFaultIsCaught also shows that it is caught for the right reason: by a case that cites the
// requirement broken, that the same target passes without the fault, and that did not just time out.
func TestEachFaultIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("it repeats cases that the other tests run")
	}
	cases, err := generate.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	_, correct := reference(t)
	run := func(t *testing.T, k catalog.Case, target *play.Target) error {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		err := play.Run(ctx, cases, k, target)
		if ctx.Err() != nil {
			t.Fatalf("%s ran out of time", k.Name)
		}
		return err
	}
	for _, f := range fault.All() {
		t.Run(f.Name, func(t *testing.T) {
			for _, id := range f.Breaks {
				caught := slices.ContainsFunc(cases.Cases, func(k catalog.Case) bool {
					if !slices.Contains(k.Requires, id) {
						return false
					}
					faulty, role := withFault(t, *correct, f)
					if k.Role != role {
						return false
					}
					failure, failed := errors.AsType[*play.Failure](run(t, k, faulty))
					if failed {
						t.Logf("%s: %s: %.200s", id, k.Name, failure)
						control, _ := withFault(t, *correct, f.Harmless())
						if err := run(t, k, control); err != nil {
							t.Fatalf("%s fails without the fault too: %v", k.Name, err)
						}
					}
					return failed
				})
				if !caught {
					t.Errorf("every case that cites %s passes", id)
				}
			}
		})
	}
}
