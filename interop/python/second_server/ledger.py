"""LedgerService."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator

from evidex.v1 import ledger_pb2 as pb
from evidex.v1.entry_pb2 import Entry, LogEntry, Seal

from . import paging
from .errors import require
from .run import Run
from .store import OwnedSuite, Store, held_out_from

PRINCIPAL = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}")


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def seal_run(self, caller: str, request: pb.SealRunRequest) -> pb.SealRunResponse:
        run = self._store.own_run(caller, request.run_id)
        if not run.sealed:
            unfilled = sum(1 for _ in run.open_slots())
            require(request.abandon_open_slots or not unfilled, f"{unfilled} slots are open", "SLOTS_OPEN")
            run.append(Entry(seal=Seal(abandoned_slots=unfilled)))
        return pb.SealRunResponse(run=run.describe(), checkpoint=run.checkpoint())

    def get_checkpoint(self, caller: str, request: pb.GetCheckpointRequest) -> pb.GetCheckpointResponse:
        return pb.GetCheckpointResponse(checkpoint=self._store.run(caller, request.run_id).checkpoint())

    def list_entries(self, caller: str, request: pb.ListEntriesRequest) -> pb.ListEntriesResponse:
        run = self._open_book(caller, request.run_id)
        start = int(paging.cursor(request) or request.start_index)
        entries, token = paging.page(request, _entries(run, start, request.omit_text))
        return pb.ListEntriesResponse(entries=entries, next_page_token=token, checkpoint=run.checkpoint())

    async def watch_entries(
        self, caller: str, request: pb.WatchEntriesRequest
    ) -> AsyncIterator[pb.WatchEntriesResponse]:
        start, silent = request.start_index, True
        while True:
            run = self._open_book(caller, request.run_id)
            require(start <= run.size, f"the run has {run.size} entries", "OUT_OF_RANGE")
            if start < run.size:
                entries, _ = paging.page(pb.ListEntriesRequest(), _entries(run, start, request.omit_text))
                start, silent = start + len(entries), False
                yield pb.WatchEntriesResponse(entries=entries, checkpoint=run.checkpoint())
            elif run.sealed:
                return
            elif silent and request.heartbeat_seconds:
                silent = False
                yield pb.WatchEntriesResponse(checkpoint=run.checkpoint())
            else:
                try:
                    await asyncio.wait_for(run.changed.wait(), request.heartbeat_seconds or None)
                except TimeoutError:
                    silent = True

    def get_inclusion_proof(self, caller: str, request: pb.GetInclusionProofRequest) -> pb.GetInclusionProofResponse:
        run = self._store.run(caller, request.run_id)
        require(request.index < request.size <= run.size, f"ask for index < size <= {run.size}", "OUT_OF_RANGE")
        return pb.GetInclusionProofResponse(hashes=run.tree.inclusion(request.index, 0, request.size))

    def get_consistency_proof(
        self, caller: str, request: pb.GetConsistencyProofRequest
    ) -> pb.GetConsistencyProofResponse:
        run = self._store.run(caller, request.run_id)
        old, new = request.old_size, request.new_size
        require(1 <= old <= new <= run.size, f"ask for 1 <= old_size <= new_size <= {run.size}", "OUT_OF_RANGE")
        return pb.GetConsistencyProofResponse(hashes=run.tree.consistency(old, 0, new))

    def share(self, caller: str, request: pb.ShareRequest) -> pb.ShareResponse:
        resource, grant = self._own(caller, request.resource), request.grant
        require(PRINCIPAL.fullmatch(grant.principal) and grant.principal != caller, "name another principal")
        if isinstance(resource, Run):
            require(grant.access == pb.ACCESS_READ, "a run is shared with READ")
            require(not resource.declaration.held_out, "a held-out run cannot be shared", "HELD_OUT")
        require(grant.access in (pb.ACCESS_READ, pb.ACCESS_ANSWER), "grant READ or ANSWER")
        require(grant.access == pb.ACCESS_ANSWER or not grant.max_runs, "max_runs needs ANSWER")
        require(grant.access == pb.ACCESS_ANSWER or not grant.repetitions, "repetitions need ANSWER")
        resource.grants[grant.principal] = grant
        return pb.ShareResponse()

    def unshare(self, caller: str, request: pb.UnshareRequest) -> pb.UnshareResponse:
        resource = self._own(caller, request.resource)
        resource.grants.pop(request.principal, None)
        if isinstance(resource, Run):
            resource.wake_watchers()
        return pb.UnshareResponse()

    def list_grants(self, caller: str, request: pb.ListGrantsRequest) -> pb.ListGrantsResponse:
        grants = self._own(caller, request.resource).grants
        return pb.ListGrantsResponse(grants=[grants[principal] for principal in sorted(grants)])

    def _own(self, caller: str, resource: pb.Resource) -> Run | OwnedSuite:
        require(resource.HasField("kind"), "name a run or a suite")
        if resource.HasField("run_id"):
            return self._store.own_run(caller, resource.run_id)
        owned = self._store.suite(caller, resource.suite)
        require(owned.owner == caller, "only the suite's owner may do this", "NOT_OWNER")
        return owned

    def _open_book(self, caller: str, run_id: str) -> Run:
        """A run whose entries the caller may read."""
        run = self._store.run(caller, run_id)
        require(not held_out_from(caller, run), "the entries would reveal the suite", "HELD_OUT")
        return run


def _entries(run: Run, start: int, omit_text: bool) -> Iterator[tuple[int, LogEntry]]:
    for i in range(start, run.size):
        yield i, LogEntry(index=i, leaf=run.log[i].leaf) if omit_text else run.log[i]
