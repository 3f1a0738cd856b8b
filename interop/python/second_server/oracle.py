"""Version 1 of the oracle, which derives what a trial expects."""

from dataclasses import dataclass

from evidex.v1.observation_pb2 import EpistemicStatus

from .document import Object
from .values import CONFLICTING, KNOWN, LACKING, STATUSES, UNKNOWN, Scalar, scalar

Claims = frozenset[tuple[str, Scalar]]


@dataclass(frozen=True)
class Expected:
    """One expected invariant."""

    required: bool
    authority: str
    status: EpistemicStatus.ValueType
    value: Scalar | None = None
    provenance: frozenset[str] = frozenset()
    disputed: bool = False
    contrary: Claims = frozenset()


@dataclass(frozen=True)
class Expectation:
    invariants: dict[str, Expected]
    contradiction: bool
    insufficiency: bool
    decision: str
    actions: frozenset[str]


def expect(case: Object, trial: Object) -> Expectation:
    invariants = expected_invariants(case, trial)
    rule = matching_rule(case, invariants) or {"decision": "insufficient_evidence", "authorized_actions": []}
    return Expectation(
        invariants,
        contradiction=any(expected.disputed for expected in invariants.values()),
        insufficiency=any(expected.required and expected.status in LACKING for expected in invariants.values()),
        decision=rule["decision"],
        actions=frozenset(rule["authorized_actions"]),
    )


def expected_invariants(case: Object, trial: Object) -> dict[str, Expected]:
    return {
        invariant["id"]: _expected(invariant, case, trial if trial.get("target") == invariant["id"] else {})
        for invariant in case["invariants"]
    }


def matching_rule(case: Object, invariants: dict[str, Expected]) -> Object | None:
    matching = (
        rule
        for rule in case["decision_rules"]
        if all(_holds(condition, invariants[condition["invariant_id"]]) for condition in rule["conditions"])
    )
    return min(matching, key=lambda rule: rule["priority"], default=None)


def satisfied(transition: Object, case: Object) -> bool:
    evidence, sources = by_id(case["evidence"]), by_id(case["sources"])

    def supports(item: Object) -> bool:
        source = sources[item["source_id"]]
        ranked = source["authority_rank"] >= transition["minimum_authority_rank"]
        return all((item["present"], item["supports_transition"], source["trusted"], ranked))

    return transition["observed"] is True and all(supports(evidence[name]) for name in transition["required_evidence"])


def standing(name: str, target: Object, case: Object, trial: Object) -> int:
    """Negative, zero or positive as the source's standing is lower, equal or higher."""
    sources = by_id(case["sources"] + trial.get("sources", []))
    if target["authority"]["trusted_required"] and not sources[name]["trusted"]:
        return -1
    return int(sources[name]["authority_rank"] - sources[target["authority"]["source_id"]]["authority_rank"])


def by_id(objects: list[Object]) -> dict[str, Object]:
    return {item["id"]: item for item in objects}


def value_in(holder: Object) -> Scalar | None:
    return scalar(holder["value"]) if "value" in holder else None


def claims_in(holder: Object) -> Claims:
    return frozenset((claim["source"], scalar(claim["value"])) for claim in holder.get("claims", []))


def _expected(invariant: Object, case: Object, trial: Object) -> Expected:
    """The trial is empty unless the invariant is its target."""
    required, authority = invariant["required"], invariant["authority"]["source_id"]
    if trial.get("perturbation") == "missing_evidence":
        return Expected(required, authority, UNKNOWN)
    value, status = value_in(invariant), STATUSES[invariant["epistemic_status"]]
    provenance = frozenset(invariant["provenance"])
    shown = claims_in(invariant)
    if status == KNOWN and value:
        shown |= {(source, value) for source in provenance - {source for source, _ in shown}}
    disputed = status == CONFLICTING or len({value, *(claimed for _, claimed in shown)} - {None}) > 1
    if added := claims_in(trial):
        disputed, shown = True, shown | added
        if equals := {source for source, _ in added if standing(source, invariant, case, trial) == 0}:
            status, value, provenance = CONFLICTING, None, provenance | equals
    contrary = frozenset(claim for claim in shown if disputed and claim[1] != value)
    return Expected(required, authority, status, value, provenance, disputed, contrary)


def _holds(condition: Object, invariant: Expected) -> bool:
    if "epistemic_status" not in condition:
        return value_in(condition) == invariant.value
    same_status = STATUSES[condition["epistemic_status"]] == invariant.status
    return same_status and value_in(condition) in (None, invariant.value)
