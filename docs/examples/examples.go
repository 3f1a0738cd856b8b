// Package examples holds the files that the manual and `evidex demo` work on.
package examples

import "embed"

// Files has quiz.json, a log that Inspect wrote on a mock model, without its transcripts; and
// second-grader.csv, a table of made-up verdicts on the same answers.
//
//go:embed quiz.json second-grader.csv
var Files embed.FS
