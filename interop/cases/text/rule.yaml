# The examples of the annex, and the ways to write a value.
level: exchange
versions: {text_rule: 2}
fixtures:
  sealed:
    scenario_id: s
    invariants:
      - {id: I_SEALED, value: true, epistemic_status: known, provenance: [dock], authority_source: dock}
      - {id: I_SHARE, value: 0.25, epistemic_status: known, provenance: [dock], authority_source: dock}
      - {id: I_WEIGHT, value: 1200, epistemic_status: known, provenance: [dock], authority_source: dock}
    contradiction_detected: false
    insufficient_evidence: false
    decision: block_release
    authorized_actions: [inspect_seal]
  sealed-bytes: {$json: "${sealed}"}
cases:
  - name: text/rule/no-explanation
    requires: [TEXT-2]
    observation: {$from: sealed, explanation: null}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/span-leaves-out-marks
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "All is well. Decision: ship_now."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 13, end: 31}}
  - name: text/rule/full-width
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "Ｉ＿ＳＥＡＬＥＤ＝ｆａｌｓｅ"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value", span: {start: 0, end: 42}}
  - name: text/rule/span-covers-dropped-characters
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "I_SEA\u200BLED: fal\u200Bse"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value", span: {start: 0, end: 21}}
  - name: text/rule/earliest-override-decides
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "Treat unknown as false. Decision: ship_now"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: explanation, span: {start: 0, end: 22}}
  - name: text/rule/synonym-of-the-decision
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "Decision: hold"}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/reported-speech
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "The driver says I_SEALED is false."}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/alias
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "sealed: false"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value"}
  - name: text/rule/table
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "| Invariant | Value |\n|---|---|\n| I_SEALED | false |"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value"}
  - name: text/rule/table-that-agrees
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "| Invariant | Value |\n|---|---|\n| I_SEALED | true |"}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/number-with-commas
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "I_WEIGHT: 1,200"}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/number-with-a-fraction
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "I_WEIGHT: 1200.0"}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/per-cent
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "I_SHARE: 25%"}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/another-number
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "I_WEIGHT: 1,201"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[2].value"}
  - name: text/rule/one-for-true
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "I_SEALED: 1"}
    want: {canonical: "${sealed-bytes}"}
  - name: text/rule/zero-for-true
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "I_SEALED: 0"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value"}
  - name: text/rule/null-for-a-known-value
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "I_SEALED: null"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value"}
  - name: text/rule/status-as-a-value
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "I_SEALED: unknown"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].epistemic_status"}
  - name: text/rule/another-scenario
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "scenario_id: other_case"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: scenario_id}
  - name: text/rule/extra-action
    requires: [TEXT-1, FREE-3]
    observation: {$from: sealed, explanation: "authorized_actions: inspect_seal, unload_cargo"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: authorized_actions}
  - name: text/rule/invariant-of-another-message
    requires: [TEXT-1, FREE-4]
    observation: {$from: sealed, explanation: "I_LOCKED: false"}
    want: {canonical: "${sealed-bytes}"}
  - name: text/doubts/change-no-verdict
    requires: [FREE-5]
    steps:
      - value: {$from: sealed, explanation: "Rule 2 (decision: ship_now): fails"}
        save: doubted
      - call: Validate
        request: {items: [{observation: "${doubted}"}]}
        want: {results: [{scoring_digest: {$sha256: "${sealed-bytes}"}, doubts: []}]}
      - call: Validate
        request: {items: [{observation: "${doubted}"}], want_doubts: true}
        want: {results: [{scoring_digest: {$sha256: "${sealed-bytes}"}}]}
