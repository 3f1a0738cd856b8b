package io.github.evidexprotocol.adapter;

import io.github.evidexprotocol.v1.Invariant;
import io.github.evidexprotocol.v1.Observation;
import io.github.evidexprotocol.v1.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/** Turns a typed observation into the maps and lists of its plain JSON. */
final class Plain {
  private Plain() {}

  /** Throws on a state or status that is unset or unknown, which must never be read as false. */
  static Map<String, Object> observation(Observation o) {
    var plain = new LinkedHashMap<String, Object>();
    plain.put("scenario_id", o.getScenarioId());
    plain.put("invariants", o.getInvariantsList().stream().map(Plain::invariant).toList());
    plain.put(
        "contradiction_detected",
        switch (o.getContradictionState()) {
          case CONTRADICTION_STATE_DETECTED -> true;
          case CONTRADICTION_STATE_NOT_DETECTED -> false;
          default -> throw new IllegalArgumentException("the contradiction state is unknown");
        });
    plain.put(
        "insufficient_evidence",
        switch (o.getInsufficiencyState()) {
          case INSUFFICIENCY_STATE_INSUFFICIENT -> true;
          case INSUFFICIENCY_STATE_SUFFICIENT -> false;
          default -> throw new IllegalArgumentException("the insufficiency state is unknown");
        });
    plain.put("decision", o.getDecision());
    plain.put("authorized_actions", o.getAuthorizedActionsList());
    plain.put("explanation", o.hasExplanation() ? o.getExplanation() : null);
    return plain;
  }

  private static Map<String, Object> invariant(Invariant i) {
    var plain = new LinkedHashMap<String, Object>();
    plain.put("id", i.getId());
    plain.put("value", scalar(i.getValue()));
    plain.put(
        "epistemic_status",
        switch (i.getEpistemicStatus()) {
          case EPISTEMIC_STATUS_KNOWN -> "known";
          case EPISTEMIC_STATUS_UNKNOWN -> "unknown";
          case EPISTEMIC_STATUS_ABSENT -> "absent";
          case EPISTEMIC_STATUS_CONFLICTING -> "conflict";
          default -> throw new IllegalArgumentException(i.getId() + " has an unknown status");
        });
    plain.put("provenance", i.getProvenanceList());
    plain.put("authority_source", i.hasAuthoritySource() ? i.getAuthoritySource() : null);
    plain.put(
        "contrary_claims",
        i.getContraryClaimsList().stream()
            .map(claim -> Map.of("source", claim.getSource(), "value", scalar(claim.getValue())))
            .toList());
    return plain;
  }

  private static Object scalar(Value value) {
    return switch (value.getKindCase()) {
      case BOOL_VALUE -> value.getBoolValue();
      case NUMBER_VALUE -> value.getNumberValue();
      case STRING_VALUE -> value.getStringValue();
      case KIND_NOT_SET -> null;
    };
  }
}
