package play

import (
	"context"
	"fmt"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// A Check tests what a pattern cannot, such as a signature. It returns a result for the step to
// match, and what the target got wrong.
type Check func(ctx context.Context, p *Player, with tree.Map) (result any, problems []string, err error)

// checks holds the checks by name. Each is added by an init function beside it.
var checks = map[string]Check{}

func (p *Player) check(ctx context.Context, step catalog.Step) (outcome, error) {
	check := checks[step.Check]
	if check == nil {
		return outcome{}, fmt.Errorf("no check is named %s", step.Check)
	}
	with, err := p.arguments(step)
	if err != nil {
		return outcome{}, err
	}
	result, problems, err := check(ctx, p, with)
	return outcome{request: with, result: result, problems: problems}, err
}
