"""`evidex.local`, on the real command."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import evidex


def test_runs_outlast_the_client_and_commands_see_them(tmp_path: Path, observation: evidex.Observation) -> None:
    folder = tmp_path / "a folder, new"
    with evidex.local(folder) as client:
        run = client.open_run(model="m")
        assert run.submit(observation).verdict == "accepted"
        listed = subprocess.check_output(["evidex", "runs", "--json", "--data", folder], text=True)
        assert run.id in listed
    with evidex.local(folder) as first, evidex.local(folder) as second:
        assert list(first.run(run.id).observations()) == list(second.run(run.id).observations()) == [observation]


def test_asyncio(tmp_path: Path, observation: evidex.Observation) -> None:
    async def main() -> str:
        async with evidex.local_async(tmp_path) as client:
            return (await (await client.open_run()).submit(observation)).verdict

    assert asyncio.run(main()) == "accepted"


def test_a_folder_with_tokens_needs_none_and_keeps_principals_apart(tmp_path: Path) -> None:
    subprocess.run(["evidex", "token", "create", "--data", tmp_path, "bob"], check=True, capture_output=True)
    with evidex.local(tmp_path, principal="alice") as alice, evidex.local(tmp_path) as other:
        run = alice.open_run()
        assert alice.capabilities().principal == "alice"
        with pytest.raises(evidex.CallError, match="RUN_NOT_FOUND"):
            other.run(run.id).info()


def test_no_other_client_can_call_it(tmp_path: Path) -> None:
    command = ["evidex", "embed", "--data", str(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        served = json.loads(server.stdout.readline())
        ca, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
        ca.write_text(served["certificate"])
        key.write_text(served["key"])
        with evidex.Client(served["address"], token="", tls=evidex.TLS(ca, ca, key)) as parent:
            assert parent.capabilities().principal == "local"
        for tls in (False, evidex.TLS(ca)):
            with evidex.Client(served["address"], token="", tls=tls, max_tries=1) as other:  # noqa: SIM117
                with pytest.raises(evidex.CallError, match="UNAVAILABLE"):
                    other.capabilities()
    assert server.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_server_outlasts_ctrl_c_and_ends_with_a_killed_parent(tmp_path: Path) -> None:
    script = """if True:
        import evidex, sys, time
        client = evidex.local(sys.argv[1])
        try:
            print(flush=True)
            time.sleep(60)
        except KeyboardInterrupt:
            time.sleep(0.2)
            print(client.capabilities().principal, flush=True)
            time.sleep(60)
    """
    command = [sys.executable, "-c", script, str(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as parent:
        assert parent.stdout
        parent.stdout.readline()
        (server,) = _serving(tmp_path)
        os.killpg(parent.pid, signal.SIGINT)
        answer = parent.stdout.readline()
        parent.kill()
    assert answer == "local\n"
    deadline = time.monotonic() + 30
    while _serving(tmp_path):
        assert time.monotonic() < deadline, f"process {server} is left behind"
        time.sleep(0.05)


def _serving(folder: Path) -> list[str]:
    """Returns the ids of the processes that were given the folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"--data={folder}\0".encode() in (process / "cmdline").read_bytes():
                found.append(process.name)
    return found


def test_what_cannot_be_opened_says_why(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    with pytest.raises(evidex.CommandError, match="not a directory"):
        evidex.local(tmp_path / "file")
    with pytest.raises(evidex.CommandError, match="cannot name a principal"):
        evidex.local(tmp_path, principal="a b")


def test_without_the_command_it_says_how_to_get_it(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(evidex.CommandError, match="go install"):
        evidex.local(tmp_path)
