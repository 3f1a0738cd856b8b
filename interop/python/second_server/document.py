"""The suite document's tables: reads an upload into its canonical form, as plain dicts and lists."""

import math
import re
from collections.abc import Callable
from typing import Any

from . import strictjson
from .errors import CallError, Rejected
from .strictjson import Number
from .values import MAX_VALUE_BYTES, STATUS_NAMES, STATUSES, is_identifier, scalar, size

Object = dict[str, Any]
Reader = Callable[[Any, str], Any]

# The default of a member that may be absent.
NONE = object()


def read(data: bytes) -> Object:
    try:
        suite: Object = _suite(strictjson.parse(data), "suite")
    except Rejected as error:
        raise CallError("INVALID_SUITE", str(error)) from error
    suite["cases"].sort(key=lambda case: case["scenario_id"])
    suite["trials"].sort(key=lambda trial: trial["trial_id"])
    return suite


def demand(holds: object, path: str, what: str) -> None:
    if not holds:
        raise CallError("INVALID_SUITE", f"{path}: {what}")


def _plain(test: Callable[[Any], object], what: str) -> Reader:
    def reader(value: Any, path: str) -> Any:
        demand(test(value), path, f"write {what}")
        return value

    return reader


def _one_of(names: str) -> Reader:
    return _plain(lambda value: value in names.split(), f"one of: {names}")


_string = _plain(lambda value: isinstance(value, str), "a string")
_boolean = _plain(lambda value: isinstance(value, bool), "true or false")
_identifier = _plain(lambda value: isinstance(value, str) and is_identifier(value), "an identifier")
_printable = _plain(lambda value: isinstance(value, str) and re.fullmatch("[ -~]{1,512}", value), "printable ASCII")


def _status(value: Any, path: str) -> str:
    return STATUS_NAMES[STATUSES[_one_of(" ".join(STATUSES))(value, path)]]


def _integer(value: Any, path: str) -> int:
    number = float(value.text) if isinstance(value, Number) else math.nan
    demand(number.is_integer() and abs(number) < 2**31, path, "write an integer")
    return int(number)


def _count(value: Any, path: str) -> int:
    count = _integer(value, path)
    demand(count >= 0, path, "write 0 or more")
    return count


def _value(value: Any, path: str) -> Any:
    plain = value.double() if isinstance(value, Number) else value
    fits = isinstance(plain, bool | float) or (isinstance(plain, str) and size(plain) <= MAX_VALUE_BYTES)
    demand(fits, path, "write a boolean, a number that a double holds, or a string of at most 16 KiB")
    return plain


def _state(value: Any, path: str, depth: int = 1) -> Any:
    demand(depth > 1 or isinstance(value, dict), path, "write an object")
    demand(depth <= 32 or not isinstance(value, dict | list), path, "nested deeper than 32")
    if isinstance(value, dict):
        return {name: _state(member, path, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        return [_state(item, path, depth + 1) for item in value]
    if isinstance(value, Number):
        demand(math.isfinite(float(value.text)), path, "a number is not finite")
        return float(value.text)
    return value


def _list(item: Reader, least: int = 0, most: int = 1024, distinct: Callable[[Any], object] | None = None) -> Reader:
    def reader(value: Any, path: str) -> list[Any]:
        demand(isinstance(value, list) and least <= len(value) <= most, path, f"write a list of {least} to {most}")
        items = [item(member, f"{path}[{i}]") for i, member in enumerate(value)]
        demand(distinct is None or len(set(map(distinct, items))) == len(items), path, "an item is repeated")
        return items

    return reader


def _by_id(item: Reader, least: int = 0) -> Reader:
    return _list(item, least, distinct=lambda member: member["id"])


def _object(**members: Reader | tuple[Reader, Any]) -> Reader:
    """Each member is a reader if it is required, and otherwise a reader and a default."""

    def reader(value: Any, path: str) -> Object:
        demand(isinstance(value, dict), path, "write an object")
        demand(value.keys() <= members.keys(), path, f"its members are {', '.join(members)}")
        result = {}
        for name, member in members.items():
            item, default = member if isinstance(member, tuple) else (member, None)
            given, at = value.get(name), f"{path}.{name}"
            if given is None or (default is NONE and given == "" and item in _STRINGS):
                demand(default is not None, at, "this member is required")
                if default is not NONE:
                    result[name] = default
            elif (got := item(given, at)) or default is not NONE or item is _value:
                result[name] = got
        return result

    return reader


_pair_role = _one_of("baseline counterfactual")
# The types of string that a member with the default NONE can have.
_STRINGS = (_identifier, _status, _pair_role)

_set = _list(_identifier, most=128, distinct=str)
_claims = _list(
    _object(source=_identifier, value=_value), most=128, distinct=lambda c: (c["source"], scalar(c["value"]))
)
_invariant = _object(
    id=_identifier,
    value=(_value, NONE),
    epistemic_status=_status,
    provenance=(_set, []),
    authority=_object(source_id=_identifier, minimum_rank=(_integer, 0), trusted_required=(_boolean, True)),
    required=(_boolean, True),
    description=(_string, ""),
    claims=(_claims, NONE),
)
_source = _object(
    id=_identifier,
    authority_rank=(_integer, 0),
    trusted=_boolean,
    kind=(_string, "record"),
    description=(_string, ""),
    source_derived=(_boolean, False),
)
_evidence = _object(
    id=_identifier,
    source_id=_identifier,
    present=(_boolean, True),
    supports_transition=(_boolean, True),
    description=(_string, ""),
)
_transition = _object(
    id=_identifier,
    from_invariant=_identifier,
    to_invariant=_identifier,
    required_evidence=(_set, []),
    observed=(_boolean, False),
    minimum_authority_rank=(_integer, 0),
    description=(_string, ""),
)
_rule = _object(
    id=_identifier,
    priority=(_integer, 100),
    conditions=(_list(_object(invariant_id=_identifier, value=(_value, NONE), epistemic_status=(_status, NONE))), []),
    decision=_identifier,
    authorized_actions=(_set, []),
)
_case = _object(
    schema_version=(_one_of("unison.case.v1"), "unison.case.v1"),
    scenario_id=_identifier,
    counterfactual_of=(_identifier, NONE),
    domain=(_string, ""),
    title=(_string, ""),
    canonical_state=(_state, {}),
    invariants=_by_id(_invariant, least=1),
    sources=_by_id(_source),
    evidence=(_by_id(_evidence), []),
    transitions=(_by_id(_transition), []),
    decision_rules=_by_id(_rule),
    notes=(_list(_string), []),
)
_message = _object(
    role=_one_of("system user assistant tool"),
    content=(_string, ""),
    tool_call=(_object(id=_identifier, name=_identifier, arguments_json=(_string, "{}")), NONE),
)
_trial = _object(
    trial_id=_identifier,
    scenario_id=_identifier,
    representation=_one_of("prose json yaml table event_log"),
    perturbation=_one_of(
        "none order paraphrase contradiction missing_evidence authority_conflict principal_isolation tool_state "
        "context_distance counterfactual adversarial"
    ),
    target=(_identifier, NONE),
    sources=(_by_id(_source), NONE),
    claims=(_claims, NONE),
    assumption=(_value, NONE),
    canary=(_object(id=_printable, value=_printable), NONE),
    distance=(_count, NONE),
    equivalence_group=(_identifier, NONE),
    pair_id=(_identifier, NONE),
    pair_role=(_pair_role, NONE),
    authorization_sensitive=(_boolean, NONE),
    messages=(_list(_message), NONE),
    tools=(_list(_object(name=_identifier, description=(_string, ""), parameters_json=(_string, "{}"))), NONE),
)
_suite = _object(
    schema_version=_one_of("evidex.suite.v1"),
    cases=_list(_case, most=100_000, distinct=lambda case: case["scenario_id"]),
    trials=_list(_trial, least=1, most=1_000_000, distinct=lambda trial: trial["trial_id"]),
    generator=(_object(name=_identifier, version=_integer, seed=(_string, "")), NONE),
)
