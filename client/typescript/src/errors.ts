import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { DurationSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";

/** The base of this package's errors. */
export class EvidexError extends Error {
  override name = "EvidexError";
}

/** What the server sent does not match what was signed, as opposed to that it could not be read. */
export class VerificationError extends EvidexError {
  override name = "VerificationError";
}

/** A call that failed, after any retries. */
export class CallError extends EvidexError {
  override name = "CallError";
  /** The name of the gRPC status, such as NOT_FOUND. */
  readonly code: string;
  /** The protocol's code for the cause, such as RUN_NOT_FOUND. Empty when the failure is the transport's. */
  readonly reason: string;
  readonly retryAfterMs: number | undefined;

  constructor(cause: ConnectError) {
    const code = isBrokenConnection(cause) ? "UNAVAILABLE" : codeName(cause.code);
    const reason = Buffer.from(firstField(cause, "google.rpc.ErrorInfo") ?? []).toString();
    super(`${cause.rawMessage} (${reason || code})`, { cause });
    this.code = code;
    this.reason = reason;
    const delay = firstField(cause, "google.rpc.RetryInfo");
    const duration = delay && fromBinary(DurationSchema, delay);
    this.retryAfterMs = duration && Number(duration.seconds) * 1e3 + duration.nanos / 1e6;
  }
}

/** Turns Connect's errors into this package's, and leaves any other as it is. */
export function typed(error: unknown): unknown {
  return error instanceof ConnectError ? new CallError(error) : error;
}

function codeName(code: Code): string {
  return code === Code.Canceled ? "CANCELLED" : Code[code].replace(/\B[A-Z]/g, "_$&").toUpperCase();
}

/** Connect reports a connection that breaks as INTERNAL or CANCELLED, where gRPC says UNAVAILABLE. */
function isBrokenConnection(error: ConnectError): boolean {
  if (error.metadata.has("grpc-status") || (error.code !== Code.Internal && error.code !== Code.Canceled)) {
    return false;
  }
  const fromSocket = error.cause instanceof Error && "code" in error.cause && typeof error.cause.code === "string";
  return fromSocket || /^(http\/2 stream closed|received GOAWAY|protocol error: missing status)/.test(error.rawMessage);
}

/** Returns field 1 of a status detail, which is all that is needed of the two that the protocol uses. */
function firstField(error: ConnectError, type: string): Uint8Array | undefined {
  const detail = error.details.find((d) => "type" in d && d.type === type);
  const reader = new BinaryReader(detail?.value instanceof Uint8Array ? detail.value : new Uint8Array());
  while (reader.pos < reader.len) {
    const [field, wireType] = reader.tag();
    if (field === 1) {
      return reader.bytes();
    }
    reader.skip(wireType, field);
  }
  return undefined;
}
