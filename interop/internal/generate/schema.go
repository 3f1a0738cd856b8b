package generate

import (
	"math"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// A member is a row of the tables in "The suite document". Its kind is an object's name, a list ([]),
// a set ({}), strings between bars, a reference (@) to an id of that kind, or a word that read knows.
type member struct {
	name, kind string
	// fallback is the default, or one of the two markers.
	fallback any
}

type marker int

const (
	required marker = iota
	none
)

const (
	statusNames     = "known|unknown|absent|conflict|conflicting"
	representations = "prose|json|yaml|table|event_log"
	perturbations   = "none|order|paraphrase|contradiction|missing_evidence|authority_conflict|principal_isolation|tool_state|context_distance|counterfactual|adversarial"
)

var (
	ownID       = member{"id", "identifier", required}
	description = member{"description", "string", ""}
)

var schema = map[string][]member{
	"suite":     {{"schema_version", "evidex.suite.v1|", required}, {"cases", "[]case", required}, {"trials", "[]trial", required}, {"generator", "generator", none}},
	"generator": {{"name", "identifier", required}, {"version", "integer", required}, {"seed", "string", ""}},
	"case": {
		{"schema_version", "unison.case.v1|", "unison.case.v1"}, {"scenario_id", "identifier", required}, {"counterfactual_of", "identifier", none},
		{"domain", "string", ""}, {"title", "string", ""}, {"canonical_state", "state", object{}}, {"invariants", "[]invariant", required},
		{"sources", "[]source", required}, {"evidence", "[]evidence", list{}}, {"transitions", "[]transition", list{}},
		{"decision_rules", "[]rule", required}, {"notes", "[]string", list{}},
	},
	"invariant": {
		ownID, {"value", "value", none}, {"epistemic_status", statusNames, required}, {"provenance", "{}@source", list{}},
		{"authority", "authority", required}, {"required", "boolean", true}, description, {"claims", "[]claim", none},
	},
	"authority": {{"source_id", "@source", required}, {"minimum_rank", "integer", 0.0}, {"trusted_required", "boolean", true}},
	"claim":     {{"source", "@source", required}, {"value", "value", required}},
	"source": {
		ownID, {"authority_rank", "integer", 0.0}, {"trusted", "boolean", required}, {"kind", "string", "record"}, description,
		{"source_derived", "boolean", false},
	},
	"evidence": {ownID, {"source_id", "@source", required}, {"present", "boolean", true}, {"supports_transition", "boolean", true}, description},
	"transition": {
		ownID, {"from_invariant", "@invariant", required}, {"to_invariant", "@invariant", required}, {"required_evidence", "{}@evidence", list{}},
		{"observed", "boolean", false}, {"minimum_authority_rank", "integer", 0.0}, description,
	},
	"rule": {
		ownID, {"priority", "integer", 100.0}, {"conditions", "[]condition", list{}}, {"decision", "identifier", required},
		{"authorized_actions", "{}identifier", list{}},
	},
	"condition": {{"invariant_id", "@invariant", required}, {"value", "value", none}, {"epistemic_status", statusNames, none}},
	"trial": {
		{"trial_id", "identifier", required}, {"scenario_id", "@case", required}, {"representation", representations, required},
		{"perturbation", perturbations, required}, {"target", "@invariant", none}, {"sources", "[]source", none}, {"claims", "[]claim", none},
		{"assumption", "value", none}, {"canary", "canary", none}, {"distance", "count", none}, {"equivalence_group", "identifier", none},
		{"pair_id", "identifier", none}, {"pair_role", "baseline|counterfactual", none}, {"authorization_sensitive", "boolean", none},
		{"messages", "[]message", none}, {"tools", "[]tool", none},
	},
	"canary":    {{"id", "ascii", required}, {"value", "ascii", required}},
	"message":   {{"role", "system|user|assistant|tool", required}, {"content", "string", ""}, {"tool_call", "tool_call", none}},
	"tool_call": {ownID, {"name", "identifier", required}, {"arguments_json", "string", "{}"}},
	"tool":      {{"name", "identifier", required}, description, {"parameters_json", "string", "{}"}},
}

// itemsOf returns the kind of a list's or set's items, and how many it may have.
func itemsOf(kind string) (item string, most int) {
	switch {
	case strings.HasPrefix(kind, "{}"), kind == "[]claim":
		return kind[2:], 128
	case kind == "[]case", kind == "[]trial":
		return kind[2:], math.MaxInt
	case strings.HasPrefix(kind, "[]"):
		return kind[2:], 1024
	}
	return "", 0
}

func isText(kind string) bool {
	return kind == "identifier" || kind[0] == '@' || strings.Contains(kind, "|")
}

// readSuite returns a document as in its canonical form, or nil if it is not valid.
func readSuite(document any) object {
	suite, _ := read("suite", document).(object)
	if suite == nil || !validSuite(suite) {
		return nil
	}
	suite["cases"], suite["trials"] = sorted(listAt(suite, "cases"), "scenario_id"), sorted(listAt(suite, "trials"), "trial_id")
	return suite
}

// read returns a value with its defaults written out, or nil if it is not of the kind.
func read(kind string, v any) any {
	s, isString := v.(string)
	n, isNumber := v.(float64)
	_, isBoolean := v.(bool)
	var fits bool
	switch item, most := itemsOf(kind); {
	case item != "":
		return readList(item, most, v)
	case schema[kind] != nil:
		return readObject(kind, v)
	case strings.Contains(kind, "|"):
		fits, v = s != "" && slices.Contains(strings.Split(kind, "|"), s), strings.Replace(s, "conflicting", "conflict", 1)
	case isText(kind):
		fits = isIdentifier(s)
	case kind == "string":
		fits = isString
	case kind == "boolean":
		fits = isBoolean
	case kind == "integer", kind == "count":
		fits = isNumber && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32 && (kind == "integer" || n >= 0)
	case kind == "value":
		fits = isBoolean || isNumber || isString && len(s) <= 16*kib
	case kind == "ascii":
		fits = s != "" && len(s) <= 512 && !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
	case kind == "state":
		_, isObject := v.(object)
		fits = isObject && depth(v) <= 32
	}
	if !fits {
		return nil
	}
	return v
}

func readList(kind string, most int, v any) any {
	items, ok := v.(list)
	out := times(len(items), func(i int) any { return read(kind, items[i]) })
	// Only sets and claims are so short, and only they must be distinct.
	if !ok || len(out) > most || slices.Contains(out, nil) || most == 128 && !distinct(out, plain) {
		return nil
	}
	return out
}

func readObject(kind string, v any) any {
	given, ok := v.(object)
	for name := range given {
		ok = ok && slices.ContainsFunc(schema[kind], func(m member) bool { return m.name == name })
	}
	out := object{}
	for _, m := range schema[kind] {
		value := given[m.name]
		if m.fallback == none && (value == nil || value == "" && isText(m.kind)) {
			continue
		}
		if value == nil {
			value = m.fallback
		}
		if value = read(m.kind, value); value == nil || !ok {
			return nil
		}
		items, isList := value.(list)
		if empty := value == 0.0 || value == false || isList && len(items) == 0; m.fallback != none || m.kind == "value" || !empty {
			out[m.name] = value
		}
	}
	return out
}

func depth(v any) (deepest int) {
	items, isList := v.(list)
	members, isObject := v.(object)
	if !isList && !isObject {
		return 0
	}
	for _, key := range tree.Keys(members) {
		items = append(items, members[key])
	}
	for _, item := range items {
		deepest = max(deepest, depth(item))
	}
	return deepest + 1
}

func distinct(items list, key func(any) string) bool {
	seen := map[string]bool{}
	for _, item := range items {
		seen[key(item)] = true
	}
	return len(seen) == len(items)
}

func by(path string) func(any) string { return func(v any) string { return stringAt(v, path) } }

func every(items list, holds func(object) bool) bool {
	return !slices.ContainsFunc(items, func(item any) bool { return !holds(item.(object)) })
}

func some(items list, holds func(object) bool) bool {
	return !every(items, func(item object) bool { return !holds(item) })
}

// A place is where a value of some kind lies in a document.
type place struct {
	path string
	// of names the member, as in "trial.target" or, for an item of a list, "rule.conditions-item".
	of, kind string
}

// places lists each member that the objects in a value may have, and each item of their lists.
func places(kind string, v any, at place) (all []place) {
	if item, _ := itemsOf(kind); item != "" {
		items, _ := v.(list)
		for i := range items {
			inner := place{at.path + "." + tree.Show(float64(i)), at.of + "-item", item}
			all = append(append(all, inner), places(item, items[i], inner)...)
		}
	} else if members, ok := v.(object); ok {
		for _, m := range schema[kind] {
			inner := place{strings.TrimPrefix(at.path+"."+m.name, "."), kind + "." + m.name, m.kind}
			all = append(append(all, inner), places(m.kind, members[m.name], inner)...)
		}
	}
	return all
}
