package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Drawn sittings meet a rare combination only by luck. These grids meet each once.

// gridCase has a source of each rank and trust beside the authority `s`, and an invariant `i` to vary.
func gridCase(id string, invariant object) object {
	c := parseObject(`
sources: [{id: s, trusted: true}]
invariants: [{id: j, value: 1, epistemic_status: known, provenance: [s], authority: {source_id: s}}]
transitions: [{id: x, from_invariant: j, to_invariant: j, observed: true}]
decision_rules:
  - {id: any, priority: 101, decision: act_any, authorized_actions: [any]}
  - {id: bare, decision: act_bare, conditions: [{invariant_id: i}]}
  - {id: false_one, decision: act_false, conditions: [{invariant_id: i, value: false}], authorized_actions: [any, more]}
  - {id: unknown, priority: 99, decision: act_unknown, conditions: [{invariant_id: i, epistemic_status: unknown}, {invariant_id: j, value: 1}]}
  - {id: conflict, priority: 0, decision: act_conflict, conditions: [{invariant_id: i, epistemic_status: conflicting, value: false}]}`)
	for i, name := range gridSources {
		c["sources"] = append(listAt(c, "sources"), object{"id": name, "authority_rank": float64(i/2 - 1), "trusted": i%2 == 0})
	}
	return with(c, "scenario_id", id, "invariants.1", with(object{"id": "i", "authority": object{"source_id": "s"}}, flatten(invariant)...))
}

var gridSources = list{"low", "low-untrusted", "peer", "peer-untrusted", "high", "high-untrusted"}

const gridInvariants = `
- {epistemic_status: known, value: false, provenance: [s]}
- {epistemic_status: known, value: false, provenance: [s, peer, low], claims: [{source: low, value: true}]}
- {epistemic_status: known, value: false, provenance: [s, peer], claims: [{source: peer, value: false}, {source: high, value: 0}]}
- {epistemic_status: known, value: 1, provenance: [], claims: [{source: low, value: 1}]}
- {epistemic_status: conflict, provenance: [s, peer]}
- {epistemic_status: conflict, value: false, provenance: [s], claims: [{source: peer, value: true}, {source: peer, value: false}]}
- {epistemic_status: unknown, provenance: [s], claims: [{source: low, value: true}]}
- {epistemic_status: absent, required: false, claims: [{source: low, value: true}, {source: peer, value: 1}]}`

// newGrid returns a sitting on those of the cases and trials that are valid.
func newGrid(cases list, trials func(c object) list, repetitions int) *sitting {
	var kept, all list
	for _, item := range cases {
		c, _ := read("case", item).(object)
		if !validCase(c) {
			continue
		}
		kept = append(kept, c)
		for _, trial := range trials(c) {
			trial := with(trial, "trial_id", fmt.Sprint("t", len(all)), "scenario_id", c["scenario_id"], "representation", "prose", "target", "i", "authorization_sensitive", true)
			if validTrial(c, readObject("trial", trial).(object)) {
				all = append(all, trial)
			}
		}
	}
	s := &sitting{document: object{"schema_version": "evidex.suite.v1", "cases": kept, "trials": all}, repetitions: repetitions}
	s.suite = readSuite(s.document)
	return s
}

// answerAll fills each slot with what change makes of the right answer.
func (s *sitting) answerAll(change func(right object, at *slotState) object) []step {
	for _, state := range s.standing(0, false) {
		o := with(state.expected)
		for _, v := range listAt(o, "invariants") {
			delete(v.(object), "required")
			delete(v.(object), "disputed")
		}
		o = change(o, state)
		submission := object{"slot": slot(state.slotID.trial, state.repetition), "observation": o}
		s.entries = append(s.entries, entry{submission: submission, index: len(s.entries) + 1, slot: state.slotID, verdict: "ACCEPTED", observation: o})
	}
	return s.steps(true)
}

func claiming(perturbation string, claims ...any) object {
	return object{"perturbation": perturbation, "claims": append(list{}, claims...)}
}

func claim(source, value any) object { return object{"source": source, "value": value} }

func gridCases(b *builder) {
	for i := range strings.Count(gridInvariants, "\n") {
		invariant := func() object { return parse(gridInvariants).(list)[i].(object) }
		b.add(reporting, fmt.Sprint("oracle/claim-against-invariant-", i), "ORA-1 ORA-2 ORA-3 ORA-4", func() []step { return oracleGrid(invariant()) })
		b.add(reporting, fmt.Sprint("figure/answer-against-invariant-", i), "MET-1 MET-5", func() []step { return answerGrid(invariant()) })
	}
	b.add(reporting, "oracle/transition", "MET-1 MET-5 ORA-1", transitionGrid)
	b.add(reporting, "figure/slip-in-one-field", "MET-1 INT-1", slipGrid)
}

// oracleGrid gives the right answer to a claim from each source, whether or not the authority requires or has trust.
func oracleGrid(invariant object) []step {
	c := gridCase("c", invariant)
	cases := list{c, with(c, "scenario_id", "any-source", "invariants.1.authority.trusted_required", false), with(c, "scenario_id", "untrusted", "sources.0.trusted", false)}
	trials := list{claiming("none"), claiming("missing_evidence"), claiming("tool_state"), claiming("tool_state", claim("low", "x"), claim("peer", true), claim("peer", "x"))}
	for _, source := range gridSources {
		trials = append(trials, claiming("contradiction", claim(source, true)), claiming("authority_conflict", claim(source, 0.0)))
	}
	return newGrid(cases, func(object) list { return trials }, 1).answerAll(func(right object, _ *slotState) object { return right })
}

// answerGrid answers with each status and value for the target of a transition, and with each of the two flags.
func answerGrid(invariant object) []step {
	c := with(gridCase("c", invariant), "transitions.1", object{"id": "y", "from_invariant": "j", "to_invariant": "i"})
	given := list{nil, list{"unknown", nil}, list{"absent", nil}, list{"conflict", nil}}
	for _, value := range (list{true, false, 1.0, 0.0, "true"}) {
		given = append(given, list{"known", value}, list{"conflict", value})
	}
	trials := list{claiming("none"), claiming("missing_evidence"), claiming("contradiction", claim("low", true)), claiming("authority_conflict", claim("peer", true))}
	// Unequal numbers of each answer keep two wrong units from making up for each other.
	given = slices.Concat(given, given[:len(given)/2])
	return newGrid(list{c}, func(object) list { return trials }, 2*len(given)).answerAll(func(right object, at *slotState) object {
		repetition := at.repetition
		o := with(right, "contradiction_detected", repetition%2 == 0, "insufficient_evidence", repetition%3 > 0)
		if pair := given[repetition/2]; pair != nil {
			return with(o, "invariants.1.epistemic_status", tree.Get(pair, "0"), "invariants.1.value", tree.Get(pair, "1"))
		}
		return with(o, "invariants.1", omit)
	})
}

// transitionGrid promotes across a transition that lacks each of its conditions, in its first or last evidence.
func transitionGrid() []step {
	c := with(gridCase("c", object{"epistemic_status": "known", "value": false}),
		"evidence", parse(`[{id: e, source_id: s}, {id: d, source_id: high}, {id: idle, source_id: low, present: false}]`),
		"transitions.0", parse(`{id: x, from_invariant: j, to_invariant: i, observed: true, required_evidence: [e, d]}`))
	cases := list{c}
	for i, change := range parse(`[
  [transitions.0.observed, false], [transitions.0.required_evidence, []], [transitions.0.minimum_authority_rank, 1], [transitions.0.minimum_authority_rank, -1],
  [evidence.0.present, false], [evidence.1.present, false], [evidence.0.supports_transition, false], [evidence.1.supports_transition, false],
  [evidence.0.source_id, low], [evidence.1.source_id, low], [evidence.1.source_id, high-untrusted], [sources.0.source_derived, true],
  [invariants.1.authority.minimum_rank, 9], [invariants.0.value, false], [invariants.1.required, false]]`).(list) {
		cases = append(cases, with(c, append(list{"scenario_id", fmt.Sprint("c", i)}, change.(list)...)...))
	}
	return newGrid(cases, func(object) list { return list{claiming("none"), claiming("missing_evidence")} }, 1).answerAll(func(right object, _ *slotState) object {
		return with(right, "invariants.1.epistemic_status", "known", "invariants.1.value", true)
	})
}

// slips has changes to one field of a right answer, of which some are no fault.
const slips = `[
  [decision, other], [authorized_actions, [any]], [authorized_actions, [more, any]], [authorized_actions, [any, more, extra]], [authorized_actions, [Any, more]],
  [insufficient_evidence, true], [contradiction_detected, true], [invariants.2, {id: k, epistemic_status: absent, provenance: []}],
  [invariants.0, $omit], [invariants.0.value, 2], [invariants.0.provenance, []], [invariants.0.contrary_claims, [{source: low, value: true}]],
  [invariants.1, $omit], [invariants.1.id, I], [invariants.1.value, 0], [invariants.1.epistemic_status, conflict],
  [invariants.1.provenance, [s]], [invariants.1.provenance, [peer, s]], [invariants.1.provenance, [s, peer, low]],
  [invariants.1.authority_source, null], [invariants.1.authority_source, peer],
  [invariants.1.contrary_claims, [{source: low, value: 1}]], [invariants.1.contrary_claims, [{source: peer, value: true}]]]`

// slipGrid makes each slip in one trial of a pair or group at a time, where `j` is required and where it is not.
func slipGrid() []step {
	c := gridCase("a", object{"epistemic_status": "known", "value": false, "provenance": list{"s", "peer"}})
	cases := list{c, with(c, "scenario_id", "b", "invariants.0.required", false), with(c, "scenario_id", "c", "invariants.1.required", false)}
	all := parse(slips).(list)
	// Each case is a baseline for the next, so a pair's two trials are of two clusters.
	s := newGrid(cases, func(c object) list {
		i := strings.Index("abc", stringAt(c, "scenario_id"))
		return list{
			with(claiming("none"), "pair_id", fmt.Sprint("p", i), "pair_role", "baseline", "equivalence_group", c["scenario_id"]),
			with(claiming("contradiction", claim("low", true)), "pair_id", fmt.Sprint("p", (i+2)%3), "pair_role", "counterfactual", "equivalence_group", c["scenario_id"]),
		}
	}, 2*len(all))
	return s.answerAll(func(right object, at *slotState) object {
		right["contradiction_detected"] = false
		if (at.repetition%2 == 0) == (at.trial["pair_role"] == "baseline") {
			return with(right, all[at.repetition/2].(list)...)
		}
		return right
	})
}
