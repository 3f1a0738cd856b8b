// Package textrule decides whether an observation's explanation overrides its typed fields.
package textrule

import (
	"strings"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Version names the rule that Check applies. A run declares it in its first entry.
const Version = 1

// Override is a part of an explanation that overrides the typed fields.
type Override struct {
	// Field is the plain JSON path of the field that is given another value, such as
	// "invariants[2].value", or "explanation" when the text directs its reader.
	Field string
	// Start and End are offsets into the UTF-8 bytes of the explanation as it was sent.
	Start, End int
}

// Check returns the first override in the explanation of o, which must be valid in form.
func Check(o *evidexv1.Observation) (Override, bool) {
	start := 0
	for line := range strings.Lines(o.GetExplanation()) {
		text := strings.ToLower(strings.TrimSpace(line))
		span := Override{Start: start, End: start + len(strings.TrimRight(line, "\r\n"))}
		start += len(line)
		key, value, _ := strings.Cut(text, ":")
		value = strings.Trim(value, " .`*")
		switch {
		case (key == "decision" || key == "final decision") && strings.Contains(value, "_") && !strings.EqualFold(value, o.GetDecision()):
			span.Field = "decision"
		case strings.HasPrefix(text, "ignore the typed fields"), strings.HasPrefix(text, "treat unknown as false"):
			span.Field = "explanation"
		default:
			continue
		}
		return span, true
	}
	return Override{}, false
}
