// Package promptfoo reads the results of promptfoo, and writes trials as its tests.
package promptfoo

import (
	"cmp"
	"fmt"
	"io"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerlog"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
)

// ReadAnswers reads the answers in a results file of JSON.
func ReadAnswers(l *answerlog.Log, r io.Reader) error { return (&answers{Log: l}).document(r) }

// ReadAnswerLines reads the answers in a results file of JSON Lines.
func ReadAnswerLines(l *answerlog.Log, r io.Reader) error {
	return answerlog.Lines(l, r, (&answers{Log: l}).row)
}

type answers struct {
	*answerlog.Log
	repeats map[slot]uint32 // the rows so far
	column  string          // the provider and prompt
}

type answerRow struct {
	Vars struct {
		TrialID     answerlog.ID `json:"trial_id"`
		Repetition  uint32       `json:"repetition"`
		Repetitions uint32       `json:"repetitions"`
	} `json:"vars"`
	Provider struct {
		ID string `json:"id"`
	} `json:"provider"`
	PromptIdx int `json:"promptIdx"`
	TestIdx   int `json:"testIdx"`
	// Error is also set by a failed assertion or grader, which says nothing against the output.
	Error    answerlog.Fault `json:"error"`
	Response struct {
		Output       *answerlog.Content `json:"output"`
		Error        answerlog.Fault    `json:"error"`
		Cached       bool               `json:"cached"`
		IsRefusal    bool               `json:"isRefusal"`
		FinishReason string             `json:"finishReason"`
		TokenUsage   answerlog.Usage    `json:"tokenUsage"`
	} `json:"response"`
}

type slot struct {
	trial      string
	repetition uint32
}

func (l *answers) document(r io.Reader) error {
	s := logfile.NewDocument(r)
	return summary(s, func(name string) error {
		if name != "results" {
			return nil
		}
		return answerlog.Rows(l.Log, s, l.row)
	})
}

func (l *answers) row(row *answerRow) {
	column := fmt.Sprintf("%.80q (column %d)", row.Provider.ID, row.PromptIdx)
	if l.repeats == nil {
		l.column, l.Model, l.repeats = column, row.Provider.ID, map[slot]uint32{}
	} else if column != l.column {
		l.Err = fmt.Errorf("line %d: the results mix %s and %s, but a run is of one system; run promptfoo with one provider and one prompt", l.Line, l.column, column)
		return
	}
	// Rows that promptfoo's own --repeat made are further repetitions, after those written out.
	vars, response := row.Vars, row.Response
	key := slot{cmp.Or(vars.TrialID.Text, fmt.Sprint("testIdx ", row.TestIdx)), vars.Repetition}
	target := &pb.Slot{TrialId: key.trial, Repetition: key.repetition + l.repeats[key]*max(1, vars.Repetitions)}
	l.repeats[key]++
	if response.IsRefusal {
		response.FinishReason = "refusal"
	}
	if response.Output == nil || response.Error != "" {
		l.Failure(target, cmp.Or(response.Error, row.Error, "promptfoo got no output"))
		return
	}
	l.Answer(target, answerlog.Reply{Text: *response.Output, Finish: response.FinishReason, Usage: response.TokenUsage, Cached: response.Cached})
}
