package harness

import (
	"cmp"
	"fmt"
	"io"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

type promptfooRow struct {
	Vars struct {
		TrialID     id     `json:"trial_id"`
		Repetition  uint32 `json:"repetition"`
		Repetitions uint32 `json:"repetitions"`
	} `json:"vars"`
	Provider struct {
		ID string `json:"id"`
	} `json:"provider"`
	PromptIdx int `json:"promptIdx"`
	TestIdx   int `json:"testIdx"`
	// Error is also set by a failed assertion or grader, which says nothing against the output.
	Error    fault `json:"error"`
	Response struct {
		Output       *content `json:"output"`
		Error        fault    `json:"error"`
		Cached       bool     `json:"cached"`
		IsRefusal    bool     `json:"isRefusal"`
		FinishReason string   `json:"finishReason"`
		TokenUsage   usage    `json:"tokenUsage"`
	} `json:"response"`
}

type slot struct {
	trial      string
	repetition uint32
}

func (l *log) promptfooDocument(r io.Reader) error {
	d := newDocument(r)
	var visit func(name string) error
	visit = func(name string) error {
		switch {
		case name != "results":
			return d.SkipValue()
		case d.StackDepth() == 1:
			return members(d.Decoder, visit)
		}
		return rows(l, d, (*log).promptfooRow)
	}
	return d.explain(members(d.Decoder, visit))
}

func (l *log) promptfooRow(row *promptfooRow) {
	column := fmt.Sprintf("%.80q (column %d)", row.Provider.ID, row.PromptIdx)
	if l.repeats == nil {
		l.column, l.model, l.repeats = column, row.Provider.ID, map[slot]uint32{}
	} else if column != l.column {
		l.err = fmt.Errorf("line %d: the results mix %s and %s, but a run is of one system; run promptfoo with one provider and one prompt", l.line, l.column, column)
		return
	}
	// Rows that promptfoo's own --repeat made are further repetitions, after those written out.
	vars, response := row.Vars, row.Response
	key := slot{cmp.Or(vars.TrialID.text, fmt.Sprint("testIdx ", row.TestIdx)), vars.Repetition}
	target := &pb.Slot{TrialId: key.trial, Repetition: key.repetition + l.repeats[key]*max(1, vars.Repetitions)}
	l.repeats[key]++
	if response.IsRefusal {
		response.FinishReason = "refusal"
	}
	if response.Output == nil || response.Error != "" {
		l.failure(target, cmp.Or(response.Error, row.Error, "promptfoo got no output"))
		return
	}
	l.answer(target, reply{text: *response.Output, finish: response.FinishReason, usage: response.TokenUsage, cached: response.Cached})
}
