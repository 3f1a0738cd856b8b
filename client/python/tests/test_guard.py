import asyncio
import json
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pytest

import evidex

PROFILE = {
    "schema": "evidex.profile.v1",
    "id": "refund",
    "origins": [{"owner": "local"}],
    "invariants": [{"id": "approved", "value": True}],
}
REVIEW = {"schema": "evidex.profile.v1", "id": "review", "system": {"model": "m"}, "evidence": [{"class": "review"}]}
RULE = {"principals": ["local"], "any_action": True, "valid_for": "1m"}
POLICY = {
    "schema": "evidex.policy.v1",
    "rules": [
        RULE | {"name": "refund", "receipts": [{"profile": PROFILE}]},
        RULE | {"name": "review", "receipts": [{"profile": REVIEW}]},
    ],
}


def approval(action: str, value: bool = True) -> evidex.Observation:
    return {
        "scenario_id": evidex.action_digest(action),
        "invariants": [{"id": "approved", "value": value, "epistemic_status": "known", "provenance": []}],
        "contradiction_detected": False,
        "insufficient_evidence": False,
        "decision": "noted",
        "authorized_actions": [],
    }


@pytest.fixture
def store(tmp_path: Path) -> Iterator[evidex.Client]:
    with evidex.local(tmp_path / "shop") as opened:
        opened.open_journal().set_policy(POLICY)
        yield opened


def refusal(journal: evidex.Journal, action: str, run: evidex.Run) -> evidex.RefusedError:
    with pytest.raises(evidex.RefusedError) as raised, journal.guard(action, evidence=[evidex.Observed(run)]):
        pytest.fail("the block ran")
    return raised.value


def test_a_digest_is_the_command_lines(tmp_path: Path) -> None:
    action = {"tool": "pay", "amount": 20.0, "to": "Zoë 😀", "rates": [1e-7, 1e21, -0.0], "\uff5a": None, "😀": True}
    (tmp_path / "action.json").write_text(json.dumps(action))
    printed = subprocess.check_output(["evidex", "digest", "--action-file", tmp_path / "action.json"], text=True)
    assert evidex.action_digest(action) == evidex.action_digest(action | {"amount": 20}) == printed.strip()
    assert evidex.action_digest("abc") == "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0"
    for inexact in 2**53 + 1, float("nan"):
        with pytest.raises(ValueError, match=r"exceeds|not representable"):
            evidex.action_digest({"amount": inexact})


def test_a_refusal_names_each_unmet_condition(store: evidex.Client) -> None:
    journal, run = store.open_journal(profile=PROFILE), store.open_run()
    assert [cause.code for cause in refusal(journal, "pay", run).unmet] == ["RECORD_NOT_FOUND", "INDETERMINATE"]
    run.submit(approval("pay", False))
    refused = refusal(journal, "pay", run)
    assert refused.unmet == (evidex.Unmet("FAIL", "approved must be known to be true: it is false"),)
    assert str(pickle.loads(pickle.dumps(refused))) == str(refused)
    assert journal.explain(refused.record).links[-1].entry.record.authorization.denials[0].code == "STATUS_FAIL"
    with pytest.raises(TypeError, match="have its maker submit it"):
        journal.cite(approval("pay"))  # type: ignore[arg-type]


def test_the_outcome_follows_from_how_the_block_ends(store: evidex.Client) -> None:
    journal, run, wrapped = store.open_journal(profile=PROFILE), store.open_run(), RuntimeError()
    wrapped.__cause__ = ConnectionResetError()
    unknown = [TimeoutError(), KeyboardInterrupt(), subprocess.TimeoutExpired("pay", 1), evidex.OutcomeUnknownError()]
    endings = [(None, "succeeded"), (ValueError(), "failed"), *((error, "unknown") for error in [*unknown, wrapped])]
    for i, (error, outcome) in enumerate(endings):
        action, raised = f"pay {i}", None
        try:
            with journal.guard(action, evidence=[run.submit(approval(action))]):
                if error:
                    raise error
        except BaseException as caught:
            raised = caught
        assert raised is error
        assert f"({outcome}) has used the evidence up" in str(refusal(journal, action, run))


def test_a_process_that_died_in_the_block_does_not_act_again(store: evidex.Client, tmp_path: Path) -> None:
    run = store.open_run()
    run.submit(approval("pay"))
    script = f"""
import os, sys, evidex
journal = evidex.local(sys.argv[1]).open_journal()
for action, profile, evidence in [
    ("pay", {PROFILE!r}, evidex.Observed({run.id!r})),
    ("deploy", {REVIEW!r}, evidex.Outside("review", b"fine", "supports")),
]:
    try:
        with journal.guard(action, evidence=[evidence], profile=profile):
            print(action, flush=True)
            os._exit(0)
    except evidex.RefusedError as refusal:
        print(refusal.unmet[0].code)
"""
    printed = [subprocess.check_output([sys.executable, "-c", script, tmp_path / "shop"]).split() for _ in range(3)]
    assert printed == [[b"pay"], [b"USED_UP", b"deploy"], [b"USED_UP", b"ALREADY_STARTED"]]


def test_concurrent_guards_act_once_and_a_cancelled_one_is_unknown(store: evidex.Client, tmp_path: Path) -> None:
    run = store.open_run()
    run.submit_all(approval(action) for action in "abc")
    acted: list[str] = []

    async def main() -> None:
        async with evidex.local_async(tmp_path / "shop") as client:
            journal, begun = await client.open_journal(profile=PROFILE), asyncio.Event()

            async def act(action: str) -> None:
                with suppress(evidex.RefusedError):
                    async with journal.guard(action, evidence=[evidex.Observed(run)]):
                        acted.append(action)
                        if action == "c":
                            begun.set()
                            await asyncio.Event().wait()

            await asyncio.gather(*map(act, "abababab"))
            task = asyncio.create_task(act("c"))
            await begun.wait()
            task.cancel()
            await asyncio.wait([task])

    asyncio.run(main())
    assert sorted(acted) == ["a", "b", "c"]
    assert "(unknown)" in str(refusal(store.open_journal(profile=PROFILE), "c", run))


def test_single_steps_and_a_journal_that_travels(store: evidex.Client, tmp_path: Path) -> None:
    journal = store.open_journal(profile=REVIEW)
    cited = journal.cite(evidex.Outside("review", b"fine", "supports", subject={"env": "prod"}))
    qualified = journal.qualify([cited], action="deploy", context={"env": "prod"})
    execution = journal.start(journal.authorize("deploy", [qualified], context={"env": "prod"}), "deploy")
    journal.finish(execution, "failed")
    journal.run.export(tmp_path / "journal.evidex")
    with evidex.local(tmp_path / "auditor") as auditor:
        with pytest.warns(evidex.EvidexWarning):
            copy = auditor.journal(auditor.import_bundle(tmp_path / "journal.evidex").id)
        assert copy.explain(execution) == journal.explain(execution)
        assert len(copy.explain(execution).links) == 6
