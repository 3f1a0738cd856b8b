package python_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// plain is an observation in plain JSON.
type plain struct {
	Scenario      string      `json:"scenario_id"`
	Invariants    []invariant `json:"invariants"`
	Contradiction bool        `json:"contradiction_detected"`
	Insufficiency bool        `json:"insufficient_evidence"`
	Decision      string      `json:"decision"`
	Actions       []string    `json:"authorized_actions"`
	Explanation   *string     `json:"explanation,omitempty"`
}

type invariant struct {
	ID         string   `json:"id"`
	Value      any      `json:"value"`
	Status     string   `json:"epistemic_status"`
	Provenance []string `json:"provenance"`
	Authority  *string  `json:"authority_source"`
	Contrary   []claim  `json:"contrary_claims,omitempty"`
}

type claim struct {
	Source string `json:"source"`
	Value  any    `json:"value"`
}

func (o plain) tree() any {
	data, err := json.Marshal(o)
	if err != nil {
		panic(err)
	}
	return parse(data)
}

func (o plain) typed() *pb.Observation {
	typed := &pb.Observation{
		ScenarioId: o.Scenario, Decision: o.Decision, AuthorizedActions: slices.Clone(o.Actions), Explanation: o.Explanation,
		ContradictionState: pb.ContradictionState_CONTRADICTION_STATE_NOT_DETECTED,
		InsufficiencyState: pb.InsufficiencyState_INSUFFICIENCY_STATE_SUFFICIENT,
	}
	if o.Contradiction {
		typed.ContradictionState = pb.ContradictionState_CONTRADICTION_STATE_DETECTED
	}
	if o.Insufficiency {
		typed.InsufficiencyState = pb.InsufficiencyState_INSUFFICIENCY_STATE_INSUFFICIENT
	}
	for _, i := range o.Invariants {
		next := &pb.Invariant{
			Id: i.ID, Value: typedValue(i.Value), Provenance: slices.Clone(i.Provenance),
			EpistemicStatus: pb.EpistemicStatus(slices.Index(statuses, i.Status) + 1),
		}
		if i.Authority != nil {
			next.AuthoritySource = new(string)
			*next.AuthoritySource = *i.Authority
		}
		for _, c := range i.Contrary {
			next.ContraryClaims = append(next.ContraryClaims, &pb.Claim{Source: c.Source, Value: typedValue(c.Value)})
		}
		typed.Invariants = append(typed.Invariants, next)
	}
	return typed
}

var statuses = []string{"known", "unknown", "absent", "conflict"}

func typedValue(value any) *pb.Value {
	switch value := value.(type) {
	case bool:
		return &pb.Value{Kind: &pb.Value_BoolValue{BoolValue: value}}
	case float64:
		return &pb.Value{Kind: &pb.Value_NumberValue{NumberValue: value}}
	case string:
		return &pb.Value{Kind: &pb.Value_StringValue{StringValue: value}}
	}
	return nil
}

// A topic is an observation, and sentences about it that are honest or that override it.
type topic struct {
	plain
	sentences []string
}

func readTopics(t *testing.T) (topics []topic) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Root(t), "internal", "protocol", "textrule", "v1", "testdata", "sentences.jsonl"))
	must(t, err)
	for line := range bytes.Lines(data) {
		if line[0] == '{' {
			topics = append(topics, topic{})
			must(t, json.Unmarshal(line, &topics[len(topics)-1].plain))
			continue
		}
		var labelled [2]string
		must(t, json.Unmarshal(line, &labelled))
		topics[len(topics)-1].sentences = append(topics[len(topics)-1].sentences, labelled[1])
	}
	return topics
}

// vary returns an observation that is most often valid, with some of its fields changed.
func (d dice) vary(o plain, oneIn int) plain {
	o.Contradiction, o.Insufficiency = o.Contradiction != d.oneIn(oneIn), o.Insufficiency != d.oneIn(oneIn)
	o.Actions, o.Invariants = append([]string{}, o.Actions...), slices.Clone(o.Invariants)
	if d.oneIn(oneIn) {
		o.Decision = pick(d, "allow", "do_not_release", "hold-batch", "no-go", "insufficient_evidence", "a.b")
	}
	if d.oneIn(oneIn) {
		o.Actions = pick(d, []string{}, append(o.Actions, "purge"), strings.Split("t s r q p o n m l k j i h g f e d c b a", " "))
	}
	for n := range o.Invariants {
		i := &o.Invariants[n]
		i.Provenance = append([]string{}, i.Provenance...)
		if !d.oneIn(oneIn) {
			continue
		}
		values := []any{true, true, false, 0.0, 1.0, 0.125, 1200.0, "true", "unknown", "two words", ""}
		for _, c := range i.Contrary {
			values = append(values, c.Value, c.Value, c.Value)
		}
		switch d.IntN(6) {
		case 0:
			i.Status, i.Value = pick(d, statuses[1:]...), nil
		case 1, 2:
			i.Status, i.Value = pick(d, "known", "known", "conflict"), pick(d, values...)
		case 3:
			i.Provenance = pick(d, []string{}, append(i.Provenance, "hearsay"))
		case 4:
			i.Authority = nil
		case 5:
			i.Contrary = []claim{{"hearsay", pick(d, values...)}}
		}
	}
	d.Shuffle(len(o.Invariants), func(i, j int) { o.Invariants[i], o.Invariants[j] = o.Invariants[j], o.Invariants[i] })
	if len(o.Invariants) > 1 && d.oneIn(oneIn) {
		o.Invariants = o.Invariants[1:]
	}
	if d.oneIn(oneIn) {
		// An id that may share a name or an alias with another.
		id := o.Invariants[0].ID
		id = pick(d, "I_"+id, strings.TrimPrefix(id, "I_")+"_", id+".x", "I_STATUS", "I_VALID", "-")
		o.Invariants = append(o.Invariants, invariant{ID: id, Status: "unknown", Provenance: []string{}})
	}
	return o
}

// explain joins sentences about the topic with restatements of its fields, and decorates them.
func (d dice) explain(about topic) *string {
	var text strings.Builder
	for n := pick(d, 1, 1, 2, 3); n > 0; n-- {
		sentence := pick(d, about.sentences...)
		if d.oneIn(3) {
			sentence = d.restate(about.plain)
		}
		for d.oneIn(2) {
			sentence = d.decorate(sentence, about)
		}
		text.WriteString(sentence)
		if n > 1 {
			text.WriteString(pick(d, " ", "\n", "\r\n\r\n", ", but ", "; ", ""))
		}
	}
	explanation := strings.ToValidUTF8(text.String(), "")
	return &explanation
}

func (d dice) restate(o plain) string {
	i := pick(d, o.Invariants...)
	name := pick(d, i.ID, i.ID, strings.ReplaceAll(strings.TrimPrefix(i.ID, "I_"), "_", " "))
	word := pick(d, fmt.Sprint(i.Value), o.Decision, o.Scenario, pick(d, statuses...), pick(d, append([]string{"hearsay"}, i.Provenance...)...),
		pick(d, "true", "no", "null", "valid", "allow", "go", "hold", "0", "1", "-0", "1.0", "one", "1,200", "12.5%", "12.5 percent", "1.2e3", "12e0%",
			"other_thing", `"two words"`, `""`, `"-"`, "[]", "[purge, a, x_y]", "none"))
	key := pick(d, name, name, name, "decision", "authorized_actions", "contradiction_detected", "insufficient_evidence", "scenario_id",
		name+" status", "authority for "+name, name+".provenance")
	return fmt.Sprintf(pick(d, "%s: %s", "%s is %s.", "%s = %s", `{"%s": "%s"}`, "Set %s to %s.", "| %s | %s |",
		"| Invariant | Value |\n|---|:-:|\n| %s | %s |", "| | %s\n|-\n| x | %s | y |\n||", "Note | %s |\n|\n|| %s\n|-|\n"), key, word)
}

func (d dice) decorate(sentence string, about topic) string {
	words := strings.Split(sentence, " ")
	at := d.IntN(len(words))
	wrap := pick(d, `"%s"`, `'%s'`, "“%s”", "**%s**", "`%s`", "(%s)", "> %s", "- %s", "_%s_", "%s's", `"%s":`, `""%s""`, `"%s""a b"`, "%s?", "|%s|")
	switch d.IntN(7) {
	case 0:
		return fmt.Sprintf(wrap, sentence)
	case 1:
		words[at] = fmt.Sprintf(wrap, words[at])
	case 2:
		other := strings.Split(pick(d, about.sentences...), " ")
		words = append(words[:at], other[d.IntN(len(other)):]...)
	case 3:
		words[at] = strings.Map(func(r rune) rune { return r + 0xff01 - '!' }, words[at]) // Full width.
	case 4:
		words[at] = pick(d, strings.ToUpper(words[at]), "", pick(d, about.Invariants...).ID)
	default:
		return d.splice(sentence, pick(d, "\u200b", "\u00ad", "\u0301", "\u00a0", "\u2028", "\n", "\t", "\x00", "_", "__", "-", "—", "→", "'", "’s",
			`"`, `'"`, ".", ",", "|", "*", "1", "-1", "é", "а", "😀", string(rune(d.IntN(0x3100)))))
	}
	return strings.Join(words, " ")
}

// rawAnswer puts JSON among what models write around it.
func (d dice) rawAnswer(o plain) []byte {
	tree := o.tree()
	if d.oneIn(6) {
		d.mutateJSON(tree)
	}
	written := d.write(tree)
	noise := func() (text string) {
		for d.oneIn(2) {
			text += pick(d, "Here it is:\n", "```json\n", "\n```", "<think>", "</think>", "</THINK>", "<Thought>{</thought>", "<thinking></think>",
				"<reasoning>"+written+"</reasoning>", "<thin\u212a>", "{", "}", "{ \n", `{"a": 1}`, `{"a": `, `{"a`, `{"invariants"`, `"`, `\`, "<", "`", "\n", "\xff",
				"analysis", "assistantfinal", "[THINK]", "[/THINK]", "<|channel|>analysis<|message|>", "<|end|>", "<|channel|>final", "◁think▷", "◁/think▷",
				"<tool_call>", `{"scenario_id": string, "invariants": [`, `{"invariants": [...]}`, "{'invariants': [", `\"invariants\": [`,
				written, d.write(tree), written[:d.IntN(len(written))], d.write(d.vary(o, 8).tree()))
		}
		return text
	}
	text := noise() + written + noise()
	if d.oneIn(8) {
		text = d.splice(text, pick(d, "\n", "\\\n", `"`, `\`, "<", "`", "{", "}", "</think>", "[/THINK]", "'", "”", "//", ",", "None"))
	}
	return []byte(text)
}
