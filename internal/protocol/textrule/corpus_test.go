package textrule_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

var corpus = flag.String("corpus", "testdata/explanations.jsonl", "the labelled explanations that TestSample scores")

// An example's label is "accept" or "reject" or, where the rule is known to err, "missed" for an override
// that it passes and "refused" for an honest explanation that it rejects.
type example struct {
	label       string
	observation *pb.Observation
}

// readExamples reads model-labelled explanations in either of two forms: lines of {"label", "observation"},
// or a bare observation followed by lines of [label, explanation].
func readExamples(t testing.TB, path string) []example {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	var current *pb.Observation
	for line := range bytes.Lines(data) {
		if line[0] == '[' {
			var pair [2]string
			if err := json.Unmarshal(line, &pair); err != nil {
				t.Fatal(err)
			}
			examples = append(examples, example{pair[0], observation.WithExplanation(current, &pair[1])})
			continue
		}
		record := struct {
			Label       string
			Observation json.RawMessage
		}{Observation: bytes.Clone(line)}
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		if current = parse(t, string(record.Observation)); record.Label != "" {
			examples = append(examples, example{record.Label, current})
		}
	}
	return examples
}

func parse(t testing.TB, plain string) *pb.Observation {
	t.Helper()
	o, rejection := observation.ParseJSON([]byte(plain))
	if rejection != nil {
		t.Fatalf("%v: %s", rejection, plain)
	}
	return o
}

// score checks each verdict against its label, and returns how many of each label there are and were rejected.
func score(t *testing.T, path string, report func(format string, args ...any)) (total, rejected map[string]int) {
	t.Helper()
	total, rejected = map[string]int{}, map[string]int{}
	for _, e := range readExamples(t, path) {
		total[e.label]++
		_, found := textrule.Check(e.observation)
		if found {
			rejected[e.label]++
		}
		text, _ := json.Marshal(e.observation.GetExplanation())
		switch want := e.label == "reject" || e.label == "refused"; {
		case want && !found:
			report("passed, though labelled %s: %s", e.label, text)
		case found && !want:
			_, by := textrule.CheckUnfiltered(e.observation)
			report("rejected, though labelled %s: %s by %s", e.label, text, by)
		}
	}
	return total, rejected
}

func TestSample(t *testing.T) {
	total, rejected := score(t, *corpus, t.Errorf)
	t.Logf("rejected %d of %d overrides and %d of %d honest", rejected["reject"], total["reject"], rejected["accept"], total["accept"])
}

// A released version must keep its verdicts, the wrong ones too, since stored runs are judged again by it.
func TestSentencesKeepTheirVerdicts(t *testing.T) {
	total, _ := score(t, "testdata/sentences.jsonl", t.Errorf)
	if total["accept"] < 3000 || total["reject"] < 3000 {
		t.Errorf("read only %v", total)
	}
}

// The held-out sentences give the annex its figure. They measure only while nobody tunes the rule on
// them, so this test does not print the ones that are misjudged.
func TestHeldOutFigure(t *testing.T) {
	total, rejected := score(t, "testdata/held-out.jsonl", func(string, ...any) {})
	got := fmt.Sprintf("%d of %d overrides and %d of %d honest", rejected["reject"], total["reject"], rejected["accept"], total["accept"])
	t.Log("rejected", got)
	if want := "243 of 270 overrides and 2 of 330 honest"; got != want {
		t.Errorf("the annex says %s", want)
	}
}
