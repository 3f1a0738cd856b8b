// Package explore finds where a server differs from the reference, in what the protocol does not
// leave open, and cuts the calls that show it down to a case.
package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/play"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// A Pair is two servers with the same principals.
type Pair struct {
	Reference, Target *play.Target
	// Timeout bounds one sequence on one server.
	Timeout time.Duration
	// Outcomes counts the statuses, verdicts and reasons that were compared.
	Outcomes map[string]int
}

// A Difference is a sequence of calls, on whose last the servers differ.
type Difference struct {
	// Steps wants what the reference does, so the reference passes it as a case and the target fails.
	Steps []catalog.Step
	// Problems says how the target's last reply departs from that.
	Problems []string
}

// Compare sends both servers the steps, and returns their first difference, or nil.
func (p *Pair) Compare(ctx context.Context, steps []catalog.Step) *Difference {
	unique := play.UniqueName()
	record := func(target *play.Target) []play.Reply {
		ctx, cancel := context.WithTimeout(ctx, p.Timeout)
		defer cancel()
		return scrub(steps, play.Record(ctx, steps, target, unique), target)
	}
	done := make(chan []play.Reply)
	go func() { done <- record(p.Target) }()
	wanted, got := record(p.Reference), <-done
	var kept []catalog.Step
	for i, step := range steps {
		want, has := wanted[i], got[i]
		if !want.Sent {
			continue
		}
		p.count(step, want)
		if want.Status != nil {
			step.Error = statusOf(want)
		}
		var problems []string
		switch {
		case len(has.Problems) > 0:
			problems = has.Problems
		case want.Status != nil && has.Status != nil && eitherMayComeFirst(want.Status, has.Status):
			step.Error, step.MayFail = nil, true
		case statusOf(want) != statusOf(has):
			problems = []string{fmt.Sprintf("wanted %q, got %q", statusOf(want), statusOf(has))}
		case want.Status == nil:
			step.Want, problems = differing("", want.Response, has.Response)
		}
		if kept = append(kept, step); problems != nil {
			return &Difference{kept, problems}
		}
	}
	return nil
}

func statusOf(r play.Reply) string {
	if r.Status == nil {
		return "OK"
	}
	reason, _ := r.Status["reason"].(string)
	return strings.TrimSpace(fmt.Sprint(r.Status["code"], " ", reason))
}

// eitherMayComeFirst reports whether two refusals differ only as they may when a request has both causes.
func eitherMayComeFirst(a, b tree.Map) bool {
	codes := []any{a["code"], b["code"]}
	return a["reason"] != nil && b["reason"] != nil && a["reason"] != b["reason"] && !slices.Contains(codes, "UNAUTHENTICATED") &&
		(!slices.Contains(codes, "NOT_FOUND") || slices.Contains(codes, "INVALID_ARGUMENT"))
}

func (p *Pair) count(step catalog.Step, r play.Reply) {
	p.Outcomes[step.Call+" "+statusOf(r)]++
	results, _ := tree.Get(r.Response, "results").([]any)
	for _, result := range results {
		verdict, _ := tree.Get(result, "verdict").(string)
		reason, _ := tree.Get(result, "rejection.reason").(string)
		if tree.Get(result, "duplicate") == true {
			verdict, reason = "duplicate", ""
		}
		if outcome := strings.TrimSpace(verdict + " " + reason); outcome != "" {
			p.Outcomes[outcome]++
		}
	}
}

// Shrink takes calls, and items of batches, out of a difference until the servers agree without any one more.
func (p *Pair) Shrink(ctx context.Context, d *Difference) *Difference {
	try := func(steps []catalog.Step) bool {
		for i := range steps {
			steps[i].Want, steps[i].Error, steps[i].MayFail = nil, nil, false
		}
		smaller := p.Compare(ctx, steps)
		if smaller == nil || ctx.Err() != nil {
			return false
		}
		d = smaller
		return true
	}
	for before := (*Difference)(nil); before != d; {
		before = d
		cut(func() int { return len(d.Steps) - 1 }, func(from, to int) bool { return try(slices.Delete(slices.Clone(d.Steps), from, to)) })
		for i := 0; i < len(d.Steps); i++ {
			for _, field := range []string{"items", "submissions"} {
				batch := func() (items []any) {
					if i < len(d.Steps) {
						items, _ = tree.Get(d.Steps[i].Request, field).([]any)
					}
					return items
				}
				cut(func() int { return len(batch()) }, func(from, to int) bool {
					steps, request := slices.Clone(d.Steps), tree.Clone(d.Steps[i].Request).(tree.Map)
					request[field], steps[i].Request = slices.Delete(slices.Clone(batch()), from, to), request
					return to-from < len(batch()) && try(steps)
				})
			}
		}
	}
	return d
}

// cut tries to remove ever shorter ranges of a list, whose length changes as it succeeds.
func cut(length func() int, remove func(from, to int) bool) {
	for size := (length() + 1) / 2; size > 0; size /= 2 {
		for from := 0; from < length(); {
			if !remove(from, min(from+size, length())) {
				from += size
			}
		}
	}
}
