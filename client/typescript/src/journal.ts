import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { createClient, type Client as Stub } from "@connectrpc/connect";
import type { Connection } from "./connection.js";
import { CallError } from "./errors.js";
import { AuthorizationDecision, ExecutionState, Stance } from "./gen/evidex/v1/journal_pb.js";
import * as pb from "./gen/evidex/v1/promotion_pb.js";
import {
  type Action,
  actionDigest,
  Digest,
  type Outcome,
  outcomeOf,
  RefusedError,
  sum,
  type Unmet,
  UnrecordedError,
  unmetOf,
} from "./guard.js";
import { present, Run } from "./run.js";

/** A profile or a policy, or its JSON text. */
export type Document = string | object;

/** A record of the journal, or its index. */
export type RecordLike = pb.JournalEntry | number;

/**
 * One observation of a run: the one in an entry, the one that fills a key, or the latest about an action. With none
 * of these, a guard takes the latest about its action or, failing that, its context.
 */
export interface Observed {
  run: Run | string;
  index?: number;
  key?: string;
  about?: Action;
}

/** Something that is in no run. Only its digest is sent, and what it shows is the caller's word. */
export interface Outside {
  evidenceClass: string;
  content: Uint8Array | Digest;
  stance: "supports" | "contradicts" | "unresolved";
  subject?: Action;
  observedAt?: Date;
  /** The index of evidence, of the same class and subject, that this withdraws. */
  supersedes?: number;
}

export type Citable = Observed | Outside | Run;

export interface GuardOptions {
  evidence: readonly (Citable | RecordLike)[];
  /** The default is the one that the journal was opened with. */
  profile?: Document;
  context?: Action;
  /** Names this attempt, as a tool call's id does. The action starts at most once under one key. */
  key?: string;
}

const stances = { supports: Stance.SUPPORTS, contradicts: Stance.CONTRADICTS, unresolved: Stance.UNRESOLVED };
const states = { succeeded: ExecutionState.SUCCEEDED, failed: ExecutionState.FAILED, unknown: ExecutionState.UNKNOWN };
// How often a guard qualifies again when another, for the same action, overtakes it.
const maxTries = 8;
const overtaken = ["SUPERSEDED", "AUTHORIZATION_OUTDATED"];

/** A handle on one journal. Each single step returns its record, which a later step takes, or its index. */
export class Journal {
  /** The journal as a run: to share, export or verify it. */
  readonly run: Run;
  readonly #connection: Connection;
  readonly #stub: Stub<typeof pb.PromotionService>;
  readonly #profile: Document | undefined;

  constructor(
    connection: Connection,
    readonly id: string,
    profile?: Document,
  ) {
    this.run = new Run(connection, id);
    this.#connection = connection;
    this.#stub = createClient(pb.PromotionService, connection.transport);
    this.#profile = profile;
  }

  /**
   * Calls `act` only if the evidence warrants the action and the policy grants it, records the outcome, and returns
   * its result. It cites, qualifies, authorizes and starts, each as a record; otherwise it throws a RefusedError. An
   * action that throws has failed, unless the error is an abort, a time-out, a broken connection or an
   * OutcomeUnknownError: its outcome is then unknown.
   *
   * Repeating it, as after a crash, does not act twice: the server counts the uses of evidence that has a subject,
   * and on evidence without one an action starts once unless it gets a new key. Where a rule allows several uses,
   * only the key tells a repeat from the next use.
   */
  async guard<T>(action: Action, options: GuardOptions, act: (execution: pb.JournalEntry) => T): Promise<Awaited<T>> {
    const execution = await this.#begin(new Digest(actionDigest(action)), options);
    const record = (outcome: Outcome, thrown?: unknown): Promise<unknown> =>
      this.finish(execution, outcome).catch((lost: unknown) => {
        throw new UnrecordedError(Number(execution.index), outcome, thrown ?? lost);
      });
    let result: Awaited<T>;
    try {
      result = await act(execution);
    } catch (error) {
      await record(outcomeOf(error), error);
      throw error;
    }
    await record("succeeded");
    return result;
  }

  async #begin(action: Digest, options: GuardOptions): Promise<pb.JournalEntry> {
    const cited: RecordLike[] = [];
    const missing: Unmet[] = [];
    for (const item of options.evidence) {
      try {
        cited.push(await this.#offer(item, action, options.context));
      } catch (error) {
        if (!isObserved(item) || !hasReason(error, "RECORD_NOT_FOUND", "WRONG_WITNESS")) {
          throw error;
        }
        missing.push(causeOf(error)); // The profile decides whether it was needed.
      }
    }
    for (let tries = 1; ; tries++) {
      try {
        return await this.#tryToStart(action, cited, options);
      } catch (error) {
        if (!(error instanceof RefusedError)) {
          throw error;
        }
        if (tries === maxTries || !error.unmet.every(({ code }) => overtaken.includes(code))) {
          throw new RefusedError([...missing, ...error.unmet], error.record);
        }
      }
      await sleep(Math.random() * 10 * 2 ** tries);
    }
  }

  async #offer(item: Citable | RecordLike, action: Action, context?: Action): Promise<RecordLike> {
    if (typeof item === "number" || "$typeName" in item) {
      return item;
    }
    if (!isObserved(item) || (item.index ?? item.key ?? item.about) !== undefined) {
      return this.cite(item);
    }
    return this.cite({ ...item, about: action }).catch((error: unknown) => {
      if (context === undefined || !hasReason(error, "RECORD_NOT_FOUND")) {
        throw error;
      }
      return this.cite({ ...item, about: context });
    });
  }

  async #tryToStart(action: Digest, cited: RecordLike[], options: GuardOptions): Promise<pb.JournalEntry> {
    const { profile, context, key } = options;
    const qualified = await this.qualify(cited, { profile, action, context });
    const decided = await this.authorize(action, [qualified], { context });
    const [first, second, record] = [qualified.record?.body, decided.record?.body, Number(decided.index)];
    const qualification = present(first?.case === "qualification" ? first.value : undefined);
    const decision = present(second?.case === "authorization" ? second.value : undefined);
    if (decision.decision !== AuthorizationDecision.GRANTED) {
      throw new RefusedError(unmetOf(qualification, decision), record);
    }
    // Every client gives a repeat this same request id. It has a new authorization, so the server refuses it.
    const names = key ? ["key", key] : ["evidence", ...cited.map(nameOf).sort()];
    const requestId = `guard:${sum([action.value, decision.contextDigest, ...names].join("\n"))}`;
    try {
      return await this.#start(decided, action, key || qualification.subjects.length === 0 ? requestId : randomUUID());
    } catch (error) {
      if (hasReason(error, "REQUEST_ID_REUSED")) {
        const message = "this attempt at the action was started before; another needs a new key";
        throw new RefusedError([{ code: "ALREADY_STARTED", message }], record);
      }
      const lapsed = hasReason(error, "AUTHORIZATION_USED", "AUTHORIZATION_EXPIRED", "AUTHORIZATION_OUTDATED");
      throw lapsed ? new RefusedError([causeOf(error)], record) : error;
    }
  }

  /** Puts a policy in force. A requirement's `profile` may be the whole profile. */
  async setPolicy(policy: Document): Promise<pb.JournalEntry> {
    return present((await this.#stub.setPolicy({ ...this.#head(), policyJson: json(policy) })).entry);
  }

  /** Makes evidence of one stored observation, of something outside, or of a whole run as it stands now. */
  async cite(evidence: Citable): Promise<pb.JournalEntry> {
    return present((await this.#stub.citeEvidence({ ...this.#head(), witness: await this.#witness(evidence) })).entry);
  }

  async #witness(evidence: Citable): Promise<MessageInitShape<typeof pb.CiteEvidenceRequestSchema>["witness"]> {
    if (evidence instanceof Run) {
      const { checkpoint } = await this.#connection.ledger.getCheckpoint({ runId: evidence.id });
      return { case: "run", value: { runId: evidence.id, checkpoint } };
    }
    if (isObserved(evidence)) {
      const { run, index, key, about } = evidence;
      const [which, another] = [
        index !== undefined && ({ case: "index", value: BigInt(index) } as const),
        key !== undefined && ({ case: "key", value: key } as const),
        about !== undefined && ({ case: "about", value: actionDigest(about) } as const),
      ].filter((choice) => choice !== false);
      if (!which || another) {
        throw new TypeError("name the observation by one of index, key and about");
      }
      return { case: "observation", value: { runId: typeof run === "string" ? run : run.id, which } };
    }
    const { evidenceClass, content, stance, subject, observedAt, supersedes } = evidence;
    if (content === undefined) {
      throw new TypeError("this is no evidence; to cite an observation, have its maker submit it, and give { run }");
    }
    const value = {
      evidenceClass,
      digest: content instanceof Digest ? content.value : sum(content),
      stance: stances[stance],
      subject: digestOrNone(subject),
      observedAt: observedAt && timestampFromDate(observedAt),
      supersedes: supersedes === undefined ? undefined : BigInt(supersedes),
    };
    return { case: "outside", value };
  }

  /** Holds cited evidence against a profile. A FAIL is a result, not an error, and a PASS permits nothing. */
  async qualify(
    evidence: readonly RecordLike[],
    options: { profile?: Document; action?: Action; context?: Action; nonce?: string } = {},
  ): Promise<pb.JournalEntry> {
    const { profile = this.#profile, action, context, nonce } = options;
    if (profile === undefined) {
      throw new TypeError("give a profile, here or where the journal is opened");
    }
    const { entry } = await this.#stub.qualify({
      ...this.#head(),
      evidence: evidence.map((record) => this.#index(record)),
      profileJson: json(profile),
      actionDigest: digestOrNone(action),
      contextDigest: digestOrNone(context),
      nonce,
    });
    return present(entry);
  }

  /** Asks the policy to permit an action, on qualifications or receipts. A denial is a result, not an error. */
  async authorize(
    action: Action,
    receipts: readonly (pb.JournalEntry | string)[],
    { context, principal, nonce }: { context?: Action; principal?: string; nonce?: string } = {},
  ): Promise<pb.JournalEntry> {
    const { entry } = await this.#stub.authorize({
      ...this.#head(),
      receipts: receipts.map(receiptOf),
      principal,
      actionDigest: actionDigest(action),
      contextDigest: digestOrNone(context),
      nonce,
    });
    return present(entry);
  }

  /** Uses a grant up. Act only if this returns. */
  start(authorization: RecordLike, action: Action): Promise<pb.JournalEntry> {
    return this.#start(authorization, action, randomUUID());
  }

  async #start(grant: RecordLike, action: Action, requestId: string): Promise<pb.JournalEntry> {
    const request = { journalId: this.id, requestId, authorization: this.#index(grant) };
    return present((await this.#stub.startExecution({ ...request, actionDigest: actionDigest(action) })).entry);
  }

  /** Records how an execution ended. Either of the others may follow "unknown". */
  async finish(execution: RecordLike, outcome: Outcome, { resultDigest = "" } = {}): Promise<pb.JournalEntry> {
    const request = { ...this.#head(), execution: this.#index(execution), state: states[outcome], resultDigest };
    return present((await this.#stub.finishExecution(request)).entry);
  }

  /** Returns a record with all that it rests on and all that rests on it, and how each stands now. */
  async explain(record: RecordLike): Promise<pb.ExplainResponse> {
    return this.#stub.explain({ journalId: this.id, record: { case: "index", value: this.#index(record) } });
  }

  #head(): { journalId: string; requestId: string } {
    return { journalId: this.id, requestId: randomUUID() };
  }

  #index(record: RecordLike): bigint {
    if (typeof record !== "number" && record.journalId !== this.id) {
      throw new TypeError(`record ${record.index} is of another journal, ${record.journalId}`);
    }
    return typeof record === "number" ? BigInt(record) : record.index;
  }
}

function isObserved(item: Citable | RecordLike): item is Observed {
  return typeof item === "object" && "run" in item;
}

function hasReason(error: unknown, ...reasons: string[]): error is CallError {
  return error instanceof CallError && reasons.includes(error.reason);
}

function causeOf({ reason, message }: CallError): Unmet {
  return { code: reason, message: message.replace(` (${reason})`, "") };
}

function nameOf(record: RecordLike): string {
  const body = typeof record === "number" ? undefined : record.record?.body;
  return body?.case === "evidence" ? body.value.digest : String(record);
}

function receiptOf(receipt: pb.JournalEntry | string): string {
  if (typeof receipt === "string") {
    return receipt;
  }
  if (receipt.record?.body.case !== "qualification") {
    throw new TypeError(`record ${receipt.index} is no qualification, so it holds no receipt`);
  }
  return receipt.record.body.value.receipt;
}

function digestOrNone(action: Action | undefined): string {
  return action === undefined ? "" : actionDigest(action);
}

function json(document: Document): string {
  return typeof document === "string" ? document : JSON.stringify(document);
}
