"""The seven steps that judge a submission, and the entry that records the outcome."""

from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

from evidex.v1 import submission_pb2 as pb
from evidex.v1.entry_pb2 import Entry, EntryText, Oversized, SubmissionRecord
from evidex.v1.exchange_pb2 import StoredSubmission
from evidex.v1.observation_pb2 import Observation, Rejection

from . import canary, checks, extractor, plainjson
from .document import Object
from .errors import Rejected, require
from .report import FILLING
from .run import Run, Target
from .textrule import Rule
from .values import KIB, MIB, size


@dataclass(frozen=True)
class _Judgement:
    verdict: pb.Verdict.ValueType
    observation: Observation | None = None
    rejection: Rejection | None = None
    cause: str = ""
    liberties: set[str] = field(default_factory=set)


def submit(run: Run, sent: pb.Submission, rule: Rule) -> pb.SubmissionResult:
    """Only a sealed run fails the call, and it takes no entry, so a batch is never left half done."""
    fingerprint = _fingerprint(sent) if sent.HasField("target") else None
    if fingerprint is not None and fingerprint in run.first_results:
        result = pb.SubmissionResult(duplicate=True)
        result.MergeFrom(run.first_results[fingerprint])
        return result
    require(not run.sealed, "the run is sealed; open another", "RUN_SEALED")
    try:
        judgement = _judge(run, sent, rule)
    except Rejected as error:
        judgement = _Judgement(pb.VERDICT_REJECTED, rejection=error.rejection)
    result = _record(run, sent, judgement)
    if fingerprint is not None:
        run.first_results[fingerprint] = result
    return result


def _fingerprint(sent: pb.Submission) -> bytes:
    """Is equal for submissions that step 1 holds to be the same."""
    same = pb.Submission()
    same.CopyFrom(sent)
    _drop_empty_generation(same)
    if sent.HasField("observation_json"):
        with suppress(Rejected):
            same.observation.CopyFrom(plainjson.decode(sent.observation_json))
    for invariant in same.observation.invariants:
        for value in (invariant.value, *(claim.value for claim in invariant.contrary_claims)):
            if value.HasField("number_value"):
                value.number_value += 0.0  # Turns negative zero into zero.
    return sha256(same.SerializeToString(deterministic=True)).digest()


def _drop_empty_generation(submission: pb.Submission) -> None:
    if submission.HasField("answer") and not submission.answer.generation.ByteSize():
        submission.answer.ClearField("generation")


def _judge(run: Run, sent: pb.Submission, rule: Rule) -> _Judgement:
    for part in (sent, sent.slot, sent.answer, sent.answer.generation, *sent.answer.tool_calls, sent.failure):
        checks.known_fields(part, "submission")
    target = _target(run, sent)
    checks.at_most(len(sent.labels), 64, "labels")
    for key in sent.labels:
        checks.identifier(key, "labels")
    for value in sent.labels.values():
        checks.at_most(size(value), 4 * KIB, "labels")
    judgement = _content(sent, _trial(run, target), rule)
    filled_by = None if target is None else run.filled_by.get(target)
    if sent.HasField("supersedes"):
        if run.declaration.held_out:
            raise Rejected("HELD_OUT", "supersedes", "an answer in a held-out run cannot be corrected")
        if sent.HasField("failure") or sent.supersedes != filled_by:
            raise Rejected("BAD_SUPERSEDES", "supersedes", "only an answer supersedes, and only the standing entry")
    elif filled_by is not None:
        raise Rejected("CONFLICT", "slot" if run.suite else "key", f"entry {filled_by} fills it; supersede that")
    return judgement


def _target(run: Run, sent: pb.Submission) -> Target | None:
    if sent.HasField("slot") != (run.suite is not None):
        raise Rejected("WRONG_TARGET", "slot", "name a slot exactly when the run has a suite")
    if run.suite:
        if sent.slot.trial_id not in run.suite.trials:
            raise Rejected("UNKNOWN_SLOT", "slot.trial_id", "the suite has no such trial")
        if sent.slot.repetition >= run.declaration.repetitions:
            raise Rejected("UNKNOWN_SLOT", "slot.repetition", "the run has fewer repetitions")
        return sent.slot.trial_id, sent.slot.repetition
    if sent.HasField("key"):
        checks.identifier(sent.key, "key")
        return sent.key
    return None


def _trial(run: Run, target: Target | None) -> Object | None:
    return run.suite.trials[target[0]] if run.suite and target else None


def _content(sent: pb.Submission, trial: Object | None, rule: Rule) -> _Judgement:
    kind = sent.WhichOneof("content")
    if kind in ("observation", "observation_json"):
        scenario = trial["scenario_id"] if trial else None
        return _Judgement(pb.VERDICT_ACCEPTED, checks.validate(getattr(sent, kind), rule, scenario))
    if kind not in ("answer", "failure"):
        raise Rejected("MISSING_FIELD", "content", "send an observation, an answer or a failure")
    if trial is None:
        raise Rejected("SUITE_REQUIRED", "content", "only a run on a suite takes answers and failures")
    if kind == "failure":
        checks.at_most(size(sent.failure.message), 64 * KIB, "failure.message")
        return _Judgement(pb.VERDICT_FAILED)
    _check_limits(sent.answer)
    found = extractor.extract(sent.answer, trial["scenario_id"])
    if found.observation is None:
        return _Judgement(pb.VERDICT_MALFORMED, rejection=found.rejection, cause=found.cause)
    try:
        rule.check(found.observation)
    except Rejected as error:
        return _Judgement(pb.VERDICT_ACCEPTED, found.observation, error.rejection, liberties=found.liberties)
    return _Judgement(pb.VERDICT_ACCEPTED, found.observation, liberties=found.liberties)


def _check_limits(answer: pb.Answer) -> None:
    in_calls = sum(size(call.name) + size(call.arguments) for call in answer.tool_calls)
    checks.at_most(len(answer.text) + len(answer.reasoning) + in_calls, MIB, "answer.text")
    checks.at_most(len(answer.tool_calls), 256, "answer.tool_calls")
    if answer.generation.finish_reason not in pb.FinishReason.values():
        raise Rejected("UNKNOWN_ENUM", "answer.generation.finish_reason", "this number is not defined")
    checks.at_most(size(answer.generation.model), KIB, "answer.generation.model")


def _record(run: Run, sent: pb.Submission, judgement: _Judgement) -> pb.SubmissionResult:
    target = None
    with suppress(Rejected):
        target = _target(run, sent)
    record = _typed_part(sent, target, judgement)
    trial = _trial(run, target)
    if trial and "canary" in trial:
        strings = list(trial["canary"].values())
        record.canary_leaked, record.canary_in_reasoning = canary.find(sent, judgement.observation, strings)
    text = _text(sent, judgement)
    entry = Entry(submission=record)
    run.append(entry, text)
    if target is not None:
        if judgement.verdict in FILLING:
            run.filled_by[target] = entry.index
        else:
            run.attempts[target] += 1

    digest = plainjson.digest(judgement.observation) if judgement.observation else None
    result = pb.SubmissionResult(
        verdict=judgement.verdict, index=entry.index, scoring_digest=digest or "", rejection=judgement.rejection
    )
    stored = StoredSubmission(submission=sent, result=result, recorded_at=entry.recorded_at)
    if text.HasField("oversized"):
        stored.oversized.CopyFrom(text.oversized)
        kept = {member.name: value for member, value in record.ListFields() if member.name in _KEPT_OF_OVERSIZED}
        stored.submission.CopyFrom(pb.Submission(**kept))
    elif judgement.observation and sent.HasField("answer"):
        stored.extracted.CopyFrom(record.observation)
    elif judgement.observation:
        stored.submission.observation.CopyFrom(judgement.observation)
    if judgement.verdict in FILLING:
        _drop_empty_generation(stored.submission)
    run.submissions.append(stored)
    return result


_KEPT_OF_OVERSIZED = ("key", "slot", "attempt", "supersedes")


def _typed_part(sent: pb.Submission, target: Target | None, judgement: _Judgement) -> SubmissionRecord:
    record = SubmissionRecord(
        attempt=sent.attempt,
        supersedes=sent.supersedes if sent.HasField("supersedes") else None,
        labels=None if judgement.verdict == pb.VERDICT_REJECTED else sent.labels,
        verdict=judgement.verdict,
        reason=judgement.rejection.reason if judgement.rejection else "",
        cause=judgement.cause,
        extra_keys="extra_keys" in judgement.liberties,
        status_case="status_case" in judgement.liberties,
        observation=judgement.observation,
        generation=sent.answer.generation if sent.HasField("answer") and judgement.verdict in FILLING else None,
    )
    if judgement.observation:
        record.observation.ClearField("explanation")
    if isinstance(target, str):
        record.key = target
    elif target:
        record.slot.trial_id, record.slot.repetition = target
    return record


def _text(sent: pb.Submission, judgement: _Judgement) -> EntryText:
    text = EntryText(rejection=judgement.rejection)
    if judgement.verdict == pb.VERDICT_REJECTED:
        data = sent.SerializeToString()
        if len(data) > MIB:
            text.oversized.CopyFrom(Oversized(length=len(data), sha256=sha256(data).digest()))
        else:
            text.rejected = data
    elif sent.HasField("answer"):
        text.answer, text.reasoning = sent.answer.text, sent.answer.reasoning
        text.tool_calls.extend(sent.answer.tool_calls)
    elif sent.HasField("failure"):
        text.failure = sent.failure.message
    elif judgement.observation and judgement.observation.HasField("explanation"):
        text.explanation = judgement.observation.explanation
    return text
