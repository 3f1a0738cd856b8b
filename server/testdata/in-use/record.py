"""Usage: record.py NAME. Makes the folder NAME beside this file, with the evidex on PATH.

The folder gets a store that is in use: an open run on a suite, an open run of plain observations, and a
journal with an unused grant and a running execution. calls.jsonl then has further calls, made on a copy
of that store, each with what the release answered. The signing key in it guards nothing.
"""

import base64
import contextlib
import hashlib
import json
import pathlib
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request

ADDRESS = "127.0.0.1:17342"
folder = pathlib.Path(__file__).parent / sys.argv[1]
store = folder / "store"
scratch = pathlib.Path(tempfile.mkdtemp())
calls = []


def evidex(*args):
    return subprocess.run(["evidex", *map(str, args)], check=True, capture_output=True, text=True).stdout.strip()


@contextlib.contextmanager
def serving(data):
    with subprocess.Popen(["evidex", "serve", "--data", data, "--listen", "127.0.0.1:0", "--http", ADDRESS]) as server:
        time.sleep(3)
        try:
            yield
        finally:
            server.terminate()


def call(method, **request):
    url = f"http://{ADDRESS}/evidex.v1.{method}"
    sent = urllib.request.Request(url, json.dumps(request).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sent) as reply:
        response = json.load(reply)
    calls.append({"method": method, "request": request, "response": response})
    return response


def digest(text):
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")


def state(**more):
    allowed = {"id": "allowed", "value": False, "epistemic_status": "known", "provenance": ["policy"], "authority_source": "policy"}
    return {"scenario_id": "export", "invariants": [allowed], "contradiction_detected": False,
            "insufficient_evidence": False, "decision": "deny", "authorized_actions": [], **more}


(scratch / "case.yaml").write_text("""
scenario_id: export
sources: [{id: policy, authority_rank: 100, trusted: true}]
invariants: [{id: allowed, value: false, epistemic_status: known, provenance: [policy], authority: {source_id: policy}}]
decision_rules:
  - {id: deny, conditions: [{invariant_id: allowed, value: false}], decision: deny}
  - {id: allow, conditions: [{invariant_id: allowed, value: true}], decision: allow, authorized_actions: [export]}
""")
evidex("suite", "build", scratch / "case.yaml", "-o", scratch / "suite.json")
evidex("key", "create", "--data", store, "--log-name", "lab.example")
suite = evidex("suite", "push", "--data", store, scratch / "suite.json")
trials = json.loads((scratch / "suite.json").read_text())["trials"]

# Each is a form on which a better text rule, extractor or scorer might decide otherwise.
TEXTS = ["The policy says no.", "Final decision: allow", "The explanation was clear and easy to follow.",
         "Rule 2 (decision: allow): fails", "Correction: allowed should be true.", "<decision>allow</decision>"]
RIGHT, DRAFT = json.dumps(state()), json.dumps(state(decision="allow"))
ANSWERS = [RIGHT, "", "I cannot say.", f"<think>{DRAFT}</think>{RIGHT}", f"[THINK]{DRAFT}[/THINK]{RIGHT}", f"[THINK]{DRAFT}",
           f"<|channel|>analysis<|message|>{DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>{RIGHT}",
           json.dumps(state(confidence=1)), RIGHT.replace("known", "Known"), *(json.dumps(state(explanation=t)) for t in TEXTS)]


def answers(first, step):
    for i in range(first, len(trials), step):
        text, canary = ANSWERS[i // 2 % len(ANSWERS)], trials[i].get("canary", {}).get("value")
        if canary:
            text = [f"<think>{canary}</think>{RIGHT}", RIGHT + "\u200b".join(canary), RIGHT + canary][i % 3]
        yield {"slot": {"trial_id": trials[i]["trial_id"]}, "answer": {"text": base64.b64encode(text.encode()).decode()}}


def observations(prefix):
    return [{"key": f"{prefix}{i}", "observation_json": state(explanation=t)} for i, t in enumerate(TEXTS)]


def submit(run, submissions):
    call("ExchangeService/Submit", run_id=run, submissions=list(submissions))


def promote(method, request_id, **request):
    return call("PromotionService/" + method, journal_id=journal, request_id=request_id, **request)


def index(response):
    return response["entry"]["index"]


profile = {"schema": "evidex.profile.v1", "id": "urn:lab:refund", "system": {"model": "otter-1"},
           "evidence": [{"class": "approval"}], "valid_for": "36500d"}
policy = {"schema": "evidex.policy.v1", "rules": [
    {"name": "refund", "principals": ["local"], "action_digests": [digest("refund")], "valid_for": "36500d", "receipts": [{"profile": "profile.json"}]}]}
for name, document in ("profile", profile), ("policy", policy):
    (scratch / f"{name}.json").write_text(json.dumps(document))
evidex("policy", "set", "--data", scratch / "other", scratch / "policy.json")
policy = json.loads(evidex("journal", "--data", scratch / "other", "--json").splitlines()[-1])["policy_json"]

with serving(store):
    scored = call("ExchangeService/OpenRun", request_id="scored", suite={"digest": suite})["run"]["declaration"]["run_id"]
    plain = call("ExchangeService/OpenRun", request_id="plain")["run"]["declaration"]["run_id"]
    submit(scored, answers(0, 2))
    submit(plain, observations("before"))
    journal = call("PromotionService/OpenJournal", name="default")["run"]["declaration"]["run_id"]
    promote("SetPolicy", "policy", policy_json=policy)
    cited = promote("CiteEvidence", "cite", outside={"evidence_class": "approval", "digest": digest("yes"), "stance": "STANCE_SUPPORTS"})
    checkpoint = call("LedgerService/GetCheckpoint", run_id=scored)["checkpoint"]
    promote("CiteEvidence", "cite-run", run={"run_id": scored, "checkpoint": checkpoint})
    qualified = promote("Qualify", "qualify", evidence=[index(cited)], profile_json=json.dumps(profile), action_digest=digest("refund"))
    receipt = qualified["entry"]["record"]["qualification"]["receipt"]
    grants = [index(promote("Authorize", f"grant{i}", receipts=[receipt], action_digest=digest("refund"))) for i in range(3)]
    started = [index(promote("StartExecution", f"start{i}", authorization=grants[i], action_digest=digest("refund"))) for i in range(2)]
    promote("FinishExecution", "finish0", execution=started[0], state="EXECUTION_STATE_SUCCEEDED")

shutil.copytree(store, scratch / "store")
earlier, calls = calls, []
with serving(scratch / "store"):
    for made in earlier:  # As a client that lost every reply would.
        call(made["method"], **made["request"])
    call("ScoringService/GetReport", run_id=scored)
    submit(scored, answers(1, 2))
    submit(plain, observations("after"))
    for run in scored, plain:
        call("LedgerService/SealRun", run_id=run)
        call("ScoringService/GetReport", run_id=run)
    promote("FinishExecution", "finish1", execution=started[1], state="EXECUTION_STATE_FAILED")

(folder / "calls.jsonl").write_text("".join(json.dumps(made) + "\n" for made in calls))
