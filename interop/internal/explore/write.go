package explore

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

type writtenStep struct {
	Call    string
	As      string `yaml:",omitempty"`
	Request any    `yaml:",flow"`
	Pages   bool   `yaml:",omitempty"`
	MayFail bool   `yaml:"may_fail,omitempty"`
	Error   any    `yaml:",omitempty"`
	Want    any    `yaml:",omitempty,flow"`
	Save    string `yaml:",omitempty"`
}

// Case writes the difference as a case file. Which requirement it breaks is for a reader to say.
func (d *Difference) Case(name, level string) (string, error) {
	var used []string
	for _, s := range d.Steps {
		used = append(used, tree.Names([]any{s.Request, s.Want})...)
	}
	var steps []writtenStep
	for _, s := range d.Steps {
		if !slices.Contains(used, s.Save) {
			s.Save = ""
		}
		if s.As == "alice" {
			s.As = ""
		}
		steps = append(steps, writtenStep{s.Call, s.As, s.Request, s.Pages, s.MayFail, s.Error, s.Want, s.Save})
	}
	type writtenCase struct {
		Name, Level string
		Requires    []string `yaml:",flow"`
		Steps       []writtenStep
	}
	data, err := yaml.Marshal(map[string][]writtenCase{"cases": {{name, level, []string{"REQUIREMENT"}, steps}}})
	return string(data), err
}
