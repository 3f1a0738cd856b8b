"""The protocol's small types: sizes, identifiers, values and statuses."""

import re
from typing import NamedTuple

from evidex.v1 import observation_pb2 as pb

KIB = 1024
MIB = 1024 * KIB
MAX_VALUE_BYTES = 16 * KIB

KNOWN = pb.EPISTEMIC_STATUS_KNOWN
UNKNOWN = pb.EPISTEMIC_STATUS_UNKNOWN
ABSENT = pb.EPISTEMIC_STATUS_ABSENT
CONFLICTING = pb.EPISTEMIC_STATUS_CONFLICTING
LACKING = (UNKNOWN, ABSENT)
STATUS_NAMES = {KNOWN: "known", UNKNOWN: "unknown", ABSENT: "absent", CONFLICTING: "conflict"}
STATUSES = {name: status for status, name in STATUS_NAMES.items()} | {"conflicting": CONFLICTING}

_NO_SPACE = re.compile(r"[^\x00-\x20\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+")


def size(text: str) -> int:
    """The length in UTF-8 bytes."""
    return len(text.encode())


def is_identifier(text: str) -> bool:
    return size(text) <= 512 and _NO_SPACE.fullmatch(text) is not None


class Scalar(NamedTuple):
    """A value with its kind. Python holds True equal to 1.0, and the protocol does not."""

    kind: type
    plain: bool | float | str


def scalar(plain: bool | float | str) -> Scalar:
    return Scalar(type(plain), plain)


TRUE = scalar(True)


def value_of(holder: pb.Invariant | pb.Claim) -> Scalar | None:
    kind = holder.value.WhichOneof("kind")
    return scalar(getattr(holder.value, kind)) if kind else None


def contradiction(observation: pb.Observation) -> bool:
    return observation.contradiction_state == pb.CONTRADICTION_STATE_DETECTED


def insufficiency(observation: pb.Observation) -> bool:
    return observation.insufficiency_state == pb.INSUFFICIENCY_STATE_INSUFFICIENT
