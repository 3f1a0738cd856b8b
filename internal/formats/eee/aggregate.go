package eee

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/results"
)

// An aggregate is a file of figures. It is empty where the samples have none beside them.
type aggregate struct {
	path, sum string

	Schema  string `json:"schema_version"`
	Library struct {
		Name string `json:"name"`
	} `json:"eval_library"`
	Source struct {
		Details map[string]jsontext.Value `json:"additional_details"`
	} `json:"source_metadata"`
	Model struct {
		ID string `json:"id"`
	} `json:"model_info"`
	Results []*result `json:"evaluation_results"`
	Samples struct {
		Path     string `json:"file_path"`
		Checksum string `json:"checksum"`
		Rows     int    `json:"total_rows"`
	} `json:"detailed_evaluation_results"`
}

// statedEpochs returns the epochs that our own export states, or 0.
func (a *aggregate) statedEpochs() uint32 {
	if a.Library.Name != "evidex" {
		return 0
	}
	epochs, _ := strconv.ParseUint(results.Text(a.Source.Details["epochs"]), 10, 20)
	return uint32(epochs)
}

// A result is one figure.
type result struct {
	// score is its name in the plan.
	score string

	ID     string `json:"evaluation_result_id"`
	Name   string `json:"evaluation_name"`
	Source struct {
		Samples uint32           `json:"samples_number"`
		IDs     []jsontext.Value `json:"sample_ids"`
	} `json:"source_data"`
	Metric struct {
		ID            string         `json:"metric_id"`
		Name          string         `json:"metric_name"`
		Unit          string         `json:"metric_unit"`
		LowerIsBetter bool           `json:"lower_is_better"`
		HasUnknown    bool           `json:"has_unknown_level"`
		Min           jsontext.Value `json:"min_score"`
		Max           jsontext.Value `json:"max_score"`
		Scoring       struct {
			Judges []struct {
				Model struct {
					ID string `json:"id"`
				} `json:"model_info"`
			} `json:"judges"`
		} `json:"llm_scoring"`
	} `json:"metric_config"`
	Figure struct {
		Score       jsontext.Value            `json:"score"`
		Details     map[string]jsontext.Value `json:"details"`
		Uncertainty struct {
			Samples uint32 `json:"num_samples"`
		} `json:"uncertainty"`
	} `json:"score_details"`
}

// taskOf takes from an evaluation's name the filter that lm-eval's converter adds, so that a task stays one run.
func taskOf(name, resultID string) string {
	if at := strings.LastIndex(resultID, ":"); at >= 0 {
		return strings.TrimSuffix(name, "/"+resultID[at+1:])
	}
	return name
}

func (r *result) metric() string { return cmp.Or(r.Metric.Name, r.Metric.ID, "score") }

func (r *result) grader() string {
	if judges := r.Metric.Scoring.Judges; len(judges) == 1 {
		return judges[0].Model.ID
	}
	return ""
}

// planned returns the number of samples that a result set out to cover, or 0. A list of ids comes first, since
// Inspect's converter gives the size of the whole dataset beside it.
func (r *result) planned() uint32 {
	return cmp.Or(uint32(len(r.Source.IDs)), r.Source.Samples, r.Figure.Uncertainty.Samples)
}

// scale returns the scale of a result's rows, and what their mean is multiplied by.
func (r *result) scale(seen *results.Survey) (scale *pb.Scale, factor float64) {
	lower, hasLower := results.NumberIn(r.Metric.Min)
	upper, hasUpper := results.NumberIn(r.Metric.Max)
	stated, _ := results.NumberIn(r.Figure.Score)
	unit, bounds := &pb.Bounds{Upper: 1}, &pb.Bounds{Lower: lower, Upper: upper}
	switch {
	case (r.Metric.Unit == "percent" || upper == 100 && stated > 1) && seen.Numeric && seen.Within(unit):
		return &pb.Scale{Bounds: unit}, 100
	case hasLower && hasUpper && lower < upper && seen.Within(bounds):
		return &pb.Scale{Bounds: bounds}, 1
	}
	return seen.Scale(nil, false), 1
}

// notMean matches the metrics that are not, or not always, a mean of rows. The format does not say.
var notMean = regexp.MustCompile(`(?i)(^|[^a-z])(std|stddev|var|variance|median|max|min|sum|total|perplexity|bits_per_byte|(sacre)?bleu|chrf|ter|f1|mcc|auc|auroc|ece|elo|rmse|pearson|spearman|kappa|pass_at|pass@)([^a-z]|$)`)

// rule returns how the figure comes from the rows, or nil.
func (a *aggregate) rule(r *result, factor float64) *pb.CountingRule {
	written, left := pb.Treatment_TREATMENT_AS_WRITTEN, pb.Treatment_TREATMENT_LEFT_OUT
	rule := &pb.CountingRule{Errors: written, Unscored: left, OffScale: left, Reducer: pb.Reducer_REDUCER_MEAN}
	if factor != 1 {
		rule.Factor = factor
	}
	switch library := strings.ToLower(a.Library.Name); {
	case library == "evidex":
	case strings.HasPrefix(library, "inspect"):
		if rule.Errors = left; r.metric() != "accuracy" && r.metric() != "mean" {
			return nil
		}
	case notMean.MatchString(r.metric()):
		return nil
	default:
		// A published figure may be rounded: a share to two places or more, a percentage to one or more.
		stated, _ := results.NumberIn(r.Figure.Score)
		_, decimals, _ := strings.Cut(strconv.FormatFloat(stated, 'f', -1, 64), ".")
		if places := len(decimals); places > 0 && places <= 6 && (places > 1 || factor == 100) {
			rule.Tolerance = math.Pow10(-places) / 2
		}
	}
	return rule
}

// plan makes the plan of one task. Its rows were cut if the file has fewer than the aggregate says.
func (a *aggregate) plan(t *task, cut bool) *pb.GradedPlan {
	plan := &pb.GradedPlan{Task: t.name, Epochs: max(t.Epochs, t.epochs)}
	samples := func(r *result) uint32 {
		if t.epochs > 0 { // Our own export counts each epoch.
			return r.planned() / t.epochs
		}
		return r.planned()
	}
	byScore, splits := map[string]*result{}, map[string]uint32{}
	for _, r := range t.results {
		plan.Samples, byScore[r.score] = max(plan.GetSamples(), samples(r)), r
		t.Score(r.score)
		if split := results.Text(r.Figure.Details["split"]); split != "" {
			splits[split] = max(splits[split], r.Figure.Uncertainty.Samples)
		}
	}
	// Scores may cover different samples, so only their own counts can be exceeded.
	plan.Samples = max(plan.GetSamples(), uint32(t.IDs()))
	for _, seen := range t.Scores {
		r := byScore[seen.Name]
		if r == nil {
			plan.Scores = append(plan.Scores, &pb.PlannedScore{Name: seen.Name, Scale: seen.Scale(nil, false)})
			continue
		}
		scale, factor := r.scale(seen)
		score := &pb.PlannedScore{Name: seen.Name, Scale: scale, LowerIsBetter: r.Metric.LowerIsBetter}
		if n := cmp.Or(splits[results.Text(r.Figure.Details["split"])], samples(r)); n < plan.GetSamples() {
			score.Samples = n
		}
		plan.Scores = append(plan.Scores, score)
		stated, ok := results.NumberIn(r.Figure.Score)
		if !ok {
			continue
		}
		claim := &pb.StatedFigure{Score: seen.Name, Name: r.metric(), Stated: stated, Rule: a.rule(r, factor)}
		// A figure may be over fewer than were planned, and say so.
		known, _ := strconv.ParseUint(results.Text(r.Figure.Details["known"]), 10, 32)
		over, planned := max(uint64(r.Figure.Uncertainty.Samples), known), uint64(cmp.Or(score.GetSamples(), plan.GetSamples()))*uint64(plan.GetEpochs())
		if claim.Rule != nil && !cut && over < planned {
			claim.Rule.Observations = over
		}
		plan.Claims = append(plan.Claims, claim)
	}
	return plan
}
