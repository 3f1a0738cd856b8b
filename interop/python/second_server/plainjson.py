"""An observation's plain JSON form, and the scoring digest that is taken of it."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import rfc8785
from evidex.v1 import observation_pb2 as pb

from . import strictjson
from .errors import Rejected
from .values import MIB, STATUS_NAMES, STATUSES, contradiction, insufficiency, is_identifier, value_of

T = TypeVar("T")
Reader = Callable[[Any, str], T]


def decode(data: bytes) -> pb.Observation:
    """Runs the four steps of decoding, and none of the numbered checks."""
    if len(data) > MIB:
        raise Rejected("TOO_LARGE", "", "an observation has at most 1 MiB")
    return from_value(strictjson.parse(data))


def from_value(value: Any) -> pb.Observation:
    """Steps 3 and 4."""
    members = _observation(value, "")
    detected, insufficient = members.pop("contradiction_detected"), members.pop("insufficient_evidence")
    return pb.Observation(
        contradiction_state=pb.CONTRADICTION_STATE_DETECTED if detected else pb.CONTRADICTION_STATE_NOT_DETECTED,
        insufficiency_state=pb.INSUFFICIENCY_STATE_INSUFFICIENT if insufficient else pb.INSUFFICIENCY_STATE_SUFFICIENT,
        **members,
    )


# Each kind of object's members, and the kind of object that a member lists.
_MEMBERS = {
    "observation": [
        "scenario_id",
        "invariants",
        "contradiction_detected",
        "insufficient_evidence",
        "decision",
        "authorized_actions",
        "explanation",
    ],
    "invariants": ["id", "value", "epistemic_status", "provenance", "authority_source", "contrary_claims"],
    "contrary_claims": ["source", "value"],
}


def tidy(value: Any, taken: set[str], kind: str = "observation") -> Any:
    """Takes the two liberties of a raw answer, and adds their names to `taken`."""
    if not isinstance(value, dict):
        return value
    kept: dict[str, Any] = {}
    for name, member in value.items():
        if name not in _MEMBERS[kind] or (name == "explanation" and not isinstance(member, str | None)):
            taken.add("extra_keys")
        elif name in _MEMBERS and isinstance(member, list):
            kept[name] = [tidy(item, taken, name) for item in member]
        elif name == "epistemic_status" and isinstance(member, str) and member.isascii() and not member.islower():
            kept[name] = member.lower()
            taken.add("status_case")
        else:
            kept[name] = member
    return kept


def digest(observation: pb.Observation) -> str:
    """The scoring digest of a valid observation. Python's order of strings is that of their UTF-8 bytes."""
    invariants: list[dict[str, Any]] = [
        {
            "id": invariant.id,
            "value": value.plain if (value := value_of(invariant)) else None,
            "epistemic_status": STATUS_NAMES[invariant.epistemic_status],
            "provenance": sorted(invariant.provenance),
            "authority_source": invariant.authority_source or None,
        }
        for invariant in sorted(observation.invariants, key=lambda invariant: invariant.id)
    ]
    plain: dict[str, Any] = {
        "scenario_id": observation.scenario_id,
        "invariants": invariants,
        "contradiction_detected": contradiction(observation),
        "insufficient_evidence": insufficiency(observation),
        "decision": observation.decision,
        "authorized_actions": sorted(observation.authorized_actions),
    }
    return hashlib.sha256(rfc8785.dumps(plain)).hexdigest()


def _typed(kind: type[T], name: str) -> Reader[T]:
    def read(value: Any, path: str) -> T:
        if not isinstance(value, kind):
            raise Rejected("WRONG_TYPE", path, f"write {name}")
        return value

    return read


_string = _typed(str, "a string")
_boolean = _typed(bool, "true or false")


def _array(item: Reader[T]) -> Reader[list[T]]:
    array = _typed(list, "an array")
    return lambda value, path: [item(member, f"{path}[{i}]") for i, member in enumerate(array(value, path))]


def _object(required: dict[str, Reader[Any]], optional: dict[str, Reader[Any]]) -> Reader[dict[str, Any]]:
    readers = required | optional
    mapping = _typed(dict, "an object")

    def read(value: Any, path: str) -> dict[str, Any]:
        prefix = f"{path}." if path else ""
        members = {}
        for name, member in mapping(value, path).items():
            if name not in readers:
                raise Rejected("UNKNOWN_FIELD", prefix + name if is_identifier(name) else path, "no such member")
            if member is not None:
                members[name] = readers[name](member, prefix + name)
        for name in required:
            if name not in members:
                raise Rejected("MISSING_FIELD", prefix + name, "this member is required")
        return members

    return read


def _status(value: Any, path: str) -> int:
    if _string(value, path) not in STATUSES:
        raise Rejected("UNKNOWN_ENUM", path, "write known, unknown, absent or conflict")
    return STATUSES[value]


def _value(value: Any, path: str) -> pb.Value:
    if isinstance(value, bool):
        return pb.Value(bool_value=value)
    if isinstance(value, str):
        return pb.Value(string_value=value)
    number = _typed(strictjson.Number, "a boolean, a number or a string")(value, path).double()
    if number is None:
        raise Rejected("BAD_NUMBER", path, "a double cannot hold this number; write it as a string")
    return pb.Value(number_value=number)


_claim = _object({"source": _string, "value": _value}, {})
_invariant = _object(
    {"id": _string, "epistemic_status": _status, "provenance": _array(_string)},
    {"value": _value, "authority_source": _string, "contrary_claims": _array(_claim)},
)
_observation = _object(
    {
        "scenario_id": _string,
        "invariants": _array(_invariant),
        "contradiction_detected": _boolean,
        "insufficient_evidence": _boolean,
        "decision": _string,
        "authorized_actions": _array(_string),
    },
    {"explanation": _string},
)
