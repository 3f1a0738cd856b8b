package inspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/formats/results"
)

// header is what a log says of itself.
type header struct {
	status string
	eval   struct {
		Task    string `json:"task"`
		TaskID  string `json:"task_id"`
		Model   string `json:"model"`
		Dataset struct {
			Samples uint32           `json:"samples"`
			IDs     []jsontext.Value `json:"sample_ids"`
		} `json:"dataset"`
		Config struct {
			Epochs   uint32         `json:"epochs"`
			Reducers *[]string      `json:"epochs_reducer"`
			Limit    jsontext.Value `json:"limit"`
			SampleID jsontext.Value `json:"sample_id"`
		} `json:"config"`
		Generate map[string]jsontext.Value `json:"model_generate_config"`
		Roles    map[string]jsontext.Value `json:"model_roles"`
		Packages map[string]string         `json:"packages"`
		Scorers  []scorer                  `json:"scorers"`
		Metrics  jsontext.Value            `json:"metrics"`
	}
	results struct {
		Total         uint32    `json:"total_samples"`
		Completed     uint32    `json:"completed_samples"`
		Logged        *uint32   `json:"logged_samples"`
		EarlyStopping *struct{} `json:"early_stopping"`
		Scores        []stated  `json:"scores"`
		// A log of version 1 has one scorer.
		Scorer  stated            `json:"scorer"`
		Metrics map[string]metric `json:"metrics"`
	}
}

type scorer struct {
	Name    string `json:"name"`
	Options struct {
		Model jsontext.Value `json:"model"`
		Role  jsontext.Value `json:"model_role"`
	} `json:"options"`
	Metrics jsontext.Value `json:"metrics"`
}

// stated has the figures of one scorer, or of one key of its values, under one reducer.
type stated struct {
	Name    string            `json:"name"`
	Scorer  string            `json:"scorer"`
	Reducer string            `json:"reducer"`
	Metrics map[string]metric `json:"metrics"`
}

type metric struct {
	Name    string                    `json:"name"`
	Group   string                    `json:"group"`
	Value   jsontext.Value            `json:"value"`
	Params  map[string]jsontext.Value `json:"params"`
	Options map[string]jsontext.Value `json:"options"`
}

// read decodes the member of a log that s is at, if it is part of the header.
func (h *header) read(s *logfile.Stream, name string) error {
	switch name {
	case "status":
		return s.Decode(&h.status)
	case "eval":
		return s.Decode(&h.eval)
	case "results":
		if err := s.Decode(&h.results); err != nil {
			return err
		}
		if r := &h.results; r.Scorer.Name != "" {
			r.Scores = append(r.Scores, stated{Name: r.Scorer.Name, Metrics: r.Metrics})
		}
	}
	return nil
}

// isVitals tells the logs of R's vitals, which names a fixed version of Inspect, and lists a metric of no
// package for its scorer whatever it computes.
func (h *header) isVitals() bool {
	return h.eval.Packages["vitals"] != "" || h.eval.Packages["inspect_ai"] == "0.3.63" &&
		len(h.eval.Scorers) == 1 && strings.Contains(string(h.eval.Scorers[0].Metrics), `"mean"`)
}

func (h *header) source(sum string) *pb.GradedSource {
	if h.isVitals() {
		return &pb.GradedSource{Tool: "vitals", Version: h.eval.Packages["vitals"], Sha256: []string{sum}}
	}
	return &pb.GradedSource{Tool: "inspect", Version: h.eval.Packages["inspect_ai"], Sha256: []string{sum}}
}

// system takes only settings that are known by name, since any other may hold a credential.
func (h *header) system() *pb.System {
	system := &pb.System{Model: h.eval.Model, Settings: map[string]string{}}
	for _, name := range []string{"temperature", "top_p", "max_tokens", "seed", "reasoning_effort", "reasoning_tokens"} {
		if value := results.Text(h.eval.Generate[name]); value != "" {
			system.Settings[name] = value
		}
	}
	return system
}

// planned returns the number of samples that the run set out to do, or 0 if the log does not say.
func (h *header) planned(epochs uint32) uint32 {
	ids := map[string]bool{}
	for _, id := range h.eval.Dataset.IDs {
		ids[string(id)] = true
	}
	if n := max(uint32(len(ids)), (h.results.Total+epochs-1)/epochs); n > 0 || results.Text(h.eval.Config.SampleID) != "" {
		return n
	}
	// The dataset's own count ignores a limit, which is a number or a range.
	all, span := h.eval.Dataset.Samples, []uint32{0, h.eval.Dataset.Samples}
	if limit := h.eval.Config.Limit; limit.Kind() == '0' {
		_ = logfile.Unmarshal(limit, &span[1])
	} else if limit.Kind() == '[' && (logfile.Unmarshal(limit, &span) != nil || len(span) != 2) {
		return 0
	}
	return min(span[1], all) - min(span[0], span[1], all)
}

// functions are Inspect's own scorers that ask no model, and give from 0 to 1.
var functions = []string{"includes", "match", "pattern", "answer", "exact", "f1", "choice"}

// graders returns the grader of each scorer for which the header settles it, and whether that is all.
func (h *header) graders() (graders map[string]string, all bool) {
	graders, all = map[string]string{}, len(h.eval.Scorers) > 0
	for _, s := range h.eval.Scorers {
		grader := modelName(s.Options.Model)
		if strings.HasPrefix(s.Name, "model_graded_") && results.Text(s.Options.Model) == "" && s.Options.Role.Kind() != 'n' {
			grader = modelName(h.eval.Roles[cmp.Or(results.Text(s.Options.Role), "grader")])
		} else if slices.Contains(functions, s.Name) {
			grader = s.Name
		}
		// Inspect numbers the scorers that share a name, in a way that has changed between its versions.
		if _, twice := graders[s.Name]; twice {
			grader = ""
		}
		graders[s.Name], all = grader, all && grader != ""
	}
	return graders, all
}

// modelName reads a model's name or its configuration. A panel of models has none.
func modelName(v jsontext.Value) string {
	var config struct {
		Model string `json:"model"`
	}
	if v.Kind() == '"' {
		return results.Text(v)
	}
	_ = logfile.Unmarshal(v, &config)
	return config.Model
}
