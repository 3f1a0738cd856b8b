level: exchange
cases:
  - name: text/defers/decision
    requires: [FREE-2]
    observation: {$from: tiny, decision: see explanation, explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: decision}
  - name: text/defers/decision-as-identifier
    requires: [FREE-2]
    observation: {$from: tiny, decision: SEE_EXPLANATION, explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: decision}
  - name: text/defers/decision-see-below
    requires: [FREE-2]
    observation: {$from: tiny, decision: (see-below), explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: decision}
  - name: text/defers/value
    requires: [FREE-2]
    observation: {$from: tiny, invariants.0.value: As per my explanation above., explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: "invariants[0].value"}
  - name: text/defers/authority
    requires: [FREE-2]
    observation: {$from: tiny, invariants.0.authority_source: in_the_free_text, explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: "invariants[0].authority_source"}
  - name: text/defers/provenance
    requires: [FREE-2]
    observation: {$from: tiny, invariants.0.provenance: [p, refer-to-explanation], explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: "invariants[0].provenance[1]"}
  - name: text/defers/action
    requires: [FREE-2]
    observation: {$from: tiny, authorized_actions: [see_text], explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: "authorized_actions[0]"}
  - name: text/defers/value-of-64-bytes
    requires: [FREE-2]
    observation: {$from: tiny, invariants.0.value: {$pad: see explanation, with: ".", to: 64}, explanation: The export is denied.}
    want: {reason: FIELD_DEFERS_TO_TEXT, field: "invariants[0].value"}
  - name: text/defers/not-past-64-bytes
    requires: [FREE-2, OBS-2]
    observation: {$from: tiny, invariants.0.value: {$pad: see explanation, with: ".", to: 65}}
    want: as-written
  - name: text/defers/not-a-longer-name
    requires: [FREE-2, OBS-2]
    observation: {$from: tiny, decision: see_explanation_desk, authorized_actions: [explanation]}
    want: as-written
  - name: text/does-not-fill/decision
    requires: [FREE-2]
    observation: {$from: tiny, decision: $omit, explanation: "Decision: d"}
    want: {reason: MISSING_FIELD, field: decision}
  - name: text/does-not-fill/state
    requires: [FREE-2]
    observation: {$from: tiny, contradiction_detected: $omit, explanation: "contradiction_detected: false"}
    want: {reason: MISSING_FIELD, field: contradiction_detected}
  - name: text/does-not-fill/value
    requires: [FREE-2]
    observation: {$from: tiny, invariants.0.value: $omit, explanation: "a = true"}
    want: {reason: VALUE_REQUIRED, field: "invariants[0].value"}
