package graded

import (
	"regexp"
	"strings"
)

// Headed returns a rationale under a heading that says whose it is, as an explanation with several has
// them. Without any names it returns the rationale as it is.
func Headed(names []string, rationale string) string {
	if len(names) == 0 {
		return rationale
	}
	return "--- " + strings.Join(strings.Fields(strings.Join(names, " / ")), " ") + " ---\n" + rationale
}

// A Rationale is one part of an explanation. Its Heading is empty if it has none.
type Rationale struct{ Heading, Text string }

var heading = regexp.MustCompile(`(?:\A|\n\n)--- (.+) ---\n`)

// Rationales splits an explanation at the headings that Headed writes.
func Rationales(explanation string) (parts []Rationale) {
	next, start := Rationale{}, 0
	add := func(end int) {
		if next.Text = explanation[start:end]; next != (Rationale{}) {
			parts = append(parts, next)
		}
	}
	for _, at := range heading.FindAllStringSubmatchIndex(explanation, -1) {
		add(at[0])
		next.Heading, start = explanation[at[2]:at[3]], at[1]
	}
	add(len(explanation))
	return parts
}

// IsOf reports whether the heading names a score.
func (r Rationale) IsOf(score string) bool {
	return strings.HasPrefix(r.Heading+" / ", strings.Join(strings.Fields(score), " ")+" / ")
}
