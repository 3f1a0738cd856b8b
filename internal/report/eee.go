package report

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/score"
)

const (
	eeeVersion    = "0.3.0"
	eeeCollection = "evidex"
)

// object is a JSON object of a schema that is someone else's.
type object = map[string]any

// EEE says what an Every Eval Ever record needs and a run does not hold.
type EEE struct {
	Time time.Time
	// Version is this program's.
	Version string
	// Organization defaults to the run's owner.
	Organization string
	// Create writes a file, given its slash-separated path under the root of the data set.
	Create func(name string, write func(io.Writer) error) error
}

// WriteEEE exports the run in the format of Every Eval Ever, and returns the name of its main file.
// That format has no word for undetermined, so what has no rate is left out, and the record says so.
// If the run has its Entries, each slot is exported too.
func WriteEEE(r *Run, options EEE) (string, error) {
	p, declaration := r.Report.GetPreservation(), r.Report.GetDeclaration()
	model := declaration.GetSystem().GetModel()
	switch {
	case p == nil:
		return "", errors.New("only a run on a suite can be exported to Every Eval Ever")
	case !p.GetComplete():
		return "", errors.New("an incomplete run has no rates to export to Every Eval Ever; fill its open slots first")
	case model == "":
		return "", errors.New("a record of Every Eval Ever needs the model's name; give --model when you score the answers or open the run")
	}
	developer, name, found := strings.Cut(model, "/")
	if !found {
		developer, name = "unknown", model
	}
	e := &eeeExport{run: r, model: model, timestamp: strconv.FormatInt(options.Time.Unix(), 10)}
	e.id = eeeCollection + "/" + model + "/" + e.timestamp
	base := path.Join("data", eeeCollection, folderName(developer), folderName(name), uuid.NewString())
	record := e.record(options)
	if r.hasSlots() && r.Entries != nil {
		samples := base + "_samples.jsonl"
		err := options.Create(samples, func(w io.Writer) (err error) {
			record["detailed_evaluation_results"], err = e.writeSamples(w, samples)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return base + ".json", options.Create(base+".json", func(w io.Writer) error { return writeLine(w, record) })
}

var unsafeInPath = regexp.MustCompile(`^\.|\.$|[^A-Za-z0-9._-]`)

// folderName keeps a model's name, which anyone may have chosen, from leaving the folder.
func folderName(name string) string {
	return unsafeInPath.ReplaceAllString(fmt.Sprintf("%.100s", cmp.Or(name, "unknown")), "_")
}

type eeeExport struct {
	run                  *Run
	id, model, timestamp string
}

func (e *eeeExport) metric(f score.Figure) *pb.Metric { return f.In(e.run.Report.GetPreservation()) }

func resultID(f score.Figure) string { return eeeCollection + "." + f.Name() }

func (e *eeeExport) record(options EEE) object {
	d := e.run.Report.GetDeclaration()
	details := map[string]string{"run_id": d.GetRunId(), "repetitions": decimal(uint64(d.GetRepetitions()))}
	results := []object{}
	for _, f := range score.Figures() {
		if m := e.metric(f); m.GetRange() != nil {
			details["omitted_"+f.Name()] = fmt.Sprintf("no rate: %s, so between %g and %g", fraction(m), m.GetRange().GetLower(), m.GetRange().GetUpper())
		} else if m.GetInterval() != nil {
			results = append(results, e.result(f, m))
		}
	}
	model := map[string]string{"deployment_type": "unknown", "model_availability": "unknown", "version": d.GetSystem().GetVersion()}
	for key, value := range d.GetSystem().GetSettings() {
		model["setting_"+key] = value
	}
	return object{
		"schema_version": eeeVersion, "evaluation_id": e.id, "retrieved_timestamp": e.timestamp,
		"source_metadata": object{
			"source_name": eeeCollection, "source_type": "evaluation_run", "evaluator_relationship": "other",
			"source_organization_name": cmp.Or(options.Organization, d.GetOwner(), "unknown"), "additional_details": details,
		},
		"eval_library":       object{"name": "evidex", "version": options.Version},
		"model_info":         object{"name": e.model, "id": e.model, "additional_details": model},
		"evaluation_results": results,
	}
}

func (e *eeeExport) result(f score.Figure, m *pb.Metric) object {
	digest := e.run.Report.GetDeclaration().GetSuite().GetDigest()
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
			"score":   m.GetRate(),
			"details": object{"numerator": decimal(m.GetNumerator()), "denominator": decimal(m.GetDenominator())},
			"uncertainty": object{"num_samples": m.GetDenominator(), "confidence_interval": object{
				"lower": m.GetInterval().GetLower(), "upper": m.GetInterval().GetUpper(),
				"confidence_level": 0.95, "method": "Wilson, clustered by case",
			}},
		},
	}
}

// writeSamples writes a row for each slot and each of the eight metrics that has a rate and units in
// it. It returns the record's reference to the file.
func (e *eeeExport) writeSamples(w io.Writer, name string) (object, error) {
	hash, expected, rows, omitted := sha256.New(), references{}, 0, uint64(0)
	w = io.MultiWriter(w, hash)
	for s := range e.run.slots() {
		row := e.sample(&s, expected.of(s.Expected))
		for _, f := range score.Metrics() {
			c := s.Counts[f]
			if c.Denominator == 0 {
				continue
			}
			if e.metric(f).Rate == nil {
				omitted++
				continue
			}
			row["evaluation_name"], row["evaluation_result_id"] = resultID(f), resultID(f)
			row["evaluation"] = object{"score": float64(c.Numerator) / float64(c.Denominator), "is_correct": c.Faults(f.Better()) == 0}
			if err := writeLine(w, row); err != nil {
				return nil, err
			}
			rows++
		}
	}
	return object{
		"format": "jsonl", "file_path": name, "hash_algorithm": "sha256", "checksum": fmt.Sprintf("%x", hash.Sum(nil)), "total_rows": rows,
		"additional_details": object{"rows_omitted_for_metrics_without_a_rate": decimal(omitted)},
	}, nil
}

func (e *eeeExport) sample(s *slot, reference string) object {
	row := object{
		"schema_version": eeeVersion, "evaluation_id": e.id, "model_id": e.model, "interaction_type": "single_turn",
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
