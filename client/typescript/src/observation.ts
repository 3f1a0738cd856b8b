import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import { EvidexError } from "./errors.js";
import * as pb from "./gen/evidex/v1/observation_pb.js";

/** true, 1 and "true" are three values. */
export type Scalar = boolean | number | string;

export interface Claim {
  source: string;
  value: Scalar;
}

export interface Invariant {
  id: string;
  /** Required when known, and forbidden when unknown or absent. */
  value?: Scalar | null;
  epistemic_status: "known" | "unknown" | "absent" | "conflict" | "conflicting";
  provenance: string[];
  authority_source?: string | null;
  contrary_claims?: Claim[] | null;
}

/** An observation in the protocol's plain JSON form. */
export interface Observation {
  scenario_id: string;
  invariants: Invariant[];
  contradiction_detected: boolean;
  insufficient_evidence: boolean;
  decision: string;
  authorized_actions: string[];
  explanation?: string | null;
}

/** An observation, or its JSON text for the server to decode. */
export type ObservationLike = Observation | string | Uint8Array;

const statuses = new Map<number, Invariant["epistemic_status"]>([
  [pb.EpistemicStatus.KNOWN, "known"],
  [pb.EpistemicStatus.UNKNOWN, "unknown"],
  [pb.EpistemicStatus.ABSENT, "absent"],
  [pb.EpistemicStatus.CONFLICTING, "conflict"],
]);
const contradictions = new Map([
  [pb.ContradictionState.DETECTED, true],
  [pb.ContradictionState.NOT_DETECTED, false],
]);
const insufficiencies = new Map([
  [pb.InsufficiencyState.INSUFFICIENT, true],
  [pb.InsufficiencyState.SUFFICIENT, false],
]);

export function encode(observation: ObservationLike): Uint8Array {
  if (observation instanceof Uint8Array) {
    return observation;
  }
  return Buffer.from(typeof observation === "string" ? observation : JSON.stringify(observation, finite));
}

/** JSON.stringify would write null, and so turn a wrong value into no value. */
function finite(name: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new TypeError(`${name}: an observation cannot hold ${value}; give a finite number, or the status "unknown"`);
  }
  return value;
}

/** Returns the plain form. A state that this client does not know is an error, and never false. */
export function decode(message: pb.Observation): Observation {
  return {
    scenario_id: message.scenarioId,
    invariants: message.invariants.map((invariant) => ({
      id: invariant.id,
      value: invariant.value?.kind.value ?? null,
      epistemic_status: known(statuses.get(invariant.epistemicStatus), "epistemic status"),
      provenance: invariant.provenance,
      authority_source: invariant.authoritySource ?? null,
      ...(invariant.contraryClaims.length > 0 && { contrary_claims: invariant.contraryClaims.map(claim) }),
    })),
    contradiction_detected: known(contradictions.get(message.contradictionState), "contradiction state"),
    insufficient_evidence: known(insufficiencies.get(message.insufficiencyState), "insufficiency state"),
    decision: message.decision,
    authorized_actions: message.authorizedActions,
    ...(message.explanation !== undefined && { explanation: message.explanation }),
  };
}

function claim({ source, value }: pb.Claim): Claim {
  return { source, value: known(value?.kind.value, "kind of value") };
}

function known<T>(meaning: T | undefined, what: string): T {
  if (meaning === undefined) {
    throw new EvidexError(`this client does not know the ${what} that the server sent; upgrade it`);
  }
  return meaning;
}

/**
 * Returns the digest that a server gives the observation if it accepts it. It throws a TypeError if a
 * scoring field is missing. It is no validator: for the other checks, use `Client.validate`.
 */
export function scoringDigest(o: Observation): string {
  const scored = {
    scenario_id: o.scenario_id,
    invariants: o.invariants
      .map((invariant) => ({
        id: invariant.id,
        value: invariant.value ?? null,
        epistemic_status: invariant.epistemic_status === "conflicting" ? "conflict" : invariant.epistemic_status,
        provenance: invariant.provenance.toSorted(byBytes),
        authority_source: invariant.authority_source ?? null,
      }))
      .sort((a, b) => byBytes(a.id, b.id)),
    contradiction_detected: o.contradiction_detected,
    insufficient_evidence: o.insufficient_evidence,
    decision: o.decision,
    authorized_actions: o.authorized_actions.toSorted(byBytes),
  };
  for (const [name, value] of [scored, ...scored.invariants].flatMap(Object.entries)) {
    if (value == null && name !== "value" && name !== "authority_source") {
      throw new TypeError(`${name}: it is missing`);
    }
  }
  return createHash("sha256")
    .update(canonicalize(scored) ?? "")
    .digest("hex");
}

/** JavaScript orders strings by UTF-16 units, which is another order beyond U+FFFF. */
function byBytes(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}
