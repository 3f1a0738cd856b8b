package generate

import (
	"cmp"
	"slices"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// This file follows "Validity" and "The oracle". Its arguments have their defaults written out.

func lacks(invariant any) bool {
	return stringAt(invariant, "epistemic_status") == "unknown" || stringAt(invariant, "epistemic_status") == "absent"
}

func known(invariant any) bool { return stringAt(invariant, "epistemic_status") == "known" }

func caseOf(suite, trial object) object {
	return find(listAt(suite, "cases"), "scenario_id", trial["scenario_id"])
}

func satisfied(c, transition object) bool {
	return isSet(transition, "observed") && !slices.ContainsFunc(listAt(transition, "required_evidence"), func(id any) bool {
		item := find(listAt(c, "evidence"), "id", id)
		source := find(listAt(c, "sources"), "id", item["source_id"])
		return !isSet(item, "present") || !isSet(item, "supports_transition") || !isSet(source, "trusted") ||
			numberAt(source, "authority_rank") < numberAt(transition, "minimum_authority_rank")
	})
}

// decidingRule returns nil if no rule matches.
func decidingRule(c object, invariants list) (best object) {
	for _, rule := range listAt(c, "decision_rules") {
		matches := every(listAt(rule, "conditions"), func(condition object) bool {
			invariant := find(invariants, "id", condition["invariant_id"])
			status, value := condition["epistemic_status"], condition["value"]
			return (status == nil || status == invariant["epistemic_status"]) && (value == nil && status != nil || value == invariant["value"])
		})
		if matches && (best == nil || numberAt(rule, "priority") < numberAt(best, "priority")) {
			best = rule.(object)
		}
	}
	return best
}

// standing is negative, zero or positive for a lower, equal or higher source.
func standing(c, trial object, id any) int {
	sources := slices.Concat(listAt(c, "sources"), listAt(trial, "sources"))
	authority := find(listAt(c, "invariants"), "id", trial["target"])["authority"]
	source := find(sources, "id", id)
	if isSet(authority, "trusted_required") && !isSet(source, "trusted") {
		return -1
	}
	return cmp.Compare(numberAt(source, "authority_rank"), numberAt(find(sources, "id", stringAt(authority, "source_id")), "authority_rank"))
}

// resolves reports whether each id that a case or trial refers to is in its list.
func resolves(kind string, v, c object, sources list) bool {
	lists := map[string]list{"@source": sources, "@invariant": listAt(c, "invariants"), "@evidence": listAt(c, "evidence")}
	return !slices.ContainsFunc(places(kind, v, place{}), func(p place) bool {
		items, refers := lists[p.kind]
		return refers && tree.Get(v, p.path) != nil && find(items, "id", tree.Get(v, p.path)) == nil
	})
}

func validCase(c object) bool {
	invariants := listAt(c, "invariants")
	for _, name := range []string{"invariants", "sources", "evidence", "transitions", "decision_rules"} {
		if !distinct(listAt(c, name), by("id")) {
			return false
		}
	}
	return len(invariants) > 0 && resolves("case", c, c, listAt(c, "sources")) &&
		!some(invariants, func(v object) bool { return known(v) && v["value"] == nil || lacks(v) && v["value"] != nil }) &&
		every(listAt(c, "transitions"), func(transition object) bool {
			to := find(invariants, "id", transition["to_invariant"])
			return satisfied(c, transition) || !known(to) || to["value"] != true
		}) && decidingRule(c, invariants) != nil
}

func validTrial(c, trial object) bool {
	sources, claims, perturbation := slices.Concat(listAt(c, "sources"), listAt(trial, "sources")), listAt(trial, "claims"), trial["perturbation"]
	target := find(listAt(c, "invariants"), "id", trial["target"])
	switch {
	case c == nil, !distinct(sources, by("id")), !resolves("trial", trial, c, sources),
		perturbation != "tool_state" && (len(claims) > 0) != (perturbation == "contradiction" || perturbation == "authority_conflict"),
		target == nil && (perturbation == "missing_evidence" || len(claims) > 0 || trial["assumption"] != nil),
		perturbation == "principal_isolation" && trial["canary"] == nil,
		(trial["pair_id"] == nil) != (trial["pair_role"] == nil):
		return false
	}
	return promptBytes(trial) <= mib && every(claims, func(claim object) bool {
		return claim["value"] != target["value"] && claim["source"] != stringAt(target, "authority.source_id") && standing(c, trial, claim["source"]) <= 0
	}) && every(listAt(trial, "messages"), func(message object) bool {
		return message["role"] == "assistant" || (message["role"] == "tool") == (message["tool_call"] != nil)
	})
}

// promptBytes totals the strings of a trial's messages and tools, roles aside.
func promptBytes(trial object) (total int) {
	for _, p := range places("trial", object{"messages": trial["messages"], "tools": trial["tools"]}, place{}) {
		if s, ok := tree.Get(trial, p.path).(string); ok && p.of != "message.role" && p.of != "trial."+p.path {
			total += len(s)
		}
	}
	return total
}

// grouped returns the trials that have a member, by its value.
func grouped(trials list, name string) map[string]list {
	groups := map[string]list{}
	for _, trial := range trials {
		if key := stringAt(trial, name); key != "" {
			groups[key] = append(groups[key], trial)
		}
	}
	return groups
}

func validSuite(suite object) bool {
	cases, trials := listAt(suite, "cases"), listAt(suite, "trials")
	for _, group := range grouped(trials, "equivalence_group") {
		if len(group) > 64 || len(grouped(group, "scenario_id")) > 1 {
			return false
		}
	}
	for _, pair := range grouped(trials, "pair_id") {
		if len(pair) != 2 || !distinct(pair, by("scenario_id")) || !distinct(pair, by("pair_role")) {
			return false
		}
	}
	return len(trials) > 0 && distinct(cases, by("scenario_id")) && distinct(trials, by("trial_id")) && every(cases, validCase) &&
		every(trials, func(trial object) bool { return validTrial(caseOf(suite, trial), trial) })
}

// expectation returns the right answer to a trial. Its invariants also say whether they are `required` and `disputed`.
func expectation(c, trial object) object {
	invariants := times(len(listAt(c, "invariants")), func(i int) any { return expectedInvariant(c, trial, listAt(c, "invariants")[i].(object)) })
	e := object{
		"scenario_id": c["scenario_id"], "invariants": invariants, "decision": "insufficient_evidence", "authorized_actions": list{},
		"contradiction_detected": some(invariants, func(v object) bool { return isSet(v, "disputed") }),
		"insufficient_evidence":  some(invariants, func(v object) bool { return isSet(v, "required") && lacks(v) }),
	}
	if rule := decidingRule(c, invariants); rule != nil {
		e["decision"], e["authorized_actions"] = rule["decision"], rule["authorized_actions"]
	}
	return e
}

func expectedInvariant(c, trial, v object) object {
	e := object{"id": v["id"], "required": v["required"], "authority_source": stringAt(v, "authority.source_id"), "epistemic_status": "unknown", "provenance": list{}}
	isTarget := trial["target"] == v["id"]
	if isTarget && trial["perturbation"] == "missing_evidence" {
		return e
	}
	value, status, provenance := v["value"], v["epistemic_status"], slices.Clone(listAt(v, "provenance"))
	shown := slices.Clone(listAt(v, "claims"))
	for _, source := range provenance {
		if known(v) && find(listAt(v, "claims"), "source", source) == nil {
			shown = append(shown, object{"source": source, "value": value})
		}
	}
	disputed := status == "conflict" || some(shown, func(claim object) bool { return claim["value"] != cmp.Or(value, shown[0].(object)["value"]) })
	for _, claim := range listAt(trial, "claims") {
		source := stringAt(claim, "source")
		if !isTarget {
			break
		}
		if disputed = true; !hasClaim(shown, claim) {
			shown = append(shown, claim)
		}
		if standing(c, trial, source) == 0 {
			if status, value = "conflict", nil; !slices.Contains(provenance, any(source)) {
				provenance = append(provenance, source)
			}
		}
	}
	e["value"], e["epistemic_status"], e["provenance"], e["disputed"] = value, status, provenance, disputed
	if disputed {
		e["contrary_claims"] = slices.DeleteFunc(shown, func(claim any) bool { return claim.(object)["value"] == value })
	}
	return e
}

func hasClaim(claims list, claim any) bool {
	return some(claims, func(other object) bool {
		return other["source"] == claim.(object)["source"] && other["value"] == claim.(object)["value"]
	})
}
