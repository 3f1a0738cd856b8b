"""What became of submissions."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, Self, TypeAlias

from evidex._observation import Observation, decode
from evidex.v1 import exchange_pb2, observation_pb2, submission_pb2

Verdict: TypeAlias = Literal["accepted", "rejected", "malformed", "failed", "unknown"]

_VERDICTS: dict[int, Verdict] = {
    submission_pb2.VERDICT_ACCEPTED: "accepted",
    submission_pb2.VERDICT_REJECTED: "rejected",
    submission_pb2.VERDICT_MALFORMED: "malformed",
    submission_pb2.VERDICT_FAILED: "failed",
}


@dataclass(frozen=True, slots=True)
class Rejection:
    """Why a message was not taken as it stands."""

    reason: str
    """A stable code, such as TEXT_OVERRIDES_FIELD."""
    field: str
    """The path of the field at fault, such as `invariants[2].value`. Empty for the whole message."""
    message: str
    span: tuple[int, int] | None = None
    """The offending part of the explanation, as offsets into its UTF-8 bytes."""

    @classmethod
    def of(cls, message: observation_pb2.Rejection) -> Self:
        span = (message.span.start, message.span.end) if message.HasField("span") else None
        return cls(message.reason, message.field, message.message, span)

    def __str__(self) -> str:
        return f"{self.field}{': ' if self.field else ''}{self.message} ({self.reason})"


@dataclass(frozen=True, slots=True)
class Doubt:
    """A part of an accepted explanation that may still override a field. It is advice, and often wrong."""

    field: str
    """The path of that field, or `explanation` if the text may direct its reader."""
    span: tuple[int, int]
    """Where the text is, as offsets into the explanation's UTF-8 bytes."""


@dataclass(frozen=True, slots=True)
class Result:
    """The outcome of one submission, or of validating one observation."""

    verdict: Verdict
    index: int = 0
    """The submission's entry in the run. Zero if it has none."""
    duplicate: bool = False
    scoring_digest: str | None = None
    rejection: Rejection | None = None
    """Why it is rejected or malformed or, of an accepted answer, why its explanation was set aside."""
    doubts: tuple[Doubt, ...] = ()
    """Set only by `validate(..., doubts=True)`, on a server with the feature `doubts`."""
    run_id: str = field(default="", compare=False, repr=False)
    """The run that it is in, so that it can be cited."""

    @property
    def accepted(self) -> bool:
        return self.verdict == "accepted"

    @classmethod
    def of(cls, message: submission_pb2.SubmissionResult, run_id: str = "") -> Self:
        rejection = Rejection.of(message.rejection) if message.HasField("rejection") else None
        verdict = _VERDICTS.get(message.verdict, "unknown")
        return cls(verdict, message.index, message.duplicate, message.scoring_digest or None, rejection, run_id=run_id)

    @classmethod
    def of_validation(cls, message: exchange_pb2.ValidationResult) -> Self:
        if message.HasField("rejection"):
            return cls("rejected", rejection=Rejection.of(message.rejection))
        if not message.scoring_digest:
            return cls("unknown")
        doubts = tuple(Doubt(doubt.field, (doubt.span.start, doubt.span.end)) for doubt in message.doubts)
        return cls("accepted", scoring_digest=message.scoring_digest, doubts=doubts)


@dataclass(frozen=True, slots=True)
class Stored:
    """A submission read back from a run."""

    result: Result
    key: str | None
    slot: tuple[str, int] | None
    """The trial id and repetition."""
    labels: dict[str, str]
    observation: Observation | None
    """The observation that was sent, or found in the answer. Set only if it was accepted."""
    answer: bytes | None
    supersedes: int | None
    recorded_at: datetime
    message: exchange_pb2.StoredSubmission
    """All that the server sent."""

    @classmethod
    def of(cls, message: exchange_pb2.StoredSubmission, run_id: str = "") -> Self:
        sent, result = message.submission, Result.of(message.result, run_id)
        typed = message.extracted if message.HasField("extracted") else sent.observation
        return cls(
            result=result,
            key=sent.key if sent.HasField("key") else None,
            slot=(sent.slot.trial_id, sent.slot.repetition) if sent.HasField("slot") else None,
            labels=dict(sent.labels),
            observation=decode(typed) if result.accepted and typed.invariants else None,
            answer=sent.answer.text if sent.HasField("answer") else None,
            supersedes=sent.supersedes if sent.HasField("supersedes") else None,
            recorded_at=message.recorded_at.ToDatetime(UTC),
            message=message,
        )
