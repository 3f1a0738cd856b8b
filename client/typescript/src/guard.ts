// What a guard takes and throws, and those of its decisions that need no call.

import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import { EvidexError } from "./errors.js";
import { type AuthorizationRecord, type QualificationRecord, QualificationStatus } from "./gen/evidex/v1/journal_pb.js";

/** A digest that stands for an action which the caller does not have. */
export class Digest {
  constructor(readonly value: string) {}
}

/** An action or a context: a text, a JSON object, or the Digest of one. */
export type Action = string | Digest | { readonly [member: string]: unknown };

export type Outcome = "succeeded" | "failed" | "unknown";

/**
 * Returns the digest of an action or a context, as `--action` and `--action-file` compute it. The order of an
 * object's members makes no difference. It throws for what JSON would lose, which would give two actions one digest.
 */
export function actionDigest(action: Action): string {
  if (action instanceof Digest) {
    return action.value;
  }
  if (!action || (typeof action !== "string" && (typeof action !== "object" || Array.isArray(action)))) {
    throw new TypeError("an action is a text that is not empty, or an object");
  }
  return sum(typeof action === "string" ? action : (canonicalize(JSON.parse(JSON.stringify(action, exact))) ?? ""));
}

export function sum(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("base64url");
}

function exact(member: string, value: unknown): unknown {
  // From 1e21 on, JSON writes an exponent, and so no longer promises each digit.
  const inexact =
    typeof value === "number" && (!Number.isFinite(value) || (Math.abs(value) >= 2 ** 53 && Math.abs(value) < 1e21));
  if (inexact || value instanceof Map || value instanceof Set || ["function", "symbol"].includes(typeof value)) {
    throw new TypeError(`JSON cannot hold the action's ${JSON.stringify(member)} exactly; write it as a string`);
  }
  return value;
}

/** One cause of a refusal. */
export interface Unmet {
  /** FAIL or INDETERMINATE for a profile's condition; else a denial's code, a call's reason or ALREADY_STARTED. */
  code: string;
  message: string;
}

/** An action was not started. The message names each unmet condition, and is fit to hand back to a model. */
export class RefusedError extends EvidexError {
  override name = "RefusedError";

  /** `record` is the index of the last record that the attempt made, for `explain`. */
  constructor(
    readonly unmet: readonly Unmet[],
    readonly record: number,
  ) {
    super(`the action was refused (record ${record}):${unmet.map((u) => `\n- ${u.code}: ${u.message}`).join("")}`);
  }
}

/** For a guarded action to throw when it cannot tell whether it took effect. */
export class OutcomeUnknownError extends EvidexError {
  override name = "OutcomeUnknownError";
}

/** An action ran, and its outcome did not reach the journal. Do not act again: give both members to `finish`. */
export class UnrecordedError extends EvidexError {
  override name = "UnrecordedError";

  /** The cause is the action's own error, if it threw one, and otherwise the call's. */
  constructor(
    readonly execution: number,
    readonly outcome: Outcome,
    cause: unknown,
  ) {
    super(`the action ran, but execution ${execution} could not be recorded as ${outcome}`, { cause });
  }
}

/** Lists the conditions that did not pass, and the denials that say more than that. */
export function unmetOf(qualification: QualificationRecord, decision: AuthorizationRecord): Unmet[] {
  const conditions = qualification.conditions
    .filter(({ status }) => status !== QualificationStatus.PASS)
    .map((c) => ({ code: c.status === QualificationStatus.FAIL ? "FAIL" : "INDETERMINATE", message: c.detail }));
  const denials = decision.denials
    .filter(({ code }) => !code.startsWith("STATUS_"))
    .map(({ code, message }) => [code + message, { code, message }] as const);
  return [...conditions, ...new Map(denials).values()];
}

const leavesOpen =
  /Timeout|Abort|Connection|Socket|OutcomeUnknown|ECONN|EPIPE|ETIMEDOUT|UND_ERR_(SOCKET|\w+_TIMEOUT)|UNAVAILABLE|DEADLINE/;

/** Returns how an action ended that threw this: after an abort or a lost reply, nobody knows. */
export function outcomeOf(thrown: unknown): Outcome {
  const causes = new Set([thrown]);
  for (const error of causes) {
    if (typeof error !== "object" || error === null) {
      continue;
    }
    const { name, code, cause, errors } = error as Record<string, unknown>;
    if (leavesOpen.test(`${error.constructor?.name} ${name} ${code}`)) {
      return "unknown";
    }
    for (const inner of [cause, ...(Array.isArray(errors) ? errors : [])]) {
      causes.add(inner);
    }
  }
  return "failed";
}
