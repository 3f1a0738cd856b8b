package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

type lmEvalRow struct {
	DocID id `json:"doc_id"`
	Doc   struct {
		TrialID id `json:"trial_id"`
	} `json:"doc"`
	// Resps holds the raw responses to each request, one for each repeat.
	Resps [][]*content `json:"resps"`
}

// lmEvalRow reads responses before any filter, so the rows that lm-eval writes for each filter are duplicates.
func (l *log) lmEvalRow(row *lmEvalRow) {
	if l.records == 0 {
		l.model = lmEvalModel(l.name)
	}
	if len(row.Resps) == 0 || len(row.Resps[0]) == 0 {
		l.emit(nil, reason.Reject(reason.MissingField, "resps", "the row holds no response; run the task that 'evidex trials' writes"))
		return
	}
	for repetition, text := range row.Resps[0] {
		// A doc_id is only a position, and must never pass for a trial's id.
		slot := &pb.Slot{TrialId: cmp.Or(row.Doc.TrialID.text, "doc_id "+row.DocID.text), Repetition: uint32(repetition)}
		if text == nil {
			l.failure(slot, "lm-eval got no response")
		} else {
			l.answer(slot, reply{text: *text})
		}
	}
}

// lmEvalModel looks in the results_DATE.json that lies beside samples_TASK_DATE.jsonl.
func lmEvalModel(samples string) string {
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
	_ = json.UnmarshalRead(lenient(file), &results, tolerant)
	return results.Model
}
