package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/formats/logfile"
)

// isMean reports whether a metric is Inspect's own accuracy or mean, with its own numbers for labels. A task
// may bring another of the same name.
func (l *log) isMean(s stated, name string, m metric) bool {
	if l.vitals {
		return name == "accuracy"
	}
	if name != "accuracy" && name != "mean" || m.Group != "" || len(m.Params)+len(m.Options) > 0 {
		return false
	}
	declared, own := l.declaredMetrics(s), "inspect_ai/"+name
	return len(declared) == 0 || slices.Contains(declared, own) &&
		!slices.ContainsFunc(declared, func(other string) bool { return other != own && path.Base(other) == name })
}

// declaredMetrics returns the registered names of the metrics that may have given a scorer's figures: the task's,
// and the scorer's own. If the header has no scorer of that name, they are those of all.
func (h *header) declaredMetrics(s stated) []string {
	name := cmp.Or(s.Scorer, s.Name)
	scorers := slices.DeleteFunc(slices.Clone(h.eval.Scorers), func(declared scorer) bool {
		number, fits := strings.CutPrefix(name, declared.Name) // Scorers that share a name are numbered.
		return !fits || strings.Trim(number, "-0123456789") != ""
	})
	if len(scorers) == 0 {
		scorers = h.eval.Scorers
	}
	lists := []jsontext.Value{h.eval.Metrics}
	for _, declared := range scorers {
		lists = append(lists, declared.Metrics)
	}
	var names []string
	for _, list := range lists {
		var tree any
		_ = logfile.Unmarshal(list, &tree) // A list that is missing declares nothing.
		names = appendMetrics(names, tree)
	}
	return names
}

// appendMetrics walks a list of definitions, or a dict of such lists by key. It stays out of a definition's
// options, where grouped names the metric that it applies to each group.
func appendMetrics(names []string, tree any) []string {
	switch tree := tree.(type) {
	case []any:
		for _, member := range tree {
			names = appendMetrics(names, member)
		}
	case map[string]any:
		if name, ok := tree["name"].(string); ok {
			return append(names, name)
		}
		for _, member := range tree {
			names = appendMetrics(names, member)
		}
	}
	return names
}
