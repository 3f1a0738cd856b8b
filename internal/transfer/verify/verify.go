// Package verify checks a run that someone else recorded. It takes nothing on trust: each entry is
// hashed into the tree, each submission is judged again from its text, and the report is recomputed.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/parallel"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

var (
	// ErrAltered means that the entries are not those that the checkpoint covers.
	ErrAltered = errors.New("the entries are not those that were signed")
	// ErrOtherRoot is the ErrAltered of entries that are all there, and each in order.
	ErrOtherRoot = fmt.Errorf("%w: they give another root", ErrAltered)
)

// Options may be left zero.
type Options struct {
	// Audited is the number of first entries that were judged again before, and need not be now.
	Audited uint64
	// Earlier asks for the root of the run's first this many entries.
	Earlier uint64
	// Inspect is shown each submission, in order.
	Inspect func(index uint64, j submission.Judged)
}

// Result describes entries that match their checkpoint. At most one of Fault and Unchecked is set,
// and Report exactly when neither is.
type Result struct {
	Declaration *pb.RunDeclaration
	Sealed      bool
	// Withheld counts the submissions that came without their text.
	Withheld uint64
	// EarlierRoot is the root that Options.Earlier asks for, if the run reaches that size.
	EarlierRoot checkpoint.Hash

	// Fault is the first thing on record that the protocol does not allow, such as a wrong verdict.
	Fault error
	// Unchecked says why this release cannot judge the run.
	Unchecked error
	Report    *pb.Report
}

// Run audits all of a run's entries against its checkpoint and its suite, which is nil if it has none.
// The error wraps ErrAltered, or is the sequence's or the context's.
func Run(ctx context.Context, head checkpoint.Checkpoint, s *suite.Suite, entries iter.Seq2[*pb.LogEntry, error], options Options) (*Result, error) {
	a := &auditor{Options: options, head: head, suite: s}
	// Entry 0 says how to judge the others, so it is taken before any work on them begins.
	rest := func(yield func(*pb.LogEntry, error) bool) {
		next := uint64(0)
		for stored, err := range entries {
			switch {
			case err != nil:
			case stored.GetIndex() != next || next == head.Size:
				err = fmt.Errorf("%w: entry %d stands in place %d of %d", ErrAltered, stored.GetIndex(), next, head.Size)
			case next == 0:
				err = a.begin(stored)
			}
			if next++; (next > 1 || err != nil) && (!yield(stored, err) || err != nil) {
				return
			}
		}
	}
	size := func(e *pb.LogEntry) int { return len(e.GetLeaf()) + len(e.GetText()) }
	for e, err := range parallel.Map(rest, size, a.examine) {
		if err == nil {
			err = cmp.Or(ctx.Err(), a.take(e))
		}
		if err != nil {
			return nil, err
		}
	}
	if a.tree.Size() != head.Size || head.Size == 0 {
		return nil, fmt.Errorf("%w: there are %d of %d", ErrAltered, a.tree.Size(), head.Size)
	}
	if a.tree.Root() != head.Root {
		return nil, ErrOtherRoot
	}
	if a.Fault == nil && a.Unchecked == nil {
		a.Report = a.replay.scorer.Report()
	}
	return &a.Result, nil
}

type auditor struct {
	Options
	Result
	head   checkpoint.Checkpoint
	suite  *suite.Suite
	tree   checkpoint.Tree
	replay *replay // nil if the run cannot be judged
}

var runID = regexp.MustCompile(`^[A-Za-z0-9_-]{16,64}$`)

func (a *auditor) begin(stored *pb.LogEntry) error {
	entry, _, err := submission.CheckEntry(stored, 0)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrAltered, err)
	}
	a.Declaration = entry.GetDeclaration()
	if d := a.Declaration; d.GetOrigin() != a.head.Origin || !runID.MatchString(d.GetRunId()) || checkpoint.RunID(a.head.Origin) != d.GetRunId() {
		return fmt.Errorf("%w: entry 0 does not declare the checkpoint's run", ErrAltered)
	}
	var digest string
	if a.suite != nil {
		digest = a.suite.Digest()
	}
	if digest != a.Declaration.GetSuite().GetDigest() {
		return fmt.Errorf("%w: the suite is not the one that the run declares", ErrAltered)
	}
	a.add(checkpoint.LeafHash(stored.GetLeaf()))
	if a.replay, err = newReplay(a.suite, a.Declaration); errors.Is(err, runkind.ErrUnsupported) {
		a.Unchecked = err
	} else {
		a.Fault = err
	}
	return nil
}

func (a *auditor) add(leaf checkpoint.Hash) {
	if a.tree.Add(leaf); a.tree.Size() == a.Earlier {
		a.EarlierRoot = a.tree.Root()
	}
}

// examined is an entry with all that can be known of it without the entries before it.
type examined struct {
	hash    checkpoint.Hash
	entry   *pb.Entry
	judged  submission.Judged
	altered error
	review  review
}

func (a *auditor) examine(stored *pb.LogEntry) examined {
	e := examined{hash: checkpoint.LeafHash(stored.GetLeaf())}
	e.entry, e.judged, e.altered = submission.CheckEntry(stored, stored.GetIndex())
	if a.replay != nil && e.judged.Record != nil {
		e.review = a.replay.review(e.judged, stored.GetIndex() >= a.Audited)
	}
	return e
}

func (a *auditor) take(e *examined) error {
	if e.altered != nil {
		return fmt.Errorf("%w: %w", ErrAltered, e.altered)
	}
	index := a.tree.Size()
	a.add(e.hash)
	if e.judged.Record != nil {
		if e.judged.Text == nil {
			a.Withheld++
		}
		if a.Inspect != nil {
			a.Inspect(index, e.judged)
		}
	}
	if a.Fault == nil && a.Unchecked == nil {
		if err := a.replay.follow(e, a.Sealed); err != nil {
			a.Fault = fmt.Errorf("entry %d %w", index, err)
		}
	}
	a.Sealed = e.entry.GetSeal() != nil
	return nil
}
