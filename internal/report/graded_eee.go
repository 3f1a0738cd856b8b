package report

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/evidex-protocol/evidex/internal/graded"
)

// gradedEEE exports each score's mean of known, under a name that says so where that is not its mean. The
// format requires a number in every row, so an undetermined observation gets no row, and a reader finds
// fewer rows than samples_number.
func gradedEEE(r *Run) (eeeResults, error) {
	if r.Graded == nil {
		return eeeResults{}, errNoObservations
	}
	plan, figures := r.Graded.Plan(), r.Figures()
	out := eeeResults{details: map[string]string{"epochs": decimal(uint64(max(1, plan.GetEpochs())))}}
	for _, score := range r.Graded.Scores() {
		f := figures.GetScores()[score.GetName()]
		if out.omittedRows += f.GetUndetermined(); f.MeanOfKnown == nil {
			out.details["omitted_"+score.GetName()] = "no known number"
			continue
		}
		config := object{"metric_id": score.GetName(), "metric_name": score.GetName(), "lower_is_better": score.GetLowerIsBetter()}
		if bounds := score.GetScale().GetBounds(); bounds != nil {
			config["score_type"], config["min_score"], config["max_score"] = "continuous", bounds.GetLower(), bounds.GetUpper()
		}
		details := object{"known": decimal(f.GetKnown()), "undetermined": decimal(f.GetUndetermined())}
		if f.Mean == nil {
			config["metric_name"], details["causes"] = score.GetName()+" (mean of known)", causes(f.GetCauses())
			if f.GetRange() != nil {
				details["range"] = fmt.Sprintf("%g to %g", f.GetRange().GetLower(), f.GetRange().GetUpper())
			}
		}
		uncertainty := object{"num_samples": f.GetSamplesKnown()}
		if f.GetInterval() != nil {
			uncertainty["confidence_interval"] = eeeInterval(f.GetInterval(), "clustered by sample")
		}
		out.results = append(out.results, object{
			"evaluation_result_id": score.GetName(), "evaluation_name": eeeTask(r), "metric_config": config,
			"source_data": object{
				"dataset_name": eeeTask(r), "source_type": "other", "samples_number": f.GetPlanned(),
				"additional_details": object{"dataset_digest": figures.GetDatasetDigest()},
			},
			"score_details": object{"score": f.GetMeanOfKnown(), "details": details, "uncertainty": uncertainty},
		})
	}
	if out.results == nil {
		return out, errors.New("no score has a known number, and Every Eval Ever holds only numbers; for a table of labels, give --scale")
	}
	out.rows = gradedEEERows(r)
	return out, nil
}

func eeeTask(r *Run) string { return cmp.Or(r.Graded.Plan().GetTask(), "unnamed") }

func gradedEEERows(r *Run) iter.Seq[object] {
	best := map[string]float64{}
	for _, score := range r.Graded.Scores() {
		if best[score.GetName()] = cmp.Or(score.GetScale().GetBounds().GetUpper(), 1); score.GetLowerIsBetter() {
			best[score.GetName()] = score.GetScale().GetBounds().GetLower()
		}
	}
	return func(yield func(object) bool) {
		for row := range r.rows() {
			if row.Number == nil {
				continue
			}
			metadata := object{"sample": row.Sample, graded.LabelEpoch: decimal(uint64(row.Epoch)), "value": fmt.Sprint(row.Value)}
			for key, value := range map[string]*string{graded.LabelInput: row.Input, "authority": row.Authority} {
				if value != nil {
					metadata[key] = *value
				}
			}
			// A run holds only digests of prompts and outputs.
			if !yield(object{
				"evaluation_name": eeeTask(r), "evaluation_result_id": row.Score,
				"sample_id": row.Sample + when(row.Epoch > 1 || r.Graded.Plan().GetEpochs() > 1, fmt.Sprintf("/%d", row.Epoch)),
				"input":     object{"raw": "", "reference": []string{}}, "output": object{"raw": []string{}}, "answer_attribution": []object{},
				"evaluation": object{"score": *row.Number, "is_correct": *row.Number == best[row.Score]}, "metadata": metadata,
			}) {
				return
			}
		}
	}
}
