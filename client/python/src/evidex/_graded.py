"""The plan and the figures of a graded run, which holds a lab's own results."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

from google.protobuf import json_format

from evidex.v1 import graded_pb2, metric_pb2

Plan: TypeAlias = graded_pb2.GradedPlan | Mapping[str, Any]
ClaimStatus: TypeAlias = Literal["matches", "differs", "unchecked"]

_STATUSES: dict[int, ClaimStatus] = {
    graded_pb2.CLAIM_STATUS_MATCHES: "matches",
    graded_pb2.CLAIM_STATUS_DIFFERS: "differs",
}


def plan_message(plan: Plan) -> graded_pb2.GradedPlan:
    """Returns a plan as a message. A dict has the message's fields, and `epochs` defaults to 1."""
    if isinstance(plan, graded_pb2.GradedPlan):
        return plan
    try:
        return json_format.ParseDict({"epochs": 1, **plan}, graded_pb2.GradedPlan())
    except json_format.ParseError as error:
        raise ValueError(f"plan: {error}") from None


@dataclass(frozen=True, slots=True)
class Agreement:
    """How far two graders agree, on the observations that both judged."""

    a: str
    b: str
    both: int
    rate: float
    kappa: float | None
    """Cohen's kappa, or None if both always gave one and the same verdict."""


@dataclass(frozen=True, slots=True)
class Score:
    """The figures of one score. Counts are of observations: samples times epochs."""

    planned: int
    known: int
    undetermined: int
    mean: float | None
    """The mean over all that are planned. None while any is undetermined, and without a scale."""
    mean_of_known: float | None
    range: tuple[float, float] | None
    """The least and the most that `mean` could be, if the scale has bounds."""
    interval: tuple[float, float] | None
    """The 95% interval of `mean_of_known`."""
    causes: dict[str, int]
    """The undetermined, by their cause, such as `error` or `missing`."""
    agreement: list[Agreement]

    @classmethod
    def of(cls, m: graded_pb2.ScoreFigures) -> Self:
        return cls(
            planned=m.planned,
            known=m.known,
            undetermined=m.undetermined,
            mean=m.mean if m.HasField("mean") else None,
            mean_of_known=m.mean_of_known if m.HasField("mean_of_known") else None,
            range=_pair(m.range) if m.HasField("range") else None,
            interval=_pair(m.interval) if m.HasField("interval") else None,
            causes=dict(sorted(m.causes.items())),
            agreement=[
                Agreement(p.a, p.b, p.both, p.rate, p.kappa if p.HasField("kappa") else None) for p in m.agreement
            ],
        )

    def row(self) -> dict[str, Any]:
        """Returns the counts and means as a flat dict."""
        row = {name: getattr(self, name) for name in ("planned", "known", "undetermined", "mean", "mean_of_known")}
        for name, bounds in (("interval", self.interval), ("range", self.range)):
            row[f"{name}_lower"], row[f"{name}_upper"] = bounds or (None, None)
        return row


@dataclass(frozen=True, slots=True)
class Claim:
    """A figure that the run's source states, held against its samples."""

    score: str
    name: str
    stated: float
    recomputed: float | None
    status: ClaimStatus

    @classmethod
    def of(cls, m: graded_pb2.ClaimCheck) -> Self:
        recomputed = m.recomputed if m.HasField("recomputed") else None
        return cls(m.score, m.name, m.stated, recomputed, _STATUSES.get(m.status, "unchecked"))


def _pair(bounds: metric_pb2.Bounds) -> tuple[float, float]:
    return bounds.lower, bounds.upper
