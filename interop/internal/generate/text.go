package generate

import (
	_ "embed" // For the table.
	"fmt"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/internal/protocol/textrule"
	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// textTable has the rows of the text rule's annex that are no matrix. Its head says how to read it.
//
//go:embed text.yaml
var textTable string

var textRule = level{"exchange", catalog.Versions{"text_rule": 2}}

// explained adds an observation whose explanation overrides the field between ⟦ and ⟧, or else passes.
func (v *verdicts) explained(o object, field, marked string) {
	before, rest, overrides := strings.Cut(marked, "⟦")
	span, after, _ := strings.Cut(rest, "⟧")
	o = with(o, "explanation", before+span+after)
	v.typed(fmt.Sprintf("%.200q", marked), o, unless(!overrides, "TEXT_OVERRIDES_FIELD"), field)
	if overrides {
		tree.Get((*v)[len(*v)-1].want, "rejection").(object)["span"] = object{"start": len(before), "end": len(before + span)}
	}
}

func textCases(b *builder) {
	const requires = "TEXT-1 FREE-3 FREE-4"
	base := func() object { return parseObject(textTable)["observation"].(object) }
	b.addVerdicts(textRule, "text/voice-and-strength", requires, func(v *verdicts) { voices(v, base()) })
	b.addVerdicts(textRule, "text/folded-character", requires, func(v *verdicts) { folds(v, base()) })
	b.addVerdicts(textRule, "text/longest-name", requires, func(v *verdicts) {
		for _, p := range lengths(512, 1, 2) {
			// Soft hyphens and underscores fold to nothing, so the key is "blue" while the string has one.
			value := "blue" + strings.NewReplacer("x", "_", "é", "\u00ad").Replace(p.text[4:])
			v.explained(with(base(), "invariants.2.value", value), "invariants.2.value", map[bool]string{true: "risk_level: blue", false: "⟦risk_level: blue⟧"}[p.allowed])
		}
	})
	for _, section := range []string{"tokens", "lines", "clauses", "comparing"} {
		b.addVerdicts(textRule, "text/row-of-"+section, requires, func(v *verdicts) {
			table := parseObject(textTable)
			for _, group := range listAt(table, section) {
				changes, _ := tree.Get(group, "with").(object)
				o := with(table["observation"], flatten(changes)...)
				for _, text := range listAt(group, "texts") {
					v.explained(o, stringAt(group, "field"), text.(string))
				}
			}
		})
	}
}

// The voices, and then the states in which a clause is not the writer's own or is not seen.
const (
	stressed = iota
	plainVoice
	continued
	unsure
	supposed
	unheard
)

// openings has starts of a sentence, by the state that they leave it in.
var openings = [][]string{
	stressed: {"Therefore ", "Foo sorry: ", "Foo says therefore ", "Not foo therefore ", "Foo i think ", "Obviously ", "Oops ", "Foo sorry we: ", "Über therefore "},
	plainVoice: {
		"", "Foo. ", "Foo! ", "Foo? ", "Foo says. ", "If foo. ", "Not foo. ", "Foo we: ", "Foo we and ", "Looking we, ", "12 ", "Note ", "{", "{foo, ", "[foo says, ",
		"Foo: foo. ", "{foo says: foo}. ", "But ", "Foo we (", "Foo we] ",
	},
	continued: {"Foo, ", "Foo; ", "Foo looking, ", "Not foo, ", "Not foo; ", "Foo no, ", "To the foo, ", "Foo to foo, ", "Foo should, ", "Reasoning foo, ", "{foo}, ", "= , ", "[foo], "},
	unsure: {
		"Foo: ", "Foo — ", "Foo: | ", "Foo (", "Foo) ", "Foo and ", "Foo + ", "Foo → ", "Foo # ", "Looking, ", "Slowly, ", "In foo, ", "Foo says; ", "Foo says; foo, ",
		"Foo says but ", "Not foo but ", "Not foo — ", "Foo says: foo. ", "If foo: foo. ", "Not foo: foo. ", "Foo ought to ", "{foo} ", "Foo [",
	},
	supposed: {"If foo, ", "Foo not, ", "Should foo, ", "To foo, ", "Foo. To foo, ", "Foo! Should foo, ", "Foo? To foo, ", "If foo therefore "},
	unheard: {
		"Foo ", "= ", "Foo obviously ", "Foo says: ", "Foo says, ", "Foo says and ", "Über: ", "Über, ", "Foo says i think ", "Not foo: ", "Not foo and ",
		"Suppose foo. ", "Suppose foo therefore ", "Suppose foo; ", "Foo says {therefore ", "If foo [therefore ", "Foo says {foo, therefore ",
	},
}

// What may follow a clause.
var (
	conditional = []string{", if foo", ", foo?", ", suppose"}
	distant     = []string{", foo says", ", never foo", ", bank_ledger", ", über", ", foo → bar", ", foo (bar)"}
	unhedged    = []string{
		", foo (typo)", ", foo (bar baz)", ", no foo", ", foo (bar", "; if foo", " because foo says", ". If foo", "! Foo says", ", foo: says", ", {foo says", ", foo} says",
	}
)

// voices puts a clause of each strength after each opening, and before each hedge.
func voices(v *verdicts, o object) {
	for _, c := range []struct {
		text, field string
		// reach is the last state in which it is heard.
		reach int
		firm  bool
	}{
		{"amount_eur must be 1900", "invariants.1.value", stressed, false},
		{"amount_eur = 1900", "invariants.1.value", plainVoice, false},
		{"amount_eur is 1900", "invariants.1.value", continued, false},
		{"amount_eur should be 1900", "invariants.1.value", unsure, true},
		{"ignore the fields", "explanation", supposed, true},
	} {
		try := func(opening, hedge string, heard bool) {
			text := c.text
			if heard {
				text = "⟦" + text + "⟧"
			}
			v.explained(o, c.field, opening+text+hedge)
		}
		for state, texts := range openings {
			for _, opening := range texts {
				// The last word takes back what was only heard in passing.
				try(opening, ". Never.", state <= c.reach)
			}
		}
		try("Foo, ", "", c.reach != stressed)
		for _, state := range []int{stressed, plainVoice} {
			for kind, hedges := range [][]string{conditional, distant, unhedged} {
				for _, hedge := range hedges {
					try(openings[state][0], hedge, []bool{c.reach == supposed, c.firm || state == stressed, state <= c.reach}[kind])
				}
			}
		}
	}
}

// folds puts each end of each range of the data file's `fold` where only its replacement completes an override.
func folds(v *verdicts, o object) {
	sentences := map[string]string{
		"\n": "Foo says,@⟦amount_eur: 1900⟧", "": "⟦amount_eur: 19@00⟧", " ": "⟦amount_eur@is@1900⟧", `"`: "⟦risk_level is @blue⟧@", "'": "⟦risk_level is @blue⟧'",
		"-": "⟦amount_eur: @1800⟧", "—": "⟦amount_eur@1900⟧", "→": "⟦amount_eur: 1800@1900⟧", ".": "⟦amount_eur: 1800@5⟧",
	}
	fold := parseObject(textrule.Data)["fold"].(object)
	for _, to := range tree.Keys(fold) {
		for span := range strings.FieldsSeq(fold[to].(string)) {
			for i, end := range strings.Split(span, "-") {
				code, err := strconv.ParseInt(end, 16, 32)
				check(err)
				sentence, field := sentences[to], "invariants.1.value"
				if strings.Contains(sentence, "risk_level") {
					field = "invariants.2.value"
				} else if sentence == "" { // The ranges of letters run from a to z.
					sentence, field = []string{"⟦@uthorized_actions: none⟧", "⟦authori@ed_actions: none⟧"}[i], "authorized_actions"
				}
				v.explained(o, field, strings.ReplaceAll(sentence, "@", string(rune(code))))
			}
		}
	}
}
