import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { Doubt as DoubtMessage, StoredSubmission } from "./gen/evidex/v1/exchange_pb.js";
import type * as observation from "./gen/evidex/v1/observation_pb.js";
import * as pb from "./gen/evidex/v1/submission_pb.js";
import { decode, type Observation } from "./observation.js";

export type Verdict = "accepted" | "rejected" | "malformed" | "failed" | "unknown";

/** Why a message was not taken as it stands. */
export interface Rejection {
  /** A stable code, such as TEXT_OVERRIDES_FIELD. */
  reason: string;
  /** The path of the field at fault, such as `invariants[2].value`. Empty for the whole message. */
  field: string;
  message: string;
  /** The offending part of the explanation, as offsets into its UTF-8 bytes. */
  span?: [start: number, end: number];
}

/** A part of an accepted explanation that may still override a field. It is advice, and often wrong. */
export interface Doubt {
  /** The path of that field, or `explanation` if the text may direct its reader. */
  field: string;
  /** Where the text is, as offsets into the explanation's UTF-8 bytes. */
  span: [start: number, end: number];
}

/** The outcome of one submission, or of validating one observation. */
export interface Result {
  verdict: Verdict;
  /** The submission's entry in the run. Zero if it has none. */
  index: number;
  duplicate: boolean;
  scoringDigest?: string;
  /** Why it is rejected or malformed or, of an accepted answer, why its explanation was set aside. */
  rejection?: Rejection;
  /** Set only by `validate` with `doubts`. It is empty on a server without the feature `doubts`. */
  doubts?: Doubt[];
}

/** A submission read back from a run. */
export interface Stored {
  result: Result;
  key?: string;
  slot?: { trialId: string; repetition: number };
  labels: Record<string, string>;
  /** The observation that was sent, or found in the answer. Set only if it was accepted. */
  observation?: Observation;
  answer?: Uint8Array;
  supersedes?: number;
  recordedAt?: Date;
  /** All that the server sent. */
  message: StoredSubmission;
}

const verdicts = new Map<number, Verdict>([
  [pb.Verdict.ACCEPTED, "accepted"],
  [pb.Verdict.REJECTED, "rejected"],
  [pb.Verdict.MALFORMED, "malformed"],
  [pb.Verdict.FAILED, "failed"],
]);

export function toRejection({ reason, field, message, span }: observation.Rejection): Rejection {
  return { reason, field, message, ...(span && { span: [span.start, span.end] }) };
}

export function toDoubt({ field, span }: DoubtMessage): Doubt {
  return { field, span: [span?.start ?? 0, span?.end ?? 0] };
}

export function toResult(message: pb.SubmissionResult | undefined): Result {
  return {
    verdict: verdicts.get(message?.verdict ?? 0) ?? "unknown",
    index: Number(message?.index ?? 0),
    duplicate: message?.duplicate ?? false,
    ...(message?.scoringDigest && { scoringDigest: message.scoringDigest }),
    ...(message?.rejection && { rejection: toRejection(message.rejection) }),
  };
}

export function toStored(message: StoredSubmission): Stored {
  const { target, content, labels = {}, supersedes } = message.submission ?? {};
  const result = toResult(message.result);
  const typed = message.extracted ?? (content?.case === "observation" ? content.value : undefined);
  return {
    result,
    labels,
    ...(target?.case === "key" && { key: target.value }),
    ...(target?.case === "slot" && { slot: { trialId: target.value.trialId, repetition: target.value.repetition } }),
    ...(typed && result.verdict === "accepted" && { observation: decode(typed) }),
    ...(content?.case === "answer" && { answer: content.value.text }),
    ...(supersedes !== undefined && { supersedes: Number(supersedes) }),
    ...(message.recordedAt && { recordedAt: timestampDate(message.recordedAt) }),
    message,
  };
}
