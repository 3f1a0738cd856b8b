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
            metric.interval.CopyFrom(self._interval(hits, units))
        return metric

    def _interval(self, hits: int, units: int) -> pb.Bounds:
        p = hits / units
        m = sum(n * n for n in self._units.values()) / units
        q = (hits + m) / (units + 2 * m)
        spread = m * m * (q * q + (1 - q) ** 2) + sum((self._hits[c] - q * n) ** 2 for c, n in self._units.items())
        n = units * min(1, q * (1 - q) * (units + 2 * m) / spread)

        def wilson(x: float, sign: int) -> float:
            return (2 * n * x + _Z**2 + sign * _Z * math.sqrt(_Z**2 + 4 * n * x * (1 - x))) / (2 * (n + _Z**2))

        low, high = p - 1 / (2 * n), p + 1 / (2 * n)
        return pb.Bounds(
            lower=max(0, wilson(low, -1)) if low > 0 else 0, upper=min(1, wilson(high, +1)) if high < 1 else 1
        )


class Tallies:
    """Every figure of one part of a report."""

    def __init__(self) -> None:
        self.of = {name: Tally() for name in BETTER}

    def figures(self, complete: bool) -> pb.Figures:
        return pb.Figures(
            metrics={name: self.of[name].metric(better, complete) for name, better in METRICS.items()},
            companions={name: self.of[name].metric(better, complete) for name, better in COMPANIONS.items()},
        )
