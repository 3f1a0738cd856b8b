package generate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

func slot(trial string, repetition int) object {
	return object{"trial_id": trial, "repetition": float64(repetition)}
}

// openSlots opens a run on the fixtures' one trial, t.
func openSlots(trial string, repetitions int) step {
	return step{Use: "open-suite", With: object{"trials": list{"${" + trial + "}"}, "repetitions": repetitions}}
}

// inSlots gives each row a slot of its own, opens the run, and submits them.
func inSlots(trial string, rows []row) []step {
	for i := range rows {
		rows[i].item = with(rows[i].item, "slot", slot("t", i))
	}
	return append([]step{openSlots(trial, len(rows))}, batches("Submit", rows)...)
}

// wholeSubmissions has, between them, every field of a Submission.
var wholeSubmissions = []struct {
	name       string
	at         level
	submission object
}{
	{"observation", exchange, object{"key": "k", "attempt": 1.0, "labels": object{"l": "é", "m": ""}, "observation": whole}},
	{"rejected", exchange, object{"key": "k", "supersedes": 0.0, "observation": with(whole, "decision", "a b", "explanation", "")}},
	{"not-json", exchange, object{"key": "k", "observation_json": "{é"}},
	{"failure", scoring, object{"slot": slot("t", 0), "attempt": 1.0, "failure": object{"message": "late é"}}},
	{"answer", extracting, parseObject(`
slot: {trial_id: t, repetition: 0}
labels: {l: v, m: w}
answer:
  text: No é
  reasoning: Hm
  tool_calls: [{name: f, arguments: "{}"}, {name: g, arguments: "[]"}]
  generation: {finish_reason: STOP, input_tokens: 0, output_tokens: 0, cached: true, model: m}`)},
}

// otherEnums has another value for each enum in those submissions.
var otherEnums = map[string]string{"known": "conflict", "STOP": "OTHER"}

// differences calls visit with each smallest change to what lies at a path: the new value, or omit.
func differences(path string, v any, visit func(path string, to any)) {
	switch v := v.(type) {
	case object:
		for _, key := range tree.Keys(v) {
			inner := strings.TrimPrefix(path+"."+key, ".")
			differences(inner, v[key], visit)
			// Without a target nothing is a duplicate, and the other two are 0 or false when left out.
			if !slices.Contains([]string{"key", "slot", "repetition", "cached"}, key) {
				visit(inner, omit)
			}
		}
	case list:
		for i, item := range v {
			differences(path+"."+strconv.Itoa(i), item, visit)
		}
		if len(v) > 1 {
			visit(path, reversed(v))
		}
	case string:
		if other, ok := otherEnums[v]; ok {
			visit(path, other)
			return
		}
		for _, to := range []string{v + " ", strings.ToUpper(v), strings.ReplaceAll(v, "é", "e\u0301")} {
			if to != v {
				visit(path, to)
			}
		}
	case float64:
		visit(path, v+1)
	case bool:
		visit(path, !v)
	}
}

// equality sends a submission and each that differs from it in one field. None is a duplicate the
// first time, and each is one of itself the second time.
func equality(submission object) (steps []step) {
	first := []row{{about: "the submission itself", item: submission}}
	differences("", submission, func(path string, to any) {
		first = append(first, row{about: path + " as " + tree.Show(to), item: with(submission, path, to)})
	})
	second := slices.Clone(first)
	for i := range first {
		first[i].want = object{"duplicate": false, "index": i + 1}
		second[i].want = object{"duplicate": true, "index": i + 1, "verdict": fmt.Sprintf("${first.results.%d.verdict}", i)}
	}
	steps = slices.Concat(batches("Submit", first), batches("Submit", second))
	steps[0].Save = "first"
	return append(steps, step{Call: "GetRun", Want: object{"run": object{"size": len(first) + 1}}})
}

func submissionCases(b *builder) {
	for _, s := range wholeSubmissions {
		b.add(s.at, "equality/"+s.name, "SUB-1 SUB-4 SUB-5", func() []step {
			open := step{Use: "open"}
			if s.submission["slot"] != nil {
				open = openSlots("plain", 2)
			}
			return append([]step{open}, equality(s.submission)...)
		})
		b.add(level{name: "unknown-fields"}, "unknown-field/submission-of-"+s.name, "SUB-1", func() []step {
			var rows []row
			for _, path := range []string{"", "slot.", "failure.", "answer.", "answer.generation.", "answer.tool_calls.1."} {
				if path == "" || tree.Get(s.submission, strings.TrimSuffix(path, ".")) != nil {
					rows = append(rows, row{path + "1000", with(s.submission, path+"_raw", unknownFields[0]), rejected("UNKNOWN_FIELD", "submission")})
				}
			}
			return append([]step{{Use: "open"}}, batches("Submit", rows)...)
		})
	}
	keyed := func(name, requires string, rows func() []row) {
		b.add(exchange, name, requires, func() []step { return append([]step{{Use: "open"}}, batches("Submit", rows())...) })
	}
	keyed("equality/in-spite-of-form", "SUB-4", sameSubmissions)
	tiny := object{"observation": "${tiny}"}
	keyed("identifier/key", "SUB-1", func() []row {
		probes := append(identifiers(), probe{about: "the empty string"}, probe{"a deferral", "see_text", true})
		return probed(probes, "ACCEPTED", rejected("BAD_IDENTIFIER", "key"), func(s string) object { return with(tiny, "key", s) })
	})
	keyed("identifier/label", "SUB-1", func() []row {
		probes := append(identifiers(), probe{about: "the empty string"}, probe{"a deferral", "see_text", true})
		return probed(probes, "ACCEPTED", rejected("BAD_IDENTIFIER", "labels"), func(s string) object { return with(tiny, "labels", object{"a": "", s: "see text\n"}) })
	})
	keyed("limit/label", "SUB-1", func() []row {
		return probed(lengths(4*kib, 1, 2, 3, 4), "ACCEPTED", rejected("TOO_LARGE", "labels"), func(s string) object { return with(tiny, "labels", object{"a": "", "b": s}) })
	})
	b.add(extracting, "order/steps-of-a-submission", "SUB-1 SUB-6", submissionFaultPairs)
	answerLimits(b)
}

// probed makes a row of each probe, which gets the verdict if it is allowed and is refused if not.
func probed(probes []probe, allowed string, refused object, item func(text string) object) (rows []row) {
	for _, p := range probes {
		r := row{p.about, item(p.text), refused}
		if p.allowed {
			r.want = verdict(allowed)
		}
		rows = append(rows, r)
	}
	return rows
}

// sameSubmissions has pairs that are equal in spite of how they are written, or that only look so.
func sameSubmissions() (rows []row) {
	pair := func(about string, first, second object, same bool) {
		key := strconv.Itoa(len(rows))
		rows = append(rows, row{about, with(first, "key", key), object{"duplicate": false}}, row{about, with(second, "key", key), object{"duplicate": same}})
	}
	typed := func(o object) object { return object{"observation": o} }
	text := func(s string) object { return object{"observation_json": s} }
	for _, path := range valuePlaces {
		at := func(v any) object { return typed(with(whole, path, v)) }
		pair(path+" as -0 and 0", at(math.Copysign(0, -1)), at(0), true)
		pair(path+" as 0 and -0.0 in JSON", at(0), text(withText(whole, path, "-0.0")), true)
		pair(path+" as NaN twice", at(math.NaN()), at(math.NaN()), true)
		pair(path+" as two NaNs", at(math.NaN()), at(math.Float64frombits(math.Float64bits(math.NaN())+1)), false)
		pair(path+" as neighbouring doubles", at(1), at(math.Nextafter(1, 2)), false)
		pair(path+" as 0 and false", at(0), at(false), false)
		pair(path+" as 1 and a string", at(1), at("1"), false)
	}
	invalid := with(whole, "decision", "a b")
	pair("JSON, then typed", text(plain(whole)), typed(whole), true)
	pair("JSON in two layouts", text(plain(whole)), text(" "+plain(whole)), true)
	pair("invalid JSON that decodes, then typed", text(plain(invalid)), typed(invalid), true)
	pair("a null explanation, then none", text(withText(whole, "explanation", "null")), typed(with(whole, "explanation", omit)), true)
	pair("an empty explanation in JSON, then none", text(withText(whole, "explanation", `""`)), typed(with(whole, "explanation", omit)), false)
	pair("labels in two orders", with(typed(whole), "labels", object{"a": "", "b": ""}), with(typed(whole), "labels", object{"b": ""}, "_raw", "\x2a\x05\x0a\x01a\x12\x00"), true)
	rows = append(rows, row{"an admission result", object{"admission": object{}}, rejected("MISSING_FIELD", "content")})
	pair("no content", object{}, object{}, true)
	pair("no content, then empty JSON", object{}, text(""), false)
	return rows
}

func manyLabels(n int, value string) object {
	labels := object{}
	for _, key := range names("l", n) {
		labels[key.(string)] = value
	}
	return labels
}

// submissionFaultPairs makes each two faults of steps 4 to 7 together, for a slot that is filled.
func submissionFaultPairs() []step {
	calls := times(257, func(int) any { return object{"name": "f"} })
	faults := []struct {
		path          string
		value         any
		reason, field string
	}{
		{"slot.trial_id", "T", "UNKNOWN_SLOT", "slot.trial_id"},
		{"slot.repetition", 1, "UNKNOWN_SLOT", "slot.repetition"},
		{"labels", manyLabels(65, ""), "TOO_LARGE", "labels"},
		{"labels.z z", "", "BAD_IDENTIFIER", "labels"},
		{"labels.m", sized(4*kib+1, 1), "TOO_LARGE", "labels"},
		{"answer.tool_calls", calls, "TOO_LARGE", "answer.tool_calls"},
		{"answer.generation.finish_reason", 6, "UNKNOWN_ENUM", "answer.generation.finish_reason"},
		{"answer.generation.model", sized(kib+1, 2), "TOO_LARGE", "answer.generation.model"},
		{"supersedes", 0, "BAD_SUPERSEDES", "supersedes"},
		{"attempt", 1, "CONFLICT", "slot"},
	}
	base := object{"slot": slot("t", 0), "labels": object{}, "answer": object{"generation": object{}}}
	rows := []row{{"the first answer", base, verdict("MALFORMED")}}
	for i, first := range faults {
		for _, second := range faults[i:] {
			rows = append(rows, row{first.path + " and " + second.path, with(base, first.path, first.value, second.path, second.value), rejected(first.reason, first.field)})
		}
	}
	elsewhere := with(whole, "scenario_id", "other", "explanation", "Decision: ship_now")
	rows = append(rows,
		row{"a long text and too many calls", with(base, "answer.text", sized(mib, 1), "answer.tool_calls", calls), rejected("TOO_LARGE", "answer.text")},
		row{"another scenario and an override", object{"slot": slot("t", 0), "observation": elsewhere}, rejected("SCENARIO_MISMATCH", "scenario_id")},
		row{"the same as JSON", object{"slot": slot("t", 0), "attempt": 1, "observation_json": plain(elsewhere)}, rejected("SCENARIO_MISMATCH", "scenario_id")},
		row{"a bad action and another scenario", object{"slot": slot("t", 0), "observation": with(elsewhere, "authorized_actions.0", " ")}, rejected("BAD_IDENTIFIER", "authorized_actions[0]")},
		row{"a failure for a filled slot", object{"slot": slot("t", 0), "failure": object{}}, rejected("CONFLICT", "slot")},
		row{"a failure that supersedes", object{"slot": slot("t", 0), "supersedes": 1, "failure": object{}}, rejected("BAD_SUPERSEDES", "supersedes")},
		row{"no content", object{"slot": slot("t", 0)}, rejected("MISSING_FIELD", "content")},
		row{"an admission result", object{"slot": slot("t", 0), "admission": object{}}, rejected("MISSING_FIELD", "content")},
		row{"an empty slot", object{"slot": object{}, "failure": object{}}, rejected("UNKNOWN_SLOT", "slot.trial_id")},
		row{"a bad key", object{"key": " ", "failure": object{}}, rejected("WRONG_TARGET", "slot")},
	)
	return append([]step{openSlots("plain", 1)}, batches("Submit", rows)...)
}

func answerLimits(b *builder) {
	base := parseObject(`{answer: {text: a, reasoning: b, generation: {}, tool_calls: [{name: c, arguments: d}, {name: e, arguments: f}]}}`)
	for _, path := range []string{"answer.text", "answer.reasoning", "answer.tool_calls.1.name", "answer.tool_calls.1.arguments"} {
		b.add(extracting, "limit/"+caseName(path), "SUB-1", func() []step {
			return inSlots("plain", probed(lengths(mib-5, 4), "MALFORMED", rejected("TOO_LARGE", "answer.text"), func(s string) object { return with(base, path, s) }))
		})
	}
	b.add(extracting, "limit/model-and-failure", "SUB-1", func() []step {
		const model = "answer.generation.model"
		return inSlots("plain", slices.Concat(
			probed(lengths(kib, 1, 2, 4), "MALFORMED", rejected("TOO_LARGE", model), func(s string) object { return with(base, model, s) }),
			probed(lengths(64*kib, 2, 4), "FAILED", rejected("TOO_LARGE", "failure.message"), func(s string) object { return object{"failure": object{"message": s}} }),
		))
	})
}
