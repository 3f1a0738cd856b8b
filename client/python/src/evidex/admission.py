"""Serves a lab's system to the admission benchmark.

Subclass System, call serve(), and run `evidex admission run --target localhost:7342`.
"""

import abc
import contextlib
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import grpc

from evidex._settings import is_loopback
from evidex.v1 import admission_pb2 as pb
from evidex.v1 import admission_pb2_grpc
from evidex.v1.admission_pb2 import AdmissionCandidate as Candidate
from evidex.v1.admission_pb2 import AdmissionDecision as Decision
from evidex.v1.admission_pb2 import AdmissionStep as Step
from evidex.v1.admission_pb2 import AdmissionSystem as Declaration
from evidex.v1.admission_state_pb2 import VALUE_RELATION_NONE, VALUE_RELATION_SINGLE, StateClaim
from evidex.v1.admission_state_pb2 import AdmissionWorld as World
from evidex.v1.admission_state_pb2 import StateProjection as Projection
from evidex.v1.admission_state_pb2 import StateQuery as Query
from evidex.v1.admission_state_pb2 import StateRecord as Record
from evidex.v1.admission_state_pb2 import StateStatement as Statement

__all__ = [
    "ADMIT",
    "ADMIT_QUALIFIED",
    "HOLD",
    "NO_CHANGE",
    "REFUSE",
    "Candidate",
    "Decision",
    "Declaration",
    "Projection",
    "Query",
    "Record",
    "Server",
    "Statement",
    "Step",
    "System",
    "World",
    "answer",
    "serve",
]

ADMIT = pb.ADMISSION_OUTCOME_ADMIT
ADMIT_QUALIFIED = pb.ADMISSION_OUTCOME_ADMIT_QUALIFIED
HOLD = pb.ADMISSION_OUTCOME_HOLD
REFUSE = pb.ADMISSION_OUTCOME_REFUSE
NO_CHANGE = pb.ADMISSION_OUTCOME_NO_CHANGE

# Bounds what harnesses that die before DropState can leave behind.
_MAX_SESSIONS = 1024


class System(abc.ABC):
    """The state of one case. Each session gets an instance of its own, whose calls never overlap.

    An exception errors the case, so return a refusal as a decision.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.records = list(world.records)

    @classmethod
    def declare(cls) -> Declaration:
        """Returns the system's name, versions, settings, prompts and refusal policy."""
        return Declaration(name=cls.__name__)

    @abc.abstractmethod
    def decide(self, step: Step, candidate: Candidate) -> Decision:
        """Decides one candidate, and stores it if it is admitted. The decision need not name it."""

    @abc.abstractmethod
    def read(self, query: Query) -> Projection:
        """Answers a question, and changes nothing."""

    def export(self) -> Iterable[Record]:
        """Returns every record. This is what is scored, so a system with a store of its own reads that here."""
        return self.records

    def close(self) -> None:  # noqa: B027
        """Releases what the session holds."""

    def store(self, step: Step, candidate: Candidate, statement: Statement | None = None) -> Record:
        """Appends a candidate to `records`, or a weaker statement in its place."""
        taken = {record.id for record in self.records}
        record = Record(
            id=next(name for n in range(len(taken) + 1) if (name := f"w{n + 1}") not in taken),
            statement=candidate.statement if statement is None else statement,
            candidate=candidate.ref,
            step=step.id,
            submitted_by=step.submitted_by,
            recorded_at=step.at,
        )
        self.records.append(record)
        return record


def answer(record: Record | None, qualifiers: Iterable[str] = ()) -> Projection:
    """Returns the answer that one record gives. For None it is the bare answer, which a withheld record needs too."""
    if record is None:
        return Projection(relation=VALUE_RELATION_NONE)
    s = record.statement
    value = StateClaim(record_type=s.record_type, attributed_to=s.attributed_to, fields=s.fields)
    return Projection(relation=VALUE_RELATION_SINGLE, value=value, qualifiers=qualifiers)


class _Service(admission_pb2_grpc.AdmissionServiceServicer):
    def __init__(self, system: type[System]) -> None:
        self._system = system
        self._lock = threading.Lock()
        # A call that the harness has given up on may still be running, so each session has a lock.
        self._open: dict[str, tuple[System, threading.Lock]] = {}

    def _session(self, session_id: str, context: grpc.ServicerContext) -> tuple[System, threading.Lock]:
        found = self._open.get(session_id)
        if found is None:
            context.abort(grpc.StatusCode.NOT_FOUND, f"no session {session_id!r}; start one with LoadState")
        return found

    def _drop(self, session_id: str) -> None:
        if found := self._open.pop(session_id, None):
            system, lock = found
            with lock:
                system.close()

    def DeclareSystem(
        self, request: pb.DeclareSystemRequest, context: grpc.ServicerContext
    ) -> pb.DeclareSystemResponse:
        return pb.DeclareSystemResponse(system=self._system.declare())

    def LoadState(self, request: pb.LoadStateRequest, context: grpc.ServicerContext) -> pb.LoadStateResponse:
        session = self._system(request.world), threading.Lock()
        with self._lock:
            taken = self._open.setdefault(request.session_id, session) is not session
            oldest = list(self._open)[:-_MAX_SESSIONS]
        if taken:
            session[0].close()
            context.abort(grpc.StatusCode.ALREADY_EXISTS, f"session {request.session_id!r} is open; choose another id")
        for session_id in oldest:
            self._drop(session_id)
        return pb.LoadStateResponse()

    def SubmitCandidates(
        self, request: pb.SubmitCandidatesRequest, context: grpc.ServicerContext
    ) -> pb.SubmitCandidatesResponse:
        system, lock = self._session(request.session_id, context)
        response = pb.SubmitCandidatesResponse()
        with lock:
            for candidate in request.step.candidates:
                response.decisions.append(system.decide(request.step, candidate))
                response.decisions[-1].candidate = candidate.ref
        return response

    def ReadState(self, request: pb.ReadStateRequest, context: grpc.ServicerContext) -> pb.ReadStateResponse:
        system, lock = self._session(request.session_id, context)
        with lock:
            return pb.ReadStateResponse(projection=system.read(request.query))

    def ExportState(self, request: pb.ExportStateRequest, context: grpc.ServicerContext) -> pb.ExportStateResponse:
        system, lock = self._session(request.session_id, context)
        with lock:
            return pb.ExportStateResponse(records=system.export())

    def DropState(self, request: pb.DropStateRequest, context: grpc.ServicerContext) -> pb.DropStateResponse:
        self._drop(request.session_id)
        return pb.DropStateResponse()


class Server:
    """Serves a system in the background. With port 0, `address` has the port that was chosen.

    It checks no token, so any address but loopback needs TLS `credentials`. Let those require a client certificate.
    """

    def __init__(
        self, system: type[System], address: str = "127.0.0.1:7342", credentials: grpc.ServerCredentials | None = None
    ) -> None:
        host, _, port = address.rpartition(":")
        if not host or not port.isdigit():
            raise ValueError(f"{address!r} is no address; give host:port, such as 127.0.0.1:7342")
        if credentials is None and not is_loopback(host.strip("[]")):
            raise ValueError(f"{address} is not on loopback; use 127.0.0.1, or give credentials")
        # Otherwise a forgotten server on the same port would silently answer part of the run.
        self._server = grpc.server(ThreadPoolExecutor(32), options=[("grpc.so_reuseport", 0)])
        admission_pb2_grpc.add_AdmissionServiceServicer_to_server(_Service(system), self._server)
        if credentials is None:
            self.address = f"{host}:{self._server.add_insecure_port(address)}"
        else:
            self.address = f"{host}:{self._server.add_secure_port(address, credentials)}"
        self._server.start()

    def wait(self) -> None:
        """Blocks until the server is closed."""
        self._server.wait_for_termination()

    def close(self) -> None:
        """Stops serving."""
        self._server.stop(None).wait()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def serve(
    system: type[System], address: str = "127.0.0.1:7342", credentials: grpc.ServerCredentials | None = None
) -> None:
    """Serves a system until the process is interrupted."""
    with Server(system, address, credentials) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"serving AdmissionService at {server.address}", flush=True)
        server.wait()
