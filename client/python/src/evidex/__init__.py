"""A client of the evidex protocol, through which AI-evaluation labs exchange evidence.

with evidex.local("evidence") as client:  # or evidex.Client("host:7341")
    run = client.open_run(model="my-model")
    print(run.submit(observation).verdict)

A rejected submission is a result, not an error. A call that fails raises CallError.
"""

from evidex._aio import AsyncClient, AsyncRun
from evidex._aio_journal import AsyncJournal
from evidex._blocking import Client, Run
from evidex._bundle import Bundle, read_bundle
from evidex._checkpoint import Checkpoint
from evidex._errors import CallError, CommandError, EvidexError, EvidexWarning, VerificationError
from evidex._graded import Agreement, Claim, Score
from evidex._guard import (
    Digest,
    Observed,
    OutcomeUnknownError,
    Outside,
    RefusedError,
    Unmet,
    UnrecordedError,
    action_digest,
)
from evidex._journal import Journal
from evidex._local import local, local_async
from evidex._observation import Observation, scoring_digest
from evidex._report import Metric, Report
from evidex._result import Doubt, Rejection, Result, Stored
from evidex._settings import TLS
from evidex._submission import Submission, Task

__all__ = [
    "TLS",
    "Agreement",
    "AsyncClient",
    "AsyncJournal",
    "AsyncRun",
    "Bundle",
    "CallError",
    "Checkpoint",
    "Claim",
    "Client",
    "CommandError",
    "Digest",
    "Doubt",
    "EvidexError",
    "EvidexWarning",
    "Journal",
    "Metric",
    "Observation",
    "Observed",
    "OutcomeUnknownError",
    "Outside",
    "RefusedError",
    "Rejection",
    "Report",
    "Result",
    "Run",
    "Score",
    "Stored",
    "Submission",
    "Task",
    "Unmet",
    "UnrecordedError",
    "VerificationError",
    "action_digest",
    "local",
    "local_async",
    "read_bundle",
    "scoring_digest",
]
