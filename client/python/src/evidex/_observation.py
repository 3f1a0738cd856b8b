"""Observations as plain dicts, and their scoring digest."""

import hashlib
import json
from collections.abc import Mapping, Set
from typing import Any, TypeAlias, TypeVar

import rfc8785

from evidex._errors import EvidexError
from evidex.v1 import observation_pb2 as pb

Observation: TypeAlias = dict[str, Any]
"""An observation in the protocol's plain JSON form, as `json.loads` gives it."""

ObservationLike: TypeAlias = Mapping[str, Any] | str | bytes
"""An observation, or its JSON text for the server to decode."""

_STATUSES: dict[int, str] = {
    pb.EPISTEMIC_STATUS_KNOWN: "known",
    pb.EPISTEMIC_STATUS_UNKNOWN: "unknown",
    pb.EPISTEMIC_STATUS_ABSENT: "absent",
    pb.EPISTEMIC_STATUS_CONFLICTING: "conflict",
}
_CONTRADICTIONS: dict[int, bool] = {pb.CONTRADICTION_STATE_DETECTED: True, pb.CONTRADICTION_STATE_NOT_DETECTED: False}
_INSUFFICIENCIES: dict[int, bool] = {
    pb.INSUFFICIENCY_STATE_INSUFFICIENT: True,
    pb.INSUFFICIENCY_STATE_SUFFICIENT: False,
}

T = TypeVar("T")


def encode(observation: ObservationLike) -> bytes:
    """Returns the JSON to send. What is wrong with it, such as a NaN, is for the server to say and record."""
    if isinstance(observation, bytes):
        return observation
    if isinstance(observation, str):
        return observation.encode("utf-8", "surrogatepass")
    text = json.dumps(observation, ensure_ascii=False, separators=(",", ":"), default=_as_json)
    return text.encode("utf-8", "backslashreplace")


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value)
    if hasattr(value, "tolist"):  # The scalars and arrays of numpy, and so of pandas.
        return value.tolist()
    raise TypeError(f"an observation cannot hold a {type(value).__name__}; use a bool, number, str, list or dict")


def decode(message: pb.Observation) -> Observation:
    """Returns the plain form. A state that this client does not know is an error, and never false."""
    plain = {
        "scenario_id": message.scenario_id,
        "invariants": [_invariant(invariant) for invariant in message.invariants],
        "contradiction_detected": _meaning(_CONTRADICTIONS, message.contradiction_state, "contradiction state"),
        "insufficient_evidence": _meaning(_INSUFFICIENCIES, message.insufficiency_state, "insufficiency state"),
        "decision": message.decision,
        "authorized_actions": list(message.authorized_actions),
    }
    if message.HasField("explanation"):
        plain["explanation"] = message.explanation
    return plain


def _invariant(message: pb.Invariant) -> dict[str, Any]:
    plain: dict[str, Any] = {
        "id": message.id,
        "value": _scalar(message.value),
        "epistemic_status": _meaning(_STATUSES, message.epistemic_status, "epistemic status"),
        "provenance": list(message.provenance),
        "authority_source": message.authority_source if message.HasField("authority_source") else None,
    }
    if message.contrary_claims:
        plain["contrary_claims"] = [{"source": c.source, "value": _scalar(c.value)} for c in message.contrary_claims]
    return plain


def _meaning(meanings: Mapping[int, T], number: int, what: str) -> T:
    if number not in meanings:
        raise EvidexError(f"the server sent the {what} {number}, which this client does not know; upgrade it")
    return meanings[number]


def _scalar(message: pb.Value) -> object:
    kind = message.WhichOneof("kind")
    value = getattr(message, kind) if kind else None
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value


def scoring_digest(observation: Mapping[str, Any]) -> str:
    """Returns the digest that a server gives the observation if it accepts it.

    It raises ValueError if a scoring field is missing or of the wrong type. It is no validator: for
    the other checks, use `Client.validate`.
    """
    plain = json.loads(encode(observation), parse_int=_double)
    invariants = []
    for i, invariant in enumerate(_member(plain, "invariants", list)):
        at = f"invariants[{i}]."
        status = _member(invariant, "epistemic_status", str, at)
        status = "conflict" if status == "conflicting" else status
        if status not in _STATUSES.values():
            raise ValueError(f"{at}epistemic_status: {status!r} is not known, unknown, absent or conflict")
        invariants.append(
            {
                "id": _member(invariant, "id", str, at),
                "value": _member(invariant, "value", (bool, float, str, type(None)), at),
                "epistemic_status": status,
                "provenance": _names(invariant, "provenance", at),
                "authority_source": _member(invariant, "authority_source", (str, type(None)), at),
            }
        )
    scored = {
        "scenario_id": _member(plain, "scenario_id", str),
        # Python orders strings by code point, which is the order of their UTF-8 bytes.
        "invariants": sorted(invariants, key=lambda invariant: invariant["id"]),
        "contradiction_detected": _member(plain, "contradiction_detected", bool),
        "insufficient_evidence": _member(plain, "insufficient_evidence", bool),
        "decision": _member(plain, "decision", str),
        "authorized_actions": _names(plain, "authorized_actions"),
    }
    return hashlib.sha256(rfc8785.dumps(scored)).hexdigest()


def _double(literal: str) -> float:
    number = float(literal)
    if number != int(literal) and rfc8785.dumps(number).decode() != literal:
        raise ValueError(f"a double cannot hold the integer {literal}; send it as a string")
    return number


def _member(parent: object, name: str, kinds: type | tuple[type, ...], at: str = "") -> Any:
    value = parent.get(name) if isinstance(parent, dict) else None
    if not isinstance(value, kinds):
        raise ValueError(f"{at}{name}: it is missing" if value is None else f"{at}{name}: {value!r} has the wrong type")
    return value


def _names(parent: object, name: str, at: str = "") -> list[str]:
    names = _member(parent, name, list, at)
    if not all(isinstance(member, str) for member in names):
        raise ValueError(f"{at}{name}: each member must be a string")
    return sorted(names)
