package textrule

import (
	"sync"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// PlainCheck returns the rule without its shortcuts: it tries every clause at every place, and remembers
// nothing of earlier observations. It is not safe for concurrent use.
func PlainCheck() (Rule, error) {
	g, err := Load([]byte(Data))
	if err != nil {
		return nil, err
	}
	g.index = index{always: 1<<len(g.clauses) - 1, needs: make([][]class, len(g.clauses))}
	return func(o *pb.Observation) (Override, bool) {
		g.pool = sync.Pool{}
		return g.Check(o)
	}, nil
}
