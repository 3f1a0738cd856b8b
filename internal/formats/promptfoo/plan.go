package promptfoo

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/results"
)

// A head is what a file states about a column.
type head struct {
	prompt
	Provider provider `json:"provider"`
	Metrics  metrics  `json:"metrics"`
}

// metrics has sums, not means.
type metrics struct {
	Passed  uint32                    `json:"testPassCount"`
	Failed  uint32                    `json:"testFailCount"`
	Errors  uint32                    `json:"testErrorCount"`
	Score   jsontext.Value            `json:"score"`
	Named   map[string]jsontext.Value `json:"namedScores"`
	Counts  map[string]float64        `json:"namedScoresCount"`
	Weights map[string]float64        `json:"namedScoreWeights"`
}

func (m metrics) rows() uint64 { return uint64(m.Passed) + uint64(m.Failed) + uint64(m.Errors) }

// stats are about all columns together.
type stats struct {
	Passed uint32 `json:"successes"`
	Failed uint32 `json:"failures"`
	Errors uint32 `json:"errors"`
}

// system has the prompt's digest, since its text stays in the lab's log.
func (c *column) system() *pb.System {
	digest := results.DigestOf(c.prompt)
	system := &pb.System{Model: c.provider.name(), Settings: map[string]string{"prompt_sha256": hex.EncodeToString(digest[:])}}
	if c.index >= 0 {
		system.Settings["prompt_index"] = strconv.Itoa(c.index)
	}
	if c.provider.id != system.GetModel() {
		system.Settings["provider"] = c.provider.id
	}
	return system
}

// warnings tell of what is stated about several columns, or about one without rows, and so is in no run.
func (e *eval) warnings(file string) (warnings []string) {
	var passed uint32
	for i := range e.heads {
		passed += e.heads[i].Metrics.Passed
		if e.heads[i].Metrics.rows() > 0 && !slices.ContainsFunc(e.columns, func(c *column) bool { return c.index == i }) {
			warnings = append(warnings, fmt.Sprintf("%s: prompt %d has figures but no rows, and gets no run", file, i))
		}
	}
	if e.stats != nil && e.heads != nil && e.stats.Passed != passed {
		warnings = append(warnings, fmt.Sprintf("%s: its stats give %d successes, but its prompts' figures add up to %d", file, e.stats.Passed, passed))
	}
	return warnings
}

func (e *eval) plan(c *column, places map[repeat]place, epochs uint32, sum string) *pb.GradedPlan {
	var stated metrics
	if c.head != nil {
		stated = c.head.Metrics
	}
	if s := e.stats; stated.rows() == 0 && s != nil && len(e.columns) == 1 && len(e.heads) < 2 {
		stated = metrics{Passed: s.Passed, Failed: s.Failed, Errors: s.Errors}
	}
	present, covered := c.covered(places)
	plan := &pb.GradedPlan{
		Task: e.description, Samples: present, Epochs: epochs,
		Source: &pb.GradedSource{Tool: "promptfoo", Version: e.metadata.Version, Sha256: []string{sum}},
	}
	// No count is planned, but the figures say how many rows there were.
	rows, held := stated.rows(), uint64(len(c.rows))
	if counted := uint32(min((rows+uint64(epochs)-1)/uint64(epochs), 1<<31)); counted > present || rows > 0 && rows < held {
		plan.Samples = counted
	}
	scales := map[string]*pb.Scale{}
	for _, seen := range c.Scores {
		score := &pb.PlannedScore{Name: seen.Name, Scale: seen.Scale(nil, true)}
		if n := covered[seen.Name]; strings.HasPrefix(seen.Name, namedPrefix) && n < present {
			score.Samples = plan.GetSamples() - min(present-n, plan.GetSamples()-1) // Any test that is missing may have had it.
		}
		plan.Scores, scales[seen.Name] = append(plan.Scores, score), score.GetScale()
	}
	// Rows come in no order, and each starts with success and score.
	slices.SortFunc(plan.Scores[2:], func(a, b *pb.PlannedScore) int { return cmp.Compare(a.GetName(), b.GetName()) })
	if rows == 0 {
		return plan
	}

	rule := func(errors pb.Treatment) *pb.CountingRule {
		return &pb.CountingRule{Errors: errors, Unscored: pb.Treatment_TREATMENT_AS_WRITTEN, OffScale: pb.Treatment_TREATMENT_LEFT_OUT, Reducer: pb.Reducer_REDUCER_NONE}
	}
	claim := func(score, name string, figure float64, rule *pb.CountingRule) {
		if rule != nil && rows == held && rows < uint64(plan.GetSamples())*uint64(epochs) { // It was interrupted between repeats.
			rule.Observations = uint64(c.Seen(score).Rows)
		}
		plan.Claims = append(plan.Claims, &pb.StatedFigure{Score: score, Name: name, Stated: figure, Rule: rule})
	}
	claim(successScore, "pass rate", float64(stated.Passed)/float64(rows), rule(pb.Treatment_TREATMENT_ZERO))
	if total, ok := results.NumberIn(stated.Score); ok {
		claim(overallScore, "mean", total/float64(rows), rule(pb.Treatment_TREATMENT_ZERO))
	}
	for _, name := range slices.Sorted(maps.Keys(stated.Named)) {
		total, ok := results.NumberIn(stated.Named[name])
		w, score := c.weights[name], namedPrefix+name
		divisor, weighed := stated.Weights[name]
		switch {
		case !ok:
		case scales[score] == nil: // No row has it, as with a derived metric.
			claim(score, "value", total/cmp.Or(divisor, stated.Counts[name], 1), nil)
		case !weighed && stated.Counts[name] == 0 && rows != held:
			claim(score, "sum", total, nil)
		case !weighed && stated.Counts[name] == 0:
			claim(score, "mean", total/float64(c.Seen(score).Rows), rule(pb.Treatment_TREATMENT_AS_WRITTEN))
		case weighed && divisor == 0:
		case w.varies || w.above <= 0 || w.below <= 0:
			claim(score, "weighted mean", total/cmp.Or(divisor, stated.Counts[name]), nil)
		default:
			r := rule(pb.Treatment_TREATMENT_AS_WRITTEN)
			if w.above != w.below {
				r.Factor = w.above / w.below
			}
			claim(score, "mean", total/cmp.Or(divisor, stated.Counts[name]), r)
		}
	}
	return plan
}
