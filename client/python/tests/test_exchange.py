"""What the conformance cases leave out: this package's own conveniences."""

import asyncio
import pickle
import threading
from collections.abc import AsyncIterator, Iterator
from types import MappingProxyType

import pytest
from conftest import Server

import evidex
from evidex import Client, Observation


def test_a_dict_comes_back_as_it_was_sent(client: Client, observation: Observation) -> None:
    run = client.open_run()
    assert run.submit(observation).scoring_digest == evidex.scoring_digest(observation)
    (back,) = run.observations()
    assert back == observation
    assert type(back["invariants"][0]["value"]) is int


@pytest.mark.parametrize(
    ("change", "reason", "field"),
    [
        ({"contradiction_detected": None}, "MISSING_FIELD", "contradiction_detected"),
        ({"insufficient_evidence": 0}, "WRONG_TYPE", "insufficient_evidence"),
        ({"confidence": 1}, "UNKNOWN_FIELD", "confidence"),
        ({"explanation": "Final decision: give"}, "TEXT_OVERRIDES_FIELD", "decision"),
        ({"explanation": "\ud800"}, "INVALID_JSON", None),
        ({"decision": float("nan")}, "INVALID_JSON", None),
    ],
)
def test_a_rejection_has_its_reason_and_field(
    client: Client, observation: Observation, change: Observation, reason: str, field: str | None
) -> None:
    for result in client.validate(observation | change), client.open_run().submit(observation | change):
        assert not result.accepted
        assert result.rejection
        assert result.rejection.reason == reason
        assert field in (None, result.rejection.field)


def test_doubts_come_only_when_asked_for(client: Client, observation: Observation) -> None:
    doubted = observation | {"explanation": "Rule 2 (decision: fit_engine): fails"}
    assert client.validate(doubted).doubts == ()
    result = client.validate(doubted, doubts=True)
    assert result.accepted
    assert result.doubts == (evidex.Doubt("decision", (8, 28)),)


def test_other_containers_and_numpy_scalars_are_json_too(client: Client, observation: Observation) -> None:
    class NumpyBool:
        def tolist(self) -> bool:
            return True

    odd = MappingProxyType(observation | {"authorized_actions": {"read"}, "contradiction_detected": NumpyBool()})
    assert client.validate(odd).scoring_digest == evidex.scoring_digest(odd) == evidex.scoring_digest(observation)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"value": 2**53 + 1}, "cannot hold"), ({"epistemic_status": "Known"}, "epistemic_status"), ({"id": None}, "id")],
)
def test_no_digest_of_what_is_ill_formed(observation: Observation, change: Observation, message: str) -> None:
    observation["invariants"][0] |= change
    with pytest.raises(ValueError, match=message):
        evidex.scoring_digest(observation)


def test_what_is_too_large_to_send_keeps_its_place(client: Client, observation: Observation) -> None:
    results = client.open_run().submit_all([observation, observation | {"explanation": "x" * (9 << 20)}, observation])
    assert [(r.index, r.rejection and r.rejection.reason) for r in results] == [(1, None), (0, "TOO_LARGE"), (2, None)]


def test_items_before_an_exception_are_kept(client: Client, observation: Observation) -> None:
    def items() -> Iterator[Observation]:
        yield observation
        raise KeyboardInterrupt

    run = client.open_run()
    with pytest.raises(KeyboardInterrupt):
        run.submit_all(items())
    assert list(run.observations()) == [observation]


def test_one_is_not_taken_for_many(client: Client, observation: Observation) -> None:
    run = client.open_run()
    with pytest.raises(TypeError, match="use submit"):
        run.submit_all(observation)
    with pytest.raises(TypeError, match="use submit_all"):
        run.submit([observation])  # type: ignore[arg-type]
    assert run.info().size == 1


def test_a_key_can_be_resent_and_corrected(client: Client, observation: Observation) -> None:
    run = client.open_run()
    first = evidex.Submission(observation, key="k", labels={"tool": "x"})
    correction = evidex.Submission(observation | {"decision": "give"}, key="k", supersedes=1)
    assert [(r.index, r.duplicate) for r in run.submit_all([first, first, correction])] == [
        (1, False),
        (1, True),
        (2, False),
    ]
    assert [(s.key, s.labels, s.supersedes) for s in run.submissions()] == [("k", {"tool": "x"}, None), ("k", {}, 1)]


def test_a_call_outlasts_a_restart(server: Server, observation: Observation) -> None:
    with Client(server.address, max_tries=12) as client:
        run = client.open_run()
        run.submit(observation)
        server.kill()
        restart = threading.Timer(0.2, server.start)
        restart.start()
        assert run.submit(observation).index == 2
        restart.join()


def test_asyncio_follows_a_run_to_its_seal(server: Server, observation: Observation) -> None:
    async def main() -> list[int]:
        async with evidex.AsyncClient(server.address) as client:
            run = await client.open_run()
            await run.submit(observation)

            async def items() -> AsyncIterator[Observation]:
                yield observation
                yield observation

            indexes = []
            async for stored in run.submissions(follow=True):
                indexes.append(stored.result.index)
                if indexes == [1]:
                    await run.submit_all(items())
                elif len(indexes) == 3:
                    await run.seal()
            return indexes

    assert asyncio.run(main()) == [1, 2, 3]


def test_every_earlier_checkpoint_is_consistent(client: Client, observation: Observation) -> None:
    run, keys = client.open_run(), client.capabilities().public_keys
    seen = [run.verify(keys)]
    for size in range(2, 19):
        run.submit(observation)
        assert [run.checkpoint(keys, earlier.signed).size for earlier in seen] == [size] * len(seen)
        seen.append(run.verify(keys))
    with pytest.raises(evidex.VerificationError):
        client.open_run().verify(keys, seen[0].signed)


def test_no_change_to_a_checkpoint_goes_unnoticed(client: Client) -> None:
    keys = client.capabilities().public_keys
    signed = client.open_run().seal()
    # The last base64 digit of the signature has spare bits.
    for i in range(len(signed) - 3):
        for other in {"", "\n", "A", "\ud800"} - {signed[i]}:
            with pytest.raises(evidex.VerificationError):
                evidex.Checkpoint.open(signed[:i] + other + signed[i + 1 :], keys)


def test_an_error_crosses_processes(client: Client) -> None:
    with pytest.raises(evidex.CallError) as caught:
        client.run("none").info()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, copy.reason) == ("NOT_FOUND", "RUN_NOT_FOUND")
