package promptfoo

import (
	"regexp"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

type object = map[string]any

// Rows returns a trial as tests. It writes each repetition out, since promptfoo's own --repeat does not number its rows.
func Rows(t *pb.Trial, repetitions uint32) (rows []any) {
	for repetition := range repetitions {
		rows = append(rows, object{"vars": object{
			"trial_id": t.GetTrialId(), "repetition": repetition, "repetitions": repetitions, "prompt": literal(t.GetPrompt()),
		}})
	}
	return rows
}

// literal keeps promptfoo from running a prompt as a template, which can read the environment, and
// from taking it for the name of a file or package to load.
func literal(text string) string {
	if !templateLike.MatchString(text) {
		return text
	}
	return `{{""}}` + strings.NewReplacer("{", `{{"{"}}`, "#", `{{"#"}}`).Replace(text)
}

var templateLike = regexp.MustCompile(`\{[{%#]|#\}|^file://|^package:`)
