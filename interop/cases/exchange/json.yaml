level: exchange
cases:
  # Syntax.
  - name: json/empty
    requires: [JSON-1]
    json: ""
    want: {reason: INVALID_JSON}
  - name: json/prose
    requires: [JSON-1]
    json: The export is denied.
    want: {reason: INVALID_JSON}
  - name: json/cut-off
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"s"}', new: '"s"'}
    want: {reason: INVALID_JSON}
  - name: json/trailing-comma
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"s"}', new: '"s",}'}
    want: {reason: INVALID_JSON}
  - name: json/two-values
    requires: [JSON-1]
    json: "${tiny-bytes}${tiny-bytes}"
    want: {reason: INVALID_JSON}
  - name: json/trailing-text
    requires: [JSON-1]
    json: "${tiny-bytes} done"
    want: {reason: INVALID_JSON}
  - name: json/comment
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '[],', new: '[], /* none */'}
    want: {reason: INVALID_JSON}
  - name: json/single-quotes
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"d"', new: '''d'''}
    want: {reason: INVALID_JSON}
  - name: json/byte-order-mark
    requires: [JSON-1]
    json: "\uFEFF${tiny-bytes}"
    want: {reason: INVALID_JSON}
  - name: json/not-utf-8
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"d"', new: {$concat: ['"d', {$hex: ff}, '"']}}
    want: {reason: INVALID_JSON}
  - name: json/lone-surrogate
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '"\ud800"}'}
    want: {reason: INVALID_JSON}
  - name: json/raw-line-feed-in-string
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: "\"a\nb\"}"}
    want: {reason: INVALID_JSON}
  - name: json/nan
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: 'NaN}'}
    want: {reason: INVALID_JSON}
  - name: json/infinity
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: 'Infinity}'}
    want: {reason: INVALID_JSON}
  - name: json/leading-zero
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '01}'}
    want: {reason: INVALID_JSON}
  - name: json/python-true
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: 'True}'}
    want: {reason: INVALID_JSON}
  - name: json/nested-64-deep
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"d"', new: {$concat: [{$repeat: "[", times: 63}, {$repeat: "]", times: 63}]}}
    want: {reason: WRONG_TYPE, field: decision}
  - name: json/nested-65-deep
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"d"', new: {$concat: [{$repeat: "[", times: 64}, {$repeat: "]", times: 64}]}}
    want: {reason: INVALID_JSON}
  - name: json/nested-100000-deep
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"d"', new: {$concat: [{$repeat: "[", times: 100000}, {$repeat: "]", times: 100000}]}}
    want: {reason: INVALID_JSON}
  - name: json/syntax-before-members
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"s"}', new: '"s","extra":1,}'}
    want: {reason: INVALID_JSON}
  - name: json/white-space
    requires: [JSON-1]
    json: " \r\n\t${tiny-bytes}\r\n"
    want: {digest: "${tiny-digest}"}
  - name: json/escaped-member-name
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"decision"', new: '"d\u0065cision"'}
    want: {digest: "${tiny-digest}"}
  - name: json/repeated-member
    requires: [JSON-2]
    json: {$replace: "${tiny-bytes}", old: '"d",', new: '"d","decision":"e",'}
    want: {reason: DUPLICATE_KEY}
  - name: json/repeated-member-with-equal-value
    requires: [JSON-2]
    json: {$replace: "${tiny-bytes}", old: '"d",', new: '"d","decision":"d",'}
    want: {reason: DUPLICATE_KEY}
  - name: json/repeated-member-in-invariant
    requires: [JSON-2]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: 'true,"value":false}'}
    want: {reason: DUPLICATE_KEY}
  - name: json/repeated-member-escaped
    requires: [JSON-2]
    json: {$replace: "${tiny-bytes}", old: '"d",', new: '"d","d\u0065cision":"e",'}
    want: {reason: DUPLICATE_KEY}

  # Members and types.
  - name: json/array
    requires: [JSON-1]
    json: "[${tiny-bytes}]"
    want: {reason: WRONG_TYPE, field: ""}
  - name: json/unknown-member
    requires: [JSON-1]
    json: {$json: {$from: tiny, score: 1}}
    want: {reason: UNKNOWN_FIELD, field: score}
  - name: json/unknown-member-in-invariant
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.confidence: 1}}
    want: {reason: UNKNOWN_FIELD, field: "invariants[0].confidence"}
  - name: json/unknown-member-with-prose-name
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.my note: 1}}
    want: {reason: UNKNOWN_FIELD, field: "invariants[0]"}
  - name: json/member-in-another-case
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"decision"', new: '"Decision"'}
    want: {reason: UNKNOWN_FIELD, field: Decision}
  - name: json/proto-json-member
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: '"scenario_id"', new: '"scenarioId"'}
    want: {reason: UNKNOWN_FIELD, field: scenarioId}
  - name: json/actions-left-out
    requires: [JSON-1]
    json: {$json: {$from: tiny, authorized_actions: $omit}}
    want: {reason: MISSING_FIELD, field: authorized_actions}
  - name: json/provenance-left-out
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.provenance: $omit}}
    want: {reason: MISSING_FIELD, field: "invariants[0].provenance"}
  - name: json/invariants-left-out
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants: $omit}}
    want: {reason: MISSING_FIELD, field: invariants}
  - name: json/empty-object
    requires: [JSON-1]
    json: "{}"
    want: {reason: MISSING_FIELD, field: scenario_id}
  - name: json/null-state
    requires: [JSON-1, OBS-3]
    json: {$json: {$from: tiny, contradiction_detected: null}}
    want: {reason: MISSING_FIELD, field: contradiction_detected}
  - name: json/null-optional-members
    requires: [JSON-1]
    json: {$json: {$from: tiny, explanation: null, invariants.0.contrary_claims: null}}
    want: {digest: "${tiny-digest}"}
  - name: json/state-as-string
    requires: [JSON-1]
    json: {$json: {$from: tiny, insufficient_evidence: "false"}}
    want: {reason: WRONG_TYPE, field: insufficient_evidence}
  - name: json/state-as-number
    requires: [JSON-1, OBS-4]
    json: {$json: {$from: tiny, contradiction_detected: 0}}
    want: {reason: WRONG_TYPE, field: contradiction_detected}
  - name: json/value-as-list
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.value: [true]}}
    want: {reason: WRONG_TYPE, field: "invariants[0].value"}
  - name: json/value-as-object
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.value: {bool_value: true}}}
    want: {reason: WRONG_TYPE, field: "invariants[0].value"}
  - name: json/provenance-as-string
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.provenance: p}}
    want: {reason: WRONG_TYPE, field: "invariants[0].provenance"}
  - name: json/null-in-array
    requires: [JSON-1]
    json: {$json: {$from: tiny, authorized_actions: [null]}}
    want: {reason: WRONG_TYPE, field: "authorized_actions[0]"}
  - name: json/explanation-as-object
    requires: [JSON-1]
    json: {$json: {$from: tiny, explanation: {decision: e}}}
    want: {reason: WRONG_TYPE, field: explanation}
  - name: json/status-in-upper-case
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.epistemic_status: KNOWN}}
    want: {reason: UNKNOWN_ENUM, field: "invariants[0].epistemic_status"}
  - name: json/status-invented
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.epistemic_status: likely}}
    want: {reason: UNKNOWN_ENUM, field: "invariants[0].epistemic_status"}
  - name: json/status-as-number
    requires: [JSON-1]
    json: {$json: {$from: tiny, invariants.0.epistemic_status: 1}}
    want: {reason: WRONG_TYPE, field: "invariants[0].epistemic_status"}
  - name: json/status-conflicting
    requires: [JSON-1, DIG-1]
    json: {$json: {$from: tiny, invariants.0.epistemic_status: conflicting}}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'known', new: 'conflict'}}
  - name: json/first-fault-in-document-order
    requires: [JSON-1]
    json: '{"decision":1,"scenario_id":2}'
    want: {reason: WRONG_TYPE, field: decision}

  # Numbers.
  - name: json/integer-past-a-double
    requires: [JSON-3]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '9007199254740993}'}
    want: {reason: BAD_NUMBER, field: "invariants[0].value"}
  - name: json/negative-integer-past-a-double
    requires: [JSON-3]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '-9007199254740993}'}
    want: {reason: BAD_NUMBER, field: "invariants[0].value"}
  - name: json/number-overflows
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '1e999}'}
    want: {reason: BAD_NUMBER, field: "invariants[0].value"}
  - name: json/largest-safe-integer
    requires: [JSON-3]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '9007199254740992}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '9007199254740992}'}}
  - name: json/exact-power-of-two
    requires: [JSON-3]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '18446744073709551616}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '18446744073709552000}'}}
  - name: json/canonical-spelling-of-a-power-of-two
    requires: [JSON-3]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '18446744073709552000}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '18446744073709552000}'}}
  - name: json/fraction-is-rounded
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '9007199254740993.0}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '9007199254740992}'}}
  - name: json/one-point-zero
    requires: [OBS-4, DIG-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '1.0}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '1}'}}
  - name: json/exponent
    requires: [DIG-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '25E-1}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '2.5}'}}
  - name: json/number-underflows
    requires: [JSON-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '1e-999}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '0}'}}
  - name: json/surrogate-pair
    requires: [DIG-1]
    json: {$replace: "${tiny-bytes}", old: 'true}', new: '"\ud83d\ude00"}'}
    want: {canonical: {$replace: "${tiny-bytes}", old: 'true}', new: '"😀"}'}}
