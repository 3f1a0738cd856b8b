package interop

import (
	"fmt"

	"github.com/evidex-protocol/evidex/interop/internal/generate"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Case describes one case without running it.
type Case struct {
	Name string `json:"name"`
	// Role is "server" or "client".
	Role  string `json:"role"`
	Level string `json:"level"`
	// Requires has the ids of the requirements that the case checks.
	Requires []string `json:"requires"`
}

// Cases lists the cases that match any of the patterns, or all of them if there is none.
func Cases(globs ...string) ([]Case, error) {
	c, err := generate.Catalog()
	if err != nil {
		return nil, err
	}
	var cases []Case
	chosen := compile(globs...)
	for _, k := range c.Cases {
		if len(globs) == 0 || chosen.match(k) {
			cases = append(cases, Case{Name: k.Name, Role: string(k.Role), Level: k.Level, Requires: k.Requires})
		}
	}
	return cases, nil
}

// Vector is one observation and its verdict, for a test that needs neither a server nor this package.
type Vector struct {
	Name     string   `json:"name"`
	Requires []string `json:"requires"`
	// Feature is the optional feature that the verdict depends on, if any.
	Feature string `json:"feature,omitzero"`
	// Versions has the version of each algorithm that the verdict depends on.
	Versions map[string]int `json:"versions,omitempty"`
	// JSON is the observation as plain JSON, and Binary as a serialized message. One may be nil.
	JSON   []byte `json:"json,omitzero"`
	Binary []byte `json:"binary,omitzero"`
	// Want has `scoring_digest` and perhaps the `canonical` text that it is the hash of, or else
	// `reason` and, where the protocol fixes them, `field` and `span`.
	Want map[string]any `json:"want"`
}

// Vectors returns the cases that judge a single observation, with their inputs written out.
func Vectors() ([]Vector, error) {
	c, err := generate.Catalog()
	if err != nil {
		return nil, err
	}
	scope := &tree.Scope{Variables: tree.Map{}, Fixtures: c.Fixtures}
	var vectors []Vector
	for _, k := range c.Cases {
		if k.Want == nil {
			continue
		}
		parts := tree.Map{"json": k.JSON, "want": k.Want}
		if k.Typed != nil {
			parts["binary"] = tree.Map{"$encode": k.Typed, "as": "Observation"}
		}
		value, err := scope.Eval(parts)
		if err != nil {
			return nil, fmt.Errorf("case %s: %w", k.Name, err)
		}
		v := Vector{Name: k.Name, Requires: k.Requires, Versions: k.Versions, JSON: bytesAt(value, "json"), Binary: bytesAt(value, "binary")}
		if k.Level != "exchange" {
			v.Feature = k.Level
		}
		v.Want, _ = tree.Get(value, "want").(tree.Map)
		if digest, ok := v.Want["digest"]; ok {
			v.Want["scoring_digest"] = digest
			delete(v.Want, "digest")
		}
		vectors = append(vectors, v)
	}
	return vectors, nil
}

func bytesAt(v any, path string) []byte {
	if s, ok := tree.Get(v, path).(string); ok {
		return append([]byte{}, s...)
	}
	return nil
}
