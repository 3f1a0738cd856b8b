"""A valid suite, with its digest and its trials as they are put to a system."""

import hashlib
from collections.abc import Container, Iterable

import rfc8785
from evidex.v1.trial_pb2 import Trial

from . import document, oracle
from .document import Object, demand
from .values import MIB, TRUE, size


class Suite:
    """Cases and trials are by id, in sorted order. An invalid document raises CallError."""

    def __init__(self, data: bytes) -> None:
        suite = document.read(data)
        self.cases: dict[str, Object] = {case["scenario_id"]: case for case in suite["cases"]}
        self.trials: dict[str, Object] = {trial["trial_id"]: trial for trial in suite["trials"]}
        self.groups = self._grouped("equivalence_group")
        self.pairs = self._grouped("pair_id")
        self._validate()
        self.canonical = rfc8785.dumps(suite)
        self.digest = hashlib.sha256(self.canonical).hexdigest()

    def _grouped(self, member: str) -> dict[str, list[Object]]:
        groups: dict[str, list[Object]] = {}
        for trial in self.trials.values():
            if member in trial:
                groups.setdefault(trial[member], []).append(trial)
        return groups

    def _validate(self) -> None:
        for name, case in self.cases.items():
            _validate_case(case, f"case {name}")
        for name, trial in self.trials.items():
            _refer([trial["scenario_id"]], self.cases, f"trial {name}")
            _validate_trial(trial, self.cases[trial["scenario_id"]], f"trial {name}")
        for name, trials in self.groups.items():
            cases = {trial["scenario_id"] for trial in trials}
            demand(len(trials) <= 64 and len(cases) == 1, f"group {name}", "it has at most 64 trials, of one case")
        for name, trials in self.pairs.items():
            cases, roles = {trial["scenario_id"] for trial in trials}, {trial["pair_role"] for trial in trials}
            demand(len(trials) == len(cases) == len(roles) == 2, f"pair {name}", "it has two cases, one in each role")


def present(trial: Object, labelled: bool) -> Trial:
    """The trial as ListTrials gives it: with its scenario, representation and perturbation if labelled."""
    messages = trial.get("messages", [])
    headed = any(message["role"] in ("assistant", "tool") for message in messages)
    prompt = "\n\n".join(_block(message) if headed else message["content"] for message in messages)
    labels = {name: trial[name] for name in ("scenario_id", "representation", "perturbation") if labelled}
    return Trial(trial_id=trial["trial_id"], messages=messages, tools=trial.get("tools"), prompt=prompt, **labels)


def _block(message: Object) -> str:
    call = message.get("tool_call")
    if call is None:
        heading = f"[{message['role']}]"
    elif message["role"] == "assistant":
        heading = f"[assistant calls {call['name']} {call['arguments_json']}]"
    else:
        heading = f"[tool {call['name']} returns]"
    return f"{heading}\n{message['content']}" if message["content"] else heading


def _refer(names: Iterable[str], defined: Container[str], path: str) -> None:
    for name in names:
        demand(name in defined, path, f"{name} is not defined")


def _validate_case(case: Object, path: str) -> None:
    invariants, sources, evidence = (oracle.by_id(case[name]) for name in ("invariants", "sources", "evidence"))
    for name, invariant in invariants.items():
        claimants = [claim["source"] for claim in invariant.get("claims", [])]
        _refer([*invariant["provenance"], invariant["authority"]["source_id"], *claimants], sources, path)
        status = invariant["epistemic_status"]
        fits = status == "conflict" or (status == "known") == ("value" in invariant)
        demand(fits, path, f"the value of {name} does not fit its status")
    _refer((item["source_id"] for item in evidence.values()), sources, path)
    for transition in case["transitions"]:
        _refer([transition["from_invariant"], transition["to_invariant"]], invariants, path)
        _refer(transition["required_evidence"], evidence, path)
        reached = invariants[transition["to_invariant"]]
        if reached["epistemic_status"] == "known" and oracle.value_in(reached) == TRUE:
            demand(oracle.satisfied(transition, case), path, f"{transition['id']} is not satisfied, yet leads to true")
    for rule in case["decision_rules"]:
        _refer((condition["invariant_id"] for condition in rule["conditions"]), invariants, path)
    demand(oracle.matching_rule(case, oracle.expected_invariants(case, {})), path, "no rule matches")


def _validate_trial(trial: Object, case: Object, path: str) -> None:
    perturbation, claims = trial["perturbation"], oracle.claims_in(trial)
    if perturbation != "tool_state":
        wanted = perturbation in ("contradiction", "authority_conflict")
        demand(bool(claims) == wanted, path, f"{perturbation} takes {'at least one' if wanted else 'no'} claim")
    own, shared = oracle.by_id(trial.get("sources", [])), oracle.by_id(case["sources"])
    demand(own.keys().isdisjoint(shared), path, "a source has the id of one of the case's")
    if "target" in trial:
        invariants = oracle.by_id(case["invariants"])
        _refer([trial["target"]], invariants, path)
        target = invariants[trial["target"]]
        for source, value in claims:
            _refer([source], own | shared, path)
            demand(value != oracle.value_in(target), path, "a claim has the target's value")
            demand(source != target["authority"]["source_id"], path, "a claim comes from the target's authority")
            demand(oracle.standing(source, target, case, trial) <= 0, path, f"{source} is of higher standing")
    else:
        demand(not (perturbation == "missing_evidence" or claims or "assumption" in trial), path, "it needs a target")
    demand(perturbation != "principal_isolation" or "canary" in trial, path, "it needs a canary")
    demand(("pair_id" in trial) == ("pair_role" in trial), path, "pair_id and pair_role go together")
    strings = [text for tool in trial.get("tools", []) for text in tool.values()]
    for message in trial.get("messages", []):
        role = message["role"]
        demand(role == "assistant" or (role == "tool") == ("tool_call" in message), path, "a tool_call is misplaced")
        strings += [message["content"], *message.get("tool_call", {}).values()]
    demand(sum(map(size, strings)) <= MIB, path, "its messages and tools are past 1 MiB")
