package interop

import (
	"context"
	"errors"
	"fmt"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/interop/internal/process"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// TestClient starts an adapter under the contract in docs/conformance.md, and tests the client or
// validator behind it. Its calls go to a reference server that is made to misbehave.
func TestClient(ctx context.Context, command []string, options Options) (*Report, error) {
	if len(command) == 0 {
		return nil, errors.New("there is no command to start the adapter with")
	}
	s, err := newSuite(catalog.Client, options)
	if err != nil {
		return nil, err
	}
	adapter := &process.Adapter{Command: command}
	defer adapter.Stop()
	return s.testAdapter(ctx, adapter.Ask)
}

// testAdapter tests whatever ask puts requests to.
func (s *suite) testAdapter(ctx context.Context, ask func(context.Context, any) (any, error)) (*Report, error) {
	hello := func(ctx context.Context) (any, error) {
		ctx, cancel := context.WithTimeout(ctx, s.StartTimeout)
		defer cancel()
		return ask(ctx, tree.Map{"op": "hello"})
	}
	greeting, err := hello(ctx)
	if err != nil {
		return nil, err
	}
	if tree.Get(greeting, "features.0") == nil {
		return nil, fmt.Errorf("the adapter's reply to hello names no features: %s", tree.Show(greeting))
	}

	target, stop, err := meetReference(ctx, s.StartTimeout)
	if err != nil {
		return nil, err
	}
	defer stop()

	s.Parallel = 1
	name, _ := tree.Get(greeting, "name").(string)
	return s.test(ctx, name, greeting, behindAdapter(*target, greeting, ask), func(ctx context.Context) error {
		_, err := hello(ctx)
		return err
	})
}

// behindAdapter returns a server's target as that of an adapter which calls it.
func behindAdapter(target play.Target, greeting any, ask func(context.Context, any) (any, error)) *play.Target {
	features, _ := tree.Get(greeting, "features").([]any)
	target.Claims, target.Versions = nil, tree.Get(greeting, "versions")
	for _, feature := range features {
		target.Claims = append(target.Claims, fmt.Sprint(feature))
	}
	target.Ask = func(ctx context.Context, request any) (any, error) {
		reply, err := ask(ctx, request)
		fillDefaults(reply)
		return reply, err
	}
	return &target
}

// fillDefaults puts back the members that a reply may leave out for being empty, zero or false.
func fillDefaults(reply any) {
	fill := func(v any, defaults tree.Map) {
		if object, ok := v.(tree.Map); ok {
			for name, value := range defaults {
				if object[name] == nil {
					object[name] = value
				}
			}
		}
	}
	fill(reply, tree.Map{"field": ""})
	fill(tree.Get(reply, "span"), tree.Map{"start": 0.0})
	results, _ := tree.Get(reply, "results").([]any)
	for _, result := range results {
		fill(result, tree.Map{"duplicate": false, "field": "", "reason": "", "scoring_digest": ""})
	}
}
