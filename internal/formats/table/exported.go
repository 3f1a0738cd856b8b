package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/formats/results"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// isExported reports whether a table has the columns of the rows that evidex writes, one for each observation
// and score. Such a table needs no flags, so that a run can be compared with what another tool made of its rows.
func isExported(columns []string) bool {
	return !slices.ContainsFunc([]string{"sample", "epoch", "score", "value", "status"}, func(name string) bool { return !slices.Contains(columns, name) })
}

// exported is the state of reading the rows of one system and task.
type exported struct {
	*results.Builder
	model, task string
	words       *vocabulary
	// labels has, for each score, the numbers that the rows give its labels.
	labels map[string]map[string]float64
	has    map[[3]string]bool
}

func readExported(file *logfile.File, s *source, spool *results.Spool) (runs []*results.Run, err error) {
	places := map[string]int{}
	for i, name := range s.columns {
		places[name] = i
	}
	var all []*exported
	byName := map[[2]string]*exported{}
	sum, err := file.Read(func(r io.Reader) error {
		return s.rows(r, func(cells []string) error {
			if slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
				return errEncoding
			}
			cell := func(name string) string {
				if place, ok := places[name]; !ok {
					return ""
				} else if file.Format == logfile.Other { // CSV has an apostrophe before what could pass for a formula.
					return strings.TrimPrefix(cells[place], "'")
				}
				return cells[places[name]]
			}
			key := [2]string{cell("model"), cell("task")}
			if byName[key] == nil {
				if len(all) == results.MaxRuns {
					return results.ErrTooManyRuns
				}
				byName[key] = &exported{
					Builder: spool.NewBuilder(), model: key[0], task: key[1], words: &vocabulary{decimalComma: s.decimalComma},
					labels: map[string]map[string]float64{}, has: map[[3]string]bool{},
				}
				all = append(all, byName[key])
			}
			return byName[key].add(cell)
		})
	})
	if err != nil {
		return nil, err
	} else if all == nil {
		return nil, errNoRows
	}
	for _, e := range all {
		runs = append(runs, &results.Run{Files: []string{file.Name}, System: &pb.System{Model: e.model}, Plan: e.plan(sum), Samples: e.Samples()})
	}
	return runs, nil
}

func (e *exported) add(cell func(name string) string) error {
	epoch, _ := plainNumber(cell("epoch"))
	s, name := &results.Sample{ID: cell("sample"), Epoch: uint32(min(max(epoch, 1), 1<<20)), Input: results.ParseDigest(cell("input_sha256"))}, cell("score")
	key := [3]string{s.ID, strconv.Itoa(int(s.Epoch)), name}
	if name == "" {
		return errors.New("the row names no score; fill it in, or remove the row")
	} else if e.has[key] {
		return fmt.Errorf("an earlier row has the sample %s in epoch %d for %s too; remove one", reason.Quote(s.ID), s.Epoch, reason.Quote(name))
	}
	e.has[key] = true
	verdict := e.verdict(name, cell)
	if verdict.Grader = cell("authority"); !e.Has(s.ID, s.Epoch) { // Each of a sample's rows has the same.
		verdict.Rationale = cell("explanation")
	}
	if decision := cell("decision"); decision == "pass" || decision == "fail" {
		s.Passed = new(decision == "pass")
	}
	s.Scores = []results.Score{{Name: name, Verdicts: []results.Verdict{verdict}}}
	return e.Add(s)
}

var causes = []results.Cause{results.Error, results.GraderError, results.Unscored, results.Blank, results.Abstained, results.Unreadable}

// verdict goes by the value, or failing that the number. It never goes by the status, which a tool that fills
// in blanks leaves as it was.
func (e *exported) verdict(score string, cell func(name string) string) results.Verdict {
	text := cell("value")
	isKnownLabel := cell("status") == "known" && text != ""
	if noValue[fold(text)] != "" && !isKnownLabel {
		text = cell("number")
	}
	number, isNumber, _ := e.words.number(text)
	truth, isBool := booleans[fold(text)]
	switch cause := results.Cause(cell("cause")); {
	case isNumber:
		return results.Verdict{Value: results.Number(number)}
	case isBool:
		return results.Verdict{Value: results.Bool(truth)}
	case isKnownLabel || noValue[fold(text)] == "":
	case slices.Contains(causes, cause):
		return results.Verdict{Cause: cause}
	default:
		return results.Verdict{Cause: results.Blank}
	}
	if number, ok, _ := e.words.number(cell("number")); ok && len(e.labels[score]) < maxRemembered {
		if e.labels[score] == nil {
			e.labels[score] = map[string]float64{}
		}
		if _, seen := e.labels[score][text]; !seen {
			e.labels[score][text] = number
		}
	}
	return results.Verdict{Value: results.Label(text)}
}

func (e *exported) plan(sum string) *pb.GradedPlan {
	plan := &pb.GradedPlan{Task: e.task, Samples: uint32(e.IDs()), Epochs: e.Epochs, Source: &pb.GradedSource{Tool: "table", Sha256: []string{sum}}}
	covered, counted := map[string]uint32{}, map[[2]string]bool{}
	for key := range e.has {
		if pair := [2]string{key[0], key[2]}; !counted[pair] {
			counted[pair], covered[key[2]] = true, covered[key[2]]+1
		}
	}
	for _, seen := range e.Scores {
		score, labels := &pb.PlannedScore{Name: seen.Name, Samples: covered[seen.Name] % plan.GetSamples()}, e.labels[seen.Name]
		if labels != nil || seen.Numeric || seen.Values == 0 {
			score.Scale = seen.Scale(labels, false)
		}
		plan.Scores = append(plan.Scores, score)
	}
	return plan
}
