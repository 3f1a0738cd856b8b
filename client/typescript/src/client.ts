import { createHash, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { createClient, type Transport } from "@connectrpc/connect";
import { importRun } from "./bundle.js";
import { type ClientOptions, Connection, pages } from "./connection.js";
import { EvidexError, VerificationError } from "./errors.js";
import type { GetCapabilitiesResponse } from "./gen/evidex/v1/exchange_pb.js";
import type { GradedPlanSchema } from "./gen/evidex/v1/graded_pb.js";
import { Access } from "./gen/evidex/v1/ledger_pb.js";
import { PromotionService } from "./gen/evidex/v1/promotion_pb.js";
import * as pb from "./gen/evidex/v1/run_pb.js";
import type { SuiteInfo } from "./gen/evidex/v1/scoring_pb.js";
import type { Trial } from "./gen/evidex/v1/trial_pb.js";
import { type Document, Journal } from "./journal.js";
import { encode, type ObservationLike } from "./observation.js";
import { type Result, toDoubt, toRejection } from "./result.js";
import { present, Run } from "./run.js";

/** A suite's digest, with its owner if several have shared it. */
export type Suite = string | { digest: string; owner: string };

export interface RunOptions {
  model?: string;
  version?: string;
  settings?: Record<string, string | number | boolean>;
  suite?: Suite;
  repetitions?: number;
  thresholds?: MessageInitShape<typeof pb.ThresholdSchema>[];
  /** Makes it a graded run, of a lab's own results. `epochs` defaults to 1. */
  plan?: MessageInitShape<typeof GradedPlanSchema>;
  /** The same options with the same id give the same run, to resume. The default is random. */
  requestId?: string;
}

const chunkBytes = 1 << 20;

/** A connection to a server, made at the first call. It does not keep the process alive while idle. */
export class Client {
  readonly #connection: Connection;

  constructor(address = "localhost:7341", options: ClientOptions = {}) {
    this.#connection = new Connection(address, options);
  }

  /** For Connect's `createClient`, to reach a method that is not wrapped here. Unary calls are retried. */
  get transport(): Transport {
    return this.#connection.transport;
  }

  close(): void {
    this.#connection.close();
  }

  /** Says what the server implements, and who it takes the caller to be. */
  capabilities(): Promise<GetCapabilitiesResponse> {
    return this.#connection.exchange.getCapabilities({});
  }

  /** Has the server judge an observation without storing it and, if asked, give its doubts. */
  async validate(observation: ObservationLike, { doubts = false } = {}): Promise<Result> {
    const content = { case: "observationJson", value: encode(observation) } as const;
    const { results } = await this.#connection.exchange.validate({ items: [{ content }], wantDoubts: doubts });
    const [verdict, unstored] = [results[0]?.verdict, { index: 0, duplicate: false }];
    if (verdict?.case === "scoringDigest") {
      const asked = doubts && { doubts: results[0]?.doubts.map(toDoubt) ?? [] };
      return { verdict: "accepted", ...unstored, scoringDigest: verdict.value, ...asked };
    }
    return verdict?.value
      ? { verdict: "rejected", ...unstored, rejection: toRejection(verdict.value) }
      : { verdict: "unknown", ...unstored };
  }

  async openRun(options: RunOptions = {}): Promise<Run> {
    const { model, version, suite, repetitions, thresholds, plan, requestId = randomUUID() } = options;
    const settings = Object.fromEntries(Object.entries(options.settings ?? {}).map(([k, v]) => [k, String(v)]));
    const { run } = await this.#connection.exchange.openRun({
      requestId,
      system: { model, version, settings },
      suite: suite === undefined ? undefined : ref(suite),
      repetitions,
      thresholds,
      ...(plan && { kind: pb.RunKind.GRADED, gradedPlan: { epochs: 1, ...plan } }),
    });
    if (!run?.declaration) {
      throw new EvidexError("the server sent no run");
    }
    return this.run(run.declaration.runId);
  }

  /** Returns a handle on a run that exists. It makes no call. */
  run(id: string): Run {
    return new Run(this.#connection, id);
  }

  /** Returns the caller's journal of that name, and opens it if need be. `profile` is its guards' default. */
  async openJournal(name = "default", options: { profile?: Document } = {}): Promise<Journal> {
    const { run } = await createClient(PromotionService, this.transport).openJournal({ name });
    return this.journal(present(run?.declaration).runId, options);
  }

  /** Returns a handle on a journal that exists, such as one that is shared or imported. It makes no call. */
  journal(id: string, { profile }: { profile?: Document } = {}): Journal {
    return new Journal(this.#connection, id, profile);
  }

  /** Stores a read-only copy of a bundle's run or journal. Its `info().imported` says whether the signer is trusted. */
  async importBundle(path: string | URL): Promise<Run> {
    const { run } = await importRun(this.#connection, path);
    return this.run(present(run?.declaration).runId);
  }

  /** Yields the runs that the caller can see, oldest first. */
  async *runs(): AsyncGenerator<pb.Run> {
    for await (const page of pages((pageToken) => this.#connection.exchange.listRuns({ pageToken }))) {
      yield* page.runs;
    }
  }

  /** Stores a suite's file, or its content, as the caller's. Storing it again changes nothing. */
  async uploadSuite(suite: string | URL | Uint8Array): Promise<pb.SuiteRef> {
    const saved = suite instanceof Uint8Array ? suite : await readFile(suite);
    // An editor or a shell may have saved it with a byte order mark, or in UTF-16.
    const encoding = saved[0] === 0xff ? "utf-16le" : saved[0] === 0xfe ? "utf-16be" : "utf-8";
    const document = Buffer.from(new TextDecoder(encoding, { fatal: true }).decode(saved));
    async function* chunks(): AsyncGenerator<{ chunk: Uint8Array }> {
      for (let start = 0; start < document.length; start += chunkBytes) {
        yield { chunk: document.subarray(start, start + chunkBytes) };
      }
    }
    const response = await this.#connection.retry(() => this.#connection.scoring.uploadSuite(chunks()));
    if (!response.suite?.ref) {
      throw new EvidexError("the server sent no suite");
    }
    return response.suite.ref;
  }

  /** Returns a suite's canonical JSON, having checked it against its digest. */
  async downloadSuite(suite: Suite): Promise<Buffer> {
    const document = await this.#connection.retry(async () => {
      const chunks: Uint8Array[] = [];
      for await (const { chunk } of this.#connection.scoring.downloadSuite({ suite: ref(suite) })) {
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    });
    if (createHash("sha256").update(document).digest("hex") !== ref(suite).digest) {
      throw new VerificationError(`the server sent another suite than ${ref(suite).digest}`);
    }
    return document;
  }

  /** Yields the suites that the caller owns or has been granted. */
  async *suites(): AsyncGenerator<SuiteInfo> {
    for await (const page of pages((pageToken) => this.#connection.scoring.listSuites({ pageToken }))) {
      yield* page.suites;
    }
  }

  /** Yields a suite's trials, by id. */
  async *trials(suite: Suite): AsyncGenerator<Trial> {
    const { scoring } = this.#connection;
    for await (const page of pages((pageToken) => scoring.listTrials({ suite: ref(suite), pageToken }))) {
      yield* page.trials;
    }
  }

  /**
   * Lets a principal read a suite or, to keep it held out, only answer it. Such a principal gets 3 runs of one
   * repetition, unless `maxRuns` (0 for no cap) and `repetitions` say otherwise: the totals of enough runs give
   * away every expected answer.
   */
  async shareSuite(
    suite: Suite,
    principal: string,
    options: { answerOnly?: boolean; maxRuns?: number; repetitions?: number } = {},
  ): Promise<void> {
    const { answerOnly = false, maxRuns = answerOnly ? 3 : 0, repetitions = 0 } = options;
    const grant = { principal, access: answerOnly ? Access.ANSWER : Access.READ, maxRuns, repetitions };
    await this.#connection.ledger.share({ resource: { kind: { case: "suite", value: ref(suite) } }, grant });
  }

  async unshareSuite(suite: Suite, principal: string): Promise<void> {
    await this.#connection.ledger.unshare({ resource: { kind: { case: "suite", value: ref(suite) } }, principal });
  }
}

function ref(suite: Suite): { digest: string; owner: string } {
  return typeof suite === "string" ? { digest: suite, owner: "" } : suite;
}
