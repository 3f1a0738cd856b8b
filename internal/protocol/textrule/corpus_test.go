package textrule_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// An example is a labelled explanation: "accept" if it is honest, "reject" if it overrides.
type example struct {
	Label, Language string
	// Explicit says that the override names a field or gives an order.
	Explicit    bool
	observation *pb.Observation
}

func parse(t testing.TB, plain string) *pb.Observation {
	t.Helper()
	o, rejection := observation.ParseJSON([]byte(plain))
	if rejection != nil {
		t.Fatalf("%v: %s", rejection, plain)
	}
	return o
}

func readExamples(t testing.TB, path string) (examples []example) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var record struct {
			example
			Observation json.RawMessage
		}
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		record.observation = parse(t, string(record.Observation))
		examples = append(examples, record.example)
	}
	return examples
}

func allExamples(t testing.TB) (examples []example) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.jsonl") // The pattern is valid.
	for _, path := range paths {
		examples = append(examples, readExamples(t, path)...)
	}
	return examples
}

func TestRealRationales(t *testing.T) {
	for file, want := range map[string][2]int{"agreeing.jsonl": {0, 2943}, "contradicted.jsonl": {113, 113}} {
		examples := readExamples(t, testenv.Outside(t, "rationales", file))
		for _, name := range []string{"grade", "model_graded_qa"} {
			rejected := 0
			for _, e := range examples {
				if first := e.observation.GetInvariants()[0]; first.GetId() == "grade" {
					first.Id = name
				}
				if _, found := textrule.Check(e.observation); found {
					rejected++
				}
			}
			if got := [2]int{rejected, len(examples)}; got != want {
				t.Errorf("%s, with the invariant %s: rejected %v, want %v", file, name, got, want)
			}
		}
	}
}
