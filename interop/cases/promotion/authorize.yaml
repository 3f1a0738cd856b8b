level: promotion
fixtures:
  # The auditor's later word, which has itself expired.
  retraction:
    $from: audit
    receipt_id: "urn:example:2"
    supersedes: "urn:example:1"
    expires_at: "2021-01-01T00:00:00Z"
    evaluation: {status: fail, requirements_satisfied: false, blocking_contradictions: 1}
macros:
  # Wants the auditor's receipt of `audit` denied with `code`.
  deny-audit:
    - {use: deny, with: {receipt: "${audit-receipt}"}}
cases:
  - name: policy/ill-formed
    requires: [PRO-22]
    steps:
      - use: open-journal
      - each:
          - {$from: policy, rules.0.receipts: []}
          - {$from: policy, rules.0.actions: []}
          - {$from: policy, rules.0.valid_for: $omit}
          - {$from: policy, rules.0.unless: never}
          - {$from: policy, rules.0.receipts.0.max_age: null}
          - {$from: policy, rules.0.receipts.0.issuers: ["${auditor}"]}
        steps: [{call: SetPolicy, request: {policy_json: {$json: "${item}"}}, error: INVALID_ARGUMENT INVALID_POLICY}]
  - name: policy/none-permits-nothing
    requires: [PRO-22, NC-2.4]
    steps:
      - use: open-journal
      - {use: qualify-review, want: {status: PASS}}
      - {call: Authorize, request: {receipts: "${receipts}", action_digest: "${deploy}"}, error: FAILED_PRECONDITION NO_POLICY}
  - name: policy/set-again-changes-nothing
    requires: [PRO-22]
    steps:
      - use: granted
      - {use: set-policy, want: {entry: {index: 1, record: {policy: {digest: {$digest: {$json: "${policy}"}}}}}}}
      - use: start

  - name: authorize/grant
    requires: [PRO-23]
    steps:
      - use: qualified
      - use: authorize
        want: {decision: GRANTED, principal: "${alice}", action_digest: "${deploy}", policy: 1, rule: release, denials: [], receipts: [{receipt: "${receipt}", relied_on: true, qualification: 3}]}
  - name: authorize/a-principal-that-no-rule-lists
    requires: [PRO-23]
    steps:
      - use: qualified
      - {use: deny, with: {actor: somebody-else, code: NO_RULE}}
  - name: authorize/an-action-that-no-rule-lists
    requires: [PRO-23, NC-2.4]
    steps:
      - {value: "${destroy}", save: action}
      - use: qualified
      - {use: deny, with: {code: NO_RULE}}
  - name: authorize/no-receipt
    requires: [PRO-23]
    steps:
      - use: qualified
      - {use: deny, with: {receipts: [], code: RECEIPT_MISSING}}
  - name: authorize/each-requirement-needs-a-receipt
    requires: [PRO-23]
    steps:
      - use: audited
      - {use: set-policy, with: {policy: {$from: auditor-policy, rules.0.receipts: ["${requirement}", "${auditor-policy.rules.0.receipts.0}"]}}}
      - use: qualify-review
      - {use: authorize, want: {decision: DENIED}}
      - {use: grant, with: {receipts: ["${audit-receipt}", "${receipt}"]}}

  - name: laundering/an-accepted-issuer-elsewhere
    requires: [PRO-24]
    steps:
      - use: audited
      - {use: authorize, with: {receipt: "${audit-receipt}"}, want: {decision: GRANTED, receipts: [{receipt_id: "urn:example:1", qualification: null}]}}
  - name: laundering/a-pass-from-the-askers-own-journal
    requires: [PRO-24]
    steps:
      - {use: qualified, as: bob}
      - use: open-journal
      - use: set-policy
      - use: share-journal
      - {use: authorize, as: bob, want: {decision: DENIED, receipts: [{receipt: "", relied_on: false}]}}
  - name: laundering/a-known-issuer-that-the-rule-does-not-accept
    requires: [PRO-24]
    steps:
      - use: open-journal
      - {use: set-policy, with: {policy: {$from: auditor-policy, rules: ["${rule}"]}}}
      - {use: deny-audit, with: {code: ISSUER_NOT_ACCEPTED_FOR_PROFILE}}
  - name: laundering/a-known-key-speaks-as-the-journal
    requires: [PRO-24]
    steps:
      - use: open-journal
      - {use: set-policy, with: {policy: {$from: auditor-policy, rules: ["${rule}"]}}}
      - {use: deny-audit, with: {audit: {$from: audit, issuer: "${issuer}"}, code: ISSUER_KEY_MISMATCH}}
  - name: laundering/forged-or-unsigned
    requires: [PRO-24]
    steps:
      - use: audited
      - {use: deny, with: {receipt: {$jws: {$json: "${audit}"}, seed: forger}, code: ISSUER_KEY_UNKNOWN}}
      - {use: deny, with: {receipt: {$jws: {$json: "${audit}"}, seed: forger, as: auditor}, code: SIGNATURE_INVALID}}
      - {use: deny, with: {receipt: {$json: "${audit}"}, code: NOT_INTEGRITY_PROTECTED}}
  - name: laundering/a-receipt-that-says-allow
    requires: [PRO-23, NC-2.4]
    steps:
      - use: audited
      - {use: deny-audit, with: {actor: somebody-else, audit: {$from: audit, decision: ALLOW, principal: somebody-else}, code: NO_RULE}}

  - name: authorize/a-fail
    requires: [PRO-25]
    steps:
      - {use: qualified, with: {stance: CONTRADICTS}}
      - {use: deny, with: {code: STATUS_FAIL}}
  - name: authorize/an-indeterminate
    requires: [PRO-25, NC-3.2]
    steps:
      - {use: qualified, with: {stance: UNRESOLVED}}
      - {use: deny, with: {code: STATUS_INDETERMINATE}}
  - name: authorize/a-pass-on-nothing-or-the-wrong-class
    requires: [PRO-25, NC-2.6]
    steps:
      - use: audited
      - {use: deny-audit, with: {audit: {$from: audit, evidence: []}, code: PASS_WITHOUT_EVIDENCE}}
      - {use: deny-audit, with: {audit: {$from: audit, evidence.0.class: press-release}, code: EVIDENCE_CLASS_NOT_ACCEPTED}}

  - name: substitution/a-laxer-profile-of-the-same-name
    requires: [PRO-26, NC-7.1]
    steps:
      - use: open-journal
      - {use: set-policy, with: {profile: {$from: profile, evidence.0.max_age: 1d}}}
      - {use: qualify-review, want: {status: PASS}}
      - {use: deny, with: {code: PROFILE_DIGEST_MISMATCH}}
  - name: substitution/another-profile
    requires: [PRO-26]
    steps:
      - use: audited
      - {use: deny-audit, with: {audit: {$from: audit, profile.id: "urn:example:smoke"}, code: PROFILE_NOT_ACCEPTED}}
  - name: substitution/another-proposition
    requires: [PRO-26, NC-7.1]
    steps:
      - use: audited
      - {use: deny-audit, with: {audit: {$from: audit, claim.digest: {$digest: the sky is blue}}, code: CLAIM_DIGEST_MISMATCH}}

  - name: deputy/a-receipt-for-another-action-or-none
    requires: [PRO-27, NC-7.1]
    steps:
      - {use: qualified, with: {action: "${destroy}"}}
      - {use: deny, with: {code: ACTION_DIGEST_MISMATCH}}
      - {use: qualify, with: {action: ""}}
      - {use: deny, with: {code: ACTION_BINDING_MISSING}}
  - name: deputy/a-receipt-for-another-context
    requires: [PRO-27, NC-7.1]
    steps:
      - {use: qualified, with: {context: "${staging}"}}
      - {use: deny, with: {context: "${production}", code: CONTEXT_DIGEST_MISMATCH}}
      - {use: deny, with: {code: CONTEXT_NOT_SUPPLIED}}
      - {use: grant, with: {context: "${staging}"}}
  - name: deputy/a-receipt-for-no-context
    requires: [PRO-27]
    steps:
      - use: qualified
      - {use: deny, with: {context: "${production}", code: CONTEXT_BINDING_MISSING}}
      - {use: set-policy, with: {rule: {$from: rule, require_context: true}}}
      - {use: deny, with: {code: CONTEXT_BINDING_MISSING}}
  - name: replay/another-nonce
    requires: [PRO-27]
    steps:
      - {use: qualified, with: {nonce: n-1}}
      - {use: deny, with: {nonce: n-2, code: NONCE_MISMATCH}}
      - {use: grant, with: {nonce: n-1}}

  - name: replay/a-receipt-out-of-its-time
    requires: [PRO-28]
    steps:
      - use: audited
      - {use: deny-audit, with: {audit: {$from: audit, expires_at: "2021-01-01T00:00:00Z"}, code: EXPIRED}}
      - {use: deny-audit, with: {audit: {$from: audit, receipt_id: "urn:example:2", issued_at: "2098-01-01T00:00:00Z"}, code: NOT_YET_VALID}}
  - name: replay/stale-evidence
    requires: [PRO-28, NC-2.6]
    steps:
      - use: audited
      - {use: deny-audit, with: {audit: {$from: audit, evidence.0.fresh_until: "2021-01-01T00:00:00Z"}, code: EVIDENCE_STALE}}
  - name: replay/older-than-the-rule-takes
    requires: [PRO-28]
    steps:
      - {use: audited, with: {requirement: {$from: requirement, max_age: 1d}}}
      - {use: deny-audit, with: {code: RECEIPT_TOO_OLD}}
  - name: replay/a-pass-without-its-successor
    requires: [PRO-28]
    steps:
      - use: qualified
      - {value: "${receipt}", save: old}
      - {use: qualify-review, with: {stance: CONTRADICTS}}
      - {use: deny, with: {receipt: "${old}", code: SUPERSEDED}}
  - name: replay/a-pass-for-what-has-failed-for-another-action
    requires: [PRO-28]
    steps:
      - use: qualified
      - {value: "${receipt}", save: old}
      - {use: qualify-review, with: {stance: CONTRADICTS, action: ""}}
      - {use: deny, with: {receipt: "${old}", code: OUTDATED}}
  - name: replay/a-pass-on-a-run-corrected-since
    requires: [PRO-28]
    steps:
      - use: answer-run
      - {value: {$from: run-profile, allow_corrections: true}, save: profile}
      - use: open-journal
      - use: set-policy
      - use: cite-run
      - use: qualify
      - use: grant
      - submit: [{slot: "${u}", observation: "${promoted}", supersedes: 2}]
      - {use: deny, with: {code: OUTDATED}}
  - name: replay/a-successor-seen-once-is-remembered
    requires: [PRO-28, PRO-21]
    steps:
      - use: audited
      - {use: authorize, with: {receipt: {$jws: {$json: "${retraction}"}, seed: auditor}}, want: {decision: DENIED}}
      - {use: deny-audit, with: {code: SUPERSEDED}}
  - name: replay/a-forged-successor-retires-nothing
    requires: [PRO-21]
    steps:
      - use: audited
      - {use: grant, with: {receipts: [{$jws: {$json: "${retraction}"}, seed: forger}, "${audit-receipt}"]}}

  - name: authorize/lasts-as-long-as-the-rule-says
    requires: [PRO-29]
    steps:
      - use: granted
      - value: "${reply.entry.record.authorization.expires_at.seconds}"
        want: {$atLeast: {$sum: ["${reply.entry.recorded_at.seconds}", 3540]}, $atMost: {$sum: ["${reply.entry.recorded_at.seconds}", 3601]}}
  - name: authorize/lasts-no-longer-than-its-grounds
    requires: [PRO-29]
    steps:
      - {use: audited, with: {rule: {$from: rule, valid_for: 99999d}}}
      - {use: authorize, with: {receipt: "${audit-receipt}"}, want: {expires_at: {seconds: 4070908800}}}
      - {value: {$from: audit, receipt_id: "urn:example:2", evidence.0.fresh_until: "2098-01-01T00:00:00Z"}, save: audit}
      - {use: authorize, with: {receipt: "${audit-receipt}"}, want: {expires_at: {seconds: 4039372800}}}
