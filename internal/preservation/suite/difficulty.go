package suite

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Difficulty returns the string under "difficulty" in the case's canonical state, or "". It is kept
// there because no expectation or figure of the protocol depends on it: it only groups a report.
func (c *Case) Difficulty() string {
	var state struct {
		Difficulty string `json:"difficulty"`
	}
	_ = json.Unmarshal(c.CanonicalState, &state) // A state may be empty, or use the name for something else.
	return state.Difficulty
}

// StateOfDifficulty returns a canonical state that holds only a difficulty.
func StateOfDifficulty(name string) jsontext.Value {
	return jsontext.Value(`{"difficulty":` + String(name).String() + `}`)
}
