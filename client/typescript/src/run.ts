import { create, merge } from "@bufbuild/protobuf";
import { type ExportOptions, exportRun } from "./bundle.js";
import { type Checkpoint, checkConsistency, checkHistory, openCheckpoint } from "./checkpoint.js";
import { type Connection, pages } from "./connection.js";
import { EvidexError, VerificationError } from "./errors.js";
import type { LogEntry } from "./gen/evidex/v1/entry_pb.js";
import { Access } from "./gen/evidex/v1/ledger_pb.js";
import { ReportSchema } from "./gen/evidex/v1/report_pb.js";
import type * as pb from "./gen/evidex/v1/run_pb.js";
import type { OpenSlot } from "./gen/evidex/v1/scoring_pb.js";
import type { Observation } from "./observation.js";
import { Report } from "./report.js";
import { type Result, type Stored, toResult, toStored } from "./result.js";
import { Batch, type Submittable, Task, toMessage } from "./submission.js";

/** A handle on one run. It holds nothing but the id. */
export class Run {
  readonly #connection: Connection;

  constructor(
    connection: Connection,
    readonly id: string,
  ) {
    this.#connection = connection;
  }

  /** Returns the run's declaration and present size. */
  async info(): Promise<pb.Run> {
    return present((await this.#connection.exchange.getRun({ runId: this.id })).run);
  }

  /** Sends one observation, Submission or Task's answer. A rejection is a result, not an error. */
  async submit(item: Submittable): Promise<Result> {
    return present((await this.submitAll([item]))[0]);
  }

  /**
   * Sends any number in batches, and returns a result for each, in order. Items that come slowly are
   * sent as they come. If `items` throws, what it gave is sent first.
   */
  async submitAll(items: Iterable<Submittable> | AsyncIterable<Submittable>): Promise<Result[]> {
    if (typeof items === "string") {
      throw new TypeError("submitAll takes several submissions; to send one, use submit");
    }
    const batch = new Batch(this.id, await this.#connection.limits());
    const results: Result[] = [];
    try {
      for await (const item of items) {
        const message = toMessage(item);
        if (!batch.add(message)) {
          results.push(...(await this.#send(batch)));
          if (!batch.add(message)) {
            results.push(batch.tooLarge());
          }
        }
        if (batch.due) {
          results.push(...(await this.#send(batch)));
        }
      }
    } finally {
      results.push(...(await this.#send(batch)));
    }
    return results;
  }

  async #send(batch: Batch): Promise<Result[]> {
    const submissions = batch.take();
    if (submissions.length === 0) {
      return [];
    }
    const { results } = await this.#connection.exchange.submit({ runId: this.id, submissions });
    if (results.length !== submissions.length) {
      throw new EvidexError(`the server gave ${results.length} results for ${submissions.length} submissions`);
    }
    return results.map(toResult);
  }

  /** Yields the submissions from entry `start` on, whatever their verdicts; with `follow`, until the seal. */
  async *submissions({ start = 0, follow = false } = {}): AsyncGenerator<Stored> {
    let next = start;
    const query = { runId: this.id, startIndex: BigInt(start) };
    for await (const page of pages((pageToken) => this.#connection.exchange.listSubmissions({ ...query, pageToken }))) {
      for (const stored of page.submissions.map(toStored)) {
        next = stored.result.index + 1;
        yield stored;
      }
    }
    for await (const entry of follow ? this.watch({ start: next, omitText: true }) : []) {
      for await (const stored of entry.index >= next ? this.submissions({ start: next }) : []) {
        next = stored.result.index + 1;
        yield stored;
      }
    }
  }

  /** Yields each accepted observation, in order, even one that a later entry supersedes. */
  async *observations({ follow = false } = {}): AsyncGenerator<Observation> {
    for await (const { observation } of this.submissions({ follow })) {
      if (observation) {
        yield observation;
      }
    }
  }

  /** Yields a task for each slot that is open now, which is all that resuming a run needs. */
  async *pending(): AsyncGenerator<Task> {
    const { scoring } = this.#connection;
    const open = new Map<string | undefined, OpenSlot[]>();
    for await (const page of pages((pageToken) => scoring.listOpenSlots({ runId: this.id, pageToken }))) {
      for (const vacancy of page.slots) {
        const others = open.get(vacancy.slot?.trialId) ?? [];
        others.push(vacancy);
        open.set(vacancy.slot?.trialId, others);
      }
    }
    if (open.size === 0) {
      return;
    }
    const suite = (await this.info()).declaration?.suite;
    for await (const page of pages((pageToken) => scoring.listTrials({ suite, pageToken }))) {
      for (const trial of page.trials) {
        yield* open.get(trial.trialId)?.map((v) => new Task(trial, present(v.slot).repetition, v.attempts)) ?? [];
      }
    }
  }

  /** Closes the run for good, and returns its last signed checkpoint. */
  async seal({ abandonOpenSlots = false } = {}): Promise<string> {
    return (await this.#connection.ledger.sealRun({ runId: this.id, abandonOpenSlots })).checkpoint;
  }

  /** Returns the report on the first `size` entries, or on all of them. */
  async report({ size = 0 } = {}): Promise<Report> {
    const { scoring } = this.#connection;
    const request = { runId: this.id, size: BigInt(size) };
    const whole = create(ReportSchema);
    for await (const { report } of pages((pageToken) => scoring.getReport({ ...request, pageToken }))) {
      merge(ReportSchema, whole, present(report));
    }
    return new Report(whole);
  }

  /** Writes the run as a bundle, which also holds its suite. It never replaces a file. */
  export(path: string, options: ExportOptions = {}): Promise<void> {
    return exportRun(this.#connection, this.id, path, options);
  }

  /** Lets a principal read the run. */
  async share(principal: string): Promise<void> {
    const grant = { principal, access: Access.READ };
    await this.#connection.ledger.share({ resource: { kind: { case: "runId", value: this.id } }, grant });
  }

  async unshare(principal: string): Promise<void> {
    await this.#connection.ledger.unshare({ resource: { kind: { case: "runId", value: this.id } }, principal });
  }

  /** Yields the entries from `start` on, as they are stored. It does not verify them. */
  async *entries({ start = 0 } = {}): AsyncGenerator<LogEntry> {
    const query = { runId: this.id, startIndex: BigInt(start) };
    for await (const page of pages((pageToken) => this.#connection.ledger.listEntries({ ...query, pageToken }))) {
      yield* page.entries;
    }
  }

  /** Is `entries` that goes on until the run is sealed, and resumes a broken stream. */
  async *watch({ start = 0, omitText = false } = {}): AsyncGenerator<LogEntry> {
    let startIndex = BigInt(start);
    for (let tries = 1; ; tries++) {
      // Connect leaves a stream open when its reader walks away.
      const left = new AbortController();
      let answered = false;
      try {
        const request = { runId: this.id, startIndex, omitText, heartbeatSeconds: 15 };
        for await (const { entries } of this.#connection.ledger.watchEntries(request, { signal: left.signal })) {
          answered = true;
          tries = 1;
          for (const entry of entries) {
            if (entry.index !== startIndex) {
              throw new VerificationError(`the server sent entry ${entry.index} in place of ${startIndex}`);
            }
            startIndex++;
            yield entry;
          }
        }
        return;
      } catch (error) {
        await this.#connection.wait(error, tries, answered);
      } finally {
        left.abort();
      }
    }
  }

  /**
   * Returns the latest checkpoint, having checked its signature, its origin and that it extends `earlier`.
   * Get the keys from the server's operator: those in its capabilities show only that it agrees with itself.
   */
  async checkpoint(keys: string | readonly string[], earlier?: string): Promise<Checkpoint> {
    const { ledger } = this.#connection;
    const head = openCheckpoint((await ledger.getCheckpoint({ runId: this.id })).checkpoint, keys);
    if (!head.origin.endsWith(`/${this.id}`)) {
      throw new VerificationError(`the checkpoint is of another run, ${JSON.stringify(head.origin)}`);
    }
    if (earlier !== undefined) {
      const old = openCheckpoint(earlier, keys);
      const sizes = { runId: this.id, oldSize: BigInt(old.size), newSize: BigInt(head.size) };
      const proof = old.size > 0 && old.size < head.size ? (await ledger.getConsistencyProof(sizes)).hashes : [];
      checkConsistency(old, head, proof);
    }
    return head;
  }

  /** Is `checkpoint` that also checks every entry and text that the checkpoint covers. */
  async verify(keys: string | readonly string[], earlier?: string): Promise<Checkpoint> {
    const head = await this.checkpoint(keys, earlier);
    await checkHistory(head, this.entries());
    return head;
  }
}

export function present<T>(member: T | undefined): T {
  if (member === undefined) {
    throw new EvidexError("the server's response lacks a member that the protocol requires");
  }
  return member;
}
