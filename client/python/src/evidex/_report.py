"""A run's figures."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from evidex._graded import Claim, Score
from evidex.v1 import admission_report_pb2, metric_pb2, report_pb2

_METRIC_ORDER = ("ipr", "rcr", "crr", "fhr", "cal", "plr", "air", "scr")
_DIRECTIONS: dict[int, str] = {metric_pb2.DIRECTION_HIGHER: "higher", metric_pb2.DIRECTION_LOWER: "lower"}


@dataclass(frozen=True, slots=True)
class Metric:
    """One figure. It has a rate and its 95% interval, or a range, or with a zero denominator neither."""

    better: str
    numerator: int
    denominator: int
    undetermined: int
    rate: float | None
    interval_lower: float | None
    interval_upper: float | None
    range_lower: float | None
    range_upper: float | None

    @classmethod
    def of(cls, m: metric_pb2.Metric) -> Self:
        return cls(
            _DIRECTIONS.get(m.better, "unknown"),
            m.numerator,
            m.denominator,
            m.undetermined,
            m.rate if m.HasField("rate") else None,
            *((m.interval.lower, m.interval.upper) if m.HasField("interval") else (None, None)),
            *((m.range.lower, m.range.upper) if m.HasField("range") else (None, None)),
        )


class Report:
    """A run's figures: `metrics` and `companions` for a benchmark, or `scores` and `claims` for a graded run.

    `complete` says that nothing is undetermined. `message` holds all that the server sent. `imported` is None,
    or for a copy of another server's run gives its `importer`, and whether a `trusted` key establishes its origin.
    """

    def __init__(self, message: report_pb2.Report) -> None:
        self.message = message
        self.imported = message.imported if message.HasField("imported") else None
        self._body: report_pb2.PreservationReport | admission_report_pb2.AdmissionReport = (
            message.admission if message.HasField("admission") else message.preservation
        )
        self.scores = {name: Score.of(figures) for name, figures in sorted(message.graded.scores.items())}
        self.claims = [Claim.of(claim) for claim in message.graded.claims]
        self.complete = not any(s.undetermined for s in self.scores.values()) if self.scores else self._body.complete
        self.metrics = _metrics(self._body.metrics)
        self.companions = _metrics(self._body.companions)

    def __repr__(self) -> str:
        counts = [f"{name}={m.numerator}/{m.denominator}" for name, m in self.metrics.items()]
        counts += [f"{name!r}: {s.known} of {s.planned} known" for name, s in self.scores.items()]
        copy = f" imported by {self.imported.importer!r} trusted={self.imported.trusted}" if self.imported else ""
        return f"<Report complete={self.complete}{copy} {', '.join(counts) or 'not scored'}>"

    def rows(
        self, by: Literal["perturbation", "representation", "case", "family"] | None = None
    ) -> list[dict[str, Any]]:
        """Returns a flat dict for each figure, for `pandas.DataFrame` or `csv.DictWriter`."""
        declared = self.message.declaration
        run = {"run_id": declared.run_id, "model": declared.system.model}
        if self.scores:
            if by is not None:
                raise ValueError(f"this kind of report has no figures by {by}")
            return [run | {"score": name} | score.row() for name, score in self.scores.items()]
        groups: list[tuple[dict[str, str], Any]] = [({}, self._body)]
        if by is not None:
            if not hasattr(self._body, f"by_{by}"):
                raise ValueError(f"this kind of report has no figures by {by}")
            groups = [({by: name}, figures) for name, figures in sorted(getattr(self._body, f"by_{by}").items())]
        return [
            run | group | {"kind": kind, "metric": name} | asdict(metric)
            for group, figures in groups
            for kind, metrics in (("metric", figures.metrics), ("companion", figures.companions))
            for name, metric in _metrics(metrics).items()
        ]


def _metrics(messages: Mapping[str, metric_pb2.Metric]) -> dict[str, Metric]:
    names = [name for name in _METRIC_ORDER if name in messages] + sorted(set(messages) - set(_METRIC_ORDER))
    return {name: Metric.of(messages[name]) for name in names}
