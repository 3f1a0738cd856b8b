package report

import (
	"errors"
	"fmt"
	"iter"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
)

func preservationEEE(r *Run) (eeeResults, error) {
	p, d := r.Report.GetPreservation(), r.Report.GetDeclaration()
	if !p.GetComplete() {
		return eeeResults{}, errors.New("an incomplete run has no rates to export to Every Eval Ever; fill its open slots first")
	}
	out := eeeResults{details: map[string]string{"repetitions": decimal(uint64(d.GetRepetitions()))}}
	for _, f := range score.Figures() {
		if m := f.In(p); m.GetRange() != nil {
			out.details["omitted_"+f.Name()] = fmt.Sprintf("no rate: %s, so between %g and %g", fraction(m), m.GetRange().GetLower(), m.GetRange().GetUpper())
		} else if m.GetInterval() != nil {
			out.results = append(out.results, eeeResult(d.GetSuite().GetDigest(), f, m))
		}
	}
	if r.hasSlots() && r.Entries != nil {
		out.rows, out.omittedRows = eeeSlots(r), omittedRows(r)
	}
	return out, nil
}

func resultID(f score.Figure) string { return eeeCollection + "." + f.Name() }

func eeeResult(digest string, f score.Figure, m *pb.Metric) object {
	return object{
		"evaluation_result_id": resultID(f), "evaluation_name": resultID(f),
		"source_data": object{
			"dataset_name": fmt.Sprintf("evidex-suite-%.12s", digest), "source_type": "other", "additional_details": object{"sha256": digest},
		},
		"metric_config": object{
			"metric_id": resultID(f), "metric_name": f.Title(), "metric_unit": "proportion",
			"lower_is_better": f.Better() == pb.Direction_DIRECTION_LOWER, "score_type": "continuous", "min_score": 0, "max_score": 1,
		},
		"score_details": object{
			"score":       m.GetRate(),
			"details":     object{"numerator": decimal(m.GetNumerator()), "denominator": decimal(m.GetDenominator())},
			"uncertainty": object{"num_samples": m.GetDenominator(), "confidence_interval": eeeInterval(m.GetInterval(), "Wilson, clustered by case")},
		},
	}
}

// eeeSlots yields a row for each slot and each of the eight metrics that has a rate and units in it.
func eeeSlots(r *Run) iter.Seq[object] {
	return func(yield func(object) bool) {
		expected := references{}
		for s := range r.slots() {
			row := eeeSample(&s, expected.of(s.Expected))
			for _, f := range score.Metrics() {
				c := s.Counts[f]
				if c.Denominator == 0 || f.In(r.Report.GetPreservation()).Rate == nil {
					continue
				}
				row["evaluation_name"], row["evaluation_result_id"] = resultID(f), resultID(f)
				row["evaluation"] = object{"score": float64(c.Numerator) / float64(c.Denominator), "is_correct": c.Faults(f.Better()) == 0}
				if !yield(row) {
					return
				}
			}
		}
	}
}

func eeeSample(s *slot, reference string) object {
	row := object{
		"sample_id": fmt.Sprintf("%s/%d", s.Trial.ID, s.Repetition),
		"input":     object{"raw": s.Trial.Prompt(), "reference": []string{reference}},
		"output":    object{"raw": []string{sent(s.entry)}},
		"answer_attribution": []object{{
			"turn_idx": 0, "source": "output.raw", "extracted_value": plain(s.entry.Record.GetObservation()), "extraction_method": "custom", "is_terminal": true,
		}},
		"metadata": object{
			"scenario_id": s.Trial.ScenarioID, "representation": s.Trial.Representation, "perturbation": s.Trial.Perturbation, "verdict": s.verdict(),
		},
	}
	if g := s.entry.Record.GetGeneration(); g != nil && g.InputTokens != nil && g.OutputTokens != nil {
		in, out := uint64(g.GetInputTokens()), uint64(g.GetOutputTokens())
		row["token_usage"] = object{"input_tokens": in, "output_tokens": out, "total_tokens": in + out}
	}
	return row
}

func omittedRows(r *Run) (omitted uint64) {
	for result := range r.Scorer.Results() {
		for _, f := range score.Metrics() {
			if result.Counts[f].Denominator > 0 && f.In(r.Report.GetPreservation()).Rate == nil {
				omitted++
			}
		}
	}
	return omitted
}
