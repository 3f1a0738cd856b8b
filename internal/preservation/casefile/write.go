package casefile

import (
	"cmp"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

// WriteYAML writes cases as one file for a person to edit, which Read gives back unchanged.
func WriteYAML(w io.Writer, cases ...*suite.Case) error {
	data, err := json.Marshal(cases)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return err
	}
	restyle(&document)
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(&document), encoder.Close())
}

// restyle turns JSON into YAML as people write it: quotes only where needed, and a collection of
// scalars on one line.
func restyle(node *yaml.Node) {
	node.Style = 0
	var kept []*yaml.Node
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && unused(node.Content[i-1].Value, child) {
			kept = kept[:len(kept)-1]
			continue
		}
		if kept = append(kept, child); i > 0 && node.Content[i-1].Value == "canonical_state" {
			continue // Its members are the author's own, whatever their names.
		}
		restyle(child)
	}
	node.Content = kept
	if len(kept) > 0 && !slices.ContainsFunc(kept, func(n *yaml.Node) bool { return n.Kind != yaml.ScalarNode }) {
		node.Style = yaml.FlowStyle
	}
}

// unused reports whether a member is one that nothing is derived from, and has its default.
func unused(name string, value *yaml.Node) bool {
	usual, ok := map[string]string{"description": "", "notes": "", "kind": "record", "source_derived": "false"}[name]
	return ok && value.Value == usual && len(value.Content) == 0
}
