"""A client of the evidex protocol, through which AI-evaluation labs exchange evidence.

with evidex.Client("localhost:7341") as client:
    run = client.open_run(model="my-model")
    print(run.submit(observation).verdict)

A rejected submission is a result, not an error. A call that fails raises CallError.
"""

from evidex._aio import AsyncClient, AsyncRun
from evidex._blocking import Client, Run
from evidex._checkpoint import Checkpoint
from evidex._errors import CallError, EvidexError, VerificationError
from evidex._observation import Observation, scoring_digest
from evidex._report import Metric, Report
from evidex._result import Rejection, Result, Stored
from evidex._settings import TLS
from evidex._submission import Submission, Task

__all__ = [
    "TLS",
    "AsyncClient",
    "AsyncRun",
    "CallError",
    "Checkpoint",
    "Client",
    "EvidexError",
    "Metric",
    "Observation",
    "Rejection",
    "Report",
    "Result",
    "Run",
    "Stored",
    "Submission",
    "Task",
    "VerificationError",
    "scoring_digest",
]
