package convert

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/graded"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

func (r *Run) submission(sample *results.Sample) *pb.Submission {
	o := &pb.Observation{ScenarioId: graded.Escape(sample.ID), Decision: decision(sample.Passed)}
	cells := make([]cell, len(sample.Scores))
	for i, score := range sample.Scores {
		cells[i] = r.cell(score)
		o.Invariants = append(o.Invariants, cells[i].Invariant)
	}
	o.ContradictionState = observation.Contradiction(slices.ContainsFunc(cells, func(c cell) bool { return c.disputed }))
	o.InsufficiencyState = observation.Insufficiency(slices.ContainsFunc(cells, func(c cell) bool { return c.cause != "" }))
	if text := r.explanation(sample.Scores); text != "" {
		o.Explanation = &text
	}
	return &pb.Submission{
		Target:  &pb.Submission_Key{Key: fmt.Sprintf("%s#%d", o.GetScenarioId(), sample.Epoch)},
		Labels:  labels(sample, o.GetScenarioId(), cells),
		Content: &pb.Submission_Observation{Observation: o},
	}
}

func decision(passed *bool) string {
	switch {
	case passed == nil:
		return "none"
	case *passed:
		return "pass"
	}
	return "fail"
}

// explanation joins a sample's rationales. Each stands under a heading, unless there can only be one.
func (r *Run) explanation(scores []results.Score) string {
	var parts []string
	for _, score := range scores {
		verdicts := slices.Concat(score.Verdicts, score.Edits)
		for _, v := range verdicts {
			if strings.TrimSpace(v.Rationale) == "" {
				continue
			}
			var heading []string
			if len(r.scores) > 1 {
				heading = append(heading, score.Name)
			}
			if v.Grader != "" && (len(verdicts) > 1 || len(r.scores[score.Name].GetGraders()) > 1) {
				heading = append(heading, v.Grader)
			}
			parts = append(parts, graded.Headed(heading, v.Rationale))
		}
	}
	return validText(strings.Join(parts, "\n\n"))
}

func labels(sample *results.Sample, id string, cells []cell) map[string]string {
	labels := map[string]string{graded.LabelEpoch: strconv.FormatUint(uint64(sample.Epoch), 10)}
	if graded.Unescape(id) != sample.ID && len(sample.ID) <= submission.MaxLabelValueBytes && utf8.ValidString(sample.ID) {
		labels[graded.LabelSample] = sample.ID
	}
	for name, digest := range map[string]results.Digest{graded.LabelInput: sample.Input, graded.LabelTarget: sample.Target, graded.LabelOutput: sample.Output} {
		if digest != (results.Digest{}) {
			labels[name] = hex.EncodeToString(digest[:])
		}
	}
	var edited []string
	for _, c := range cells {
		if c.edited {
			edited = append(edited, c.GetId())
		}
	}
	if list := strings.Join(edited, " "); len(list) > submission.MaxLabelValueBytes {
		labels[graded.LabelEdited] = graded.AllEdited
	} else if list != "" {
		labels[graded.LabelEdited] = list
	}
	addCauses(labels, cells)
	for _, c := range cells {
		if list := strings.Join(c.abstained, " "); list != "" && len(list) <= submission.MaxLabelValueBytes && len(labels) < submission.MaxLabels {
			labels[graded.LabelAbstained+"."+c.GetId()] = list
		}
	}
	return labels
}

// addCauses states the most frequent cause once, and each other for its invariant. Where the labels have no
// room for all of those it leaves the first out, since no cause is better than a wrong one.
func addCauses(labels map[string]string, cells []cell) {
	times := map[results.Cause]int{}
	for _, c := range cells {
		if c.cause != "" {
			times[c.cause]++
		}
	}
	if len(times) == 0 {
		return
	}
	usual := slices.MaxFunc(slices.Sorted(maps.Keys(times)), func(a, b results.Cause) int { return cmp.Compare(times[a], times[b]) })
	for _, c := range cells {
		if c.cause == "" || c.cause == usual {
			continue
		}
		if len(labels) == submission.MaxLabels-1 {
			return
		}
		labels[graded.LabelCause+"."+c.GetId()] = string(c.cause)
	}
	labels[graded.LabelCause] = string(usual)
}
