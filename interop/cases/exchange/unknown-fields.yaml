level: unknown-fields
cases:
  - name: unknown-fields/in-observation
    requires: [OBS-6]
    typed: {$from: tiny, _raw: "${unknown-field}"}
    want: {reason: UNKNOWN_FIELD, field: ""}
  - name: unknown-fields/in-invariant
    requires: [OBS-6]
    typed: {$from: tiny, invariants.0._raw: "${unknown-field}"}
    want: {reason: UNKNOWN_FIELD, field: "invariants[0]"}
  - name: unknown-fields/in-value
    requires: [OBS-6]
    typed: {$from: tiny, invariants.0.value: {bool_value: true, _raw: "${unknown-field}"}}
    want: {reason: UNKNOWN_FIELD, field: "invariants[0].value"}
  - name: unknown-fields/in-claim
    requires: [OBS-6]
    typed: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: 1, _raw: "${unknown-field}"}]}
    want: {reason: UNKNOWN_FIELD, field: "invariants[0].contrary_claims[0]"}
  - name: unknown-fields/before-other-checks
    requires: [OBS-6]
    typed: {$from: tiny, scenario_id: "", _raw: "${unknown-field}"}
    want: {reason: UNKNOWN_FIELD, field: ""}
  - name: unknown-fields/in-submission
    requires: [OBS-6, SUB-1]
    steps:
      - use: open
      - submit: [{key: k, observation: "${tiny}", _raw: "${unknown-field}"}]
        want: [{verdict: REJECTED, rejection: {reason: UNKNOWN_FIELD, field: submission}}]
