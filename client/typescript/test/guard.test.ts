import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import {
  type Action,
  actionDigest,
  Client,
  type Journal,
  type Observation,
  OutcomeUnknownError,
  RefusedError,
  type Run,
  VerificationError,
} from "../src/index.js";
import { folder, serve } from "./serve.js";

const schema = "evidex.profile.v1";
const profile = { schema, id: "refund", origins: [{ owner: "local" }], invariants: [{ id: "approved", value: true }] };
const review = { schema, id: "review", system: { model: "m" }, evidence: [{ class: "review" }] };

function approval(action: Action, value = true): Observation {
  return {
    scenario_id: actionDigest(action),
    invariants: [{ id: "approved", value, epistemic_status: "known", provenance: [], authority_source: null }],
    contradiction_detected: false,
    insufficient_evidence: false,
    decision: "noted",
    authorized_actions: [],
  };
}

async function connect(t: TestContext): Promise<Client> {
  const client = new Client((await serve(t)).address, { token: "" });
  t.after(() => client.close());
  return client;
}

async function shop(t: TestContext): Promise<{ journal: Journal; run: Run }> {
  const client = await connect(t);
  const journal = await client.openJournal("shop", { profile });
  const rule = { principals: ["local"], any_action: true, valid_for: "1m" };
  const rules = [profile, review].map((p) => ({ ...rule, name: p.id, receipts: [{ profile: p }] }));
  await journal.setPolicy({ schema: "evidex.policy.v1", rules });
  return { journal, run: await client.openRun() };
}

const never = (): never => assert.fail("the action ran");

test("a digest is the command line's", () => {
  const action = { tool: "pay", amount: 20, to: "Zoë 😀", rates: [1e-7, 1e21, -0], ｚ: null, "😀": true };
  const path = join(folder, "action.json");
  writeFileSync(path, JSON.stringify(action).replace("20", "20.0"));
  assert.equal(actionDigest(action), execFileSync("evidex", ["digest", "--action-file", path]).toString().trim());
  for (const amount of [2 ** 53, Number.NaN, new Set([1])]) {
    assert.throws(() => actionDigest({ amount }), /cannot hold/);
  }
});

test("of concurrent guards, only the approved act, and each once", async (t) => {
  const { journal, run } = await shop(t);
  await run.submitAll([approval("a"), approval("b"), approval("c", false)]);
  const acted: string[] = [];
  const results = await Promise.allSettled(
    [..."abcdabab"].map((action) => journal.guard(action, { evidence: [{ run }] }, () => acted.push(action))),
  );
  assert.deepEqual(acted.sort(), ["a", "b"]);
  const refusals = results.map((r) => (r.status === "rejected" && r.reason instanceof RefusedError ? r.reason : null));
  assert.equal(refusals.filter(Boolean).length, 6);
  assert.deepEqual(refusals[2]?.unmet, [{ code: "FAIL", message: "approved must be known to be true: it is false" }]);
  assert.deepEqual(
    refusals[3]?.unmet.map(({ code }) => code),
    ["RECORD_NOT_FOUND", "INDETERMINATE"],
  );
  await assert.rejects(journal.guard("d", { evidence: [{ run, index: 1 }] }, never), /which is not this action/);
});

test("the outcome follows from how the action ends", async (t) => {
  const { journal, run } = await shop(t);
  const reset = new TypeError("fetch failed", { cause: Object.assign(new Error(), { code: "ECONNRESET" }) });
  const unknown = [reset, AbortSignal.abort().reason, new OutcomeUnknownError()].map((e) => [e, "unknown"]);
  for (const [i, [error, outcome]] of [[null, "succeeded"], [new Error("no"), "failed"], ...unknown].entries()) {
    const [action, options] = [{ order: i }, { evidence: [{ run }] }];
    await run.submit(approval(action));
    const ended = await journal.guard(action, options, () => error && Promise.reject(error)).catch((e: unknown) => e);
    assert.equal(ended, error);
    await assert.rejects(journal.guard(action, options, never), new RegExp(`\\(${outcome}\\) has used`));
  }
});

test("without a subject, an action is repeated only under a new key", async (t) => {
  const { journal } = await shop(t);
  const evidence = [{ evidenceClass: "review", content: Buffer.from("fine"), stance: "supports" }] as const;
  for (const key of [undefined, "second"]) {
    assert.equal(await journal.guard("deploy", { evidence, profile: review, key }, () => "done"), "done");
    await assert.rejects(journal.guard("deploy", { evidence, profile: review, key }, never), /ALREADY_STARTED/);
  }
});

test("a journal is exported, imported and explained elsewhere", async (t) => {
  const [{ journal, run }, auditor] = await Promise.all([shop(t), connect(t)]);
  const cited = await journal.cite({ run, index: (await run.submit(approval("pay"))).index });
  const granted = await journal.authorize("pay", [await journal.qualify([cited], { action: "pay" })]);
  const outcome = await journal.finish(await journal.start(granted, "pay"), "failed");
  const path = join(folder, "journal.evidex");
  await journal.run.export(path);
  await assert.rejects(journal.run.export(path), /EEXIST/);
  const copy = auditor.journal((await auditor.importBundle(path)).id);
  assert.deepEqual(
    (await copy.explain(outcome)).links.map(({ entry }) => entry),
    (await journal.explain(outcome)).links.map(({ entry }) => entry),
  );
  writeFileSync(path, readFileSync(path).subarray(0, 900));
  await assert.rejects(auditor.importBundle(path), VerificationError);
});
