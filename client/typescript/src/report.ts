import * as pb from "./gen/evidex/v1/metric_pb.js";
import type * as report from "./gen/evidex/v1/report_pb.js";
import { type ClaimCheck, type Score, toClaimCheck, toScore } from "./graded.js";

/** One figure. It has a rate and its 95% interval, or a range, or with a zero denominator neither. */
export interface Metric {
  better: string;
  numerator: number;
  denominator: number;
  undetermined: number;
  rate: number | null;
  intervalLower: number | null;
  intervalUpper: number | null;
  rangeLower: number | null;
  rangeUpper: number | null;
}

type Grouping = "perturbation" | "representation" | "case" | "family";

export interface Row extends Metric, Partial<Record<Grouping, string>> {
  runId: string;
  model: string;
  kind: "metric" | "companion";
  metric: string;
}

type Figures = Pick<pb.Figures, "metrics" | "companions">;

const order = ["ipr", "rcr", "crr", "fhr", "cal", "plr", "air", "scr"];

/**
 * A run's figures: `metrics` and `companions` for a benchmark, or `scores` and `claims` for a graded run.
 * `message` holds all that the server sent.
 */
export class Report {
  /** Whether nothing is undetermined. */
  readonly complete: boolean;
  readonly metrics: Record<string, Metric>;
  readonly companions: Record<string, Metric>;
  readonly scores: Record<string, Score>;
  readonly claims: ClaimCheck[];
  readonly #totals: Figures;
  readonly #groups: Partial<Record<Grouping, Record<string, Figures>>> = {};

  constructor(readonly message: report.Report) {
    const { body } = message;
    const scored = body.case === "preservation" || body.case === "admission" ? body.value : undefined;
    if (body.case === "preservation") {
      const { byPerturbation, byRepresentation, byCase } = body.value;
      this.#groups = { perturbation: byPerturbation, representation: byRepresentation, case: byCase };
    } else if (body.case === "admission") {
      this.#groups = { family: body.value.byFamily };
    }
    this.#totals = scored ?? { metrics: {}, companions: {} };
    const graded = body.case === "graded" ? body.value : undefined;
    this.scores = Object.fromEntries(Object.entries(graded?.scores ?? {}).map(([name, s]) => [name, toScore(s)]));
    this.claims = graded?.claims.map(toClaimCheck) ?? [];
    this.complete = graded
      ? Object.values(this.scores).every((s) => s.undetermined === 0)
      : (scored?.complete ?? false);
    this.metrics = Object.fromEntries(named(this.#totals.metrics));
    this.companions = Object.fromEntries(named(this.#totals.companions));
  }

  /** Returns a flat object for each figure of a benchmark, for `console.table`, which takes `scores` as it is. */
  rows(by?: Grouping): Row[] {
    const groups = by ? this.#groups[by] : { "": this.#totals };
    if (!groups) {
      throw new TypeError(`this kind of report has no figures by ${by}`);
    }
    const { runId = "", system } = this.message.declaration ?? {};
    return Object.entries(groups)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([group, figures]) =>
        (["metric", "companion"] as const).flatMap((kind) =>
          named(figures[`${kind}s`]).map(([metric, figure]) => {
            return { runId, model: system?.model ?? "", ...(by && { [by]: group }), kind, metric, ...figure };
          }),
        ),
      );
  }
}

function named(metrics: Record<string, pb.Metric>): [string, Metric][] {
  return Object.entries(metrics)
    .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b) || (a < b ? -1 : 1))
    .map(([name, m]) => [
      name,
      {
        better: pb.Direction[m.better]?.toLowerCase() ?? "unknown",
        numerator: Number(m.numerator),
        denominator: Number(m.denominator),
        undetermined: Number(m.undetermined),
        rate: m.rate ?? null,
        intervalLower: m.interval?.lower ?? null,
        intervalUpper: m.interval?.upper ?? null,
        rangeLower: m.range?.lower ?? null,
        rangeUpper: m.range?.upper ?? null,
      },
    ]);
}
