package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A FlagsError reports a table that was given without saying where its verdicts are.
type FlagsError struct {
	Columns []string
	// Flags is a guess from the columns' names, as it would be typed.
	Flags string
	// Command is what stands before the flags in the advice, if the caller knows.
	Command string
}

func (e *FlagsError) Error() string {
	return fmt.Sprintf("this is a table, with the columns %s; say which hold the verdicts, as in\n  %s\n"+
		"--score takes a column for each score, and --graders one for each grader of one score; with a row for each verdict, add --grader-column",
		list(e.Columns), strings.TrimSpace(e.Command+" "+e.Flags))
}

var (
	idName      = regexp.MustCompile(`^(id|idx|item|sample|(sample|item|doc|question|example|task|case)[_ ]?id)$`)
	graderName  = regexp.MustCompile(`^(grader|judge|annotator|rater|reviewer)([_ ]?(id|name))?$`)
	gradersName = regexp.MustCompile(`^(grader|judge|annotator|rater|reviewer)`)
	remarkName  = regexp.MustCompile(`reason|rationale|explanation|comment|note`)
	modelName   = regexp.MustCompile(`^(model|system)([_ ]?(id|name))?$`)
	epochName   = regexp.MustCompile(`^(epoch|repeat|repetition|attempt)$`)
	scoreName   = regexp.MustCompile(`score|verdict|label|grade$|correct|pass|result|rating|value|success`)
	plainWord   = regexp.MustCompile(`^[\w./,:@+-]+$`)
)

func advice(columns []string) error {
	like := func(pattern *regexp.Regexp) []string {
		return slices.DeleteFunc(slices.Clone(columns), func(name string) bool {
			return !pattern.MatchString(fold(name)) || remarkName.MatchString(fold(name))
		})
	}
	var flags []string
	add := func(flag string, names ...string) {
		word := strings.TrimSpace(strings.Join(names, ","))
		if strings.ContainsFunc(word, func(r rune) bool { return !strconv.IsPrint(r) }) || len(word) > 200 {
			word = "COLUMN"
		} else if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		flags = append(flags, flag, word)
	}
	ids, long, wide, scores := like(idName), like(graderName), like(gradersName), like(scoreName)
	if len(ids) > 0 {
		add("--id", ids[0])
	}
	if len(ids) > 0 && len(long) > 0 {
		add("--grader-column", long[0])
	}
	if epochs := like(epochName); len(ids) > 0 && len(epochs) > 0 {
		add("--epoch-column", epochs[0])
	}
	if models := like(modelName); len(models) > 0 {
		add("--model-column", models[0])
	}
	switch {
	case len(long) == 0 && len(wide) > 1:
		add("--graders", wide...)
	case len(scores) > 0:
		add("--score", scores[0])
	default:
		add("--score", append([]string{"COLUMN"}, columns...)[len(columns)])
	}
	return &FlagsError{Columns: columns, Flags: strings.Join(flags, " ")}
}
