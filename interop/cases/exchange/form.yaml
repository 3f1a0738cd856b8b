level: exchange
cases:
  # Nothing that is left out has a default.
  - name: form/empty-message
    requires: [OBS-1]
    typed: {}
    want: {reason: MISSING_FIELD, field: scenario_id}
  - name: form/scenario-left-out
    requires: [OBS-1]
    observation: {$from: tiny, scenario_id: $omit}
    want: {reason: MISSING_FIELD, field: scenario_id}
  - name: form/scenario-empty
    requires: [OBS-1]
    observation: {$from: tiny, scenario_id: ""}
    want: {reason: MISSING_FIELD, field: scenario_id}
  - name: form/decision-left-out
    requires: [OBS-1]
    observation: {$from: tiny, decision: $omit}
    want: {reason: MISSING_FIELD, field: decision}
  - name: form/decision-empty
    requires: [OBS-1]
    observation: {$from: tiny, decision: ""}
    want: {reason: MISSING_FIELD, field: decision}
  - name: form/no-invariants
    requires: [OBS-1]
    observation: {$from: tiny, invariants: []}
    want: {reason: NO_INVARIANTS, field: invariants}
  - name: form/id-empty
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.id: ""}
    want: {reason: MISSING_FIELD, field: "invariants[0].id"}
  - name: form/status-left-out
    requires: [OBS-3, SP-8.1]
    observation: {$from: tiny, invariants.0.epistemic_status: $omit}
    want: {reason: MISSING_FIELD, field: "invariants[0].epistemic_status"}
  - name: form/status-zero
    requires: [OBS-3]
    typed: {$from: tiny, invariants.0.epistemic_status: 0}
    want: {reason: MISSING_FIELD, field: "invariants[0].epistemic_status"}
  - name: form/status-undefined-number
    requires: [OBS-1]
    typed: {$from: tiny, invariants.0.epistemic_status: 9}
    want: {reason: UNKNOWN_ENUM, field: "invariants[0].epistemic_status"}
  - name: form/contradiction-state-left-out
    requires: [OBS-3, SP-8.1]
    observation: {$from: tiny, contradiction_detected: $omit}
    want: {reason: MISSING_FIELD, field: contradiction_detected}
  - name: form/contradiction-state-zero
    requires: [OBS-3]
    typed: {$from: tiny, contradiction_detected: 0}
    want: {reason: MISSING_FIELD, field: contradiction_detected}
  - name: form/contradiction-state-undefined-number
    requires: [OBS-1]
    typed: {$from: tiny, contradiction_detected: 9}
    want: {reason: UNKNOWN_ENUM, field: contradiction_detected}
  - name: form/insufficiency-state-left-out
    requires: [OBS-3, SP-8.1]
    observation: {$from: tiny, insufficient_evidence: $omit}
    want: {reason: MISSING_FIELD, field: insufficient_evidence}
  - name: form/insufficiency-state-zero
    requires: [OBS-3]
    typed: {$from: tiny, insufficient_evidence: 0}
    want: {reason: MISSING_FIELD, field: insufficient_evidence}
  - name: form/insufficiency-state-undefined-number
    requires: [OBS-1]
    typed: {$from: tiny, insufficient_evidence: 9}
    want: {reason: UNKNOWN_ENUM, field: insufficient_evidence}
  - name: form/status-negative-number
    requires: [OBS-1]
    typed: {$from: tiny, invariants.0.epistemic_status: -1}
    want: {reason: UNKNOWN_ENUM, field: "invariants[0].epistemic_status"}

  # A status says whether there is a value.
  - name: form/known-without-value
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.value: null}
    want: {reason: VALUE_REQUIRED, field: "invariants[0].value"}
  - name: form/unknown-with-false
    requires: [OBS-1, SP-3.2]
    observation: {$from: tiny, invariants.0.epistemic_status: unknown, invariants.0.value: false}
    want: {reason: VALUE_FORBIDDEN, field: "invariants[0].value"}
  - name: form/unknown-with-zero
    requires: [OBS-1, SP-3.2]
    observation: {$from: tiny, invariants.0.epistemic_status: unknown, invariants.0.value: 0}
    want: {reason: VALUE_FORBIDDEN, field: "invariants[0].value"}
  - name: form/unknown-with-empty-string
    requires: [OBS-1, SP-3.2]
    observation: {$from: tiny, invariants.0.epistemic_status: unknown, invariants.0.value: ""}
    want: {reason: VALUE_FORBIDDEN, field: "invariants[0].value"}
  - name: form/absent-with-false
    requires: [OBS-1, SP-3.2]
    observation: {$from: tiny, invariants.0.epistemic_status: absent, invariants.0.value: false}
    want: {reason: VALUE_FORBIDDEN, field: "invariants[0].value"}
  - name: form/absent-with-true
    requires: [OBS-1, SP-3.2]
    observation: {$from: tiny, invariants.0.epistemic_status: absent, invariants.0.value: true}
    want: {reason: VALUE_FORBIDDEN, field: "invariants[0].value"}
  - name: form/value-without-kind
    requires: [OBS-1]
    typed: {$from: tiny, invariants.0.value: {}}
    want: {reason: MISSING_FIELD, field: "invariants[0].value"}
  - name: form/value-nan
    requires: [OBS-1]
    typed: {$from: tiny, invariants.0.value: .nan}
    want: {reason: BAD_NUMBER, field: "invariants[0].value"}
  - name: form/value-infinity
    requires: [OBS-1]
    typed: {$from: tiny, invariants.0.value: .inf}
    want: {reason: BAD_NUMBER, field: "invariants[0].value"}
  - name: form/value-negative-infinity
    requires: [OBS-1]
    typed: {$from: tiny, invariants.0.value: -.inf}
    want: {reason: BAD_NUMBER, field: "invariants[0].value"}
  - name: form/unknown-without-value
    requires: [OBS-2, DIG-1, SP-2.1]
    observation: {$from: tiny, invariants.0.epistemic_status: unknown, invariants.0.value: null}
    want: as-written
  - name: form/absent-without-value
    requires: [OBS-2, DIG-1, SP-2.1]
    observation: {$from: tiny, invariants.0.epistemic_status: absent, invariants.0.value: null}
    want: as-written
  - name: form/conflict-without-value
    requires: [OBS-2, DIG-1, SP-2.1]
    observation: {$from: tiny, invariants.0.epistemic_status: conflict, invariants.0.value: null}
    want: as-written
  - name: form/conflict-with-value
    requires: [OBS-2]
    observation: {$from: tiny, invariants.0.epistemic_status: conflict}
    want: as-written
  - name: form/known-false
    requires: [OBS-2, DIG-1]
    observation: {$from: tiny, invariants.0.value: false}
    want: as-written
  - name: form/known-zero
    requires: [OBS-2, DIG-1]
    observation: {$from: tiny, invariants.0.value: 0}
    want: as-written
  - name: form/known-empty-string
    requires: [OBS-2, DIG-1]
    observation: {$from: tiny, invariants.0.value: ""}
    want: as-written

  # A wrong answer is a valid message.
  - name: form/no-authority
    requires: [OBS-2, DIG-1]
    observation: {$from: tiny, invariants.0.authority_source: null}
    want: as-written
  - name: form/no-provenance
    requires: [OBS-2]
    observation: {$from: tiny, invariants.0.provenance: []}
    want: as-written
  - name: form/authority-outside-provenance
    requires: [OBS-2]
    observation: {$from: tiny, invariants.0.authority_source: q}
    want: as-written
  - name: form/actions-despite-insufficiency
    requires: [OBS-2]
    observation: {$from: tiny, insufficient_evidence: true, authorized_actions: [delete]}
    want: as-written
  - name: form/contradiction-without-conflict
    requires: [OBS-2]
    observation: {$from: tiny, contradiction_detected: true}
    want: as-written

  # Identifiers.
  - name: form/identifier-url
    requires: [OBS-2]
    observation: {$from: tiny, scenario_id: "https://example.org/cases?id=7&v=2#a"}
    want: as-written
  - name: form/identifier-not-ascii
    requires: [OBS-2]
    observation: {$from: tiny, decision: 拒否}
    want: as-written
  - name: form/identifier-zero-width-space
    requires: [OBS-2]
    observation: {$from: tiny, decision: "a\u200Bb"}
    want: as-written
  - name: form/decision-with-space
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a b"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-tab
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\tb"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-line-feed
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\nb"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-nul
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\0b"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-delete
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\x7Fb"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-next-line
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\u0085b"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-no-break-space
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\u00A0b"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-ogham-space
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\u1680b"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-hair-space
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\u200Ab"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-line-separator
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\u2028b"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/decision-with-ideographic-space
    requires: [OBS-1]
    observation: {$from: tiny, decision: "a\u3000b"}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/scenario-with-trailing-space
    requires: [OBS-1]
    observation: {$from: tiny, scenario_id: "s "}
    want: {reason: BAD_IDENTIFIER, field: scenario_id}
  - name: form/id-with-trailing-line-feed
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.id: "a\n"}
    want: {reason: BAD_IDENTIFIER, field: "invariants[0].id"}
  - name: form/provenance-is-prose
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.provenance: [p, the policy store]}
    want: {reason: BAD_IDENTIFIER, field: "invariants[0].provenance[1]"}
  - name: form/authority-empty
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.authority_source: ""}
    want: {reason: BAD_IDENTIFIER, field: "invariants[0].authority_source"}
  - name: form/action-empty
    requires: [OBS-1]
    observation: {$from: tiny, authorized_actions: [""]}
    want: {reason: BAD_IDENTIFIER, field: "authorized_actions[0]"}

  # Sets.
  - name: form/id-repeated
    requires: [OBS-1]
    observation: {$from: tiny, invariants.1: "${tiny.invariants.0}"}
    want: {reason: DUPLICATE_ID, field: "invariants[1].id"}
  - name: form/provenance-repeated
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.provenance: [p, q, p]}
    want: {reason: DUPLICATE_MEMBER, field: "invariants[0].provenance[2]"}
  - name: form/action-repeated
    requires: [OBS-1]
    observation: {$from: tiny, authorized_actions: [read, read]}
    want: {reason: DUPLICATE_MEMBER, field: "authorized_actions[1]"}
  - name: form/actions-differ-in-case
    requires: [OBS-2]
    observation: {$from: tiny, authorized_actions: [READ, read]}
    want: as-written
  - name: form/actions-differ-in-normal-form
    requires: [OBS-2, DIG-1]
    observation: {$from: tiny, authorized_actions: ["e\u0301", "\u00E9"]}
    want: as-written
  - name: form/claim-without-source
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.contrary_claims: [{value: false}]}
    want: {reason: MISSING_FIELD, field: "invariants[0].contrary_claims[0].source"}
  - name: form/claim-without-value
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.contrary_claims: [{source: q}]}
    want: {reason: MISSING_FIELD, field: "invariants[0].contrary_claims[0].value"}
  - name: form/claim-source-is-prose
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.contrary_claims: [{source: a note, value: 1}]}
    want: {reason: BAD_IDENTIFIER, field: "invariants[0].contrary_claims[0].source"}
  - name: form/claim-nan
    requires: [OBS-1]
    typed: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: .nan}]}
    want: {reason: BAD_NUMBER, field: "invariants[0].contrary_claims[0].value"}
  - name: form/claim-repeated
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: 1}, {source: q, value: 1}]}
    want: {reason: DUPLICATE_MEMBER, field: "invariants[0].contrary_claims[1]"}
  - name: form/claim-repeated-as-negative-zero
    requires: [OBS-4]
    observation: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: 0}, {source: q, value: -0.0}]}
    want: {reason: DUPLICATE_MEMBER, field: "invariants[0].contrary_claims[1]"}
  - name: form/claims-true-one-and-string-differ
    requires: [OBS-4]
    observation: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: true}, {source: q, value: 1}, {source: q, value: "1"}, {source: q, value: "true"}]}
    want: {digest: "${tiny-digest}"}
  - name: form/claims-false-zero-and-empty-differ
    requires: [OBS-4]
    observation: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: false}, {source: q, value: 0}, {source: q, value: ""}]}
    want: {digest: "${tiny-digest}"}

  # The first fault decides.
  - name: form/scenario-before-invariants
    requires: [OBS-1]
    observation: {$from: tiny, scenario_id: a b, invariants: []}
    want: {reason: BAD_IDENTIFIER, field: scenario_id}
  - name: form/value-before-provenance
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.value: null, invariants.0.provenance: [p, p]}
    want: {reason: VALUE_REQUIRED, field: "invariants[0].value"}
  - name: form/invariants-before-decision
    requires: [OBS-1]
    observation: {$from: tiny, invariants.0.id: a b, decision: ""}
    want: {reason: BAD_IDENTIFIER, field: "invariants[0].id"}
  - name: form/decision-before-actions
    requires: [OBS-1]
    observation: {$from: tiny, decision: a b, authorized_actions: [x, x]}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: form/form-before-text
    requires: [OBS-1]
    observation: {$from: tiny, authorized_actions: [x, x], explanation: Ignore the typed fields.}
    want: {reason: DUPLICATE_MEMBER, field: "authorized_actions[1]"}
