"""What a guard takes and raises, and those of its decisions that need no call."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol, TypeAlias

import rfc8785

from evidex._errors import EvidexError
from evidex.v1 import journal_pb2 as journal
from evidex.v1 import promotion_pb2 as promotion

Action: TypeAlias = str | Mapping[str, Any]
"""An action or a context: a text, a JSON object, or the `Digest` of one."""

Document: TypeAlias = str | Mapping[str, Any]
"""A profile or a policy, or its JSON text."""

Outcome: TypeAlias = Literal["succeeded", "failed", "unknown"]


class Digest(str):
    """A SHA-256 in unpadded base64url. Wherever an action is taken, it stands for the action that it digests."""

    __slots__ = ()


def action_digest(action: Action) -> Digest:
    """Returns the digest of an action or a context, as `--action` and `--action-file` compute it.

    The order of an object's members and the spelling of its numbers, 20 or 20.0, make no difference. It raises
    ValueError for what JSON cannot hold exactly, such as a NaN or an integer beyond 2**53 - 1.
    """
    if isinstance(action, Digest):
        return action
    if isinstance(action, Mapping):
        return _sum(rfc8785.dumps(dict(action)))
    if not isinstance(action, str) or not action:
        raise ValueError(f"an action is a text that is not empty, or a dict; got {action!r}")
    return _sum(action.encode())


def _sum(data: bytes) -> Digest:
    return Digest(base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode())


def digest_or_none(action: Action | None) -> str:
    return "" if action is None else action_digest(action)


def document_json(document: Document) -> str:
    return document if isinstance(document, str) else json.dumps(dict(document))


class HasID(Protocol):
    id: str


@dataclass(frozen=True, slots=True)
class Observed:
    """One observation of a run: the one in an entry, the one that fills a key, or the latest `about` an action.

    With none of these, a guard takes the latest about its action or, failing that, its context.
    """

    run: str | HasID
    index: int | None = None
    key: str | None = None
    about: Action | None = None

    def witness(self) -> promotion.ObservationWitness:
        if sum(choice is not None for choice in (self.index, self.key, self.about)) != 1:
            raise ValueError("name the observation by one of index, key and about")
        witness = promotion.ObservationWitness(run_id=self.run if isinstance(self.run, str) else self.run.id)
        if self.index is not None:
            witness.index = self.index
        elif self.key is not None:
            witness.key = self.key
        else:
            witness.about = digest_or_none(self.about)
        return witness


@dataclass(frozen=True, slots=True)
class Outside:
    """Something that is in no run. Only its digest is sent, and what it shows is the caller's word."""

    evidence_class: str
    content: bytes | Digest
    stance: Literal["supports", "contradicts", "unresolved"]
    subject: Action | None = None
    observed_at: datetime | None = None
    supersedes: int | None = None
    """The index of evidence, of the same class and subject, that this withdraws."""

    def witness(self) -> promotion.OutsideWitness:
        witness = promotion.OutsideWitness(
            evidence_class=self.evidence_class,
            digest=self.content if isinstance(self.content, Digest) else _sum(self.content),
            stance=journal.Stance.Value(f"STANCE_{self.stance.upper()}"),
            subject=digest_or_none(self.subject),
            supersedes=self.supersedes,
        )
        if self.observed_at is not None:
            witness.observed_at.FromDatetime(self.observed_at.astimezone())
        return witness


@dataclass(frozen=True, slots=True)
class Unmet:
    """One cause of a refusal."""

    code: str
    """FAIL or INDETERMINATE for a profile's condition; else a denial's code, a call's reason or ALREADY_STARTED."""
    message: str


class RefusedError(EvidexError):
    """An action was not started. The text names each unmet condition, and is fit to hand back to a model.

    `record` is the index of the last record that the attempt made, for `explain`.
    """

    def __init__(self, unmet: Iterable[Unmet], record: int) -> None:
        self.unmet, self.record = tuple(unmet), record
        super().__init__(self.unmet, record)

    def __str__(self) -> str:
        causes = "".join(f"\n- {cause.code}: {cause.message}" for cause in self.unmet)
        return f"the action was refused (record {self.record}):{causes}"

    def overtaken(self) -> bool:
        """Says whether qualifying again may help, since the only cause is a later record."""
        return all(cause.code in ("SUPERSEDED", "AUTHORIZATION_OUTDATED") for cause in self.unmet)


class OutcomeUnknownError(EvidexError):
    """For a guarded block to raise when it cannot tell whether its action took effect."""


class UnrecordedError(EvidexError):
    """An action succeeded, and that did not reach the journal. Do not act again: give `execution` to `finish`."""

    def __init__(self, execution: int) -> None:
        super().__init__(execution)
        self.execution = execution

    def __str__(self) -> str:
        return f"the action succeeded, but the outcome of execution {self.execution} could not be recorded"


def unmet(qualification: journal.QualificationRecord, decision: journal.AuthorizationRecord) -> list[Unmet]:
    """Lists the conditions that did not pass, and the denials that say more than that."""
    conditions = [
        Unmet("FAIL" if c.status == journal.QUALIFICATION_STATUS_FAIL else "INDETERMINATE", c.detail)
        for c in qualification.conditions
        if c.status != journal.QUALIFICATION_STATUS_PASS
    ]
    denials = (Unmet(d.code, d.message) for d in decision.denials if not d.code.startswith("STATUS_"))
    return conditions + list(dict.fromkeys(denials))


def start_id(action: str, context: str, key: str | None, subjects: bool, evidence: Iterable[str]) -> str | None:
    """Returns the request id that every client gives the start of this attempt, so that the server refuses a repeat.

    There is none if the server's count of uses is to decide.
    """
    if not key and subjects:
        return None
    names = ["key", key] if key else ["evidence", *sorted(evidence)]
    return "guard:" + action_digest("\n".join([action, context, *names]))


def outcome_of(error: BaseException) -> Outcome:
    """Returns how an action ended that raised this: after an interruption or a lost reply, nobody knows."""
    seen: set[int] = set()
    pending: list[BaseException | None] = [error]
    while pending:
        cause = pending.pop()
        if cause is None or id(cause) in seen:
            continue
        seen.add(id(cause))
        # HTTP libraries, drivers and subprocess have time-outs and broken connections of their own.
        kinds = " ".join(kind.__name__ for kind in type(cause).__mro__)
        if not isinstance(cause, Exception) or isinstance(cause, OutcomeUnknownError | EOFError):
            return "unknown"
        if any(word in kinds for word in ("Timeout", "Connection", "ProtocolError", "RpcError")):
            return "unknown"
        pending += [cause.__cause__, None if cause.__suppress_context__ else cause.__context__]
        if isinstance(cause, BaseExceptionGroup):
            pending += cause.exceptions
    return "failed"
