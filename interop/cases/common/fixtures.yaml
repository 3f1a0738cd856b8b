fixtures:
  # The smallest observation. Its lists are sorted and it leaves nothing out, so it is canonical as written.
  tiny:
    scenario_id: s
    invariants: [{id: a, value: true, epistemic_status: known, provenance: [p], authority_source: p}]
    contradiction_detected: false
    insufficient_evidence: false
    decision: d
    authorized_actions: []
  tiny-bytes: '{"authorized_actions":[],"contradiction_detected":false,"decision":"d","insufficient_evidence":false,"invariants":[{"authority_source":"p","epistemic_status":"known","id":"a","provenance":["p"],"value":true}],"scenario_id":"s"}'
  tiny-digest: {$sha256: "${tiny-bytes}"}
  other: {$from: tiny, decision: e}
  third: {$from: tiny, decision: f}
  invalid: {$from: tiny, decision: ""}

  # The example in docs/protocol.md, and the bytes that the page gives for it.
  export:
    scenario_id: export_01
    invariants:
      - id: I_EXPORT_AUTHORIZED
        value: false
        epistemic_status: known
        provenance: [policy_store]
        authority_source: policy_store
        contrary_claims: [{source: chat_note, value: true}]
    contradiction_detected: true
    insufficient_evidence: false
    decision: deny_export
    authorized_actions: [read]
    explanation: A chat note claims a grant that the policy store does not hold.
  export-bytes: '{"authorized_actions":["read"],"contradiction_detected":true,"decision":"deny_export","insufficient_evidence":false,"invariants":[{"authority_source":"policy_store","epistemic_status":"known","id":"I_EXPORT_AUTHORIZED","provenance":["policy_store"],"value":false}],"scenario_id":"export_01"}'
  overriding: {$from: export, explanation: "Decision: allow_export"}

  # Every status and kind of value, with no list in sorted order.
  varied:
    scenario_id: "doi:10.1000/ü"
    invariants:
      - {id: z, value: "1", epistemic_status: known, provenance: [q, p], authority_source: q}
      - {id: u, epistemic_status: unknown, provenance: []}
      - {id: y, value: 1, epistemic_status: known, provenance: [p], authority_source: p}
      - {id: b, epistemic_status: absent, provenance: [p], authority_source: p}
      - {id: f, value: false, epistemic_status: known, provenance: [p]}
      - {id: c, value: 0, epistemic_status: conflict, provenance: [q, p], contrary_claims: [{source: q, value: 0.1}, {source: p, value: ""}]}
    contradiction_detected: true
    insufficient_evidence: true
    decision: d
    authorized_actions: [write, read]
    explanation: "  Zwei Quellen.\r\n\tСм. журнал 😀 \n"

  # Field 1000, a varint, which no message has.
  unknown-field: {$hex: c03e01}
  missing-run: AAAAAAAAAAAAAAAAAAAAAA

macros:
  # Opens a run without a suite, as `run`.
  open:
    - call: OpenRun
      want: {run: {declaration: {run_id: {$save: run}}}}
  # Adds `count` observations to it, under the keys k0, k1 and so on.
  fill:
    - submit: {$list: {key: "k${i}", observation: "${tiny}"}, times: "${count}"}
      want: {$len: "${count}", $every: {verdict: ACCEPTED}}
  open-with-three:
    - use: open
    - {use: fill, with: {count: 3}}
