/**
 * A client of the evidex protocol, through which AI-evaluation labs exchange evidence.
 * A rejected submission is a result, not an error. A call that fails throws a CallError.
 */

export type { ExportOptions } from "./bundle.js";
export { type Checkpoint, openCheckpoint } from "./checkpoint.js";
export { Client, type RunOptions, type Suite } from "./client.js";
export type { ClientOptions } from "./connection.js";
export { CallError, EvidexError, VerificationError } from "./errors.js";
export type { Agreement, ClaimCheck, Score } from "./graded.js";
export {
  type Action,
  actionDigest,
  Digest,
  type Outcome,
  OutcomeUnknownError,
  RefusedError,
  type Unmet,
  UnrecordedError,
} from "./guard.js";
export { type Citable, type GuardOptions, Journal, type Observed, type Outside } from "./journal.js";
export { type Claim, type Invariant, type Observation, type Scalar, scoringDigest } from "./observation.js";
export { type Metric, Report, type Row } from "./report.js";
export type { Doubt, Rejection, Result, Stored, Verdict } from "./result.js";
export { Run } from "./run.js";
export { type Generation, type Submission, type Submittable, Task } from "./submission.js";
