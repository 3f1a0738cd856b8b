package generate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Sequences draws sequences of calls that want nothing, for comparing two servers.
type Sequences struct {
	levels, callers []string
	// topics has the observations of the written cases on the text rule, with their explanations.
	topics list
}

// NewSequences keeps to the levels that are claimed, and to the principals that can call.
func NewSequences(c *catalog.Catalog, claims, callers []string) (*Sequences, error) {
	q := &Sequences{levels: claims, callers: callers}
	scope := tree.Scope{Variables: object{}, Fixtures: c.Fixtures}
	for _, k := range c.Cases {
		if k.Typed == nil || k.Versions["text_rule"] == 0 {
			continue
		}
		o, err := scope.Eval(k.Typed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", k.Name, err)
		}
		if text := stringAt(o, "explanation"); text != "" && len(text) < kib && !strings.Contains(text, "$") {
			q.topics = append(q.topics, o)
		}
	}
	return q, nil
}

// Draw returns the sequence of a seed. Each step saves its result as r0, r1 and so on.
func (q *Sequences) Draw(seed uint64) []catalog.Step {
	d := &drawing{Sequences: q, sitting: newSitting(seed, 1+int(seed/4%2))}
	parts := []func(){d.validate, d.keys}
	if slices.Contains(q.levels, "scoring") {
		parts = append(parts, d.onSuite, d.suites)
	}
	parts[seed%uint64(len(parts))]()
	return catalog.Case{Build: func() []step { return d.steps }}.Built().Steps
}

type drawing struct {
	*Sequences
	*sitting
	steps []step
}

// call adds a step, and returns the name of its result.
func (d *drawing) call(as, method string, request any) string {
	s := step{Call: method, As: as, Request: request, Save: fmt.Sprint("r", len(d.steps)), Pages: strings.HasPrefix(method, "List") && method != "ListGrants"}
	d.steps = append(d.steps, s)
	return s.Save
}

func (d *drawing) caller() string { return d.callers[d.IntN(len(d.callers))] }

var odd = struct{ names, numbers, json, fragments list }{
	names:   append(list{"", "a b", "n\u00a0", "n\u200b", "n\n", "see_text", "per my explanation", "p", "q", "CANARY-7f3a", sized(512, 2), sized(513, 2)}, unordered...),
	numbers: list{0.0, 1.0, -1.5, 1e21, 1e-7, 0x1p53},
	json:    list{nil, true, 0.0, "", "known", "Known", "conflicting", list{}, list{nil}, object{}},
	fragments: list{
		"{", "}", `"`, `\`, "\n", " ", "`", "```json\n", "<", ",", "'", "//", "None", "analysis", "No.", `{"invariants": [`, "{invariants: [",
		`{"scenario_id": "<id>", "invariants": [...]}`, "<tool_call>", "plum", "OTTER", `\u006f`, "\xff",
	},
}

// paths lists the path of everything within a value.
func paths(v any, prefix string) (all list) {
	members, _ := v.(object)
	keys := tree.Keys(members)
	items, _ := v.(list)
	for i := range items {
		keys = append(keys, strconv.Itoa(i))
	}
	for _, key := range keys {
		all = append(append(all, prefix+key), paths(tree.Get(v, key), prefix+key+".")...)
	}
	return all
}

// mutate changes one place. Unless anyType is set, the result still fits its message.
func (d *drawing) mutate(o object, anyType bool) object {
	all := paths(o, "")
	if len(all) == 0 {
		return o
	}
	path := d.pick(all...).(string)
	var to any = omit
	switch v := tree.Get(o, path); {
	case d.oneIn(5):
	case anyType && d.oneIn(6) && !position.MatchString(path[max(0, strings.LastIndex(path, ".")):]):
		path, to = path+"_", d.pick(odd.json...)
	case anyType && d.oneIn(2):
		to = d.pick(odd.json...)
	case strings.HasSuffix(path, "value"):
		to = d.pick(d.value(), d.pick(odd.names...), d.pick(odd.numbers...))
	case strings.HasSuffix(path, "epistemic_status"):
		to = d.pick("known", "unknown", "absent", "conflict", 5.0)
	default:
		switch v := v.(type) {
		case string:
			to = d.pick(d.pick(odd.names...), tree.Get(o, d.pick(all...).(string)))
			if _, ok := to.(string); !ok {
				to = strings.ToUpper(v)
			}
		case bool:
			to = !v
		case float64:
			to = v + float64(d.IntN(5)-2)
		case list:
			to = slices.Concat(d.subset(v, 1), d.subset(v, 3))
		}
	}
	return with(o, path, to)
}

// splice puts a text in at any byte, or cuts the rest off.
func (d *drawing) splice(text, insert string) string {
	at := d.IntN(len(text) + 1)
	if d.oneIn(8) {
		return text[:at]
	}
	return text[:at] + insert + text[at:]
}

// explained returns a topic whose explanation has words and lines of others.
func (d *drawing) explained() object {
	o := d.pick(d.topics...)
	words := strings.Split(stringAt(o, "explanation"), " ")
	for range d.IntN(4) {
		other := d.pick(d.topics...)
		for tries := 0; tries < 20 && stringAt(other, "scenario_id") != stringAt(o, "scenario_id"); tries++ {
			other = d.pick(d.topics...)
		}
		more := strings.Split(stringAt(other, "explanation"), " ")
		from, at := d.IntN(len(more)), d.IntN(len(words)+1)
		insert := d.pick(more[from], strings.Join(more[from:], " "), d.pick("\n", "\n\n", "\n  -", ",", ";", ".", "?", ":", "(", `"`, "{", "|")).(string)
		words = slices.Concat(words[:at], []string{insert}, words[min(at+d.IntN(2), len(words)):])
	}
	return with(o, "explanation", strings.Join(words, " "))
}

// item returns an observation in one of its forms, which may be faulty.
func (d *drawing) item(o object) object {
	asJSON := d.oneIn(2)
	for range max(0, d.IntN(5)-1) {
		o = d.mutate(o, asJSON)
	}
	switch {
	case d.oneIn(100):
		return object{"observation": with(whole, valuePlaces[d.IntN(2)], sized(16*kib+d.IntN(2), 1+d.IntN(4)))}
	case !asJSON && d.oneIn(20) && tree.Get(o, "invariants.0") != nil:
		return object{"observation": with(o, "invariants.0.value", d.pick(math.NaN(), math.Inf(1), object{}))}
	case !asJSON:
		return object{"observation": o}
	case d.oneIn(8):
		return object{"observation_json": d.splice(plain(o), d.pick(odd.fragments...).(string))}
	}
	return object{"observation_json": plain(o)}
}

func (d *drawing) validate() {
	d.call("alice", "Validate", object{"items": times(200, func(int) any { return d.item(whole) })})
	d.call("alice", "Validate", object{"items": times(300, func(int) any { return object{"observation": d.explained()} })})
}

func (d *drawing) open(as string, request object) string {
	request["request_id"] = fmt.Sprint("${unique}-", len(d.steps))
	return "${" + d.call(as, "OpenRun", request) + ".run.declaration.run_id}"
}

func (d *drawing) keys() {
	run := d.open("alice", object{"system": object{"model": d.pick(odd.names...)}})
	var sent list
	for range 8 {
		batch := times(1+d.IntN(8), func(int) any {
			if len(sent) > 0 && d.oneIn(4) {
				return d.pick(sent...)
			}
			s := with(d.item(whole), "key", d.pick("a", "b", "c", "d", nil, d.pick(odd.names...)), "attempt", d.IntN(2))
			if d.oneIn(4) {
				s["labels"] = object{d.pick(odd.names...).(string): "v"}
			}
			if d.oneIn(3) && slices.Contains(d.levels, "ledger") {
				s["supersedes"] = float64(d.IntN(len(sent) + 1))
			}
			if d.oneIn(12) {
				s = d.pick(object{"slot": slot("t", 0)}, object{"key": "a", "failure": object{}}).(object)
			}
			sent = append(sent, s)
			return s
		})
		d.call("alice", "Submit", object{"run_id": run, "submissions": batch})
		d.onRun(d.caller(), run, len(sent))
		d.onRun("alice", run, len(sent))
	}
	d.call("alice", "OpenRun", with(d.steps[0].Request, "kind", d.pick(nil, "OBSERVATIONS")))
}

// onRun adds any call on a run of about that size, but Submit.
func (d *drawing) onRun(as, run string, size int) {
	at, request := func() int { return d.IntN(size + 3) }, object{"run_id": run}
	calls := list{[2]any{"GetRun", request}, [2]any{"ListSubmissions", with(request, "start_index", at(), "page_size", d.pick(0, 7))}}
	add := func(method string, request object) { calls = append(calls, [2]any{method, request}) }
	if slices.Contains(d.levels, "ledger") {
		add("ListEntries", with(request, "start_index", d.pick(0, at()), "omit_text", d.oneIn(3)))
		add("GetInclusionProof", with(request, "index", at(), "size", at()))
		add("GetConsistencyProof", with(request, "old_size", at(), "new_size", at()))
		resource := object{"resource": request}
		add("ListGrants", resource)
		add("Share", with(resource, "grant", object{"principal": "${" + d.caller() + "}", "access": "READ"}))
		add("Unshare", with(resource, "principal", "${"+d.caller()+"}"))
		if d.oneIn(2) {
			add("SealRun", with(request, "abandon_open_slots", d.oneIn(2)))
		}
	}
	if slices.Contains(d.levels, "scoring") {
		add("ListOpenSlots", request)
		add("GetReport", with(request, "size", d.pick(0, at())))
	}
	chosen := d.pick(calls...).([2]any)
	d.call(as, chosen[0].(string), chosen[1])
}

// onSuite has someone answer a suite of alice's, who may have shared it.
func (d *drawing) onSuite() {
	d.call("alice", "UploadSuite", list{object{"chunk": plain(d.document)}})
	ref := "${" + d.call("alice", "UploadSuite", list{object{"chunk": object{"$json": with(d.document, "cases.0.title", "${unique}")}}}) + ".suite.ref}"
	owner, resource := d.caller(), object{"suite": ref}
	grant := func(principal string) {
		grant := d.pick(object{"access": "READ"}, object{"access": "ANSWER", "repetitions": d.repetitions, "max_runs": d.IntN(2)})
		d.call("alice", "Share", object{"resource": resource, "grant": with(grant, "principal", "${"+principal+"}")})
	}
	grant(owner)
	request := object{"suite": ref, "repetitions": d.repetitions}
	run := d.open(owner, with(request, "thresholds", list{object{"metric": "ipr", "at_least": 0.5}}))
	d.sit(style{care: 2 + d.IntN(8), trouble: d.IntN(2) * 4, corrects: d.oneIn(2), explains: d.oneIn(2)})
	for chunk := range slices.Chunk(d.entries, 1+len(d.entries)/3) {
		d.call(owner, "Submit", object{"run_id": run, "submissions": times(len(chunk), func(i int) any { return d.garble(chunk[i].submission) })})
		d.onRun(d.caller(), run, len(d.entries))
	}
	d.call(owner, "SealRun", object{"run_id": run, "abandon_open_slots": true})
	for _, as := range slices.Compact([]string{owner, "alice"}) {
		d.call(as, "GetReport", object{"run_id": run})
		d.call(as, "ListEntries", object{"run_id": run})
	}
	for range 8 {
		switch d.IntN(5) {
		case 0:
			grant(d.caller())
		case 1:
			d.call(d.caller(), "Unshare", object{"resource": resource, "principal": "${" + d.caller() + "}"})
		case 2:
			d.open(d.caller(), with(request, "repetitions", d.IntN(3)))
		default:
			d.call(d.caller(), d.pick("GetSuite", "ListTrials").(string), resource)
		}
	}
}

// garble may put fragments, markers and copies of itself into a raw answer.
func (d *drawing) garble(submission object) object {
	text := stringAt(submission, "answer.text")
	if text == "" || d.oneIn(3) {
		return submission
	}
	original := text
	for range 1 + d.IntN(3) {
		insert := d.pick(d.pick(odd.fragments...), d.pick(listOf(markers[d.IntN(len(markers))])...), original).(string)
		text = d.pick(insert+text, text+insert, d.splice(text, insert)).(string)
	}
	return with(submission, "answer.text", text, "answer.generation.finish_reason", d.pick(0, 1, 1, 1, d.IntN(6)))
}

func (d *drawing) suites() {
	for range 20 {
		document := examples[d.IntN(len(examples))].document
		for range 1 + d.IntN(2) {
			document = d.mutate(document, true)
		}
		d.call("alice", "UploadSuite", list{object{"chunk": plain(document)}})
	}
}
