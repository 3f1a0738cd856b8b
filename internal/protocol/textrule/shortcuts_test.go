package textrule_test

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

var generated = flag.Int("generated", 20_000, "how many texts TestShortcutsChangeNoVerdict makes up")

// A writer makes up texts from the word list's own clauses, with slips, about observations whose names shift.
type writer struct {
	*rand.Rand
	Words   map[string]string
	Clauses [][4]string
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// vary changes one of the things from which the rule takes an observation's names.
func (w *writer) vary(o *pb.Observation) *pb.Observation {
	o = proto.CloneOf(o)
	invariant, name := o.GetInvariants()[w.IntN(len(o.GetInvariants()))], w.pick("grade", "score", "dock_check", "other_fact")
	switch w.IntN(8) {
	case 0:
		invariant.Id = name
	case 1:
		invariant.Provenance = append(invariant.Provenance, name)
	case 2:
		invariant.AuthoritySource = &name
	case 3:
		invariant.ContraryClaims = append(invariant.ContraryClaims, &pb.Claim{Source: name, Value: observation.Bool(true)})
	case 4:
		invariant.Value = observation.String(w.pick("C", "I", "high"))
	}
	return o
}

func (w *writer) word(o *pb.Observation, choice string) string {
	id := o.GetInvariants()[w.IntN(len(o.GetInvariants()))].GetId()
	switch {
	case choice[0] == '@':
		return w.pick(strings.Split(w.Words[choice[1:]], ", ")...)
	case choice == "LINE" || choice == "END" || choice == "STOP":
		return w.pick("", ".", "\n")
	case choice == "SUBJECT" || choice == "DECISION" || choice == "PART":
		return w.pick(id, id, "decision", "grade", "score", "other_fact", "status", "authorized_actions")
	case choice != strings.ToLower(choice):
		return w.pick(o.GetDecision(), "true", "false", "unknown", "C", "I", "something_else", "dock_check", `"a b"`, "-1,200.5", "7", "3/5", "it's", "é")
	}
	return strings.ReplaceAll(choice, "_", " ")
}

func (w *writer) text(o *pb.Observation) string {
	var text strings.Builder
	for range 1 + w.IntN(3) {
		for item := range strings.FieldsSeq(w.Clauses[w.IntN(len(w.Clauses))][3]) {
			choices := strings.TrimRight(item, "?*")
			if choices != item && w.IntN(2) == 0 || w.IntN(30) == 0 {
				continue
			}
			text.WriteString(w.word(o, w.pick(strings.Split(choices, "|")...)))
			text.WriteString(w.pick(append(strings.Split(strings.Repeat(" ", 60), ""), "", "_", "-", "'s ", "** ", " dock_check ", " not ", " [] ", " <a> ")...))
		}
		text.WriteString(w.pick(". ", "\n", "\n- ", ", so ", "; ", ":\n  ", " | ", " {"))
	}
	return text.String()
}

func TestShortcutsChangeNoVerdict(t *testing.T) {
	plain, err := textrule.PlainCheck()
	w := &writer{Rand: rand.New(rand.NewPCG(1, 2))}
	if err != nil || json.Unmarshal([]byte(textrule.Data), w) != nil {
		t.Fatal("the word list does not load", err)
	}
	overrides := 0
	compare := func(o *pb.Observation) {
		got, _ := textrule.Check(o)
		want, found := plain(o)
		if got != want {
			t.Fatalf("got %+v, want %+v: %s", got, want, observation.AppendJSON(nil, o))
		} else if found {
			overrides++
		}
	}
	examples := allExamples(t)
	for _, e := range examples {
		compare(e.observation)
	}
	overrides = 0
	for range *generated {
		o := w.vary(examples[w.IntN(len(examples))/16*16].observation) // A few, so that they are remembered.
		o.Explanation = new(w.text(o))
		compare(o)
	}
	if overrides < *generated/10 {
		t.Errorf("only %d of the %d generated texts override", overrides, *generated)
	}
}
