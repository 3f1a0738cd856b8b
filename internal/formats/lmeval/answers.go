// Package lmeval reads the logs of lm-evaluation-harness.
package lmeval

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerlog"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// ReadAnswers reads the answers in a file of samples.
func ReadAnswers(l *answerlog.Log, r io.Reader) error {
	return answerlog.Lines(l, r, func(row *answerRow) { readAnswerRow(l, row) })
}

type answerRow struct {
	DocID answerlog.ID `json:"doc_id"`
	Doc   struct {
		TrialID answerlog.ID `json:"trial_id"`
	} `json:"doc"`
	// Resps holds the raw responses to each request, one for each repeat.
	Resps [][]*answerlog.Content `json:"resps"`
}

// readAnswerRow reads responses before any filter, so the rows that lm-eval writes for each filter are duplicates.
func readAnswerRow(l *answerlog.Log, row *answerRow) {
	if l.Records == 0 {
		l.Model = modelBeside(l.Name)
	}
	if len(row.Resps) == 0 || len(row.Resps[0]) == 0 {
		l.Reject(reason.Reject(reason.MissingField, "resps", "the row holds no response; run the task that 'evidex trials' writes"))
		return
	}
	for repetition, text := range row.Resps[0] {
		// A doc_id is only a position, and must never pass for a trial's id.
		slot := &pb.Slot{TrialId: cmp.Or(row.Doc.TrialID.Text, "doc_id "+row.DocID.Text), Repetition: uint32(repetition)}
		if text == nil {
			l.Failure(slot, "lm-eval got no response")
		} else {
			l.Answer(slot, answerlog.Reply{Text: *text})
		}
	}
}

// modelBeside looks in the results_DATE.json that lies beside samples_TASK_DATE.jsonl.
func modelBeside(samples string) string {
	dir, name := filepath.Split(samples)
	date := strings.TrimSuffix(name[strings.LastIndex(name, "_")+1:], ".jsonl")
	file, err := os.Open(filepath.Join(dir, "results_"+date+".json"))
	if err != nil {
		return ""
	}
	defer file.Close()
	var results struct {
		Model string `json:"model_name"`
	}
	_ = logfile.NewDocument(file).Decode(&results)
	return results.Model
}
