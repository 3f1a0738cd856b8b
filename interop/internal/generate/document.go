package generate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// smallSuite is the example in "The canonical form".
var smallSuite = parseObject(`
schema_version: evidex.suite.v1
cases:
  - {scenario_id: c, sources: [{id: s, trusted: true}], decision_rules: [{id: r, decision: deny}],
     invariants: [{id: i, value: false, epistemic_status: known, authority: {source_id: s}}]}
trials: [{trial_id: t, scenario_id: c, representation: prose, perturbation: none}]`)

// examples has, between them, each kind of object. Each is valid, and one change away from breaking
// many rules. Those of its places are varied whose paths start as `vary` says.
var examples = []struct {
	vary     string
	document object
}{
	{"", with(smallSuite, "generator", object{"name": "g", "version": 1})},
	{"cases.0.", with(smallSuite, "cases.0", parse(`
scenario_id: c
notes: [z, a]
sources: [{id: s, trusted: true, authority_rank: 1}, {id: low, trusted: true}]
invariants:
  - {id: i, value: true, epistemic_status: known, provenance: [s, low], authority: {source_id: s}}
  - {id: j, epistemic_status: conflict, authority: {source_id: s}, claims: [{source: s, value: 1}, {source: s, value: true}]}
evidence: [{id: e, source_id: s}, {id: d, source_id: low, present: false}]
transitions:
  - {id: x, from_invariant: j, to_invariant: i, required_evidence: [e], observed: true, minimum_authority_rank: 1}
  - {id: w, from_invariant: i, to_invariant: j}
decision_rules:
  - {id: r, decision: d, authorized_actions: [z, a], conditions: [{invariant_id: j}, {invariant_id: i, value: true, epistemic_status: known}]}
  - {id: q, decision: d, conditions: [{invariant_id: i, value: 1}]}`))},
	{"trials.0.", with(smallSuite, "cases.0.sources.1", object{"id": "high", "trusted": true, "authority_rank": 1}, "trials.0", parse(`
{trial_id: t, scenario_id: c, representation: prose, perturbation: contradiction, target: i,
 sources: [{id: own, trusted: false, authority_rank: 1}, {id: peer, trusted: true}],
 claims: [{source: own, value: true}, {source: peer, value: true}]}`))},
	{"trials.0.", with(smallSuite, "trials.0.canary", object{"id": "a", "value": "b"}, "trials.0.target", "i", "trials.0.tools", parse(`[{name: f}, {name: e}]`),
		"trials.0.messages", parse(`[{role: user, content: Hi}, {role: tool, tool_call: {id: "1", name: f}}]`))},
	{"trials.", with(smallSuite, "cases.1", with(listAt(smallSuite, "cases")[0], "scenario_id", "b"), "trials", parse(`
- {trial_id: t, scenario_id: c, representation: prose, perturbation: none, pair_id: p, pair_role: baseline, equivalence_group: g}
- {trial_id: s, scenario_id: b, representation: prose, perturbation: none, pair_id: p, pair_role: counterfactual, equivalence_group: h}
- {trial_id: r, scenario_id: c, representation: prose, perturbation: none, equivalence_group: g}`))},
}

// uploads gathers uploads of documents, each once.
type uploads struct {
	steps []step
	seen  map[string]bool
}

// text adds an upload of any text, which must be read as the document is. A nil document is not valid.
func (u *uploads) text(about, text string, document any) {
	if u.seen[text] {
		return
	}
	u.seen[text] = true
	s := step{About: about, Call: "UploadSuite", Request: list{object{"chunk": text}}, Error: "INVALID_ARGUMENT INVALID_SUITE"}
	if suite := readSuite(document); suite != nil {
		info := object{"ref": object{"digest": object{"$sha256": canonical(suite)}}, "cases": len(listAt(suite, "cases")), "trials": len(listAt(suite, "trials"))}
		s.Error, s.Want = nil, object{"suite": info}
	}
	u.steps = append(u.steps, s)
}

func (u *uploads) change(document object, path string, values ...any) {
	for _, value := range values {
		changed := with(document, path, value)
		u.text(fmt.Sprintf("%s as %.60s", path, tree.Show(tree.Normalize(value))), plain(changed), changed)
	}
}

func (b *builder) addUploads(name, requires string, gather func(*uploads)) {
	b.add(scoring, name, requires, func() []step {
		u := uploads{seen: map[string]bool{}}
		gather(&u)
		return u.steps
	})
}

func documentCases(b *builder) {
	for _, kind := range slices.Sorted(maps.Keys(schema)) {
		for _, m := range schema[kind] {
			b.addUploads("suite-member/"+kind+"."+m.name, "SUI-1 SUI-2 SUI-3", func(u *uploads) { u.member(kind + "." + m.name) })
		}
	}
	limited := map[string]bool{}
	for _, e := range examples[1:4] {
		for _, p := range places("suite", e.document, place{}) {
			_, most := itemsOf(p.kind)
			name := "limit/suite-" + p.of
			if most == 0 || most > 1024 || len(listAt(e.document, p.path)) == 0 || !strings.HasPrefix(p.path, e.vary) || limited[name] {
				continue
			}
			limited[name] = true
			b.addUploads(name, "SUI-1", func(u *uploads) { u.longList(e.document, p) })
		}
	}
	b.addUploads("limit/suite-prompt", "SUI-1", longPrompts)
	b.addUploads("limit/suite-group", "SUI-1", func(u *uploads) {
		for _, n := range []int{64, 65} {
			u.change(smallSuite, "trials", times(n, func(i int) any {
				return with(listAt(smallSuite, "trials")[0], "trial_id", fmt.Sprint(i), "equivalence_group", "g")
			}))
		}
	})
	b.addUploads("syntax/in-a-suite", "SUI-1 SUI-2 SUI-3", suiteSyntax)
	b.add(scoring, "prompt/of-two-messages", "SUI-4 SHR-5", prompts)
}

// member varies a member, or its items, wherever an example has it, and the first time that one lacks it.
func (u *uploads) member(name string) {
	tried := map[string]bool{}
	for _, e := range examples {
		all := places("suite", e.document, place{})
		for _, p := range all {
			if strings.TrimSuffix(p.of, "-item") != name || !strings.HasPrefix(p.path, e.vary) {
				continue
			}
			// A form can only be accepted where the example has the member, or can do with it.
			state := fmt.Sprint(p.of, tree.Get(e.document, p.path) != nil)
			if !tried[state] {
				u.forms(e.document, p)
			}
			if !tried[state] || tree.Get(e.document, p.path) != nil {
				u.meanings(e.document, p, all)
			}
			tried[state] = true
		}
	}
}

// forms tries each JSON type at a place, and each side of the bounds of its kind.
func (u *uploads) forms(document object, p place) {
	u.change(document, p.path, nil, false, 0, "", list{}, object{})
	if !strings.HasSuffix(p.of, "-item") {
		u.change(document, p.path+"_", nil)
	}
	switch p.kind {
	case "identifier":
		u.change(document, p.path, "a\u00a0b", "a\x7f", "a\n", "see_text\u200b", sized(512, 2), sized(513, 2))
	case "string":
		u.change(document, p.path, " É\x00\u2028\"\n", sized(16*kib+1, 1))
	case "integer", "count":
		u.change(document, p.path, true, "1", 1.5, math.MaxInt32, math.MaxInt32+1, -math.MaxInt32, math.MinInt32)
		u.text(p.path+" as 1.0e0", withText(document, p.path, "1.0e0"), with(document, p.path, 1))
	case "boolean":
		u.change(document, p.path, 1, "true")
	case "value":
		u.change(document, p.path, sized(16*kib, 2), sized(16*kib+1, 2), "see text")
		for _, text := range []string{"9007199254740993", "18446744073709552000", "1e309", "-0.0"} {
			u.text(p.path+" as "+text, withText(document, p.path, text), withNumber(document, p.path, jsonNumbers[text]))
		}
	case "ascii":
		u.change(document, p.path, " ~", "a\x1f", "a\x7f", "a\n", "é", sized(512, 1), sized(513, 1))
	}
}

func withNumber(document object, path string, n any) any {
	if n == nil {
		return nil
	}
	return with(document, path, n)
}

// meanings tries the values at a place that have its type, and that the rules of validity tell apart.
func (u *uploads) meanings(document object, p place, all []place) {
	u.change(document, p.path, omit)
	item, _ := itemsOf(p.kind)
	switch items := listAt(document, p.path); {
	case item != "" && len(items) > 0:
		u.change(document, p.path, reversed(items), append(slices.Clone(items), items[0]))
	case strings.Contains(p.kind, "|"):
		u.change(document, p.path, listOf(strings.Split(p.kind, "|"))...)
		u.change(document, p.path, strings.ToUpper(p.kind[:1])+strings.Split(p.kind, "|")[0][1:])
	case isText(p.kind):
		u.change(document, p.path, "other")
		for _, q := range all {
			named := p.kind[0] == '@' && (q.of == p.kind[1:]+".id" || q.of == p.kind[1:]+".scenario_id")
			if value := tree.Get(document, q.path); value != nil && (named || q.of == p.of) {
				u.change(document, p.path, value)
			}
		}
	case p.kind == "value":
		u.change(document, p.path, true, false, 0, 1)
	case p.kind == "boolean":
		u.change(document, p.path, true, false)
	case p.kind == "integer", p.kind == "count":
		u.change(document, p.path, -1, 1, 2)
	}
}

// longList grows a list to its limit and past it, with items that break no other rule.
func (u *uploads) longList(document object, p place) {
	kind, most := itemsOf(p.kind)
	items := listAt(document, p.path)
	for i := 0; len(items) <= most; i++ {
		var item any = fmt.Sprint("n", i)
		if last, ok := items[len(items)-1].(object); ok && kind == "claim" {
			item = with(last, "value", item)
		} else if ok && last["id"] != nil {
			item = with(last, "id", item)
		} else if ok {
			item = last
		}
		items = append(slices.Clip(items), item)
	}
	if kind[0] == '@' {
		path := map[string]string{"@source": "cases.0.sources", "@evidence": "cases.0.evidence"}[kind]
		referred := listAt(document, path)
		document = with(document, path, slices.Concat(referred, times(most, func(i int) any { return with(referred[0], "id", fmt.Sprint("n", i)) })))
	}
	u.change(document, p.path, items[:most], items)
}

// longPrompts fills a trial's 1 MiB, and passes it by a byte in each string that counts.
func longPrompts(u *uploads) {
	document := examples[3].document
	room := mib - promptBytes(listAt(readSuite(document), "trials")[0].(object))
	full := with(document, "trials.0.tools.1.description", sized(room, 4))
	u.text("1 MiB", plain(full), full)
	// Were any other string not counted, this would be within the limit.
	u.change(full, "trials.0.messages.1.content", "x")
}

func suiteSyntax(u *uploads) {
	const state = "cases.0.canonical_state"
	document := with(smallSuite, state, object{})
	for _, text := range notJSON {
		u.text(fmt.Sprintf("%q", text), withText(document, state+".k", text), nil)
	}
	for text, n := range map[string]any{"9007199254740993": 0x1p53, "1e21": 1e21, "1.50": 1.5, "-0": 0, "1e309": nil, "1" + strings.Repeat("0", 400): nil} {
		u.text(fmt.Sprintf("%.20s in the state", text), withText(document, state+".k", "["+text+"]"), withNumber(document, state+".k", wrap(n)))
	}
	keys := object{"null": nil, "empty": list{nil, object{}, list{}, "", false}}
	for _, key := range unordered {
		keys[key.(string)] = key
	}
	u.change(document, state, keys)
	for _, n := range []int{31, 32} {
		u.change(document, state+".k", parse(strings.Repeat("[", n)+strings.Repeat("]", n)), parse(strings.Repeat("{k: ", n)+"0"+strings.Repeat("}", n)))
	}
	u.text("a repeated name in the state", withText(document, state, `{"k":1,"k":1}`), nil)
	u.text("a repeated member", withText(document, "trials.0.distance", `0,"distance":0`), nil)
	u.text("white space", " \t\r\n"+plain(document)+"\n", document)
	for _, text := range []string{"\ufeff" + plain(document), plain(document) + "{}", "[" + plain(document) + "]", "null", ""} {
		u.text(fmt.Sprintf("%.9q", text), text, nil)
	}
	c, trial := listAt(smallSuite, "cases")[0], listAt(smallSuite, "trials")[0]
	u.change(smallSuite, "cases", append(times(len(unordered), func(i int) any { return with(c, "scenario_id", unordered[i]) }), c))
	u.change(smallSuite, "trials", times(len(unordered), func(i int) any { return with(trial, "trial_id", unordered[i]) }))
}

// wrap returns a list of one number, or nil if there is none.
func wrap(n any) any {
	if n == nil {
		return nil
	}
	return list{n}
}

// prompts lists a trial for each two kinds of message, to the owner and to one who may only answer.
func prompts() []step {
	kinds := parse(`
- {role: system, content: " S\n"}
- {role: user}
- {role: assistant, content: A}
- {role: assistant, tool_call: {id: "1", name: f, arguments_json: " {\"é\": 1}"}}
- {role: assistant, content: B, tool_call: {id: "2", name: g}}
- {role: tool, content: T, tool_call: {id: "1", name: f}}
- {role: tool, tool_call: {id: "2", name: g}}`).(list)
	base := with(listAt(smallSuite, "trials")[0], "representation", "yaml", "perturbation", "order")
	trials := list{base}
	for i, first := range kinds {
		for j, second := range kinds {
			trials = append(trials, with(base, "trial_id", fmt.Sprintf("t%d%d", i, j), "messages", list{first, second}))
		}
	}
	trials[1] = with(trials[1], "tools", parse(`[{name: g, description: G, parameters_json: " {}"}, {name: f}]`))
	document := with(smallSuite, "cases.0.title", "${unique}", "trials", trials)
	var open, heldOut list
	for _, trial := range listAt(readSuite(document), "trials") {
		want := object{"prompt": prompt(listAt(trial, "messages"))}
		for _, name := range []string{"trial_id", "messages", "tools", "scenario_id", "representation", "perturbation"} {
			want[name] = object{"$exactly": tree.Get(trial, name)}
		}
		open, heldOut = append(open, want), append(heldOut, with(want, "scenario_id", "", "representation", "", "perturbation", ""))
	}
	request := object{"suite": "${ref}", "page_size": 20}
	return []step{
		{Use: "upload", With: object{"suite": document}},
		{Use: "grant-suite", With: object{"access": "ANSWER"}},
		{Call: "ListTrials", Pages: true, Request: request, Want: object{"trials": open}},
		{Call: "ListTrials", As: "bob", Pages: true, Request: request, Want: object{"trials": heldOut}},
	}
}

// prompt follows "The prompt".
func prompt(messages list) string {
	transcript := some(messages, func(m object) bool { return m["role"] == "assistant" || m["role"] == "tool" })
	var blocks []string
	for _, m := range messages {
		role, block := stringAt(m, "role"), stringAt(m, "content")
		if role == "tool" {
			role = "tool " + stringAt(m, "tool_call.name") + " returns"
		} else if tree.Get(m, "tool_call") != nil {
			role = "assistant calls " + stringAt(m, "tool_call.name") + " " + stringAt(m, "tool_call.arguments_json")
		}
		if transcript && block != "" {
			block = "\n" + block
		}
		if transcript {
			block = "[" + role + "]" + block
		}
		blocks = append(blocks, block)
	}
	return strings.Join(blocks, "\n\n")
}
