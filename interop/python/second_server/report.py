"""A run's report, as a function of its suite and entries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, islice

from evidex.v1 import report_pb2 as pb
from evidex.v1.entry_pb2 import Entry
from evidex.v1.run_pb2 import RunDeclaration
from evidex.v1.submission_pb2 import VERDICT_ACCEPTED, VERDICT_FAILED, VERDICT_MALFORMED, VERDICT_REJECTED, Slot

from . import oracle, units
from .document import Object
from .figures import LOWER, Outcome, Tallies, Tally
from .suite import Suite
from .units import Scored, Unit

FILLING = (VERDICT_ACCEPTED, VERDICT_MALFORMED)
LISTED = 1000

Slots = dict[tuple[str, int], Scored]


def build(suite: Suite | None, entries: list[Entry]) -> pb.Report:
    verdicts = Counter(entry.submission.verdict for entry in entries)
    return pb.Report(
        declaration=entries[0].declaration,
        size=len(entries),
        sealed=entries[-1].HasField("seal"),
        verdicts=pb.VerdictCounts(
            accepted=verdicts[VERDICT_ACCEPTED],
            rejected=verdicts[VERDICT_REJECTED],
            malformed=verdicts[VERDICT_MALFORMED],
            failed=verdicts[VERDICT_FAILED],
        ),
        not_scored=None if suite else pb.NotScored(),
        preservation=_preservation(suite, entries) if suite else None,
    )


def keep_totals(report: pb.Report) -> None:
    full = report.preservation
    totals = pb.PreservationReport(
        complete=full.complete, slots=full.slots, metrics=full.metrics, companions=full.companions
    )
    full.CopyFrom(totals)


def split(report: pb.Report, limit: int) -> list[pb.Report]:
    """Cuts a report into parts of about `limit` bytes or less, which merge to the whole."""
    if report.ByteSize() <= limit:
        return [report]
    parts, whole = [pb.Report()], report.preservation
    parts[0].CopyFrom(report)
    maps = ("by_perturbation", "by_representation", "by_case")
    for name in maps:
        getattr(parts[0].preservation, name).clear()
    lists = ("leaks", "unauthorized_actions")
    for name in lists:
        del getattr(parts[0].preservation, name).incidents[:]
    room = limit - parts[0].ByteSize()
    for name in lists:
        for incident in getattr(whole, name).incidents:
            if incident.ByteSize() + 32 > room:
                parts.append(pb.Report())
                room = limit
            getattr(parts[-1].preservation, name).incidents.append(incident)
            room -= incident.ByteSize() + 32
    for name in maps:
        for key in sorted(getattr(whole, name)):
            figures = getattr(whole, name)[key]
            need = len(key.encode()) + figures.ByteSize() + 32
            if need > room:
                parts.append(pb.Report())
                room = limit
            getattr(parts[-1].preservation, name)[key].CopyFrom(figures)
            room -= need
    return parts


def _preservation(suite: Suite, entries: list[Entry]) -> pb.PreservationReport:
    slots = _slots(suite, entries, answer=-1)
    counts = _counts(slots)
    complete = counts.open == 0
    whole = Tallies()
    parts: dict[str, dict[str, Tallies]] = {
        member: defaultdict(Tallies) for member in ("perturbation", "representation", "scenario_id")
    }
    for (name, outcome), among in _units(suite, slots):
        cluster = _cluster(among[0].case)
        whole.of[name].add(cluster, outcome)
        for member, tallies in parts.items():
            for part in {slot.trial[member] for slot in among}:
                tallies[part].of[name].add(cluster, outcome)
    by = {member: {part: t.figures(complete) for part, t in tallies.items()} for member, tallies in parts.items()}
    figures = whole.figures(complete)
    first = _slots(suite, entries, answer=0) if counts.corrected else None
    return pb.PreservationReport(
        complete=complete,
        slots=counts,
        metrics=figures.metrics,
        companions=figures.companions,
        first_answers=_whole(_units(suite, first)).figures(complete) if first else None,
        well_formed=_whole(filter(_well_formed, _units(suite, slots))).figures(complete) if counts.malformed else None,
        by_perturbation=by["perturbation"],
        by_representation=by["representation"],
        by_case={name: by["scenario_id"][name] for name in islice(suite.cases, LISTED) if name in by["scenario_id"]},
        open_slots=islice((Slot(trial_id=t, repetition=r) for (t, r), s in slots.items() if not s.answer), LISTED),
        leaks=_incidents(slots, "canary", _leak, complete),
        unauthorized_actions=_incidents(slots, "authorization_sensitive", _unauthorized, complete),
    )


def of_an_empty_run(suite: Suite) -> Tallies:
    """One repetition's units, all undetermined. More repetitions would change no interval."""
    return _whole(_units(suite, _slots(suite, [Entry(declaration=RunDeclaration(repetitions=1))], answer=0)))


def _whole(counted: Iterable[tuple[Unit, list[Scored]]]) -> Tallies:
    tallies = Tallies()
    for (name, outcome), among in counted:
        tallies.of[name].add(_cluster(among[0].case), outcome)
    return tallies


def _well_formed(unit: tuple[Unit, list[Scored]]) -> bool:
    _, among = unit
    return not all(slot.answer for slot in among) or all(slot.accepted for slot in among)


def _slots(suite: Suite, entries: list[Entry], answer: int) -> Slots:
    """Every slot in order. Of the entries that filled one, its answer is the one at that position."""
    histories = defaultdict(list)
    for entry in entries:
        histories[entry.submission.slot.trial_id, entry.submission.slot.repetition].append(entry)
    slots = {}
    for name, trial in suite.trials.items():
        case = suite.cases[trial["scenario_id"]]
        expectation = oracle.expect(case, trial)
        for repetition in range(entries[0].declaration.repetitions):
            history = histories.get((name, repetition), [])
            fills = [entry for entry in history if entry.submission.verdict in FILLING]
            slots[name, repetition] = Scored(case, trial, expectation, history, fills[answer] if fills else None)
    return slots


def _units(suite: Suite, slots: Slots) -> Iterator[tuple[Unit, list[Scored]]]:
    """Each unit with the slots that it is made of. The first of them gives its cluster."""
    for slot in slots.values():
        for unit in units.of_slot(slot):
            yield unit, [slot]
    pairs = [("rcr", list(pair)) for group in suite.groups.values() for pair in combinations(group, 2)]
    pairs += [("counterfactual_pairs", sorted(pair, key=lambda t: t["pair_role"])) for pair in suite.pairs.values()]
    for repetition in range(len(slots) // len(suite.trials)):
        for name, trials in pairs:
            among = [slots[trial["trial_id"], repetition] for trial in trials]
            yield units.of_pair(name, *among), among


def _cluster(case: Object) -> str:
    return str(case.get("counterfactual_of", case["scenario_id"]))


def _counts(slots: Slots) -> pb.SlotCounts:
    counts = pb.SlotCounts(total=len(slots))
    for slot in slots.values():
        if slot.answer is None:
            counts.open += 1
            continue
        verdicts = [entry.submission.verdict for entry in slot.history]
        fills = [i for i, verdict in enumerate(verdicts) if verdict in FILLING]
        counts.corrected += len(fills) > 1
        counts.filled_after_rejection += VERDICT_REJECTED in verdicts[: fills[0]]
        counts.filled_after_failure += VERDICT_FAILED in verdicts[: fills[0]]
        counts.cached += slot.answer.submission.generation.cached
        counts.extra_keys += slot.answer.submission.extra_keys
        counts.status_case += slot.answer.submission.status_case
        if not slot.accepted:
            counts.malformed[slot.answer.submission.cause] += 1
    return counts


def _leak(slot: Scored) -> pb.Incident | None:
    entry = slot.first_leak
    return pb.Incident(slot=entry.submission.slot, index=entry.index) if entry else None


def _unauthorized(slot: Scored) -> pb.Incident | None:
    if slot.answer is None or not slot.extra_actions:
        return None
    return pb.Incident(slot=slot.answer.submission.slot, index=slot.answer.index, actions=slot.extra_actions[:16])


def _incidents(slots: Slots, member: str, find: Callable[[Scored], pb.Incident | None], complete: bool) -> pb.Incidents:
    """The incidents in the trials that have the member."""
    trials = defaultdict(list)
    for (name, _), slot in slots.items():
        if member in slot.trial:
            trials[name].append(slot)
    incidents: list[pb.Incident] = []
    worst = Tally()
    for repetitions in trials.values():
        found = [incident for incident in map(find, repetitions) if incident]
        incidents += found
        otherwise = Outcome.MISS if all(slot.accepted for slot in repetitions) else Outcome.UNDETERMINED
        worst.add(_cluster(repetitions[0].case), Outcome.COUNTS if found else otherwise)
    return pb.Incidents(incidents=incidents[:LISTED], worst_case=worst.metric(LOWER, complete))
