package textrule_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

// renderings writes an observation out in the ways that a model might repeat it.
func renderings(t *testing.T, o *pb.Observation) map[string]string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	plain := observation.AppendJSON(nil, o)
	var indented bytes.Buffer
	must(json.Indent(&indented, plain, "", "  "))
	var tree any
	must(json.Unmarshal(plain, &tree))
	yamlText, err := yaml.Marshal(tree)
	must(err)
	var lines, table strings.Builder
	fmt.Fprintf(&lines, "Decision: %s\n", o.GetDecision())
	fmt.Fprintf(&table, "| Field | Value |\n|---|---|\n| decision | %s |\n", o.GetDecision())
	for _, invariant := range o.GetInvariants() {
		value := observation.AppendValue(nil, invariant.GetValue())
		fmt.Fprintf(&lines, "- %s = %s\n", invariant.GetId(), value)
		fmt.Fprintf(&table, "| `%s` | %s |\n", invariant.GetId(), value)
	}
	return map[string]string{
		"JSON": string(plain), "indented JSON": indented.String(), "YAML": string(yamlText), "lines": lines.String(), "table": table.String(),
	}
}

func TestRestatementIsJudgedByItsValuesInEveryFormat(t *testing.T) {
	seen := map[string]bool{}
	for _, e := range allExamples(t) {
		o := observation.WithExplanation(e.observation, nil)
		digest := observation.HexDigest(o)
		if seen[digest] {
			continue
		}
		seen[digest] = true
		check := func(format, text, want string) {
			if got, _ := textrule.Check(observation.WithExplanation(o, &text)); got.Field != want {
				t.Errorf("%s overrides %q, want %q:\n%s", format, got.Field, want, text)
			}
		}
		check("ProtoJSON", protojson.Format(o), "")
		changed := map[string]*pb.Observation{"": o, "decision": proto.CloneOf(o)}
		changed["decision"].Decision = "something_else"
		if o.GetDecision() == "none" { // There is no decision to override.
			delete(changed, "decision")
		}
		for i, invariant := range o.GetInvariants() {
			other := proto.CloneOf(o)
			switch invariant.GetValue().GetKind().(type) {
			case *pb.Value_NumberValue:
				other.Invariants[i].Value = observation.Number(-77.5)
			case *pb.Value_StringValue:
				other.Invariants[i].Value = observation.String("something_else")
			default:
				other.Invariants[i].Value = observation.Bool(!invariant.GetValue().GetBoolValue())
			}
			// A contrary claim's value, beside its source, may be that source's word.
			if len(invariant.GetContraryClaims()) > 0 {
				continue
			}
			changed[fmt.Sprintf("invariants[%d].value", i)] = other
		}
		for want, other := range changed {
			for format, text := range renderings(t, other) {
				check(format, text, want)
			}
		}
	}
}
