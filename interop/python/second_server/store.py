"""Everything that the server keeps, and who may see it."""

from dataclasses import dataclass, field

from evidex.v1.exchange_pb2 import Limits, OpenRunRequest
from evidex.v1.ledger_pb2 import ACCESS_READ, Grant
from evidex.v1.run_pb2 import SuiteRef

from .errors import CallError, require
from .merkle import Signer
from .run import Run
from .suite import Suite
from .values import MIB

LIMITS = Limits(
    max_request_bytes=8 * MIB, max_batch_items=1000, max_page_items=500, max_suite_bytes=32 * MIB, max_slots=100_000
)


@dataclass
class OwnedSuite:
    owner: str
    suite: Suite
    grants: dict[str, Grant] = field(default_factory=dict)

    @property
    def ref(self) -> SuiteRef:
        return SuiteRef(digest=self.suite.digest, owner=self.owner)

    def grant(self, caller: str) -> Grant:
        """The caller's grant, whose access is unset if it has none."""
        return Grant(access=ACCESS_READ) if caller == self.owner else self.grants.get(caller, Grant())


class Store:
    """It needs no lock: calls share one event loop, and none waits while it changes anything."""

    def __init__(self) -> None:
        self.signer = Signer("evidex-python")
        # Oldest first.
        self.runs: dict[str, Run] = {}
        # By principal and request id.
        self.requests: dict[tuple[str, str], tuple[OpenRunRequest, Run]] = {}
        # By owner and digest.
        self.suites: dict[tuple[str, str], OwnedSuite] = {}

    def run(self, caller: str, run_id: str) -> Run:
        run = self.runs.get(run_id)
        if run is None or not can_read(caller, run):
            raise CallError("RUN_NOT_FOUND", "no such run")
        return run

    def own_run(self, caller: str, run_id: str) -> Run:
        run = self.run(caller, run_id)
        require(run.owner == caller, "only the run's owner may do this", "NOT_OWNER")
        return run

    def suite(self, caller: str, ref: SuiteRef) -> OwnedSuite:
        exact = self.suites.get((ref.owner or caller, ref.digest))
        if exact or ref.owner:
            named = [exact] if exact else []
        else:
            named = [owned for (_, digest), owned in self.suites.items() if digest == ref.digest]
        visible = [owned for owned in named if owned.grant(caller).access]
        require(visible, "no such suite", "SUITE_NOT_FOUND")
        require(len(visible) == 1, "several principals share this suite; name its owner", "SUITE_AMBIGUOUS")
        return visible[0]


def can_read(caller: str, run: Run) -> bool:
    sets_the_test = run.declaration.held_out and caller == run.declaration.suite.owner
    return caller == run.owner or caller in run.grants or sets_the_test


def held_out_from(caller: str, run: Run) -> bool:
    return run.declaration.held_out and caller == run.owner
