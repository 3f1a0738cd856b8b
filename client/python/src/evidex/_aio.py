"""The asyncio client. generate.py derives the blocking one from this file."""

import hashlib
import itertools
import secrets
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterable, Iterable, Mapping, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import Any, Self, TypeVar

from google.protobuf.message import Message

from evidex._aio_channel import AsyncChannel, each, sleep, to_thread
from evidex._aio_journal import AsyncJournal
from evidex._checkpoint import Checkpoint, History, check_consistency
from evidex._command import Option, StrPath
from evidex._errors import CallError, EvidexError, VerificationError
from evidex._graded import Plan, plan_message
from evidex._guard import Document
from evidex._observation import Observation, ObservationLike, encode
from evidex._report import Report
from evidex._result import Result, Stored
from evidex._settings import TLS, Settings
from evidex._submission import Batch, Submission, Submittable, Task, to_message
from evidex.v1 import entry_pb2, run_pb2, submission_pb2, trial_pb2
from evidex.v1 import exchange_pb2 as exchange
from evidex.v1 import ledger_pb2 as ledger
from evidex.v1 import promotion_pb2 as promotion
from evidex.v1 import scoring_pb2 as scoring

M = TypeVar("M", bound=Message)

_CHUNK_BYTES = 1 << 20


class AsyncClient:
    """A connection to a server, made at the first call. A suite is named by its digest or a SuiteRef."""

    def __init__(
        self,
        address: str = "localhost:7341",
        *,
        token: str | None = None,
        tls: TLS | bool | None = None,
        timeout: float = 60,
        max_tries: int = 6,
        backoff: float = 0.1,
    ) -> None:
        """The token defaults to $EVIDEX_TOKEN, and TLS to on for any address but loopback.

        `timeout` bounds each try of a call. `backoff` is the wait before the second try, which then
        doubles up to 10. Both are in seconds.
        """
        self._settings = Settings(address, token, tls, timeout, max_tries, backoff)
        self._channel = AsyncChannel(self._settings)
        self._limits: exchange.Limits | None = None

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def call(self, request: Message | Sequence[Message], response: type[M]) -> M:
        """Calls the method that takes this request, or this stream of them, and retries as the protocol says."""
        tries = 0
        while True:
            try:
                if isinstance(request, Message):
                    return await self._channel.unary(request, response)
                return await self._channel.upload(request, response)
            except CallError as error:
                tries += 1
                await sleep(self._settings.delay(error, tries))

    async def _pages(self, request: Any, response: type[M]) -> AsyncGenerator[M, None]:
        while True:
            page: Any = await self.call(request, response)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def capabilities(self) -> exchange.GetCapabilitiesResponse:
        """Says what the server implements, and who it takes the caller to be."""
        return await self.call(exchange.GetCapabilitiesRequest(), exchange.GetCapabilitiesResponse)

    async def validate(self, observation: ObservationLike, *, doubts: bool = False) -> Result:
        """Has the server judge an observation without storing it and, if asked, give its doubts."""
        item = exchange.ValidationItem(observation_json=encode(observation))
        request = exchange.ValidateRequest(items=[item], want_doubts=doubts)
        response = await self.call(request, exchange.ValidateResponse)
        return Result.of_validation(response.results[0])

    async def open_run(
        self,
        *,
        model: str = "",
        version: str = "",
        settings: Mapping[str, object] | None = None,
        suite: str | run_pb2.SuiteRef | None = None,
        repetitions: int = 0,
        thresholds: Iterable[run_pb2.Threshold] = (),
        plan: Plan | None = None,
        request_id: str | None = None,
    ) -> "AsyncRun":
        """Starts a run: on a suite, graded by a `plan`, or else of plain observations.

        The same arguments with the same `request_id` give the same run, to resume.
        """
        request = exchange.OpenRunRequest(
            request_id=request_id or secrets.token_urlsafe(16),
            system=run_pb2.System(
                model=model, version=version, settings={k: str(v) for k, v in (settings or {}).items()}
            ),
            suite=None if suite is None else _ref(suite),
            repetitions=repetitions,
            thresholds=thresholds,
        )
        if plan is not None:
            request.kind = run_pb2.RUN_KIND_GRADED
            request.graded_plan.CopyFrom(plan_message(plan))
        response = await self.call(request, exchange.OpenRunResponse)
        return self.run(response.run.declaration.run_id)

    async def submit_log(self, *paths: StrPath, **options: Option) -> list["AsyncRun"]:
        """Stores logs or tables of results as `evidex submit` does, and returns a run for each system and task.

        The options are that command's flags, such as `score=["pass"]`, `scale={"yes": 1, "no": 0}` or `seal=True`.
        Anything that is rejected gives an EvidexWarning, and the rest is stored. It needs the evidex command.
        """
        with self._settings.store.start("submit", options, paths) as command:
            output = await to_thread(command.finish)
        output.warn()
        return [self.run(line["run_id"]) for line in output.lines]

    def run(self, run_id: str) -> "AsyncRun":
        """Returns a handle on a run that exists. It makes no call."""
        return AsyncRun(self, run_id)

    async def open_journal(self, name: str = "default", *, profile: Document | None = None) -> AsyncJournal:
        """Returns the caller's journal of that name, and opens it if need be. `profile` is its guards' default."""
        response = await self.call(promotion.OpenJournalRequest(name=name), promotion.OpenJournalResponse)
        return self.journal(response.run.declaration.run_id, profile=profile)

    def journal(self, journal_id: str, *, profile: Document | None = None) -> AsyncJournal:
        """Returns a handle on a journal that exists, such as one that is shared or imported. It makes no call."""
        return AsyncJournal(self, journal_id, profile)

    async def import_bundle(self, path: StrPath) -> "AsyncRun":
        """Stores a read-only copy of a bundle's run or journal, as `evidex import` does. It needs that command.

        A signer that the store does not trust gives an EvidexWarning.
        """
        with self._settings.store.start("import", {}, [path]) as command:
            output = await to_thread(command.finish)
        output.warn()
        return self.run(output.lines[0]["run_id"])

    async def runs(self) -> AsyncGenerator[run_pb2.Run, None]:
        """Yields the runs that the caller can see, oldest first."""
        async for page in self._pages(exchange.ListRunsRequest(), exchange.ListRunsResponse):
            for run in page.runs:
                yield run

    async def upload_suite(self, suite: str | Path | bytes) -> run_pb2.SuiteRef:
        """Stores a suite's file, or its content, as the caller's. Storing it again changes nothing."""
        document = _read(suite)
        starts = range(0, len(document) or 1, _CHUNK_BYTES)
        chunks = [scoring.UploadSuiteRequest(chunk=document[start : start + _CHUNK_BYTES]) for start in starts]
        response = await self.call(chunks, scoring.UploadSuiteResponse)
        return response.suite.ref

    async def download_suite(self, suite: str | run_pb2.SuiteRef) -> bytes:
        """Returns a suite's canonical JSON, having checked it against its digest."""
        request = scoring.DownloadSuiteRequest(suite=_ref(suite))
        for tries in itertools.count(1):
            try:
                parts = self._channel.download(request, scoring.DownloadSuiteResponse)
                document = b"".join([part.chunk async for part in parts])
                break
            except CallError as error:
                await sleep(self._settings.delay(error, tries))
        if hashlib.sha256(document).hexdigest() != request.suite.digest:
            raise VerificationError(f"the server sent another suite than {request.suite.digest}")
        return document

    async def suites(self) -> AsyncGenerator[scoring.SuiteInfo, None]:
        """Yields the suites that the caller owns or has been granted."""
        async for page in self._pages(scoring.ListSuitesRequest(), scoring.ListSuitesResponse):
            for suite in page.suites:
                yield suite

    async def trials(self, suite: str | run_pb2.SuiteRef) -> AsyncGenerator[trial_pb2.Trial, None]:
        """Yields a suite's trials, by id."""
        async for page in self._pages(scoring.ListTrialsRequest(suite=_ref(suite)), scoring.ListTrialsResponse):
            for trial in page.trials:
                yield trial

    async def share_suite(
        self,
        suite: str | run_pb2.SuiteRef,
        principal: str,
        *,
        answer_only: bool = False,
        max_runs: int | None = None,
        repetitions: int = 0,
    ) -> None:
        """Lets a principal read a suite or, to keep it held out, only answer it.

        Such a principal gets 3 runs of one repetition, unless `max_runs` (0 for no cap) and `repetitions` say
        otherwise: the totals of enough runs give away every expected answer.
        """
        access = ledger.ACCESS_ANSWER if answer_only else ledger.ACCESS_READ
        if max_runs is None:
            max_runs = 3 if answer_only else 0
        grant = ledger.Grant(principal=principal, access=access, max_runs=max_runs, repetitions=repetitions)
        await self.call(
            ledger.ShareRequest(resource=ledger.Resource(suite=_ref(suite)), grant=grant), ledger.ShareResponse
        )

    async def unshare_suite(self, suite: str | run_pb2.SuiteRef, principal: str) -> None:
        request = ledger.UnshareRequest(resource=ledger.Resource(suite=_ref(suite)), principal=principal)
        await self.call(request, ledger.UnshareResponse)


class AsyncRun:
    """A handle on one run. It holds nothing but the id."""

    def __init__(self, client: AsyncClient, run_id: str) -> None:
        self._client = client
        self.id = run_id

    def __repr__(self) -> str:
        return f"<AsyncRun {self.id}>"

    async def info(self) -> run_pb2.Run:
        """Returns the run's declaration and present size."""
        response = await self._client.call(exchange.GetRunRequest(run_id=self.id), exchange.GetRunResponse)
        return response.run

    async def submit(self, item: Submittable) -> Result:
        """Sends one observation, `Submission` or `Task`'s answer. A rejection is a result, not an error."""
        (result,) = await self.submit_all([item])
        return result

    async def submit_all(self, items: Iterable[Submittable] | AsyncIterable[Submittable]) -> list[Result]:
        """Sends any number in batches, and returns a result for each, in order.

        Items that come slowly are sent as they come. If `items` raises, what it gave is sent first.
        """
        if isinstance(items, Mapping | str | bytes | Submission):
            raise TypeError("submit_all takes several submissions; to send one, use submit")
        if self._client._limits is None:
            self._client._limits = (await self._client.capabilities()).limits
        batch = Batch(self.id, self._client._limits)
        results: list[Result] = []
        try:
            async for item in each(items):
                message = to_message(item)
                if not batch.add(message):
                    results += await self._send(batch.take())
                    if not batch.add(message):
                        results.append(batch.too_large(message))
                if batch.due():
                    results += await self._send(batch.take())
        finally:
            results += await self._send(batch.take())
        return results

    async def _send(self, messages: list[submission_pb2.Submission]) -> list[Result]:
        if not messages:
            return []
        request = exchange.SubmitRequest(run_id=self.id, submissions=messages)
        response = await self._client.call(request, exchange.SubmitResponse)
        if len(response.results) != len(messages):
            raise EvidexError(f"the server gave {len(response.results)} results for {len(messages)} submissions")
        return [Result.of(result, self.id) for result in response.results]

    async def submissions(self, start: int = 0, *, follow: bool = False) -> AsyncGenerator[Stored, None]:
        """Yields the submissions from entry `start` on, whatever their verdicts; with `follow`, until the seal."""
        request = exchange.ListSubmissionsRequest(run_id=self.id, start_index=start)
        async for page in self._client._pages(request, exchange.ListSubmissionsResponse):
            for message in page.submissions:
                start = message.result.index + 1
                yield Stored.of(message, self.id)
        if follow:
            async with aclosing(self.watch(start, omit_text=True)) as entries:
                async for entry in entries:
                    if entry.index >= start:
                        async for stored in self.submissions(start):
                            start = stored.result.index + 1
                            yield stored

    async def observations(self, *, follow: bool = False) -> AsyncGenerator[Observation, None]:
        """Yields each accepted observation as a dict, in order, even one that a later entry supersedes."""
        async with aclosing(self.submissions(follow=follow)) as submissions:
            async for stored in submissions:
                if stored.observation is not None:
                    yield stored.observation

    async def pending(self) -> AsyncGenerator[Task, None]:
        """Yields a task for each slot that is open now, which is all that resuming a run needs."""
        slots: defaultdict[str, list[scoring.OpenSlot]] = defaultdict(list)
        request = scoring.ListOpenSlotsRequest(run_id=self.id)
        async for page in self._client._pages(request, scoring.ListOpenSlotsResponse):
            for vacancy in page.slots:
                slots[vacancy.slot.trial_id].append(vacancy)
        if slots:
            async for trial in self._client.trials((await self.info()).declaration.suite):
                for vacancy in slots.get(trial.trial_id, ()):
                    yield Task(trial, trial.trial_id, vacancy.slot.repetition, vacancy.attempts)

    async def seal(self, *, abandon_open_slots: bool = False) -> str:
        """Closes the run for good, and returns its last signed checkpoint."""
        request = ledger.SealRunRequest(run_id=self.id, abandon_open_slots=abandon_open_slots)
        response = await self._client.call(request, ledger.SealRunResponse)
        return response.checkpoint

    async def report(self, size: int = 0) -> Report:
        """Returns the report on the first `size` entries, or on all of them."""
        request = scoring.GetReportRequest(run_id=self.id, size=size)
        whole = page = await self._client.call(request, scoring.GetReportResponse)
        while page.next_page_token:
            request.page_token = page.next_page_token
            page = await self._client.call(request, scoring.GetReportResponse)
            whole.MergeFrom(page)
        return Report(whole.report)

    async def export(self, path: StrPath, **options: Option) -> str:
        """Writes the run as a bundle, as `evidex export` does, and returns the public key that it is signed under.

        The options are that command's flags, such as `redact=True`. Text that looks like a credential gives an
        EvidexWarning. It needs the evidex command.
        """
        options["output"] = Path(path)
        with self._client._settings.store.start("export", options, [self.id]) as command:
            output = await to_thread(command.finish)
        output.warn()
        return str(output.lines[0]["signing_key"])

    async def share(self, principal: str) -> None:
        """Lets a principal read the run."""
        grant = ledger.Grant(principal=principal, access=ledger.ACCESS_READ)
        await self._client.call(
            ledger.ShareRequest(resource=ledger.Resource(run_id=self.id), grant=grant), ledger.ShareResponse
        )

    async def unshare(self, principal: str) -> None:
        request = ledger.UnshareRequest(resource=ledger.Resource(run_id=self.id), principal=principal)
        await self._client.call(request, ledger.UnshareResponse)

    async def entries(self, start: int = 0) -> AsyncGenerator[entry_pb2.LogEntry, None]:
        """Yields the entries from `start` on, as they are stored. It does not verify them."""
        request = ledger.ListEntriesRequest(run_id=self.id, start_index=start)
        async for page in self._client._pages(request, ledger.ListEntriesResponse):
            for entry in page.entries:
                yield entry

    async def watch(self, start: int = 0, *, omit_text: bool = False) -> AsyncGenerator[entry_pb2.LogEntry, None]:
        """Is `entries` that goes on until the run is sealed, and resumes a broken stream."""
        tries = 0
        while True:
            request = ledger.WatchEntriesRequest(
                run_id=self.id, start_index=start, omit_text=omit_text, heartbeat_seconds=15
            )
            answered = False
            try:
                async with aclosing(self._client._channel.download(request, ledger.WatchEntriesResponse)) as stream:
                    async for response in stream:
                        answered, tries = True, 0
                        for entry in response.entries:
                            if entry.index != start:
                                raise VerificationError(f"the server sent entry {entry.index} in place of {start}")
                            start += 1
                            yield entry
                return
            except CallError as error:
                tries += 1
                await sleep(self._client._settings.delay(error, tries, reset=answered and error.code == "INTERNAL"))

    async def checkpoint(self, keys: str | Sequence[str], earlier: str | None = None) -> Checkpoint:
        """Returns the latest checkpoint, having checked its signature, its origin and that it extends `earlier`.

        Get the keys from the server's operator: those in its capabilities show only that it agrees with itself.
        """
        response = await self._client.call(ledger.GetCheckpointRequest(run_id=self.id), ledger.GetCheckpointResponse)
        head = Checkpoint.open(response.checkpoint, keys)
        if not head.origin.endswith(f"/{self.id}"):
            raise VerificationError(f"the checkpoint is of another run, {head.origin!r}")
        if earlier is not None:
            old, proof = Checkpoint.open(earlier, keys), ledger.GetConsistencyProofResponse()
            if 0 < old.size < head.size:
                request = ledger.GetConsistencyProofRequest(run_id=self.id, old_size=old.size, new_size=head.size)
                proof = await self._client.call(request, ledger.GetConsistencyProofResponse)
            check_consistency(old, head, proof.hashes)
        return head

    async def verify(self, keys: str | Sequence[str], earlier: str | None = None) -> Checkpoint:
        """Is `checkpoint` that also checks every entry and text that the checkpoint covers."""
        head = await self.checkpoint(keys, earlier)
        history = History(head)
        async for entry in self.entries():
            history.add(entry)
            if history.size == head.size:
                break
        history.finish()
        return head


def _ref(suite: str | run_pb2.SuiteRef) -> run_pb2.SuiteRef:
    return run_pb2.SuiteRef(digest=suite) if isinstance(suite, str) else suite


def _read(suite: str | Path | bytes) -> bytes:
    """Returns a suite in UTF-8 without a byte order mark, however an editor or a shell has saved it."""
    data = suite if isinstance(suite, bytes) else Path(suite).read_bytes()
    return (
        data.decode("utf-16").encode() if data[:2] in (b"\xff\xfe", b"\xfe\xff") else data.removeprefix(b"\xef\xbb\xbf")
    )
