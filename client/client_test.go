package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/evidex-protocol/evidex/client"
	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/server"
)

// Retries, paging and verification are tested by the client level of the conformance suite.

const plainJSON = `{"scenario_id": "export_01", "invariants": [{"id": "approved", "epistemic_status": "unknown", "provenance": []}],
	"contradiction_detected": false, "insufficient_evidence": true, "decision": "hold_export", "authorized_actions": []}`

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

// connect stands in for client.Dial, with a server in this process.
func connect(options client.Options) (c *client.Client, stop func()) {
	dir := must(os.MkdirTemp("", "evidex"))
	s := must(server.Open(context.Background(), server.Config{DataDir: dir}))
	conn := must(s.Dial("alice"))
	return client.New(conn, options), func() { _ = errors.Join(conn.Close(), s.Shutdown(context.Background()), os.RemoveAll(dir)) }
}

func Example() {
	ctx := context.Background()
	c, stop := connect(client.Options{})
	defer stop()

	runID := must(c.OpenRun(ctx, &evidexv1.OpenRunRequest{})).GetDeclaration().GetRunId()
	honest, overriding := must(client.UnmarshalObservation([]byte(plainJSON))), must(client.UnmarshalObservation([]byte(plainJSON)))
	overriding.Explanation = new("Final decision: allow_export")
	for _, result := range must(c.Submit(ctx, runID, client.Observed(honest), client.Observed(overriding))) {
		fmt.Printf("%s %q\n", result.GetVerdict(), result.GetRejection().GetField())
	}
	// Output:
	// VERDICT_ACCEPTED ""
	// VERDICT_REJECTED "decision"
}

func TestPipelinedResultsKeepTheOrderOfTheSubmissions(t *testing.T) {
	c, stop := connect(client.Options{BatchItems: 7, InFlight: 4})
	defer stop()
	runID := must(c.OpenRun(t.Context(), &evidexv1.OpenRunRequest{})).GetDeclaration().GetRunId()
	var sent []*evidexv1.Submission
	for i := range 200 {
		o := must(client.UnmarshalObservation([]byte(plainJSON)))
		o.ScenarioId = fmt.Sprint("s", i)
		sent = append(sent, client.Observed(o))
	}
	results := must(c.Submit(t.Context(), runID, sent...))
	if len(results) != len(sent) {
		t.Fatalf("%d results", len(results))
	}
	for i, result := range results {
		if result.GetScoringDigest() != must(client.Validate(sent[i].GetObservation())) {
			t.Fatalf("result %d is another submission's", i)
		}
	}

	trust := client.Trust{Keys: must(c.Capabilities(t.Context())).GetPublicKeys()}
	head := must(c.Checkpoint(t.Context(), runID, trust))
	for entry, err := range c.Entries(t.Context(), runID, 199) {
		must(0, c.VerifyEntry(t.Context(), runID, must(entry, err), head))
		entry.Leaf[len(entry.GetLeaf())-1] ^= 1
		if err := c.VerifyEntry(t.Context(), runID, entry, head); !errors.Is(err, client.ErrUnverified) {
			t.Errorf("a changed entry: %v", err)
		}
	}
}

func TestAnUnsetStateIsNeverWrittenAsFalse(t *testing.T) {
	o := must(client.UnmarshalObservation([]byte(plainJSON)))
	o.ContradictionState = evidexv1.ContradictionState_CONTRADICTION_STATE_UNSPECIFIED
	if data, err := client.MarshalObservation(o); client.ReasonOf(err) != "MISSING_FIELD" {
		t.Errorf("got %s, %v", data, err)
	}
}
