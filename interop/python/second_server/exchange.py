"""ExchangeService."""

import secrets
from collections.abc import Iterable, Sized
from itertools import islice

from evidex.v1 import exchange_pb2 as pb
from evidex.v1 import run_pb2
from evidex.v1.ledger_pb2 import ACCESS_ANSWER

from . import checks, paging, plainjson, report, submission
from .errors import Rejected, require
from .figures import BETTER
from .run import Run
from .store import LIMITS, Store, can_read
from .suite import Suite
from .textrule import Rule
from .values import KIB, MIB, is_identifier, size


class Exchange:
    def __init__(self, store: Store, rule: Rule) -> None:
        self._store = store
        self._rule = rule
        self._versions = run_pb2.Versions(text_rule=rule.version, extractor=2, oracle=1, scorer=2)

    def get_capabilities(self, caller: str, _: pb.GetCapabilitiesRequest) -> pb.GetCapabilitiesResponse:
        return pb.GetCapabilitiesResponse(
            implementation="evidex second server (Python)",
            principal=caller,
            levels=[pb.LEVEL_EXCHANGE, pb.LEVEL_LEDGER, pb.LEVEL_SCORING],
            features=["unknown-fields"],
            limits=LIMITS,
            versions=self._versions,
            log_name=self._store.signer.name,
            public_keys=[self._store.signer.verifier_key],
        )

    def validate(self, _: str, request: pb.ValidateRequest) -> pb.ValidateResponse:
        _check_batch(request.items)
        return pb.ValidateResponse(results=[self._validate(item) for item in request.items])

    def open_run(self, caller: str, request: pb.OpenRunRequest) -> pb.OpenRunResponse:
        _check_opening(request)
        key = caller, request.request_id
        if key not in self._store.requests:
            self._store.requests[key] = request, self._open(caller, request)
        first, run = self._store.requests[key]
        require(first == request, "this request id opened another run; choose a new one", "REQUEST_ID_REUSED")
        return pb.OpenRunResponse(run=run.describe())

    def get_run(self, caller: str, request: pb.GetRunRequest) -> pb.GetRunResponse:
        return pb.GetRunResponse(run=self._store.run(caller, request.run_id).describe())

    def list_runs(self, caller: str, request: pb.ListRunsRequest) -> pb.ListRunsResponse:
        rest = islice(enumerate(self._store.runs.values()), int(paging.cursor(request) or 0), None)
        runs, token = paging.page(request, ((i, run.describe()) for i, run in rest if can_read(caller, run)))
        return pb.ListRunsResponse(runs=runs, next_page_token=token)

    def submit(self, caller: str, request: pb.SubmitRequest) -> pb.SubmitResponse:
        run = self._store.own_run(caller, request.run_id)
        _check_batch(request.submissions)
        results = [submission.submit(run, sent, self._rule) for sent in request.submissions]
        return pb.SubmitResponse(results=results, checkpoint=run.checkpoint())

    def list_submissions(self, caller: str, request: pb.ListSubmissionsRequest) -> pb.ListSubmissionsResponse:
        run = self._store.run(caller, request.run_id)
        indexes = range(max(1, int(paging.cursor(request) or request.start_index)), len(run.submissions) + 1)
        submissions, token = paging.page(request, ((i, run.submissions[i - 1]) for i in indexes))
        return pb.ListSubmissionsResponse(submissions=submissions, next_page_token=token)

    def _validate(self, item: pb.ValidationItem) -> pb.ValidationResult:
        try:
            kind = item.WhichOneof("content")
            if kind is None:
                raise Rejected("MISSING_FIELD", "content", "send an observation")
            observation = checks.validate(getattr(item, kind), self._rule)
        except Rejected as error:
            return pb.ValidationResult(rejection=error.rejection)
        return pb.ValidationResult(scoring_digest=plainjson.digest(observation))

    def _open(self, caller: str, request: pb.OpenRunRequest) -> Run:
        run_id = secrets.token_urlsafe(18)
        declaration = run_pb2.RunDeclaration(
            run_id=run_id,
            kind=run_pb2.RUN_KIND_OBSERVATIONS,
            owner=caller,
            system=request.system if request.HasField("system") else None,
            thresholds=request.thresholds,
            versions=run_pb2.Versions(text_rule=self._rule.version),
            origin=f"{self._store.signer.name}/{run_id}",
        )
        suite = self._declare_suite(request, declaration) if request.HasField("suite") else None
        self._store.runs[run_id] = Run(declaration, suite, self._store.signer)
        return self._store.runs[run_id]

    def _declare_suite(self, request: pb.OpenRunRequest, declaration: run_pb2.RunDeclaration) -> Suite:
        caller = declaration.owner
        owned = self._store.suite(caller, request.suite)
        grant, repetitions = owned.grant(caller), request.repetitions or 1
        fixed = grant.access != ACCESS_ANSWER or repetitions == (grant.repetitions or 1)
        require(fixed, "the suite's owner has fixed other repetitions", "HELD_OUT")
        require(len(owned.suite.trials) * repetitions <= LIMITS.max_slots, "ask for fewer repetitions", "TOO_LARGE")
        own = (run.declaration for run in self._store.runs.values() if run.owner == caller)
        earlier = [other for other in own if other.suite.digest == owned.suite.digest]
        capped = 0 < grant.max_runs <= sum(other.suite.owner == owned.owner for other in earlier)
        require(not capped, "the grant allows no more runs", "RUN_CAP_REACHED")
        if request.thresholds:
            _check_reachable(request.thresholds, owned.suite)
        declaration.suite.CopyFrom(owned.ref)
        declaration.versions.CopyFrom(self._versions)
        declaration.repetitions = repetitions
        declaration.ordinal = len(earlier) + 1
        system = (request.system.model, request.system.version)
        declaration.system_ordinal = 1 + sum((other.system.model, other.system.version) == system for other in earlier)
        declaration.held_out = grant.access == ACCESS_ANSWER
        return owned.suite


def _check_batch(items: Sized) -> None:
    require(len(items), "send at least one item")
    require(len(items) <= LIMITS.max_batch_items, f"send at most {LIMITS.max_batch_items} items", "BATCH_TOO_LARGE")


def _check_reachable(thresholds: Iterable[run_pb2.Threshold], suite: Suite) -> None:
    tallies = report.of_an_empty_run(suite)
    for threshold in thresholds:
        best = tallies.of[threshold.metric].best_lower_end()
        reachable = best is not None
        if best is not None and threshold.statistic == run_pb2.STATISTIC_INTERVAL_LOWER:
            reachable = threshold.at_least <= best
        if best is not None and threshold.statistic == run_pb2.STATISTIC_INTERVAL_UPPER:
            reachable = not threshold.HasField("at_most") or threshold.at_most >= 1 - best
        require(reachable, f"no run on this suite could meet the threshold on {threshold.metric}")


def _check_opening(request: pb.OpenRunRequest) -> None:
    require(request.ByteSize() <= MIB, "the request has at most 1 MiB")
    require(is_identifier(request.request_id), "request_id must be an identifier")
    require(request.kind in run_pb2.RunKind.values(), "kind is not defined")
    require(request.kind != run_pb2.RUN_KIND_PROMOTIONS, "only PromotionService opens a journal")
    require(request.kind != run_pb2.RUN_KIND_ADMISSIONS, "this server keeps no admission runs", "UNIMPLEMENTED")
    require(request.kind != run_pb2.RUN_KIND_GRADED, "this server keeps no graded runs", "UNIMPLEMENTED")
    require(not request.HasField("admission_plan"), "only an admission run has a plan")
    require(not request.HasField("graded_plan"), "only a graded run has such a plan")
    system = request.system
    require(max(size(system.model), size(system.version)) <= KIB, "a model or version has at most 1 KiB")
    require(len(system.settings) <= 64, "give at most 64 settings")
    for key, value in system.settings.items():
        require(is_identifier(key) and size(value) <= 64 * KIB, "a setting is an identifier and at most 64 KiB")
    scored = request.repetitions or request.thresholds
    require(request.HasField("suite") or not scored, "repetitions and thresholds need a suite")
    require(len(request.thresholds) <= 64, "give at most 64 thresholds")
    for threshold in request.thresholds:
        bound = threshold.WhichOneof("bound")
        require(bound and 0 <= getattr(threshold, bound) <= 1, "a threshold needs a bound from 0 to 1")
        require(threshold.statistic in run_pb2.Statistic.values(), "a threshold's statistic is not defined")
        require(threshold.metric in BETTER, "a threshold names no metric or companion")
