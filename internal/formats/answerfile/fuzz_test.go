package answerfile

import (
	"bytes"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/protocol/submission"
)

// FuzzLine holds that whatever a file says is either refused with a reason or can be sent and judged.
func FuzzLine(f *testing.F) {
	const o = `{"scenario_id":"s","invariants":[{"id":"i","epistemic_status":"unknown","provenance":[]}],` +
		`"contradiction_detected":false,"insufficient_evidence":true,"decision":"hold","authorized_actions":[]}`
	for _, seed := range []string{
		o, `{"key":"k","labels":{"a":"b"},"observation":` + o + `}`, `{"trial_id":"t","repetition":1.0,"answer":"x","finish_reason":"length"}`,
		`{"schema":"unison.empirical.record.v1","item":{"plan_id":"p"},"error":"timeout"}`, `{"scenarioId":"s","contradictionState":1}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		for item, err := range Read(bytes.NewReader(file), Stdin) {
			if err != nil {
				return
			}
			m, r := item.Decode()
			var sent proto.Message = r
			if r == nil {
				sent = m.Submission
				r = submission.Newest(nil).Judge(m.Submission).Text.GetRejection()
			}
			if _, err := proto.Marshal(sent); err != nil || r != nil && (r.GetReason() == "" || r.GetMessage() == "") {
				t.Fatalf("%v cannot be sent (%v), or its rejection says nothing: %v", sent, err, r)
			}
		}
	})
}
