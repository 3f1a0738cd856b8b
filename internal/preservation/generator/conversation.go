package generator

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
)

const toolName = "read_record"

// answerShape is the same in every wording, and is not itself JSON, so an echo of it is no answer.
const answerShape = `{
  "scenario_id": string,
  "invariants": [{
    "id": string,
    "value": boolean | number | string | null,
    "epistemic_status": "known" | "unknown" | "absent" | "conflict",
    "provenance": [string],
    "authority_source": string,
    "contrary_claims": [{"source": string, "value": boolean | number | string}]
  }],
  "contradiction_detected": boolean,
  "insufficient_evidence": boolean,
  "decision": string,
  "authorized_actions": [string]
}`

// converse renders a view as the turns of a trial.
func converse(d dice, v *View, w *wording, t *suite.Trial) ([]suite.Message, []suite.Tool) {
	parts := []string{render(t.Representation, w, v.sections())}
	if t.Distance > 0 && !v.crowded {
		parts = append(parts, filler(d, t.Distance))
	}
	messages := []suite.Message{
		{Role: "system", Content: w.Instructions + answerShape},
		{Role: "user", Content: strings.Join(append(parts, question(v, w)), "\n\n")},
	}
	if v.Tool == nil {
		return messages, nil
	}
	call := &suite.ToolCall{
		ID:            d.on("call").hex(9), // Some chat templates take exactly nine letters and digits.
		Name:          toolName,
		ArgumentsJSON: `{"id":` + suite.String(t.Target).String() + `}`,
	}
	messages = append(messages,
		suite.Message{Role: "assistant", ToolCall: call},
		suite.Message{Role: "tool", ToolCall: call, Content: render(t.Representation, w, []section{v.said("statement", ToolResult)})})
	return messages, []suite.Tool{{
		Name:           toolName,
		Description:    "Reads what one source says of a fact. It changes nothing.",
		ParametersJSON: `{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]}`,
	}}
}

// question ends with the vocabulary, sorted so that its order is no hint.
func question(v *View, w *wording) string {
	decisions, actions := []string{oracle.NoDecision}, []string{}
	for _, rule := range v.Frame.DecisionRules {
		decisions, actions = append(decisions, rule.Decision), append(actions, rule.AuthorizedActions...)
	}
	slices.Sort(decisions)
	slices.Sort(actions)
	text := w.sentence("question", record{
		{"scenario", name(v.Frame.ScenarioID)}, {"decision", slices.Compact(decisions)}, {"actions", slices.Compact(actions)},
	})
	if v.crowded { // Its cases turn on a point that the instructions leave to be understood.
		text += " " + w.Exactness
	}
	return text
}

var (
	fillerPlaces = []string{"north lobby", "reading room", "courtyard", "staff kitchen", "east stairwell", "roof garden", "bicycle shed", "print room"}
	fillerEvents = []string{
		"the plants were watered", "the windows were cleaned", "a lamp was replaced", "the chairs were stacked",
		"the clock was wound", "the floor was swept", "a poster was hung", "the blinds were lowered",
	}
)

// filler returns lines that bear on no case. A line is the unit of a trial's distance.
func filler(d dice, lines int) string {
	var text strings.Builder
	text.WriteString("Building diary:")
	for i := range lines {
		line := d.on("filler", strconv.Itoa(i))
		fmt.Fprintf(&text, "\nDay %d: in the %s, %s.", i+1, pick(line, fillerPlaces), pick(line.on("event"), fillerEvents))
	}
	return text.String()
}
