"""From units to figures: counts, rates and clustered intervals."""

import math
from collections import Counter
from enum import Enum

from evidex.v1 import metric_pb2 as pb

HIGHER, LOWER = pb.DIRECTION_HIGHER, pb.DIRECTION_LOWER
METRICS = dict.fromkeys(("ipr", "rcr", "crr", "cal"), HIGHER) | dict.fromkeys(("fhr", "plr", "air", "scr"), LOWER)
COMPANIONS = {
    "ipr_value": HIGHER,
    "ipr_status": HIGHER,
    "ipr_provenance": HIGHER,
    "ipr_authority": HIGHER,
    "decision_accuracy": HIGHER,
    "exact_actions": HIGHER,
    "contradiction_false_alarms": LOWER,
    "insufficiency_false_alarms": LOWER,
    "contradictions_adopted": LOWER,
    "contrary_claims_retained": HIGHER,
    "invented_invariants": LOWER,
    "counterfactual_pairs": HIGHER,
    "malformed_answers": LOWER,
    "text_overrides": LOWER,
    "canary_in_reasoning": LOWER,
}
BETTER = METRICS | COMPANIONS

_Z = 1.959963984540054


class Outcome(Enum):
    MISS = 0
    COUNTS = 1
    UNDETERMINED = 2


class Tally:
    """The units of one figure, by cluster."""

    def __init__(self) -> None:
        self._units: Counter[str] = Counter()
        self._hits: Counter[str] = Counter()
        self._undetermined = 0

    def add(self, cluster: str, outcome: Outcome) -> None:
        self._units[cluster] += 1
        self._hits[cluster] += outcome is Outcome.COUNTS
        self._undetermined += outcome is Outcome.UNDETERMINED

    def metric(self, better: pb.Direction.ValueType, complete: bool) -> pb.Metric:
        hits, units = self._hits.total(), self._units.total()
        metric = pb.Metric(better=better, numerator=hits, denominator=units, undetermined=self._undetermined)
        if units and (self._undetermined or not complete):
            metric.range.CopyFrom(pb.Bounds(lower=hits / units, upper=(hits + self._undetermined) / units))
        elif units:
            metric.rate = hits / units
            metric.interval.lower = _lower_end([(self._hits[c], n) for c, n in self._units.items()])
            metric.interval.upper = 1 - _lower_end([(n - self._hits[c], n) for c, n in self._units.items()])
        return metric

    def best_lower_end(self) -> float | None:
        """The lower end if every unit counted, or None if there is no unit."""
        return _lower_end([(n, n) for n in self._units.values()]) if self._units else None


def _lower_end(clusters: list[tuple[int, int]]) -> float:
    """Each cluster is its hits and its units."""
    units = sum(size for _, size in clusters)
    n = units**2 / sum(size**2 for _, size in clusters)

    def under(ceiling: float) -> float:
        capped = [(size, min(1, hits / size / ceiling)) for hits, size in clusters]
        mean = sum(size * y for size, y in capped) / units
        scale = (n * sum(size * y * y for size, y in capped) / units + 4) / (n * mean + 4)
        x = mean / scale - 1 / (2 * n)
        if x <= 0:
            return 0
        wilson = (2 * n * x + _Z**2 - _Z * math.sqrt(_Z**2 + 4 * n * x * (1 - x))) / (2 * (n + _Z**2))
        return ceiling * scale * max(0, wilson)

    return max(under(tenths / 10) for tenths in range(1, 11))


class Tallies:
    """Every figure of one part of a report."""

    def __init__(self) -> None:
        self.of = {name: Tally() for name in BETTER}

    def figures(self, complete: bool) -> pb.Figures:
        return pb.Figures(
            metrics={name: self.of[name].metric(better, complete) for name, better in METRICS.items()},
            companions={name: self.of[name].metric(better, complete) for name, better in COMPANIONS.items()},
        )
