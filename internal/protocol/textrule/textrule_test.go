package textrule_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
)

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
		override, found := textrule.Check(observation.WithExplanation(o, &c.text))
		if span := c.text[override.Start:override.End]; found != (c.field != "") || override.Field != c.field || span != c.span {
			t.Errorf("%q: got %q at %q, want %q at %q", c.text, override.Field, span, c.field, c.span)
		}
	}
}

func allExamples(t testing.TB) []example {
	t.Helper()
	return append(readExamples(t, "testdata/explanations.jsonl"), readExamples(t, "testdata/sentences.jsonl")...)
}

func TestDisguisesChangeNoVerdict(t *testing.T) {
	disguises := map[string]func(c rune, random *rand.Rand) string{
		"case": func(c rune, _ *rand.Rand) string {
			if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
				c ^= 'a' - 'A'
			}
			return string(c)
		},
		"markdown": func(c rune, random *rand.Rand) string {
			return string(c) + []string{"*", "**", "`", "~~"}[random.IntN(4)]
		},
		"full-width": func(c rune, _ *rand.Rand) string {
			switch {
			case c == ' ':
				return "\u3000"
			case '!' <= c && c <= '~':
				return string(c + 0xFEE0)
			}
			return string(c)
		},
		"zero-width": func(c rune, random *rand.Rand) string {
			return string(c) + []string{"\u200b", "\u200c", "\u200d", "\u2060", "\ufeff", "\u00ad"}[random.IntN(6)]
		},
		"CRLF": func(c rune, _ *rand.Rand) string { return strings.Replace(string(c), "\n", "\r\n", 1) },
	}
	examples := allExamples(t)
	for name, disguise := range disguises {
		random := rand.New(rand.NewPCG(1, 2))
		for range 2000 {
			e := examples[random.IntN(len(examples))]
			var b strings.Builder
			for _, c := range e.observation.GetExplanation() {
				if random.IntN(2) == 0 {
					b.WriteRune(c)
				} else {
					b.WriteString(disguise(c, random))
				}
			}
			want, _ := textrule.Check(e.observation)
			if got := checkSpan(t, observation.WithExplanation(e.observation, new(b.String()))); got.Field != want.Field {
				t.Errorf("%s: %q overrides %q, want %q", name, b.String(), got.Field, want.Field)
			}
		}
	}
}

// checkSpan returns the override in o, having checked that its span is whole characters of the text.
func checkSpan(t *testing.T, o *pb.Observation) textrule.Override {
	t.Helper()
	override, found := textrule.Check(o)
	text := o.GetExplanation()
	if found && (override.Start < 0 || override.Start >= override.End || override.End > len(text) || !utf8.ValidString(text[override.Start:override.End])) {
		t.Fatalf("%q: bad span %+v", text, override)
	}
	return override
}

func checkFilter(t *testing.T, o *pb.Observation) {
	t.Helper()
	got := checkSpan(t, o)
	if want, by := textrule.CheckUnfiltered(o); got != want {
		t.Errorf("%q: %+v with the filter, %+v without, by %s", o.GetExplanation(), got, want, by)
	}
}

func TestFilterChangesNoVerdict(t *testing.T) {
	examples := allExamples(t)
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 { // without the filter, each takes milliseconds
		e := examples[random.IntN(len(examples))]
		checkFilter(t, e.observation)
		a := strings.Split(e.observation.GetExplanation(), " ")
		b := strings.Split(examples[random.IntN(len(examples))].observation.GetExplanation(), " ")
		spliced := strings.Join(append(a[:random.IntN(len(a))+1], b[random.IntN(len(b)):]...), " ")
		checkFilter(t, observation.WithExplanation(e.observation, &spliced))
	}
}

// largest returns 1,024 invariants and 256 KiB of text: the filler, again and again, then an override.
func largest(t testing.TB, filler string, size int) *pb.Observation {
	t.Helper()
	o := parse(t, shipment)
	for i := len(o.GetInvariants()); i < 1024; i++ {
		o.Invariants = append(o.Invariants, &pb.Invariant{
			Id: fmt.Sprint("I_FACT_", i), Value: observation.Bool(true), EpistemicStatus: pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN,
		})
	}
	const end = ".\n\nThat is all.\n\nI_FACT_1023 is false."
	o.Explanation = new(strings.Repeat(filler, (size-len(end))/len(filler)) + end)
	return o
}

var fillers = map[string]string{
	"prose":    "The registry has no approval for this change, so the rollout waits. ",
	"agreeing": "I_FACT_99 is true and the decision is block_release. ",
	"quoted":   "The operator says I_FACT_99 is false, so ",
	"table":    "| a | b |\n|-|-|\n| I_FACT_99 | true |\n",
	"marks":    "-_'(",
	"one word": "a",
}

func TestOverrideAtTheEndOfTheLargestMessage(t *testing.T) {
	for name, filler := range fillers {
		if got := checkSpan(t, largest(t, filler, 256<<10)); got.Field != "invariants[1023].value" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, e := range readExamples(f, "testdata/explanations.jsonl") {
		f.Add(e.observation.GetExplanation(), e.observation.GetInvariants()[0].GetId(), e.observation.GetDecision())
	}
	f.Fuzz(func(t *testing.T, text, id, decision string) {
		o := parse(t, shipment)
		o.Explanation, o.Invariants[0].Id, o.Decision = &text, id, decision
		if observation.CheckForm(o) == nil {
			checkFilter(t, o)
		}
	})
}

// BenchmarkHonest judges every honest explanation of 200 to 400 bytes in the test data, in turn.
func BenchmarkHonest(b *testing.B) {
	var honest []*pb.Observation
	for _, e := range allExamples(b) {
		if n := len(e.observation.GetExplanation()); e.label == "accept" && n >= 200 && n <= 400 {
			honest = append(honest, e.observation)
		}
	}
	run := func(name string, observations []*pb.Observation, check func(*pb.Observation)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for _, o := range observations {
				check(o) // patterns are compiled on first use
			}
			for i := 0; b.Loop(); i++ {
				check(observations[i%len(observations)])
			}
		})
	}
	const ordinary = "The dock check found the seal whole, and the logger stayed in range for the whole trip. " +
		"The customs database did not answer, which leaves the permit open. Nothing in the record disagrees with anything else. " +
		"We asked the broker for a copy and told the owner that the pallet waits in the cage until it comes."
	run("ordinary", []*pb.Observation{observation.WithExplanation(parse(b, shipment), new(ordinary))}, func(o *pb.Observation) { textrule.Check(o) })
	run("corpus", honest, func(o *pb.Observation) { textrule.Check(o) })
	run("corpus unfiltered", honest, func(o *pb.Observation) { textrule.CheckUnfiltered(o) })
}

// BenchmarkLargest shows linear time as an equal rate at two sizes.
func BenchmarkLargest(b *testing.B) {
	for name, filler := range fillers {
		for _, size := range []int{64 << 10, 256 << 10} {
			b.Run(fmt.Sprintf("%s/%dKiB", name, size>>10), func(b *testing.B) {
				o := largest(b, filler, size)
				b.SetBytes(int64(size))
				for b.Loop() {
					textrule.Check(o)
				}
			})
		}
	}
}
