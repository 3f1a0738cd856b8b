"""A journal, for asyncio. generate.py makes the blocking one from this file."""

import random
import secrets
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from evidex import _guard
from evidex._aio_channel import sleep
from evidex._errors import CallError
from evidex._guard import Action, Document, Observed, Outcome, Outside, RefusedError, Unmet, UnrecordedError
from evidex._result import Result, Stored
from evidex.v1 import journal_pb2, ledger_pb2
from evidex.v1 import promotion_pb2 as pb

if TYPE_CHECKING:
    from evidex._aio import AsyncClient, AsyncRun

Citable: TypeAlias = "Observed | Result | Stored | Outside | AsyncRun"
Record: TypeAlias = pb.JournalEntry | int

# How often a guard qualifies again when another, for the same action, overtakes it.
_TRIES = 8


class AsyncJournal:
    """A handle on one journal. Each single step returns its record, which a later step takes, or its index."""

    def __init__(self, client: "AsyncClient", journal_id: str, profile: Document | None = None) -> None:
        self._client, self._profile = client, profile
        self.id = journal_id
        self.run = client.run(journal_id)
        """The journal as a run: to share, export or verify it."""

    def __repr__(self) -> str:
        return f"<Journal {self.id}>"

    @asynccontextmanager
    async def guard(
        self,
        action: Action,
        *,
        evidence: Iterable["Citable | Record"],
        profile: Document | None = None,
        context: Action | None = None,
        key: str | None = None,
    ) -> AsyncGenerator[pb.JournalEntry, None]:
        """Runs a block only if the evidence warrants the action and the policy grants it, and records the outcome.

        It cites, qualifies, authorizes and starts, each as a record, and gives the block the execution's.
        Otherwise it raises RefusedError. A block that raises has failed, unless the error is an interruption, a
        time-out, a broken connection or OutcomeUnknownError: its outcome is then unknown.

        Repeating it, as after a crash, does not act twice: the server counts the uses of evidence that has a
        subject, and on evidence without one an action starts once unless it gets a new `key`. A key, such as a
        tool call's id, starts the action at most once, however many uses the rule allows.
        """
        execution = await self._begin(_guard.action_digest(action), context, evidence, self._profile_json(profile), key)
        try:
            yield execution
        except BaseException as error:
            outcome = _guard.outcome_of(error)
            try:
                await self.finish(execution, outcome)
            except CallError as lost:
                error.add_note(f"execution {execution.index} could not be recorded as {outcome}: {lost}")
            raise
        try:
            await self.finish(execution, "succeeded")
        except CallError as lost:
            raise UnrecordedError(execution.index) from lost

    async def _begin(
        self, action: str, context: Action | None, evidence: Iterable["Citable | Record"], profile: str, key: str | None
    ) -> pb.JournalEntry:
        cited: list[pb.JournalEntry] = []
        missing: list[Unmet] = []
        for item in evidence:
            try:
                cited.append(await self._offer(item, action, context))
            except CallError as error:
                observed = isinstance(item, Observed | Result | Stored)
                if not observed or error.reason not in ("RECORD_NOT_FOUND", "WRONG_WITNESS"):
                    raise
                missing.append(Unmet(error.reason, error.message))  # The profile decides whether it was needed.
        tries = 1
        while True:
            try:
                return await self._try_to_start(action, context, cited, profile, key)
            except RefusedError as refusal:
                if tries == _TRIES or not refusal.overtaken():
                    raise RefusedError([*missing, *refusal.unmet], refusal.record) from None
            await sleep(random.uniform(0, 0.01 * 2**tries))
            tries += 1

    async def _offer(self, item: "Citable | Record", action: str, context: Action | None) -> pb.JournalEntry:
        if isinstance(item, int):
            return pb.JournalEntry(index=item)
        if isinstance(item, pb.JournalEntry):
            return item
        if not isinstance(item, Observed) or item != Observed(item.run):
            return await self.cite(item)
        try:
            return await self.cite(replace(item, about=action))
        except CallError as error:
            if error.reason != "RECORD_NOT_FOUND" or context is None:
                raise
        return await self.cite(replace(item, about=context))

    async def _try_to_start(
        self, action: str, context: Action | None, cited: Sequence[pb.JournalEntry], profile: str, key: str | None
    ) -> pb.JournalEntry:
        qualified = await self.qualify(cited, profile=profile, action=action, context=context)
        decided = await self.authorize(action, [qualified], context=context)
        qualification, decision = qualified.record.qualification, decided.record.authorization
        if decision.decision != journal_pb2.AUTHORIZATION_DECISION_GRANTED:
            raise RefusedError(_guard.unmet(qualification, decision), decided.index)
        names = [entry.record.evidence.digest or str(entry.index) for entry in cited]
        request_id = _guard.start_id(action, decision.context_digest, key, bool(qualification.subjects), names)
        try:
            return await self._start(decided, action, request_id)
        except CallError as error:
            if error.reason == "REQUEST_ID_REUSED":
                cause = Unmet(
                    "ALREADY_STARTED", "this attempt at the action was started before; another needs a new key"
                )
            elif error.reason.startswith("AUTHORIZATION_"):
                cause = Unmet(error.reason, error.message)
            else:
                raise
        raise RefusedError([cause], decided.index)

    def _profile_json(self, profile: Document | None) -> str:
        chosen = self._profile if profile is None else profile
        if chosen is None:
            raise TypeError("give a profile, here or where the journal is opened")
        return _guard.document_json(chosen)

    async def set_policy(self, policy: Document) -> pb.JournalEntry:
        """Puts a policy in force. A requirement's `profile` may be the whole profile."""
        request = pb.SetPolicyRequest(
            journal_id=self.id, request_id=_new_id(), policy_json=_guard.document_json(policy)
        )
        return (await self._client.call(request, pb.SetPolicyResponse)).entry

    async def cite(self, evidence: Citable) -> pb.JournalEntry:
        """Makes evidence of one stored observation, of something outside, or of a whole run as it stands now."""
        request = pb.CiteEvidenceRequest(journal_id=self.id, request_id=_new_id())
        if isinstance(evidence, Result | Stored):
            result = evidence.result if isinstance(evidence, Stored) else evidence
            evidence = Observed(result.run_id, index=result.index)
        if isinstance(evidence, Observed):
            request.observation.CopyFrom(evidence.witness())
        elif isinstance(evidence, Outside):
            request.outside.CopyFrom(evidence.witness())
        elif hasattr(evidence, "id"):
            asked = ledger_pb2.GetCheckpointRequest(run_id=evidence.id)
            latest = await self._client.call(asked, ledger_pb2.GetCheckpointResponse)
            request.run.CopyFrom(pb.RunWitness(run_id=evidence.id, checkpoint=latest.checkpoint))
        else:
            raise TypeError(
                f"a {type(evidence).__name__} is no evidence. An observation counts by whose run it is in: "
                "have its maker submit it, and give the result, or Observed(run)"
            )
        return (await self._client.call(request, pb.CiteEvidenceResponse)).entry

    async def qualify(
        self,
        evidence: Iterable[Record],
        *,
        profile: Document | None = None,
        action: Action | None = None,
        context: Action | None = None,
        nonce: str = "",
    ) -> pb.JournalEntry:
        """Holds cited evidence against a profile. A FAIL is a result, not an error, and a PASS permits nothing."""
        request = pb.QualifyRequest(
            journal_id=self.id,
            request_id=_new_id(),
            evidence=[self._index(record) for record in evidence],
            profile_json=self._profile_json(profile),
            action_digest=_guard.digest_or_none(action),
            context_digest=_guard.digest_or_none(context),
            nonce=nonce,
        )
        return (await self._client.call(request, pb.QualifyResponse)).entry

    async def authorize(
        self,
        action: Action,
        receipts: Iterable[pb.JournalEntry | str],
        *,
        context: Action | None = None,
        principal: str = "",
        nonce: str = "",
    ) -> pb.JournalEntry:
        """Asks the policy to permit an action, on qualifications or receipts. A denial is a result, not an error."""
        request = pb.AuthorizeRequest(
            journal_id=self.id,
            request_id=_new_id(),
            receipts=[r if isinstance(r, str) else r.record.qualification.receipt for r in receipts],
            principal=principal,
            action_digest=_guard.action_digest(action),
            context_digest=_guard.digest_or_none(context),
            nonce=nonce,
        )
        return (await self._client.call(request, pb.AuthorizeResponse)).entry

    async def start(self, authorization: Record, action: Action) -> pb.JournalEntry:
        """Uses a grant up. Act only if this returns."""
        return await self._start(authorization, action, None)

    async def _start(self, authorization: Record, action: Action, request_id: str | None) -> pb.JournalEntry:
        request = pb.StartExecutionRequest(
            journal_id=self.id,
            request_id=request_id or _new_id(),
            authorization=self._index(authorization),
            action_digest=_guard.action_digest(action),
        )
        return (await self._client.call(request, pb.StartExecutionResponse)).entry

    async def finish(self, execution: Record, outcome: Outcome, *, result_digest: str = "") -> pb.JournalEntry:
        """Records how an execution ended. Either of the others may follow "unknown"."""
        request = pb.FinishExecutionRequest(
            journal_id=self.id,
            request_id=_new_id(),
            execution=self._index(execution),
            state=journal_pb2.ExecutionState.Value(f"EXECUTION_STATE_{outcome.upper()}"),
            result_digest=result_digest,
        )
        return (await self._client.call(request, pb.FinishExecutionResponse)).entry

    async def explain(self, record: Record) -> pb.ExplainResponse:
        """Returns a record with all that it rests on and all that rests on it, and how each stands now."""
        request = pb.ExplainRequest(journal_id=self.id, index=self._index(record))
        return await self._client.call(request, pb.ExplainResponse)

    def _index(self, record: Record) -> int:
        if isinstance(record, int):
            return record
        if record.journal_id not in ("", self.id):
            raise ValueError(f"record {record.index} is of another journal, {record.journal_id}")
        return record.index


def _new_id() -> str:
    return secrets.token_urlsafe(16)
