import * as pb from "./gen/evidex/v1/graded_pb.js";
import type { Bounds } from "./gen/evidex/v1/metric_pb.js";

/** How far two graders agree, on the observations that both judged. */
export interface Agreement {
  a: string;
  b: string;
  both: number;
  rate: number;
  /** Cohen's kappa, or null if both always gave one and the same verdict. */
  kappa: number | null;
}

/** The figures of one score of a graded run. Counts are of observations: samples times epochs. */
export interface Score {
  planned: number;
  known: number;
  undetermined: number;
  /** The mean over all that are planned. Null while any is undetermined, and without a scale. */
  mean: number | null;
  meanOfKnown: number | null;
  /** The least and the most that `mean` could be, if the scale has bounds. */
  range: [number, number] | null;
  /** The 95% interval of `meanOfKnown`. */
  interval: [number, number] | null;
  /** The undetermined, by their cause, such as `error` or `missing`. */
  causes: Record<string, number>;
  agreement: Agreement[];
}

/** A figure that the run's source states, held against its samples. */
export interface ClaimCheck {
  score: string;
  name: string;
  stated: number;
  recomputed: number | null;
  status: "matches" | "differs" | "unchecked";
}

export function toScore(m: pb.ScoreFigures): Score {
  return {
    planned: Number(m.planned),
    known: Number(m.known),
    undetermined: Number(m.undetermined),
    mean: m.mean ?? null,
    meanOfKnown: m.meanOfKnown ?? null,
    range: pair(m.range),
    interval: pair(m.interval),
    causes: Object.fromEntries(Object.entries(m.causes).map(([cause, count]) => [cause, Number(count)])),
    agreement: m.agreement.map(({ a, b, both, rate, kappa }) => ({
      a,
      b,
      both: Number(both),
      rate,
      kappa: kappa ?? null,
    })),
  };
}

export function toClaimCheck({ score, name, stated, recomputed, status }: pb.ClaimCheck): ClaimCheck {
  const word =
    status === pb.ClaimStatus.MATCHES ? "matches" : status === pb.ClaimStatus.DIFFERS ? "differs" : "unchecked";
  return { score, name, stated, recomputed: recomputed ?? null, status: word };
}

function pair(bounds: Bounds | undefined): [number, number] | null {
  return bounds ? [bounds.lower, bounds.upper] : null;
}
