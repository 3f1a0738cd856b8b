package convert

import (
	"cmp"
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// unnamedEditor is the source of an edit whose author the log does not give.
const unnamedEditor = "unnamed_editor"

// A cell is the invariant of one score, with what its sample's labels and flags say of it.
type cell struct {
	*pb.Invariant
	// cause is set exactly if it is unknown.
	cause results.Cause
	// abstained lists those of several graders that gave no verdict.
	abstained        []string
	edited, disputed bool
}

func (r *Run) cell(score results.Score) cell {
	planned := r.scores[score.Name]
	c := cell{Invariant: &pb.Invariant{Id: planned.ID}}
	verdicts := holdable(score.Verdicts, r.tool)
	if edits := holdable(score.Edits, unnamedEditor); len(edits) > 0 {
		last := len(edits) - 1
		c.edited = true
		c.take(edits[last], r.tool)
		for _, earlier := range append(verdicts, edits[:last]...) {
			if !observation.EqualValues(earlier.Value, c.GetValue()) {
				c.claim(earlier.Grader, earlier.Value)
			}
		}
	} else if len(verdicts) == 1 && len(planned.GetGraders()) < 2 {
		c.take(verdicts[0], r.tool)
	} else {
		c.weigh(verdicts, score.Authority, planned.GetScale())
	}
	return c
}

// holdable returns the verdicts with their graders as identifiers, and without any value that an
// observation cannot hold.
func holdable(verdicts []results.Verdict, unnamed string) []results.Verdict {
	verdicts = slices.Clone(verdicts)
	for i := range verdicts {
		v := &verdicts[i]
		if v.Grader != "" {
			v.Grader = graded.Escape(v.Grader)
		}
		v.Grader = cmp.Or(v.Grader, unnamed)
		if v.Value != nil && !observation.IsValue(v.Value) {
			v.Value, v.Cause = nil, results.Unreadable
		}
		if v.Value == nil {
			v.Cause = cmp.Or(v.Cause, results.Unscored)
		}
	}
	return verdicts
}

// take makes one verdict the cell's. What the tool wrote in place of a value stays as its claim, from
// which anyone can recompute the tool's own figure.
func (c *cell) take(v results.Verdict, tool string) {
	c.AuthoritySource = &v.Grader
	if v.Value != nil {
		c.EpistemicStatus, c.Value, c.Provenance = pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN, v.Value, []string{v.Grader}
		return
	}
	c.EpistemicStatus, c.cause = pb.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN, v.Cause
	if observation.IsValue(v.Written) {
		c.claim(tool, v.Written)
	}
}

// weigh settles several graders' verdicts: by their agreement or by the authority, never by a majority.
func (c *cell) weigh(verdicts []results.Verdict, authority string, scale *pb.Scale) {
	var given, binding []results.Verdict
	for _, v := range verdicts {
		switch {
		case v.Value == nil:
			c.abstained = appendNew(c.abstained, v.Grader)
			continue
		case authority != "" && v.Grader == graded.Escape(authority):
			binding, c.AuthoritySource = append(binding, v), &v.Grader
		}
		given = append(given, v)
	}
	if len(given) == 0 {
		c.EpistemicStatus, c.cause = pb.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN, verdicts[0].Cause
		return
	}
	if binding == nil {
		binding = given
	}
	first := graded.CategoryOf(binding[0].Value, scale)
	differs := func(v results.Verdict) bool { return graded.CategoryOf(v.Value, scale) != first }
	c.disputed = slices.ContainsFunc(given, differs)
	if c.EpistemicStatus = pb.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING; !slices.ContainsFunc(binding, differs) {
		c.EpistemicStatus, c.Value = pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN, binding[0].Value
	}
	for _, v := range given {
		if c.Value == nil || differs(v) {
			c.claim(v.Grader, v.Value)
		} else {
			c.Provenance = appendNew(c.Provenance, v.Grader)
		}
	}
}

func (c *cell) claim(source string, value *pb.Value) {
	same := func(other *pb.Claim) bool {
		return other.GetSource() == source && observation.EqualValues(other.GetValue(), value)
	}
	if value != nil && !slices.ContainsFunc(c.ContraryClaims, same) {
		c.ContraryClaims = append(c.ContraryClaims, &pb.Claim{Source: source, Value: value})
	}
}

func appendNew(set []string, member string) []string {
	if slices.Contains(set, member) {
		return set
	}
	return append(set, member)
}
