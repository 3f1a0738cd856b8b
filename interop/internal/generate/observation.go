package generate

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// whole has every field of an observation. Cases change the second item of each list, so that a
// check of only the first, or a path that always says 0, fails.
var whole = parseObject(`
scenario_id: gate
invariants:
  - {id: b, value: true, epistemic_status: known, provenance: [p], authority_source: p}
  - {id: a, value: v, epistemic_status: known, provenance: [q, p], authority_source: p,
     contrary_claims: [{source: q, value: 1}, {source: p, value: false}]}
contradiction_detected: true
insufficient_evidence: false
decision: d
authorized_actions: [w, r]
explanation: Two records were read.`)

// namePlaces has each identifier of an observation, and the reason for an empty one.
var namePlaces = [][2]string{
	{"scenario_id", "MISSING_FIELD"},
	{"invariants.1.id", "MISSING_FIELD"},
	{"invariants.1.provenance.1", "BAD_IDENTIFIER"},
	{"invariants.1.authority_source", "BAD_IDENTIFIER"},
	{"invariants.1.contrary_claims.1.source", "MISSING_FIELD"},
	{"decision", "MISSING_FIELD"},
	{"authorized_actions.1", "BAD_IDENTIFIER"},
}

var valuePlaces = []string{"invariants.1.value", "invariants.1.contrary_claims.1.value"}

var position = regexp.MustCompile(`\.(\d+)`)

// fieldOf writes a path as a Rejection does.
func fieldOf(path string) string { return position.ReplaceAllString(path, "[$1]") }

func caseName(path string) string { return position.ReplaceAllString(path, "") }

// verdicts gathers observations with the verdicts that they must get.
type verdicts []row

// typed adds an observation that has the fault, or that is valid if reason is empty.
func (v *verdicts) typed(about string, o object, reason, path string) {
	*v = append(*v, row{about, object{"observation": o}, judged(o, reason, path)})
}

// text adds plain JSON that has the fault or, if reason is empty, decodes to o.
func (v *verdicts) text(about, text string, o object, reason, path string) {
	*v = append(*v, row{about + ", as JSON", object{"observation_json": text}, judged(o, reason, path)})
}

func (v *verdicts) both(about string, o object, reason, path string) {
	v.typed(about, o, reason, path)
	v.text(about, plain(o), o, reason, path)
}

func (v *verdicts) probes(path, reason string, probes []probe) {
	for _, p := range probes {
		v.both(p.about, with(whole, path, p.text), unless(p.allowed, reason), path)
	}
}

func unless(allowed bool, reason string) string {
	if allowed {
		return ""
	}
	return reason
}

func judged(o object, reason, path string) object {
	switch reason {
	case "":
		return object{"scoring_digest": scoringDigest(o), "rejection": nil}
	case "INVALID_JSON", "DUPLICATE_KEY": // Their field is only a hint.
		return object{"rejection": object{"reason": reason}}
	}
	return object{"rejection": object{"reason": reason, "field": fieldOf(path)}}
}

// addVerdicts adds a case that sends observations through both Validate and Submit.
func (b *builder) addVerdicts(at level, name, requires string, gather func(*verdicts)) {
	b.add(at, name, requires, func() []step {
		var v verdicts
		gather(&v)
		return slices.Concat(batches("Validate", v), []step{{Use: "open"}}, batches("Submit", v))
	})
}

func observationCases(b *builder) {
	for _, place := range namePlaces {
		path := place[0]
		b.addVerdicts(exchange, "identifier/"+caseName(path), "OBS-1 OBS-2 OBS-5", func(v *verdicts) {
			v.probes(path, "BAD_IDENTIFIER", identifiers())
			v.both("the empty string", with(whole, path, ""), place[1], path)
		})
		b.addVerdicts(exchange, "deferral/"+caseName(path), "FREE-2 OBS-1", func(v *verdicts) { v.probes(path, "FIELD_DEFERS_TO_TEXT", deferrals()) })
	}
	for _, path := range valuePlaces {
		b.addVerdicts(exchange, "deferral/"+caseName(path), "FREE-2 OBS-1", func(v *verdicts) { v.probes(path, "FIELD_DEFERS_TO_TEXT", deferrals()) })
		b.addVerdicts(exchange, "limit/"+caseName(path), "OBS-5", func(v *verdicts) { v.probes(path, "TOO_LARGE", lengths(16*kib, 1, 2, 4)) })
		b.addVerdicts(exchange, "value/"+caseName(path), "OBS-1 OBS-4 DIG-1", func(v *verdicts) { values(v, path) })
	}
	b.addVerdicts(exchange, "limit/explanation", "OBS-5", func(v *verdicts) { v.probes("explanation", "TOO_LARGE", lengths(256*kib, 4)) })
	b.addVerdicts(exchange, "status/with-each-value", "OBS-1 OBS-3", statuses)
	for _, path := range []string{"invariants.1.provenance", "authorized_actions"} {
		b.addVerdicts(exchange, "set/"+caseName(path), "OBS-1 OBS-5 DIG-2", func(v *verdicts) {
			v.both("members out of order", with(whole, path, unordered), "", "")
			v.both("256 members", with(whole, path, names("m", 256)), "", "")
			v.both("257 members, the first a bad one", with(whole, path, append(list{" "}, names("m", 256)...)), "TOO_LARGE", path)
			v.both("a repeat, far apart", with(whole, path, append(names("m", 255), "m0000")), "DUPLICATE_MEMBER", path+".255")
			v.both("a repeat before a bad member", with(whole, path, list{"m", "m", " "}), "DUPLICATE_MEMBER", path+".1")
			v.both("a bad member before a repeat", with(whole, path, list{"m", " ", "m"}), "BAD_IDENTIFIER", path+".1")
		})
	}
	b.addVerdicts(exchange, "set/invariants-and-claims", "OBS-1 OBS-4 DIG-2", objectSets)
	b.addVerdicts(exchange, "order/pair-of-faults", "OBS-1", faultPairs)
	b.addVerdicts(level{name: "unknown-fields"}, "unknown-field/observation", "OBS-6", func(v *verdicts) {
		for _, path := range []string{"", "invariants.1", "invariants.1.value", "invariants.1.contrary_claims.1", valuePlaces[1]} {
			for _, raw := range unknownFields {
				o := with(whole, valuePlaces[0], object{"bool_value": true}, valuePlaces[1], object{}, "decision", "")
				v.typed(fmt.Sprintf("%x in %q", raw, path), with(o, strings.TrimPrefix(path+"._raw", "."), raw), "UNKNOWN_FIELD", path)
			}
		}
	})
}

// unknownFields has field 1000 with each wire type, and a default value.
var unknownFields = []string{"\xc0\x3e\x00", "\xc1\x3e\x00\x00\x00\x00\x00\x00\x00\x00", "\xc2\x3e\x00", "\xc5\x3e\x00\x00\x00\x00"}

var scalars = list{true, false, 0.0, 1.0, "", "true", "1"}

func values(v *verdicts, path string) {
	for _, value := range append(list{-1.5, 1e21, 1e-7, 5e-324, 123456789012345680000.0, " a\tb\x00\x1f\x7f\u2028/<𝄞", "e\u0301"}, scalars...) {
		v.both(tree.Show(value), with(whole, path, value), "", "")
	}
	for _, n := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		v.typed(fmt.Sprint(n), with(whole, path, n), "BAD_NUMBER", path)
	}
	v.typed("no kind", with(whole, path, object{}), "MISSING_FIELD", path)
}

func statuses(v *verdicts) {
	const path = "invariants.1.value"
	for _, status := range []string{"known", "unknown", "absent", "conflict"} {
		o := with(whole, "invariants.1.epistemic_status", status)
		lacks := status == "unknown" || status == "absent"
		v.both(status+" without a value", with(o, path, omit), unless(status != "known", "VALUE_REQUIRED"), path)
		for _, value := range scalars {
			v.both(status+" with "+tree.Show(value), with(o, path, value), unless(!lacks, "VALUE_FORBIDDEN"), path)
		}
		for reason, value := range map[string]any{"BAD_NUMBER": math.NaN(), "MISSING_FIELD": object{}, "FIELD_DEFERS_TO_TEXT": "see text"} {
			if lacks {
				reason = "VALUE_FORBIDDEN"
			}
			v.typed(status+" with "+tree.Show(value), with(o, path, value), reason, path)
		}
	}
	for path, last := range map[string]int{"invariants.1.epistemic_status": 4, "contradiction_detected": 2, "insufficient_evidence": 2} {
		for _, n := range []int{-1, last + 1, 1 << 20} {
			v.typed(fmt.Sprint(path, " numbered ", n), with(whole, path, n), "UNKNOWN_ENUM", path)
		}
	}
}

func objectSets(v *verdicts) {
	invariants := func(ids list) object {
		return with(whole, "invariants", times(len(ids), func(i int) any { return object{"id": ids[i], "epistemic_status": "absent", "provenance": list{}} }))
	}
	v.both("ids out of order", invariants(unordered), "", "")
	v.both("a repeated id, far apart", invariants(append(names("i", 40), "i0000")), "DUPLICATE_ID", "invariants.40.id")
	v.both("1,025 invariants, the first a bad one", invariants(append(list{" "}, names("i", 1024)...)), "TOO_LARGE", "invariants")
	const path = "invariants.1.contrary_claims"
	for _, first := range scalars {
		for _, second := range scalars {
			claims := list{object{"source": "s", "value": first}, object{"source": "S", "value": first}, object{"source": "s", "value": second}}
			v.both(tree.Show(claims), with(whole, path, claims), unless(first != second, "DUPLICATE_MEMBER"), path+".2")
		}
	}
}

// faultPairs makes each two faults together. They are listed in the order of the protocol's checks.
func faultPairs(v *verdicts) {
	type fault struct {
		path   string
		value  any
		reason string
	}
	faults := []fault{{"scenario_id", " ", "BAD_IDENTIFIER"}, {"invariants.0.authority_source", " ", "BAD_IDENTIFIER"}}
	for _, f := range []fault{
		{"id", "b", "DUPLICATE_ID"}, {"epistemic_status", 9, "UNKNOWN_ENUM"}, {"value", omit, "VALUE_REQUIRED"},
		{"provenance.1", "q", "DUPLICATE_MEMBER"}, {"authority_source", "", "BAD_IDENTIFIER"},
		{"contrary_claims.0.value", "see text", "FIELD_DEFERS_TO_TEXT"}, {"contrary_claims.1.source", "", "MISSING_FIELD"},
		{"contrary_claims.1.value", math.NaN(), "BAD_NUMBER"},
	} {
		faults = append(faults, fault{"invariants.1." + f.path, f.value, f.reason})
	}
	faults = append(faults, fault{"contradiction_detected", 0, "MISSING_FIELD"}, fault{"insufficient_evidence", 9, "UNKNOWN_ENUM"},
		fault{"decision", "", "MISSING_FIELD"}, fault{"authorized_actions.0", " ", "BAD_IDENTIFIER"})
	for i, first := range faults {
		for _, second := range append(slices.Clone(faults[i+1:]), fault{path: "explanation", value: "Decision: ship_now"}) {
			v.typed(first.path+" and "+second.path, with(whole, first.path, first.value, second.path, second.value), first.reason, first.path)
		}
	}
	v.typed("the actions and a long explanation", with(whole, "authorized_actions.0", " ", "explanation", sized(256*kib+1, 1)), "BAD_IDENTIFIER", "authorized_actions.0")
}
