package interop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/explore"
	"github.com/evidex-protocol/evidex/interop/internal/generate"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// DefaultSequences is the number that zero stands for in ExploreOptions.
const DefaultSequences = 100

// ExploreOptions says which sequences of calls to send.
type ExploreOptions struct {
	// Seed is that of the first sequence. Each later one has the next, so it can be repeated alone.
	Seed      uint64
	Sequences int
	// Timeout bounds each sequence, and StartTimeout the wait for a command to be ready.
	Timeout, StartTimeout time.Duration
}

// Exploration is what came of comparing a server with the reference.
type Exploration struct {
	// Sequences is how many were sent, up to the first on which the servers differ.
	Sequences int `json:"sequences"`
	// Outcomes counts the statuses, verdicts and reasons that were compared.
	Outcomes map[string]int `json:"outcomes"`
	// Difference is nil if the servers agree.
	Difference *Difference `json:"difference,omitempty"`
}

// Difference is a sequence on which a server differs from the reference, cut down until they agree
// without any one more of its calls or of the items in its batches.
type Difference struct {
	Seed     uint64   `json:"seed"`
	Problems []string `json:"problems"`
	// Case is a case file that wants what the reference does.
	Case string `json:"case"`
}

// ExploreServer sends generated calls to a running server and to a reference server of its own, and
// compares their replies, at the exchange, ledger and scoring levels as far as the server claims them.
func ExploreServer(ctx context.Context, target Target, options ExploreOptions) (*Exploration, error) {
	r, err := dial(target)
	if err != nil {
		return nil, err
	}
	defer r.conn.Close()
	return options.explore(ctx, r)
}

// ExploreCommand does the same with a server that it starts and stops, as [TestCommand] does.
func ExploreCommand(ctx context.Context, command []string, options ExploreOptions) (*Exploration, error) {
	server, stop, err := launch(ctx, command, cmp.Or(options.StartTimeout, DefaultStartTimeout))
	if err != nil {
		return nil, err
	}
	defer stop()
	return options.explore(ctx, server.remote)
}

func (o ExploreOptions) explore(ctx context.Context, r *remote) (*Exploration, error) {
	if o.Sequences < 0 || o.Timeout < 0 {
		return nil, errors.New("the time-out and the number of sequences cannot be negative")
	}
	target, err := r.meet(ctx, probeTimeout)
	if err != nil {
		return nil, err
	}
	reference, stop, err := meetReference(ctx, probeTimeout)
	if err != nil {
		return nil, err
	}
	defer stop()
	if err := sameVersions(reference, target); err != nil {
		return nil, err
	}
	cases, err := generate.Catalog()
	if err != nil {
		return nil, err
	}
	sequences, err := generate.NewSequences(cases, target.Claims, play.Principals[:max(1, len(target.Tokens))])
	if err != nil {
		return nil, err
	}
	result := &Exploration{Outcomes: map[string]int{}}
	pair := explore.Pair{Reference: reference, Target: target, Timeout: cmp.Or(o.Timeout, DefaultTimeout), Outcomes: result.Outcomes}
	for result.Sequences < cmp.Or(o.Sequences, DefaultSequences) {
		seed := o.Seed + uint64(result.Sequences)
		found := pair.Compare(ctx, sequences.Draw(seed))
		if result.Sequences++; ctx.Err() != nil {
			return nil, ctx.Err()
		} else if found == nil {
			continue
		}
		// A server that has died differs on any call, which would hide the one that killed it.
		if _, err := r.capabilities(ctx, target.Tokens["alice"], probeTimeout); !unreachable(err) {
			pair.Outcomes = map[string]int{}
			found = pair.Shrink(ctx, found)
		}
		const maxProblems = 20
		result.Difference = &Difference{Seed: seed, Problems: found.Problems[:min(len(found.Problems), maxProblems)]}
		result.Difference.Case, err = found.Case(fmt.Sprint("explore/seed-", seed), highestLevel(target.Claims))
		return result, err
	}
	return result, nil
}

// sameVersions fails unless the target's algorithms, as far as its levels use them, are the reference's.
func sameVersions(reference, target *play.Target) error {
	versions := catalog.Versions{}
	for name, version := range reference.Versions.(tree.Map) {
		if name == "text_rule" || slices.Contains(target.Claims, "scoring") {
			versions[name] = int(version.(float64))
		}
	}
	if versions.Mismatch(target.Versions) != "" {
		return fmt.Errorf("the server has the versions %s and the reference %s, so their verdicts may differ; use the evidex that has the server's",
			tree.Show(target.Versions), tree.Show(reference.Versions))
	}
	return nil
}

func highestLevel(claims []string) string {
	for _, level := range []string{"scoring", "ledger"} {
		if slices.Contains(claims, level) {
			return level
		}
	}
	return "exchange"
}
