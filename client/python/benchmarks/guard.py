"""Times a guarded call against a single durable Submit, on the embedded store, at two sizes of journal.

Usage: guard.py [SMALL LARGE], in records: 1000 and 100000 unless given. Both journals are filled by real guarded
calls. The three kinds of call then take turns, so that a busy moment slows them alike, and the means are compared.
"""

import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack

import evidex

CALLS = 200
RECORDS_PER_CALL = 5
PROFILE = {
    "schema": "evidex.profile.v1",
    "id": "refund",
    "origins": [{"owner": "manager"}],
    "invariants": [{"id": "approved", "value": True, "authority": "manager"}],
}
RULE = {"name": "r", "principals": ["agent"], "any_action": True, "valid_for": "1m", "receipts": [{"profile": PROFILE}]}


def approval(order: int) -> evidex.Observation:
    approved = {"id": "approved", "value": True, "epistemic_status": "known", "provenance": ["desk"]}
    return {
        "scenario_id": evidex.action_digest({"refund": order}),
        "invariants": [approved | {"authority_source": "manager"}],
        "contradiction_detected": False,
        "insufficient_evidence": False,
        "decision": "noted",
        "authorized_actions": [],
    }


def shop(stack: ExitStack, records: int) -> tuple[Callable[[], object], Callable[[], object]]:
    """Fills a journal in a store of its own, and returns a function that guards and one that submits."""
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    approvals = stack.enter_context(evidex.local(folder, principal="manager")).open_run()
    approvals.submit_all(approval(order) for order in range(records // RECORDS_PER_CALL + CALLS))
    approvals.share("agent")
    agent = stack.enter_context(evidex.local(folder, principal="agent"))
    journal, notes, orders = agent.open_journal(profile=PROFILE), agent.open_run(), itertools.count()
    journal.set_policy({"schema": "evidex.policy.v1", "rules": [RULE]})

    def guard() -> None:
        with journal.guard({"refund": next(orders)}, evidence=[evidex.Observed(approvals)]):
            pass

    for _ in range(records // RECORDS_PER_CALL):
        guard()
    note = approval(0)
    return guard, lambda: notes.submit(note)


def main(small: int = 1000, large: int = 100_000) -> None:
    with ExitStack() as stack:
        guard_large, _ = shop(stack, large)
        guard_small, submit = shop(stack, small)
        times: dict[Callable[[], object], list[float]] = {submit: [], guard_small: [], guard_large: []}
        for _ in range(CALLS):
            for call, taken in times.items():
                start = time.perf_counter()
                call()
                taken.append(1000 * (time.perf_counter() - start))
    single, few, many = map(statistics.mean, times.values())
    print(f"Submit: {single:.2f} ms")
    print(f"guard at {small} records: {few:.2f} ms, {few / single:.1f} times a Submit")
    print(f"guard at {large} records: {many:.2f} ms, {many / few:.2f} times that at {small}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
