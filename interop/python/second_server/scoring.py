"""ScoringService."""

from collections.abc import AsyncIterator
from itertools import islice

from evidex.v1 import scoring_pb2 as pb
from evidex.v1.ledger_pb2 import ACCESS_READ
from evidex.v1.submission_pb2 import Slot

from . import paging, report
from .errors import require
from .store import LIMITS, OwnedSuite, Store, held_out_from
from .suite import Suite, present
from .values import MIB


class Scoring:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def upload_suite(self, caller: str, requests: AsyncIterator[pb.UploadSuiteRequest]) -> pb.UploadSuiteResponse:
        data = bytearray()
        async for request in requests:
            data += request.chunk
            require(len(data) <= LIMITS.max_suite_bytes, "the suite is past max_suite_bytes", "TOO_LARGE")
        suite = Suite(bytes(data))
        owned = self._store.suites.setdefault((caller, suite.digest), OwnedSuite(caller, suite))
        return pb.UploadSuiteResponse(suite=_info(caller, owned))

    async def download_suite(
        self, caller: str, request: pb.DownloadSuiteRequest
    ) -> AsyncIterator[pb.DownloadSuiteResponse]:
        owned = self._store.suite(caller, request.suite)
        require(owned.grant(caller).access == ACCESS_READ, "you may only answer this suite", "HELD_OUT")
        for start in range(0, len(owned.suite.canonical), MIB):
            yield pb.DownloadSuiteResponse(chunk=owned.suite.canonical[start : start + MIB])

    def get_suite(self, caller: str, request: pb.GetSuiteRequest) -> pb.GetSuiteResponse:
        return pb.GetSuiteResponse(suite=_info(caller, self._store.suite(caller, request.suite)))

    def list_suites(self, caller: str, request: pb.ListSuitesRequest) -> pb.ListSuitesResponse:
        start = paging.cursor(request)
        # A space sorts before every character of a principal's name.
        infos = sorted((" ".join(key), _info(caller, owned)) for key, owned in self._store.suites.items())
        suites, token = paging.page(request, ((at, info) for at, info in infos if at >= start and info.access))
        return pb.ListSuitesResponse(suites=suites, next_page_token=token)

    def list_trials(self, caller: str, request: pb.ListTrialsRequest) -> pb.ListTrialsResponse:
        owned = self._store.suite(caller, request.suite)
        labelled = owned.grant(caller).access == ACCESS_READ
        rest = islice(enumerate(owned.suite.trials.values()), int(paging.cursor(request) or 0), None)
        trials, token = paging.page(request, ((i, present(trial, labelled)) for i, trial in rest))
        return pb.ListTrialsResponse(trials=trials, next_page_token=token)

    def list_open_slots(self, caller: str, request: pb.ListOpenSlotsRequest) -> pb.ListOpenSlotsResponse:
        run = self._store.run(caller, request.run_id)
        require(run.suite, "the run has no suite", "NO_SUITE")
        rest = (
            (i, pb.OpenSlot(slot=Slot(trial_id=slot[0], repetition=slot[1]), attempts=run.attempts[slot]))
            for i, slot in run.open_slots(int(paging.cursor(request) or 0))
        )
        slots, token = paging.page(request, rest)
        return pb.ListOpenSlotsResponse(slots=slots, next_page_token=token)

    def get_report(self, caller: str, request: pb.GetReportRequest) -> pb.GetReportResponse:
        run = self._store.run(caller, request.run_id)
        pinned, _, part = paging.cursor(request).partition("/")
        size, n = int(pinned or request.size or run.size), int(part or 0)
        held_out = held_out_from(caller, run)
        if held_out:
            final = run.sealed and size == run.size and not any(run.open_slots())
            require(final, "a held-out run is reported once it is complete and sealed", "HELD_OUT")
        require(size <= run.size, f"the run has {run.size} entries", "OUT_OF_RANGE")
        result = report.build(run.suite, run.entries[:size])
        if held_out:
            report.keep_totals(result)
        parts = report.split(result, paging.PAGE_BYTES)
        require(n < len(parts), "start again without a token", "INVALID_PAGE_TOKEN")
        token = paging.token(request, f"{size}/{n + 1}") if n + 1 < len(parts) else ""
        return pb.GetReportResponse(report=parts[n], next_page_token=token)


def _info(caller: str, owned: OwnedSuite) -> pb.SuiteInfo:
    grant = owned.grant(caller)
    reads = grant.access == ACCESS_READ
    return pb.SuiteInfo(
        ref=owned.ref,
        trials=len(owned.suite.trials),
        cases=len(owned.suite.cases) if reads else 0,
        access=grant.access,
        held_out=any(other.access != ACCESS_READ for other in owned.grants.values()),
        repetitions=0 if reads else grant.repetitions or 1,
    )
