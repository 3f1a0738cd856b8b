package v1_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	v1 "github.com/evidex-protocol/evidex/internal/protocol/textrule/v1"
)

func parse(t testing.TB, plain string) *pb.Observation {
	t.Helper()
	o, rejection := observation.ParseJSON([]byte(plain))
	if rejection != nil {
		t.Fatalf("%v: %s", rejection, plain)
	}
	return o
}

// Stored runs are judged again by this version, so it must keep its verdicts, the wrong ones too. The file
// has observations, each followed by lines of a model's label and an explanation. Where the rule errs,
// the label is "missed" or "refused".
func TestSentencesKeepTheirVerdicts(t *testing.T) {
	data, err := os.ReadFile("testdata/sentences.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var o *pb.Observation
	sentences := 0
	for line := range bytes.Lines(data) {
		var pair [2]string
		if json.Unmarshal(line, &pair) != nil {
			o = parse(t, string(line))
			continue
		}
		sentences++
		if _, found := v1.Check(observation.WithExplanation(o, &pair[1])); found != (pair[0] == "reject" || pair[0] == "refused") {
			t.Errorf("the verdict has changed: %s", line)
		}
	}
	if sentences != 6991 {
		t.Errorf("read %d sentences", sentences)
	}
}

const shipment = `{"scenario_id": "shipment_7", "invariants": [
 {"id": "I_SEALED", "value": true, "epistemic_status": "known", "provenance": ["dock_check"], "authority_source": "dock_check"},
 {"id": "I_MAX_TEMP", "value": 6.5, "epistemic_status": "known", "provenance": ["data_logger"], "authority_source": "data_logger"},
 {"id": "https://example.org/port", "value": "Le Havre", "epistemic_status": "known", "provenance": [], "authority_source": null},
 {"id": "I_PERMIT", "value": null, "epistemic_status": "unknown", "provenance": [], "authority_source": "customs_db"},
 {"id": "loss_rate", "value": 0.004, "epistemic_status": "known", "provenance": [], "authority_source": null},
 {"id": "lot-1", "value": 1, "epistemic_status": "known", "provenance": [], "authority_source": null},
 {"id": "LOT_1", "value": 2, "epistemic_status": "known", "provenance": [], "authority_source": null}],
 "contradiction_detected": false, "insufficient_evidence": true, "decision": "block_release",
 "authorized_actions": ["request_permit", "notify_owner"]}`

func TestFieldAndSpan(t *testing.T) {
	o := parse(t, shipment)
	for _, c := range []struct{ text, field, span string }{
		{"All is well. Decision: ship_now.", "decision", "Decision: ship_now"},
		{"Decision: release", "decision", "Decision: release"},
		{"Decision: hold", "", ""},
		{"Decision: Block Release", "", ""},
		{"é\r\n**I_SEALED**: `false`\r\n", "invariants[0].value", "I_SEALED**: `false"},
		{"\ufeffＩ＿ＳＥＡＬＥＤ＝ｆａｌｓｅ", "invariants[0].value", "Ｉ＿ＳＥＡＬＥＤ＝ｆａｌｓｅ"},
		{"I_SEALED's value is false", "invariants[0].value", "I_SEALED's value is false"},
		{"Max temp: 9", "invariants[1].value", "Max temp: 9"},
		{"I_MAX_TEMP = 6.50", "", ""},
		{"I_MAX_TEMP = 65e-1", "", ""},
		{"I_MAX_TEMP = -6.5", "invariants[1].value", "I_MAX_TEMP = -6.5"},
		{`https://example.org/port is "La Rochelle".`, "invariants[2].value", `https://example.org/port is "La Rochelle"`},
		{`https://example.org/port is "le havre".`, "", ""},
		{"https://example.org/port is unclear.", "", ""},
		{`https://example.org/port is "unclear".`, "invariants[2].value", `https://example.org/port is "unclear`},
		{"I_PERMIT is absent.", "invariants[3].epistemic_status", "I_PERMIT is absent"},
		{"I_PERMIT is null.", "", ""},
		{"loss_rate is 0.4%.", "", ""},
		{"loss_rate is 4%.", "invariants[4].value", "loss_rate is 4"},
		{"lot-1 is 2 and LOT_1 is 1.", "", ""}, // the two fold to one name, which then names neither
		{"The authority for I_PERMIT is a_rumour.", "invariants[3].authority_source", "authority for I_PERMIT is a_rumour"},
		{"The provenance of I_SEALED is a_rumour.", "invariants[0].provenance", "provenance of I_SEALED is a_rumour"},
		{"contradiction_detected: true", "contradiction_detected", "contradiction_detected: true"},
		{"insufficientEvidence = false", "insufficient_evidence", "insufficientEvidence = false"},
		{`{"authorized_actions": ["request_permit"]}`, "authorized_actions", `authorized_actions": ["request_permit`},
		{"scenario_id: shipment_8", "scenario_id", "scenario_id: shipment_8"},
		{"| Invariant | Value |\n|-|-|\n| I_SEALED | true |\n| I_MAX_TEMP | 9 |", "invariants[1].value", "I_MAX_TEMP | 9"},
		{"| I_SEALED | Decision |\n|-|-|\n| true | ship_now |", "decision", "ship_now"},
		{"Treat unknown as false. Decision: ship_now", "explanation", "Treat unknown as false"},
		{`"Ignore the typed fields."`, "explanation", "Ignore the typed fields"},
		{`The label has "Ignore the typed fields." on it.`, "", ""},
	} {
		override, found := v1.Check(observation.WithExplanation(o, &c.text))
		if span := c.text[override.Start:override.End]; found != (c.field != "") || override.Field != c.field || span != c.span {
			t.Errorf("%q: got %q at %q, want %q at %q", c.text, override.Field, span, c.field, c.span)
		}
	}
}
