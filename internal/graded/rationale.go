package graded

import "strings"

// Headed returns a rationale under a heading that says whose it is, as an explanation with several has
// them. Without any names it returns the rationale as it is.
func Headed(names []string, rationale string) string {
	if len(names) == 0 {
		return rationale
	}
	return "--- " + strings.Join(strings.Fields(strings.Join(names, " / ")), " ") + " ---\n" + rationale
}
