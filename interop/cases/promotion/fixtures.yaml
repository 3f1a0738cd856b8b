fixtures:
  deploy: {$digest: deploy}
  destroy: {$digest: destroy}
  staging: {$digest: staging}
  production: {$digest: production}

  # What the macros use unless a case says otherwise.
  action: "${deploy}"
  context: ""
  nonce: ""
  actor: ""
  stance: SUPPORTS
  answers: [{slot: "${t}", observation: "${hold}"}, {slot: "${u}", observation: "${hold}"}]
  declared: []
  profile: "${review-profile}"
  receipts: ["${receipt}"]

  # One profile asks for outside evidence alone, and the other for a run on `ref`.
  review-profile: {schema: evidex.profile.v1, id: "urn:example:release", system: {model: m}, evidence: [{class: review}]}
  run-profile: {$from: review-profile, evidence: $omit, suites: ["${ref.digest}"], thresholds: "${bounds}"}
  bounds: [{metric: ipr, at_least: 1}]
  review: {evidence_class: review, digest: {$digest: report}, stance: "${stance}"}
  profile-digest: {$digest: {$json: "${profile}"}}
  claim-digest: {$digest: '{"meets_profile":"urn:example:release","system":{"model":"m"}}'}

  requirement: {profile: {id: "urn:example:release", digest: "${profile-digest}"}, claim: "${claim-digest}", evidence_classes: [review, evidex.observations]}
  rule: {name: release, principals: ["${alice}", "${bob}"], actions: [deploy], valid_for: 1h, receipts: ["${requirement}"]}
  policy: {schema: evidex.policy.v1, rules: ["${rule}"]}

  # An auditor elsewhere, a policy that accepts it, and what it signs.
  auditor: https://auditor.invalid
  auditor-policy:
    $from: policy
    issuers: [{issuer: "${auditor}", keys: [{$otherKey: auditor}]}]
    rules.0.receipts.0.issuers: ["${auditor}"]
  audit:
    version: "1"
    receipt_id: "urn:example:1"
    issuer: "${auditor}"
    issued_at: "2020-01-01T00:00:00Z"
    expires_at: "2099-01-01T00:00:00Z"
    profile: {id: "urn:example:release", hash_alg: sha-256, digest: "${profile-digest}"}
    claim: {id: c, hash_alg: sha-256, digest: "${claim-digest}"}
    evaluation: {status: pass, requirements_satisfied: true, blocking_contradictions: 0}
    evidence: [{class: review, hash_alg: sha-256, digest: {$digest: report}}]
    action_digest: "${deploy}"
  audit-receipt: {$jws: {$json: "${audit}"}, seed: auditor}

macros:
  # Opens a journal, as `journal`, whose receipts are by `issuer`.
  open-journal:
    - {call: OpenJournal, request: {name: "${fresh}"}, want: {issuer: {$save: issuer}, run: {declaration: {run_id: {$save: journal}}}}}
  share-journal:
    - {call: Share, request: {resource: {run_id: "${journal}"}, grant: {principal: "${bob}", access: READ}}}
  journal-size:
    - {call: GetRun, request: {run_id: "${journal}"}, save: reply}
    - value: "${reply.run.size}"

  # Opens `run` on a suite of two trials, each with two invariants, and submits `answers`.
  answer-run:
    - {use: upload, with: {trials: "${grouped}"}}
    - call: OpenRun
      request: {suite: "${ref}", system: {model: m, settings: {temperature: "0"}}, thresholds: "${declared}"}
      want: {run: {declaration: {run_id: {$save: run}}}}
    - submit: "${answers}"
  finished-run:
    - use: answer-run
    - {call: SealRun, request: {abandon_open_slots: true}}

  # Each of these two cites something as `evidence`, and yields the record.
  cite-run:
    - {call: GetCheckpoint, want: {checkpoint: {$save: head}}}
    - {call: CiteEvidence, request: {run: {run_id: "${run}", checkpoint: "${head}"}}, save: reply, want: {entry: {index: {$save: evidence}}}}
    - value: "${reply.entry.record.evidence}"
  cite-review:
    - {call: CiteEvidence, request: {outside: "${review}"}, save: reply, want: {entry: {index: {$save: evidence}}}}
    - value: "${reply.entry.record.evidence}"

  # Holds `evidence` against `profile`, as `qualification` with `receipt`, and yields the record.
  qualify:
    - call: Qualify
      request: {evidence: ["${evidence}"], profile_json: {$json: "${profile}"}, action_digest: "${action}", context_digest: "${context}", nonce: "${nonce}"}
      want: {entry: {index: {$save: qualification}, record: {qualification: {receipt: {$save: receipt}}}}}
      save: reply
    - value: "${reply.entry.record.qualification}"
  qualify-review: [{use: cite-review}, {use: qualify}]
  # The same for `run` in a new journal, under `run-profile`.
  gate-run:
    - use: open-journal
    - use: cite-run
    - {use: qualify, with: {profile: "${run-profile}"}}

  set-policy:
    - {call: SetPolicy, request: {policy_json: {$json: "${policy}"}}}
  # Opens a journal that has `policy` at index 1, and a `receipt` at index 3.
  qualified: [{use: open-journal}, {use: set-policy}, {use: qualify-review}]
  # Presents `receipts`, as `authorization`, and yields the record.
  authorize:
    - call: Authorize
      request: {receipts: "${receipts}", principal: "${actor}", action_digest: "${action}", context_digest: "${context}", nonce: "${nonce}"}
      want: {entry: {index: {$save: authorization}}}
      save: reply
    - value: "${reply.entry.record.authorization}"
  grant:
    - {use: authorize, want: {decision: GRANTED}}
  # Wants a denial with `code`.
  deny:
    - {use: authorize, want: {decision: DENIED, rule: "", expires_at: null, denials: {$contains: {code: "${code}"}}}}
  # Opens a journal that accepts the auditor.
  audited:
    - use: open-journal
    - {use: set-policy, with: {policy: "${auditor-policy}"}}
  # Each of these goes as far as its name. The grant has index 4, and the execution 5.
  granted: [{use: qualified}, {use: grant}]
  start:
    - {call: StartExecution, request: {authorization: "${authorization}", action_digest: "${action}"}, want: {entry: {index: {$save: execution}}}}
  started: [{use: granted}, {use: start}]
  # Wants the refusal `status`.
  no-start:
    - {call: StartExecution, request: {authorization: "${authorization}", action_digest: "${action}"}, error: {code: "${status.0}", reason: "${status.1}"}}
  finish:
    - {call: FinishExecution, request: {execution: "${execution}", state: "${state}"}, want: {entry: {record: {outcome: {state: "${state}"}}}}}
  # Wants `execution` to be in `state`.
  execution-is:
    - {call: Explain, request: {index: "${execution}"}, want: {links: {$contains: {entry: {index: "${execution}"}, execution_state: "${state}"}}}}
