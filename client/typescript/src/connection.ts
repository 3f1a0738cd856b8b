import { BlockList, isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectionOptions } from "node:tls";
import { createClient, type Interceptor, type Client as Stub, type Transport } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { CallError, typed } from "./errors.js";
import { ExchangeService, type Limits } from "./gen/evidex/v1/exchange_pb.js";
import { LedgerService } from "./gen/evidex/v1/ledger_pb.js";
import { ScoringService } from "./gen/evidex/v1/scoring_pb.js";
import "./text.js";

export interface ClientOptions {
  /** The bearer token sent with every call. The default is $EVIDEX_TOKEN. */
  token?: string;
  /** Node's TLS options, such as `ca`, `cert` and `key`. The default is TLS for any address but loopback. */
  tls?: boolean | ConnectionOptions;
  /** Bounds each try of a unary call. The default is one minute. */
  timeoutMs?: number;
  /** The most times that one call is tried. The default is 6. */
  maxTries?: number;
  /** The wait before the second try, which then doubles up to 10 s. The default is 100. */
  backoffMs?: number;
}

const maxBackoffMs = 10_000;
// Pages stay under gRPC's usual 4 MiB, but the results of a batch that is all rejected may not.
const maxResponseBytes = 256 << 20;
const passing = ["UNAVAILABLE", "ABORTED", "DEADLINE_EXCEEDED"];

/** Adds the token, deadlines, typed errors and the protocol's retry table to Connect's gRPC transport. */
export class Connection {
  readonly transport: Transport;
  readonly exchange: Stub<typeof ExchangeService>;
  readonly ledger: Stub<typeof LedgerService>;
  readonly scoring: Stub<typeof ScoringService>;
  readonly #options: ClientOptions;
  readonly #session: Http2SessionManager;
  readonly #closed = new AbortController();
  #limits: Limits | undefined;

  constructor(address: string, options: ClientOptions) {
    const parts = /^(?:\[(.+)\]|([^:/@\s]+)):\d+$/.exec(address);
    if (!parts) {
      throw new TypeError(`${JSON.stringify(address)} is not a server's address; write host:port`);
    }
    const token = (options.token ?? process.env.EVIDEX_TOKEN ?? "").trim();
    if (!/^[!-~]*$/.test(token)) {
      throw new TypeError("the token holds a space or a character outside ASCII; give the token alone");
    }
    const authorize: Interceptor = (next) => (request) => {
      request.header.set("authorization", `Bearer ${token}`);
      return next(request);
    };
    const tls = options.tls ?? !isLoopback(parts[1] ?? parts[2] ?? "");
    const baseUrl = `${tls ? "https" : "http"}://${address}`;
    this.#options = options;
    // A call would otherwise wait for good on a peer that has vanished.
    const keepalive = { pingIntervalMs: 30_000, pingTimeoutMs: 20_000 };
    this.#session = new Http2SessionManager(baseUrl, keepalive, typeof tls === "object" ? tls : {});
    const grpc = createGrpcTransport({
      baseUrl,
      sessionManager: this.#session,
      interceptors: token ? [authorize] : [],
      readMaxBytes: maxResponseBytes,
    });
    this.transport = {
      unary: (method, signal, timeoutMs, ...rest) =>
        this.retry(() => grpc.unary(method, signal, timeoutMs ?? options.timeoutMs ?? 60_000, ...rest)),
      stream: grpc.stream,
    };
    this.exchange = createClient(ExchangeService, this.transport);
    this.ledger = createClient(LedgerService, this.transport);
    this.scoring = createClient(ScoringService, this.transport);
  }

  close(): void {
    this.#closed.abort();
    this.#session.abort();
  }

  async limits(): Promise<Limits | undefined> {
    this.#limits ??= (await this.exchange.getCapabilities({})).limits;
    return this.#limits;
  }

  async retry<T>(call: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await call();
      } catch (error) {
        await this.wait(error, tries);
      }
    }
  }

  /**
   * Waits after this many tries, or throws the error if the call may not be repeated. A stream that was
   * `answered` is repeated after INTERNAL too, which is how a proxy's reset is reported.
   */
  async wait(cause: unknown, tries: number, answered = false): Promise<void> {
    const error = typed(cause);
    const { maxTries = 6, backoffMs = 100 } = this.#options;
    const { signal } = this.#closed;
    signal.throwIfAborted();
    if (!(error instanceof CallError) || tries >= maxTries) {
      throw error;
    }
    const throttled = error.code === "RESOURCE_EXHAUSTED" && error.retryAfterMs !== undefined;
    if (!passing.includes(error.code) && !throttled && !(answered && error.code === "INTERNAL")) {
      throw error;
    }
    const delay = Math.min(backoffMs * 2 ** (tries - 1), maxBackoffMs) * (1 - Math.random() / 4);
    await sleep(Math.ceil(Math.max(delay, error.retryAfterMs ?? 0)));
    signal.throwIfAborted();
  }
}

/** Yields each page of a listing, fetching it when it is needed. */
export async function* pages<Page extends { nextPageToken: string }>(
  fetch: (pageToken: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let token = "";
  do {
    const page = await fetch(token);
    yield page;
    token = page.nextPageToken;
  } while (token);
}

function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return host.toLowerCase() === "localhost" || loopback.check(host, isIP(host) === 6 ? "ipv6" : "ipv4");
}
