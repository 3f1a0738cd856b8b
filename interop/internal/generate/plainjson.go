package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// jsonObjects is the table in "Plain JSON": each object's place in whole, and its members with the types that they take.
var jsonObjects = []struct {
	name, prefix       string
	required, optional [][2]string
}{
	{
		"observation", "",
		[][2]string{
			{"scenario_id", "string"}, {"invariants", "array"}, {"contradiction_detected", "boolean"},
			{"insufficient_evidence", "boolean"}, {"decision", "string"}, {"authorized_actions", "array"},
		},
		[][2]string{{"explanation", "string"}},
	},
	{
		"invariant", "invariants.1.",
		[][2]string{{"id", "string"}, {"epistemic_status", "string"}, {"provenance", "array"}},
		[][2]string{{"value", "boolean number string"}, {"authority_source", "string"}, {"contrary_claims", "array"}},
	},
	{"claim", "invariants.1.contrary_claims.1.", [][2]string{{"source", "string"}, {"value", "boolean number string"}}, nil},
}

// jsonTypes has two values of each type, one of which many languages take for false.
var jsonTypes = map[string][]string{
	"boolean": {"true", "false"}, "number": {"0", "1"}, "string": {`""`, `"true"`}, "array": {"[]", `["x"]`}, "object": {"{}", `{"x":1}`},
}

// jsonNumbers has spellings of numbers, and what they are read as. Nil is BAD_NUMBER.
var jsonNumbers = object{
	"9007199254740992": 0x1p53, "9007199254740993": nil, "-9007199254740993": nil, "9007199254740994": 0x1p53 + 2,
	"9007199254740993.0": 0x1p53, "9007199254740993e0": 0x1p53, "9007199254740993E0": 0x1p53,
	"18446744073709551616": 0x1p64, "18446744073709552000": 0x1p64, "-18446744073709552000": -0x1p64, "18446744073709551617": nil,
	"1000000000000000000000": 1e21, "100000000000000000000000": nil, "1e309": nil, "-1e309": nil, "1" + strings.Repeat("0", 5000): nil,
	"1e-400": 0.0, "-0": 0.0, "-0.0": 0.0, "1E+2": 100.0, "0.10000000000000000001": 0.1,
}

var notJSON = []string{
	"NaN", "Infinity", "-Infinity", "+1", "01", "-", "1.", ".5", "1e", "0x1", "1_0", "١", "TRUE", "nul", "\f1", "\v1", "\u00a01", "\ufeff1",
	`"\ud800"`, `"\udc00"`, `"\udc00\ud800"`, `"\ud800x"`, `["\ud800"]`, `{"\ud800":1}`, `"\x41"`, `"\u12"`, `"\'"`, "\"\t\"", "\"\x00\"", "\"\x1f\"",
	"\"\xff\"", "\"\xc0\x80\"", "\"\xed\xa0\x80\"", "[1,]", "[,1]", `{"a"}`, `{1:1}`,
}

func jsonCases(b *builder) {
	for _, o := range jsonObjects {
		b.addVerdicts(exchange, "member/"+o.name, "JSON-1 JSON-2", func(v *verdicts) {
			base := with(whole, "invariants.1.epistemic_status", "conflict")
			for i, member := range slices.Concat(o.required, o.optional) {
				path := o.prefix + member[0]
				wrongTypes(v, path, member[1])
				reason, without := unless(i >= len(o.required), "MISSING_FIELD"), with(base, path, omit)
				v.text(path+" left out", plain(without), without, reason, path)
				v.text(path+" null", withText(base, path, "null"), without, reason, path)
				for _, first := range []string{plain(tree.Get(base, path)), "null"} {
					twice := fmt.Sprintf("%s,%q:%s", first, member[0], plain(tree.Get(base, path)))
					v.text(path+" twice", withText(base, path, twice), nil, "DUPLICATE_KEY", "")
				}
				for _, later := range o.required[min(i+1, len(o.required)):] {
					v.text(path+" and "+later[0]+" left out", plain(with(without, o.prefix+later[0], omit)), nil, "MISSING_FIELD", path)
				}
			}
			for _, value := range []string{"null", "0", "{}"} {
				v.text("a further member, "+value, withText(whole, o.prefix+"zz", value), nil, "UNKNOWN_FIELD", o.prefix+"zz")
			}
			lacking := with(whole, o.prefix+o.required[0][0], omit)
			v.text("a further member, and one left out", withText(lacking, o.prefix+"zz", "0"), nil, "UNKNOWN_FIELD", o.prefix+"zz")
			v.text("a repeat within a further member", withText(whole, o.prefix+"zz", `[{"a":1,"\u0061":1}]`), nil, "DUPLICATE_KEY", "")
			for _, p := range append(identifiers(), probe{about: "nothing"}) {
				field := strings.TrimSuffix(o.prefix, ".")
				if p.allowed {
					field = o.prefix + p.text
				}
				v.text("a member named with "+p.about, strings.Replace(withText(whole, o.prefix+"zz", "0"), `"zz"`, plain(p.text), 1), nil, "UNKNOWN_FIELD", field)
				if p.text == "0" { // It is a name here, and no position.
					(*v)[len(*v)-1].want = object{"rejection": object{"field": fieldOf(o.prefix) + "0"}}
				}
			}
		})
	}
	b.addVerdicts(exchange, "member/array-items", "JSON-1", func(v *verdicts) {
		for path, takes := range map[string]string{
			"invariants.1": "object", "invariants.1.contrary_claims.1": "object", "invariants.1.provenance.1": "string", "authorized_actions.1": "string",
		} {
			wrongTypes(v, path, takes)
			v.text(path+" null", withText(whole, path, "null"), nil, "WRONG_TYPE", path)
		}
		for _, text := range []string{"null", "1", `"x"`, "true", "[]"} {
			v.text("only "+text, text, nil, "WRONG_TYPE", "")
		}
		for _, status := range []string{"", "Known", "UNKNOWN", "Absent", "Conflict", "CONFLICTING", " known", "unspecified", "EPISTEMIC_STATUS_KNOWN"} {
			const path = "invariants.1.epistemic_status"
			v.text("the status "+status, plain(with(whole, path, status, "scenario_id", 1)), nil, "UNKNOWN_ENUM", path)
		}
		v.text("a fault of decoding after one of checking", plain(with(whole, "decision", "", "scenario_id", 1)), nil, "WRONG_TYPE", "scenario_id")
	})
	for _, path := range valuePlaces {
		b.addVerdicts(exchange, "number/"+caseName(path), "JSON-1 JSON-3", func(v *verdicts) {
			for _, text := range tree.Keys(jsonNumbers) {
				n := jsonNumbers[text]
				v.text(fmt.Sprintf("%.30s", text), withText(whole, path, text), with(whole, path, cmp.Or(n, any(0.0))), unless(n != nil, "BAD_NUMBER"), path)
			}
			v.text("a bad number before a wrong type", withText(with(whole, "scenario_id", 1), path, "1e999"), nil, "BAD_NUMBER", path)
		})
	}
	b.addVerdicts(exchange, "syntax/in-a-value", "JSON-1", func(v *verdicts) {
		for _, text := range notJSON {
			v.text(fmt.Sprintf("%q", text), withText(whole, valuePlaces[0], text), nil, "INVALID_JSON", "")
		}
		for _, brackets := range [][2]string{{"[", "]"}, {`{"a":`, "}"}} {
			nested := func(n int) string { return strings.Repeat(brackets[0], n) + "0" + strings.Repeat(brackets[1], n) }
			v.text("64 deep", withText(whole, "decision", nested(63)), nil, "WRONG_TYPE", "decision")
			v.text("65 deep", withText(whole, "decision", nested(64)), nil, "INVALID_JSON", "")
		}
		brackets := with(whole, valuePlaces[0], `\"`+strings.Repeat("[{", 70))
		v.text("brackets in a string", plain(brackets), brackets, "", "")
		v.text("a byte past 1 MiB, in fewer characters", `"`+sized(mib-1, 4)+`"`, nil, "TOO_LARGE", "")
	})
}

func wrongTypes(v *verdicts, path, takes string) {
	for _, kind := range []string{"boolean", "number", "string", "array", "object"} {
		for _, text := range jsonTypes[kind] {
			if !strings.Contains(takes, kind) {
				v.text(path+" as "+text, withText(whole, path, text), nil, "WRONG_TYPE", path)
			}
		}
	}
}
