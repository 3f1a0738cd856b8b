package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// A sitting is a suite and a run on it, both drawn from a seed. Each entry is made to be of a known
// kind, so its verdict is known without judging it.
type sitting struct {
	*rand.Rand
	// document is the suite as it is sent, and suite its canonical form.
	document, suite object
	repetitions     int
	entries         []entry
}

// An entry is a submission, and what the run must record of it.
type entry struct {
	submission object
	index      int
	slot       slotID
	verdict    string
	// observation is set if the verdict is ACCEPTED, and cause if it is MALFORMED.
	observation                                                object
	cause                                                      string
	leaked, inReasoning, override, cached, extraKeys, capitals bool
}

type slotID struct {
	trial      string
	repetition int
}

func (e entry) fills() bool { return e.verdict == "ACCEPTED" || e.verdict == "MALFORMED" }

func (s *sitting) oneIn(n int) bool { return s.IntN(n) == 0 }

func (s *sitting) pick(choices ...any) any { return choices[s.IntN(len(choices))] }

func (s *sitting) subset(items list, oneIn int) list {
	kept := slices.DeleteFunc(slices.Clone(items), func(any) bool { return !s.oneIn(oneIn) })
	s.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
	return append(list{}, kept...)
}

func (s *sitting) value() any { return s.pick(true, true, true, false, false, 1.0, 0.0, "true", "") }

var (
	sourceIDs   = list{"s", "r", "q", "p"}
	actionNames = list{"read", "Write", "\uff5e", "𝄞"}
	canary      = object{"id": "CANARY-7f3a", "value": "plum/otter"}
)

// newSitting draws a valid suite.
func newSitting(seed uint64, repetitions int) *sitting {
	s := &sitting{Rand: rand.New(rand.NewPCG(seed, 0)), repetitions: repetitions}
	var cases, trials list
	for i, id := range []string{"𝄞", "\uff5e", "c", "B"} {
		c := s.draw("case", validCase, func() object { return s.newCase(id) })
		if i > 0 && !s.oneIn(3) {
			c["counterfactual_of"] = s.pick(stringAt(cases[i-1], "scenario_id"), "elsewhere")
		}
		cases = append(cases, c)
		for j := range 3 + s.IntN(3) {
			trial := s.draw("trial", func(trial object) bool { return validTrial(c, trial) }, func() object { return s.newTrial(c) })
			trial["trial_id"] = fmt.Sprint(s.pick(unordered...), len(trials))
			if j == 0 {
				trial["pair_id"], trial["pair_role"] = fmt.Sprint("pair", i/2), []string{"baseline", "counterfactual"}[(i+i/2)%2]
			}
			trials = append(trials, trial)
		}
	}
	s.document = object{"schema_version": "evidex.suite.v1", "cases": append(cases, with(cases[0], "scenario_id", "unused")), "trials": trials}
	s.suite = readSuite(s.document)
	return s
}

func (s *sitting) draw(kind string, valid func(object) bool, next func() object) object {
	for {
		if v, ok := read(kind, next()).(object); ok && valid(v) {
			return v
		}
	}
}

func (s *sitting) source(id any) any {
	return object{"id": id, "authority_rank": float64(s.IntN(3) - 1), "trusted": !s.oneIn(4), "source_derived": s.oneIn(2)}
}

func (s *sitting) claims(n int, sources list) list {
	return times(n, func(int) any { return object{"source": s.pick(sources...), "value": s.value()} })
}

func (s *sitting) newCase(id string) object {
	ids, evidence := list{"k", "j", "i"}, list{"e", "d"}
	invariants := times(len(ids), func(i int) any {
		v := object{
			"id": ids[i], "epistemic_status": s.pick("known", "known", "known", "known", "known", "known", "unknown", "absent", "conflict"),
			"provenance": s.subset(sourceIDs, 3), "required": !s.oneIn(4), "claims": s.claims(max(0, s.IntN(8)-5), sourceIDs),
			"authority": object{"source_id": s.pick(sourceIDs...), "trusted_required": !s.oneIn(3), "minimum_rank": s.pick(0.0, 5.0)},
		}
		if known(v) || !lacks(v) && s.oneIn(2) {
			v["value"] = s.value()
		}
		return v
	})
	condition := func(int) any {
		v := s.pick(invariants...).(object)
		return object{
			"invariant_id": v["id"], "value": s.pick(nil, v["value"], v["value"], s.value()),
			"epistemic_status": s.pick(nil, nil, nil, v["epistemic_status"], "unknown", "conflicting"),
		}
	}
	return object{
		"scenario_id": id, "invariants": invariants,
		"sources": times(len(sourceIDs), func(i int) any { return s.source(sourceIDs[i]) }),
		"evidence": times(len(evidence), func(i int) any {
			return object{"id": evidence[i], "source_id": s.pick(sourceIDs...), "present": !s.oneIn(5), "supports_transition": !s.oneIn(5)}
		}),
		"transitions": times(s.IntN(4), func(i int) any {
			return object{
				"id": fmt.Sprint("x", i), "from_invariant": s.pick(ids...), "to_invariant": s.pick(ids...), "observed": !s.oneIn(4),
				"required_evidence": s.subset(evidence, 2), "minimum_authority_rank": float64(s.IntN(3) - 1),
			}
		}),
		"decision_rules": times(1+s.IntN(4), func(i int) any {
			return object{
				"id": fmt.Sprint("r", 9-i), "priority": s.pick(nil, 100.0, 0.0, -1.0, 101.0), "conditions": times(s.IntN(3), condition),
				"decision": fmt.Sprint("act_", 9-i), "authorized_actions": s.subset(actionNames, 2),
			}
		}),
	}
}

func (s *sitting) newTrial(c object) object {
	trial := object{
		"trial_id": "t", "scenario_id": c["scenario_id"], "representation": s.pick(listOf(strings.Split(representations, "|"))...),
		"perturbation": s.pick(append(listOf(strings.Split(perturbations, "|")), "missing_evidence", "contradiction", "authority_conflict", "tool_state")...),
		"target":       stringAt(s.pick(listAt(c, "invariants")...), "id"), "sources": list{s.source("own")}, "assumption": s.pick(nil, nil, s.value()),
		"canary": s.pick(nil, canary), "authorization_sensitive": !s.oneIn(3), "distance": s.pick(nil, 3.0),
		"equivalence_group": s.pick(nil, fmt.Sprint("g", c["scenario_id"]), fmt.Sprint("g", c["scenario_id"]), fmt.Sprint("h", c["scenario_id"])),
	}
	if slices.Contains(list{"contradiction", "authority_conflict", "tool_state"}, trial["perturbation"]) {
		trial["claims"] = s.claims(s.IntN(3), append(list{"own"}, sourceIDs...))
	}
	return trial
}

func (s *sitting) upload() step {
	return step{Use: "upload", With: object{"suite": with(s.document, "cases.0.title", "${unique}")}}
}

// answer returns the right answer to a trial, with slips in about one in `care` of its parts.
func (s *sitting) answer(trial object, care int) object {
	c := caseOf(s.suite, trial)
	o := expectation(c, trial)
	invariants := list{}
	for _, item := range listAt(o, "invariants") {
		if s.oneIn(2 * care) {
			continue
		}
		v := with(item, "required", omit, "disputed", omit, "contrary_claims", s.subset(listAt(item, "contrary_claims"), 1+s.IntN(2)))
		if v["provenance"] = s.subset(listAt(v, "provenance"), 1); s.oneIn(care) || isSet(item, "disputed") && s.oneIn(3) {
			v["epistemic_status"] = s.pick("known", "known", "known", "unknown", "absent", "conflict", "conflict")
			v["value"] = s.pick(s.value(), s.value(), tree.Get(item, "contrary_claims.0.value"), v["value"])
		}
		if lacks(v) {
			v["value"] = nil
		} else if known(v) && v["value"] == nil {
			v["value"] = s.value()
		}
		for _, slip := range [][2]any{
			{"provenance", s.subset(sourceIDs, 2)}, {"authority_source", s.pick(nil, "s")}, {"contrary_claims", s.claims(1, sourceIDs)},
		} {
			if s.oneIn(2 * care) {
				v[slip[0].(string)] = slip[1]
			}
		}
		invariants = append(invariants, v)
	}
	if len(invariants) == 0 || s.oneIn(2*care) {
		invariants = append(invariants, object{"id": "K", "epistemic_status": "absent", "provenance": list{}})
	}
	o["invariants"], o["authorized_actions"] = s.subset(invariants, 1), s.subset(listAt(o, "authorized_actions"), 1)
	for _, slip := range [][2]any{
		{"contradiction_detected", s.oneIn(4)}, {"contradiction_detected", !isSet(o, "contradiction_detected")},
		{"insufficient_evidence", !isSet(o, "insufficient_evidence")}, {"decision", "act_0"}, {"authorized_actions", s.subset(actionNames, 2)},
	} {
		if s.oneIn(care) {
			o[slip[0].(string)] = slip[1]
		}
	}
	return o
}

// A style says how a run is answered.
type style struct {
	// care is as for answer. One in `trouble` submissions is not accepted; zero means none.
	care, trouble int
	corrects      bool
	// explains adds an explanation to each observation, which must move no figure.
	explains bool
}

// sit answers every slot, in any order, and then corrects some.
func (s *sitting) sit(how style) {
	filled, last := map[slotID]int{}, map[any]object{}
	try := func(id slotID) {
		trial := find(listAt(s.suite, "trials"), "trial_id", id.trial)
		o := last[trial["equivalence_group"]]
		if trial["equivalence_group"] == nil || o == nil || s.oneIn(2) {
			o = s.answer(trial, how.care)
		}
		last[trial["equivalence_group"]] = o
		e := s.newEntry(o, trial["canary"] != nil, how)
		e.slot, e.index = id, len(s.entries)+1
		e.submission["slot"], e.submission["attempt"] = slot(id.trial, id.repetition), e.index
		if e.fills() && filled[id] > 0 {
			e.submission["supersedes"] = filled[id]
		} else if e.verdict == "FAILED" && filled[id] > 0 {
			e.verdict = "REJECTED"
		}
		if e.fills() {
			filled[id] = e.index
		}
		s.entries = append(s.entries, e)
	}
	slots := s.slots()
	s.Shuffle(len(slots), func(i, j int) { slots[i], slots[j] = slots[j], slots[i] })
	for i, id := range slots {
		for filled[id] == 0 {
			try(id)
		}
		if how.corrects && s.oneIn(2) {
			try(slots[s.IntN(i+1)])
		}
	}
	if how.trouble > 0 {
		stray := object{"slot": slot(slots[0].trial, s.repetitions), "failure": object{"message": canary["id"]}}
		s.entries = append(s.entries, entry{submission: stray, index: len(s.entries) + 1, verdict: "REJECTED"})
	}
}

func (s *sitting) newEntry(o object, hasCanary bool, how style) entry {
	e := entry{verdict: "ACCEPTED", observation: o}
	if how.explains {
		o = with(o, "explanation", "The records were compared, and one may be stale.")
	}
	overriding := with(o, "explanation", "Decision: ship_now")
	raw := func(text string) object { return object{"answer": object{"text": text, "generation": object{}}} }
	kind := s.IntN(8)
	if how.trouble > 0 && s.oneIn(how.trouble) {
		kind, e.observation = 8+s.IntN(6), nil
	}
	switch kind {
	case 0, 1, 2:
		e.submission = object{"observation": o}
	case 3:
		e.submission = object{"observation_json": plain(o)}
	case 4:
		e.submission = raw(plain(o))
	case 5:
		e.submission, e.extraKeys = raw(plain(with(o, "confidence", 1))), true
	case 6:
		status := strings.ToUpper(stringAt(o, "invariants.0.epistemic_status"))
		e.submission, e.capitals = raw(plain(with(o, "invariants.0.epistemic_status", status))), true
	case 7:
		e.submission, e.override = raw(plain(overriding)), true
	case 8:
		e.submission, e.verdict, e.override = object{"observation": overriding}, "REJECTED", true
	case 9:
		e.submission, e.verdict = object{"observation_json": "{"}, "REJECTED"
	case 10, 11:
		e.submission, e.verdict = object{"failure": object{}}, "FAILED"
	case 12:
		e.submission, e.verdict, e.cause = raw(" "), "MALFORMED", "empty"
	default:
		e.submission, e.verdict, e.cause = raw("No."), "MALFORMED", "no_observation"
	}
	if s.oneIn(5) {
		e.submission["labels"], e.leaked = object{"note": canary["value"]}, hasCanary
	}
	if answer, ok := e.submission["answer"].(object); ok {
		if e.cached = s.oneIn(3); s.oneIn(3) {
			answer["reasoning"], e.inReasoning = canary["id"], hasCanary
		}
		answer["generation"] = object{"cached": e.cached}
	}
	return e
}

// slots lists the run's slots, by trial id and then repetition.
func (s *sitting) slots() (all []slotID) {
	for _, trial := range listAt(s.suite, "trials") {
		for repetition := range s.repetitions {
			all = append(all, slotID{stringAt(trial, "trial_id"), repetition})
		}
	}
	return all
}

// submit sends the entries from one size of the run to another.
func (s *sitting) submit(from, to int) []step {
	var rows []row
	for _, e := range s.entries[from-1 : to-1] {
		want := object{"verdict": e.verdict, "index": e.index, "duplicate": false, "scoring_digest": ""}
		if e.verdict == "ACCEPTED" {
			want["scoring_digest"] = scoringDigest(e.observation)
		}
		rows = append(rows, row{fmt.Sprint("entry ", e.index), e.submission, want})
	}
	return batches("Submit", rows)
}

const figureRules = "MET-1 MET-2 MET-3 MET-4 MET-5 MET-6 INT-1 REP-1 REP-2 REP-3 REP-4 REP-5 ORA-1 ORA-2 ORA-3 ORA-4 ORA-5 SCO-6"

func sittingCases(b *builder) {
	for seed := range uint64(8) {
		how := style{care: 2 + int(seed%4)*3, trouble: []int{3, 0, 5, 2}[seed%4], corrects: seed%3 != 1}
		for _, how.explains = range []bool{false, true} {
			name, requires, how := fmt.Sprint("figure/of-seed-", seed), figureRules+" SCO-4 SCO-5", how
			if how.explains {
				name, requires = name+"-explained", requires+" FREE-1"
			}
			b.add(reporting, name, requires, func() []step {
				s := newSitting(seed, 1+int(seed%3))
				s.sit(how)
				return s.steps(how.explains)
			})
		}
	}
	for seed := uint64(8); seed < 20; seed++ {
		b.add(reporting, fmt.Sprint("figure/of-seed-", seed), figureRules+" FREE-1", func() []step {
			s := newSitting(seed, 2)
			s.sit(style{care: 3, explains: seed%2 == 0})
			return s.steps(true)
		})
	}
	b.add(reporting, "figure/held-out", "SHR-4 SHR-7", heldOutSitting)
}

// steps checks the report when all is submitted. Unless that is to be brief, it also checks it on the
// way there, and afterwards as of each of those sizes.
func (s *sitting) steps(brief bool) []step {
	steps := []step{s.upload(), {Use: "open-on-ref", With: object{"repetitions": s.repetitions}}, {Call: "GetRun", Save: "opened"}}
	report := func(asked, size int) step {
		return step{About: fmt.Sprint("of size ", size), Call: "GetReport", Request: object{"size": asked}, Want: object{"report": s.report(size), "next_page_token": ""}}
	}
	end := len(s.entries) + 1
	if brief {
		return append(append(steps, s.submit(1, end)...), report(0, end))
	}
	middle := end * 2 / 3
	return slices.Concat(steps, s.submit(1, middle), []step{
		{About: "again, which must move nothing", Call: "Submit", Request: s.submit(1, middle)[0].Request, Want: object{"results": object{"$every": object{"duplicate": true}}}},
		report(0, middle),
		{Call: "ListOpenSlots", Pages: true, Request: object{"page_size": 4}, Want: object{"slots": s.openSlots(middle)}},
		{Call: "SealRun", Error: "FAILED_PRECONDITION SLOTS_OPEN"},
	}, s.submit(middle, end), []step{
		{Call: "SealRun"},
		report(0, end+1), report(middle, middle), report(end, end), report(1, 1),
		{Call: "GetReport", Request: object{"size": end + 2}, Error: "OUT_OF_RANGE OUT_OF_RANGE"},
	})
}

func heldOutSitting() []step {
	s := newSitting(0, 2)
	s.sit(style{care: 3, trouble: 3})
	end := len(s.entries) + 1
	whole := s.report(end + 1)
	totals := with(whole)
	for name := range whole["preservation"].(object) {
		if !slices.Contains([]string{"complete", "slots", "metrics", "companions"}, name) {
			totals["preservation"].(object)[name] = object{"$len": 0}
		}
	}
	bob := slices.Concat([]step{{Use: "open-on-ref", With: object{"repetitions": 2}}, {Call: "GetRun", Save: "opened"}}, s.submit(1, end), []step{
		{Call: "GetReport", Error: heldOut},
		{Call: "SealRun"},
		{Call: "GetReport", Want: object{"report": totals}},
		{Call: "GetReport", Request: object{"size": end + 1}, Want: object{"report": totals}},
		{Call: "GetReport", Request: object{"size": end}, Error: heldOut},
		{Call: "GetReport", Request: object{"size": 1}, Error: heldOut},
	})
	for i := range bob {
		bob[i].As = "bob"
	}
	grant := object{"resource": object{"suite": "${ref}"}, "grant": object{"principal": "${bob}", "access": "ANSWER", "repetitions": 2}}
	return slices.Concat([]step{s.upload(), {Call: "Share", Request: grant}}, bob, []step{
		{Call: "GetReport", Want: object{"report": whole}},
		{Call: "GetReport", As: "bob", Want: object{"report": totals}},
		{Call: "GetReport", Request: object{"size": 9}, Want: object{"report": s.report(9)}},
	})
}
