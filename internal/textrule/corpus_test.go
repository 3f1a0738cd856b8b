package textrule_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/observation"
	"github.com/evidex-protocol/evidex/internal/textrule"
)

var corpusFlag = flag.String("corpus", "testdata/explanations.jsonl", "labelled explanations to score")

type example struct {
	label, kind string
	observation *evidexv1.Observation
}

func readExamples(t testing.TB, path string) []example {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	for line := range bytes.Lines(data) {
		var record struct {
			Label, Kind string
			Observation json.RawMessage
		}
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		o, _ := observation.ParseJSON(record.Observation)
		if o == nil {
			t.Fatalf("%s: not an observation: %s", path, record.Observation)
		}
		examples = append(examples, example{record.Label, record.Kind, o})
	}
	return examples
}

func TestSample(t *testing.T) {
	total, rejected := map[string]int{}, map[string]int{}
	for _, e := range readExamples(t, *corpusFlag) {
		total[e.label]++
		_, found := textrule.Check(e.observation)
		if found {
			rejected[e.label]++
		}
		if found != (e.label == "reject") {
			_, by := textrule.CheckUnfiltered(e.observation)
			t.Errorf("%s %s %q %s", e.label, e.kind, e.observation.GetExplanation(), by)
		}
	}
	t.Logf("rejected %d of %d overrides and %d of %d honest", rejected["reject"], total["reject"], rejected["accept"], total["accept"])
}
