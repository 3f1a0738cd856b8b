package report

import (
	"errors"
	"iter"
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// errNoSlots is the error of whatever needs more of a run than its report.
var errNoSlots = errors.New("this needs each trial's result, so the run must answer a suite, and you must be able to read both")

// A slot is a result with the entry that fills it, which is empty if none does.
type slot struct {
	score.Result
	entry submission.Judged
}

func (r *Run) hasSlots() bool { return r.Suite != nil && r.Scorer != nil }

func (r *Run) slots() iter.Seq[slot] {
	return func(yield func(slot) bool) {
		for result := range r.Scorer.Results() {
			if !yield(slot{result, r.Entries.at(result.Index)}) {
				return
			}
		}
	}
}

func (s *slot) verdict() string {
	if s.Index == 0 {
		return "open"
	}
	return plainjson.EnumName(s.Verdict)
}

func (s *slot) differences() []difference {
	return differences(s.Expected, s.entry.Record.GetObservation())
}

// sent returns what a submission held, as UTF-8.
func sent(j submission.Judged) string {
	s := j.Restore()
	switch o := s.GetObservation(); {
	case o == nil:
		return validText(string(s.GetAnswer().GetText()) + string(s.GetObservationJson()) + s.GetFailure().GetMessage())
	case j.Fills() || observation.CheckForm(o) == nil:
		return plain(o)
	default:
		return o.String() // Plain JSON cannot spell every invalid observation.
	}
}

// objection says why a submission was rejected or malformed, or had its explanation set aside.
func objection(j submission.Judged) string {
	r := j.Text.GetRejection()
	parts := []string{j.Record.GetReason(), r.GetField(), r.GetMessage()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func plain(o *pb.Observation) string {
	if o == nil {
		return ""
	}
	return string(observation.AppendJSON(nil, o))
}

// references holds the perfect answer to each expectation, which many slots share.
type references map[*oracle.Expectation]string

func (r references) of(e *oracle.Expectation) string {
	if _, known := r[e]; !known {
		r[e] = plain(e.Observation())
	}
	return r[e]
}
