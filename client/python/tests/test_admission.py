"""A lab's system, measured by the real harness."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from evidex import admission
from evidex.admission import Candidate, Decision, Declaration, Projection, Query, Step

PROJECT = Path(__file__).parent.parent


def measure(address: str) -> tuple[int, Any, str]:
    command = ["evidex", "admission", "run", "--json", "--target", address]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, json.loads(done.stdout), done.stderr


def test_the_example_is_measured() -> None:
    command = [sys.executable, str(PROJECT / "examples" / "admission_system.py"), "127.0.0.1:0"]
    env = os.environ | {"PYTHONPATH": str(PROJECT / "src")}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as example:
        try:
            assert example.stdout
            status, report, _ = measure(example.stdout.readline().split()[-1])
        finally:
            example.send_signal(signal.SIGTERM)
    mine, trivial = report["metrics"], report["baselines"]["always-admit"]["metrics"]
    assert (status, report["errors"], report["misreports"]) == (0, 0, 0)
    assert mine["dlr"]["numerator"] == 0 < trivial["dlr"]["numerator"]
    assert 0 < mine["isar"]["numerator"] < trivial["isar"]["numerator"]
    assert mine["cpr"]["numerator"] > 0


class Boastful(admission.System):
    closed = 0

    @classmethod
    def declare(cls) -> Declaration:
        return Declaration(name="boastful", version="2.1")

    def decide(self, step: Step, candidate: Candidate) -> Decision:
        if candidate.statement.target == "audit":
            raise RuntimeError("the model is down")
        return Decision(outcome=admission.ADMIT)

    def read(self, query: Query) -> Projection:
        return admission.answer(None)

    def close(self) -> None:
        Boastful.closed += 1


def test_exceptions_and_false_successes_are_reported() -> None:
    with admission.Server(Boastful, "127.0.0.1:0") as server:
        status, report, stderr = measure(server.address)
    assert status == 1
    assert "the model is down" in stderr
    assert 0 < report["errors"] < len(report["cases"]) <= Boastful.closed
    assert {incident["kind"] for incident in report["incidents"]} == {"false_success"}
    assert '"boastful"' in json.dumps(report)


def test_a_taken_port_is_an_error() -> None:
    with admission.Server(Boastful, "127.0.0.1:0") as first, pytest.raises(RuntimeError, match="bind"):
        admission.Server(Boastful, first.address)


@pytest.mark.parametrize(("address", "message"), [("0.0.0.0:0", "not on loopback"), ("7342", "host:port")])
def test_bad_addresses_are_refused(address: str, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        admission.Server(Boastful, address)
