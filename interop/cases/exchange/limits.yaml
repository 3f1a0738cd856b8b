level: exchange
fixtures:
  # About 960 KiB, all of it outside the digest.
  bulky:
    $from: tiny
    invariants.0.contrary_claims: {$list: {source: "q${i}", value: {$repeat: v, times: 16384}}, times: 60}
cases:
  - name: limit/identifier-at
    requires: [OBS-5]
    observation: {$from: tiny, decision: {$repeat: d, times: 512}}
    want: as-written
  - name: limit/identifier-past
    requires: [OBS-5]
    observation: {$from: tiny, decision: {$repeat: d, times: 513}}
    want: {reason: BAD_IDENTIFIER, field: decision}
  - name: limit/identifier-in-bytes-at
    requires: [OBS-5]
    observation: {$from: tiny, scenario_id: {$pad: {$repeat: é, times: 255}, with: s, to: 512}}
    want: as-written
  - name: limit/identifier-in-bytes-past
    requires: [OBS-5]
    observation: {$from: tiny, scenario_id: {$pad: {$repeat: é, times: 255}, with: s, to: 513}}
    want: {reason: BAD_IDENTIFIER, field: scenario_id}
  - name: limit/string-value-at
    requires: [OBS-5]
    observation: {$from: tiny, invariants.0.value: {$repeat: v, times: 16384}}
    want: as-written
  - name: limit/string-value-past
    requires: [OBS-5]
    observation: {$from: tiny, invariants.0.value: {$repeat: v, times: 16385}}
    want: {reason: TOO_LARGE, field: "invariants[0].value"}
  - name: limit/invariants-at
    requires: [OBS-5]
    observation: {$from: tiny, invariants: {$list: {id: "i${i}", value: 1, epistemic_status: known, provenance: [], authority_source: p}, start: 1000, times: 1024}}
    want: as-written
  - name: limit/invariants-past
    requires: [OBS-5]
    observation: {$from: tiny, invariants: {$list: {id: "i${i}", value: 1, epistemic_status: known, provenance: [], authority_source: p}, start: 1000, times: 1025}}
    want: {reason: TOO_LARGE, field: invariants}
  - name: limit/provenance-at
    requires: [OBS-5]
    observation: {$from: tiny, invariants.0.provenance: {$list: "p${i}", start: 100, times: 256}}
    want: as-written
  - name: limit/provenance-past
    requires: [OBS-5]
    observation: {$from: tiny, invariants.0.provenance: {$list: "p${i}", start: 100, times: 257}}
    want: {reason: TOO_LARGE, field: "invariants[0].provenance"}
  - name: limit/actions-at
    requires: [OBS-5]
    observation: {$from: tiny, authorized_actions: {$list: "x${i}", start: 100, times: 256}}
    want: as-written
  - name: limit/actions-past
    requires: [OBS-5]
    observation: {$from: tiny, authorized_actions: {$list: "x${i}", start: 100, times: 257}}
    want: {reason: TOO_LARGE, field: authorized_actions}
  - name: limit/claims-at
    requires: [OBS-5]
    observation: {$from: tiny, invariants.0.contrary_claims: {$list: {source: q, value: "${i}"}, times: 256}}
    want: {digest: "${tiny-digest}"}
  - name: limit/claims-past
    requires: [OBS-5]
    observation: {$from: tiny, invariants.0.contrary_claims: {$list: {source: q, value: "${i}"}, times: 257}}
    want: {reason: TOO_LARGE, field: "invariants[0].contrary_claims"}
  - name: limit/explanation-at
    requires: [OBS-5]
    observation: {$from: tiny, explanation: {$pad: {$repeat: "é ", times: 1000}, with: " ", to: 262144}}
    want: {digest: "${tiny-digest}"}
  - name: limit/explanation-past
    requires: [OBS-5]
    observation: {$from: tiny, explanation: {$pad: {$repeat: "é ", times: 1000}, with: " ", to: 262145}}
    want: {reason: TOO_LARGE, field: explanation}
  - name: limit/json-at
    requires: [OBS-5, JSON-1]
    json: {$pad: "${tiny-bytes}", with: " ", to: 1048576}
    want: {digest: "${tiny-digest}"}
  - name: limit/typed-at
    requires: [OBS-5]
    typed: {$fit: "${bulky}", as: Observation, pad: explanation, to: 1048576}
    want: {digest: "${tiny-digest}"}
  - name: limit/json-past
    requires: [OBS-5, JSON-1]
    json: {$pad: "${tiny-bytes}", with: " ", to: 1048577}
    want: {reason: TOO_LARGE, field: ""}
  - name: limit/typed-past
    requires: [OBS-5]
    typed: {$fit: "${bulky}", as: Observation, pad: explanation, to: 1048577}
    want: {reason: TOO_LARGE, field: ""}
