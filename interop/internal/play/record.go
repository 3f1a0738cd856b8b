package play

import (
	"context"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// A Reply is what a call yielded.
type Reply struct {
	// Sent is false if the request refers to a result that is not there.
	Sent bool
	// Status is set if the call failed, and Response if it did not.
	Status   tree.Map
	Response any
	// Problems has what is wrong with a listing's pages.
	Problems []string
}

// Record makes the call of each step, whatever the earlier ones yielded. Cases know `unique` by that name.
func Record(ctx context.Context, steps []catalog.Step, target *Target, unique string) []Reply {
	scope := (&tree.Scope{Variables: tree.Map{"unique": unique}}).With(target.Variables)
	replies := make([]Reply, len(steps))
	for i, step := range steps {
		p := &Player{target: target, scope: scope, as: step.As}
		if o, err := p.call(ctx, step); err == nil {
			replies[i] = Reply{Sent: true, Status: o.status, Response: o.result, Problems: o.problems}
			scope.Variables[step.Save] = o.result
		}
	}
	return replies
}
