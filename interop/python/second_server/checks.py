"""The numbered checks on an observation. Each function raises Rejected at the first that fails."""

import math
import re
from collections.abc import Sequence, Sized

from evidex.v1 import observation_pb2 as pb
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from . import plainjson
from .errors import Rejected
from .textrule import Rule
from .values import KIB, KNOWN, LACKING, MAX_VALUE_BYTES, MIB, is_identifier, size, value_of

_DEFERS = re.compile(
    rb"(see|referto|per|asper|in)(the|my)?(explanation|freetext)(above|below)?|see(the)?(text|above|below)"
)


def validate(sent: pb.Observation | bytes, rule: Rule, scenario: str | None = None) -> pb.Observation:
    """Runs every check on a typed observation or on plain JSON, and returns the typed form."""
    if isinstance(sent, bytes):
        observation = plainjson.decode(sent)
    else:
        observation = sent
        known_fields(observation, "")
        at_most(observation.ByteSize(), MIB, "")
    form(observation)
    if scenario is not None:
        in_scenario(observation, scenario)
    rule.check(observation)
    return observation


def form(observation: pb.Observation) -> None:
    """Checks 2 to 14."""
    _required_name(observation.scenario_id, "scenario_id")
    if not observation.invariants:
        raise Rejected("NO_INVARIANTS", "invariants", "give at least one invariant")
    _count(observation.invariants, 1024, "invariants")
    ids: set[object] = set()
    for i, invariant in enumerate(observation.invariants):
        _invariant(invariant, f"invariants[{i}]", ids)
    _enum(observation.contradiction_state, pb.ContradictionState.values(), "contradiction_detected")
    _enum(observation.insufficiency_state, pb.InsufficiencyState.values(), "insufficient_evidence")
    _required_name(observation.decision, "decision")
    _set(observation.authorized_actions, "authorized_actions")
    at_most(size(observation.explanation), 256 * KIB, "explanation")


def in_scenario(observation: pb.Observation, scenario: str) -> None:
    """Check 15. Its message must not name the scenario, which may be held out."""
    if observation.scenario_id != scenario:
        raise Rejected("SCENARIO_MISMATCH", "scenario_id", "this is not the trial's scenario")


def known_fields(message: Message, path: str) -> None:
    if len(UnknownFieldSet(message)):
        raise Rejected("UNKNOWN_FIELD", path, "the message has a field that this version does not define")


def at_most(amount: int, limit: int, path: str) -> None:
    if amount > limit:
        raise Rejected("TOO_LARGE", path, f"{amount} is past the limit of {limit}")


def identifier(text: str, path: str) -> None:
    if not is_identifier(text):
        raise Rejected("BAD_IDENTIFIER", path, "write 1 to 512 bytes without white space or control characters")


def _invariant(invariant: pb.Invariant, path: str, ids: set[object]) -> None:
    known_fields(invariant, path)
    _required_name(invariant.id, f"{path}.id")
    _new(invariant.id, ids, f"{path}.id", "DUPLICATE_ID")
    _enum(invariant.epistemic_status, pb.EpistemicStatus.values(), f"{path}.epistemic_status")
    if invariant.HasField("value"):
        if invariant.epistemic_status in LACKING:
            raise Rejected("VALUE_FORBIDDEN", f"{path}.value", "an unknown or absent invariant has no value")
        _value(invariant.value, f"{path}.value")
    elif invariant.epistemic_status == KNOWN:
        raise Rejected("VALUE_REQUIRED", f"{path}.value", "a known invariant has a value")
    _set(invariant.provenance, f"{path}.provenance")
    if invariant.HasField("authority_source"):
        _name(invariant.authority_source, f"{path}.authority_source")
    _count(invariant.contrary_claims, 256, f"{path}.contrary_claims")
    claims: set[object] = set()
    for j, claim in enumerate(invariant.contrary_claims):
        at = f"{path}.contrary_claims[{j}]"
        known_fields(claim, at)
        _required_name(claim.source, f"{at}.source")
        _value(claim.value, f"{at}.value")
        _new((claim.source, value_of(claim)), claims, at)


def _value(value: pb.Value, path: str) -> None:
    known_fields(value, path)
    _present(value.WhichOneof("kind"), path)
    if not math.isfinite(value.number_value):
        raise Rejected("BAD_NUMBER", path, "a number must be finite")
    at_most(size(value.string_value), MAX_VALUE_BYTES, path)
    _stands_alone(value.string_value, path)


def _set(members: Sequence[str], path: str) -> None:
    _count(members, 256, path)
    seen: set[object] = set()
    for j, member in enumerate(members):
        _name(member, f"{path}[{j}]")
        _new(member, seen, f"{path}[{j}]")


def _required_name(text: str, path: str) -> None:
    _present(text, path)
    _name(text, path)


def _name(text: str, path: str) -> None:
    _stands_alone(text, path)
    identifier(text, path)


def _stands_alone(text: str, path: str) -> None:
    data = text.encode()
    if len(data) <= 64 and _DEFERS.fullmatch(re.sub(rb"[^a-z]", b"", data.lower())):
        raise Rejected("FIELD_DEFERS_TO_TEXT", path, "put the answer in the field itself")


def _enum(number: int, defined: Sequence[int], path: str) -> None:
    _present(number, path)
    if number not in defined:
        raise Rejected("UNKNOWN_ENUM", path, f"{number} is not defined")


def _present(value: object, path: str) -> None:
    if not value:
        raise Rejected("MISSING_FIELD", path, "this field is required")


def _count(items: Sized, limit: int, path: str) -> None:
    at_most(len(items), limit, path)


def _new(item: object, seen: set[object], path: str, reason: str = "DUPLICATE_MEMBER") -> None:
    if item in seen:
        raise Rejected(reason, path, "this repeats an earlier one")
    seen.add(item)
