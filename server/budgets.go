package server

import (
	"context"

	"github.com/evidex-protocol/evidex/internal/base/budget"
)

// budgets bound what all calls together take, and leave room for others whatever one principal does.
// A call draws on them in the order listed, so that no two calls can wait for each other.
type budgets struct {
	// uploads and downloads count the streams that carry a suite or a bundle, at their peer's pace.
	uploads, downloads *budget.Budget
	// arriving holds the bytes of large requests, until they are decoded.
	arriving *budget.Budget
	// light and bulky hold decoded requests, apart so that small calls never queue behind large ones.
	light, bulky *budget.Budget
	// replies holds responses, from before they are built until the peer has taken them.
	replies *budget.Budget
	// heavy counts the work whose memory grows with a suite or a run. That work never waits for a peer.
	heavy *budget.Budget
	// parsing holds the bytes of the large suites that are being parsed.
	parsing *budget.Budget
}

const (
	mib = 1 << 20
	// maxLightCost parts light requests from bulky ones. It is that of some 700 usual observations.
	maxLightCost = 4 * mib
	// maxCost is about what the most messages that a request may hold take.
	maxCost = 160 * mib
	// pageCost is a page as messages and as bytes.
	pageCost = 2 * maxPageBytes
	// replyCost is what any other method may load: a run, with a declaration of the largest size.
	replyCost = mib
	// freeBytes is a message so small that the limits on calls bound its memory.
	freeBytes = 4 << 10
	// smallSuiteBytes is a suite that is parsed without waiting behind large ones.
	smallSuiteBytes = 8 * mib
)

func newBudgets() budgets {
	return budgets{
		uploads:   budget.New(64, 8),
		downloads: budget.New(16, 4),
		arriving:  budget.New(144*mib, 48*mib),
		light:     budget.New(96*mib, 32*mib),
		bulky:     budget.New(maxCost+96*mib, 64*mib),
		replies:   budget.New(192*mib, 48*mib),
		heavy:     budget.New(4, 2),
		parsing:   budget.New(maxSuiteBytes, maxSuiteBytes/4),
	}
}

// reserve waits for the caller's turn at heavy work, and returns the function that ends it.
func (s *Server) reserve(ctx context.Context) (release func(), err error) {
	turn, err := s.budgets.heavy.Acquire(ctx, caller(ctx), 1)
	return turn.Release, err
}

// reserveSuite waits for the memory in which to parse a suite of this many bytes.
func (s *Server) reserveSuite(ctx context.Context, bytes int) (*budget.Lease, error) {
	if bytes <= smallSuiteBytes {
		return nil, nil
	}
	return s.budgets.parsing.Acquire(ctx, caller(ctx), bytes)
}

// reserveWithSuite is reserve for work that parses a suite of this many bytes, and keeps it to the end.
func (s *Server) reserveWithSuite(ctx context.Context, bytes int) (release func(), err error) {
	endTurn, err := s.reserve(ctx)
	if err != nil {
		return nil, err
	}
	memory, err := s.reserveSuite(ctx, bytes)
	if err != nil {
		endTurn()
		return nil, err
	}
	return func() {
		memory.Release()
		endTurn()
	}, nil
}
