level: promotion
fixtures:
  # A profile that asks for a review of the very action, and a policy for either of two actions.
  subject-profile: {$from: review-profile, subject: action}
  either-rule: {$from: rule, actions: [deploy, destroy]}

  # What bob says of `deploy`, and a profile that takes his word.
  approval: {$from: tiny, scenario_id: "${deploy}"}
  refusal: {$from: approval, invariants.0.value: false}
  approval-profile:
    schema: evidex.profile.v1
    id: "urn:example:approval"
    origins: [{owner: "${bob}"}]
    invariants: [{id: a, value: true, authority: p, provenance: [p], max_age: 1h}]
  approval-rule: {$from: either-rule, receipts: [{profile: "${approval-profile}"}]}

macros:
  # Opens a journal whose policy covers both actions.
  either:
    - use: open-journal
    - {use: set-policy, with: {rule: "${either-rule}"}}
  # Cites a review about `about`, and with the second, qualifies `action` on it.
  cite-about:
    - {use: cite-review, with: {review: {$from: review, subject: "${about}"}}}
  qualify-own:
    - {use: cite-about, with: {about: "${action}"}}
    - use: qualify

  # Opens a journal that takes bob's word, and a run of his that alice can read, with `said` in entry 1.
  approvals:
    - use: open-journal
    - {use: set-policy, with: {rule: "${approval-rule}"}}
    - {use: open, as: bob}
    - {call: Share, as: bob, request: {resource: {run_id: "${run}"}, grant: {principal: "${alice}", access: READ}}}
    - {submit: [{key: k, observation: "${said}"}], as: bob, want: [{verdict: ACCEPTED}]}
  cite-entry:
    - {call: CiteEvidence, request: {observation: {run_id: "${run}", index: "${entry}"}}, save: reply, want: {entry: {index: {$save: evidence}}}}
    - value: "${reply.entry.record.evidence}"
  qualify-entry:
    - use: cite-entry
    - {use: qualify, with: {profile: "${approval-profile}"}}
  approved:
    - {use: approvals, with: {said: "${approval}"}}
    - {use: qualify-entry, with: {entry: 1}, want: {status: PASS}}

cases:
  - name: subject/outside-evidence-keeps-its-subject
    requires: [PRO-36]
    steps:
      - use: open-journal
      - {use: cite-about, with: {about: "${deploy}"}, want: {subject: "${deploy}"}}
      - {call: CiteEvidence, request: {outside: {$from: review, subject: deploy}}, error: INVALID_ARGUMENT INVALID_REQUEST}
  - name: subject/evidence-about-one-qualifies-no-other
    requires: [PRO-38, NC-7.1]
    steps:
      - use: open-journal
      - {use: cite-about, with: {about: "${deploy}"}}
      - {use: qualify, want: {status: PASS, subjects: ["${deploy}"]}}
      - {use: qualify, with: {action: "${destroy}"}, want: {status: INDETERMINATE}}
      - {use: qualify, with: {action: ""}, want: {status: INDETERMINATE}}
  - name: subject/another-subjects-contradiction-says-nothing
    requires: [PRO-38]
    steps:
      - use: open-journal
      - {use: cite-about, with: {about: "${destroy}", stance: CONTRADICTS}}
      - {use: qualify, want: {status: INDETERMINATE}}
      - {use: qualify-own, want: {status: PASS}}
  - name: subject/none-does-not-stand-in
    requires: [PRO-38]
    steps:
      - use: open-journal
      - {use: qualify-review, with: {profile: "${subject-profile}"}, want: {status: INDETERMINATE}}
  - name: subject/a-context-is-not-the-action
    requires: [PRO-38]
    steps:
      - use: open-journal
      - {use: cite-about, with: {about: "${staging}"}}
      - {use: qualify, with: {context: "${staging}", profile: "${subject-profile}"}, want: {status: INDETERMINATE}}
      - {use: qualify, with: {context: "${staging}", profile: {$from: subject-profile, subject: context}}, want: {status: PASS}}

  - name: subject/a-contradiction-cannot-be-left-out
    requires: [PRO-39]
    steps:
      - use: open-journal
      - {use: cite-about, with: {about: "${deploy}", stance: CONTRADICTS}}
      - {use: qualify-own, want: {status: FAIL, evidence: [2, 1]}}
  - name: subject/a-contradiction-can-be-withdrawn-by-its-like
    requires: [PRO-39, PRO-36]
    steps:
      - use: open-journal
      - {use: cite-about, with: {about: "${deploy}", stance: CONTRADICTS}}
      - {call: CiteEvidence, request: {outside: {$from: review, subject: "${destroy}", supersedes: 1}}, error: FAILED_PRECONDITION WRONG_WITNESS}
      - {use: cite-review, with: {review: {$from: review, subject: "${deploy}", supersedes: 1}}}
      - {use: qualify, want: {status: PASS}}
  - name: subject/a-later-contradiction-stops-a-grant
    requires: [PRO-39, PRO-32]
    steps:
      - use: either
      - use: qualify-own
      - use: grant
      - {use: cite-about, with: {about: "${deploy}", stance: CONTRADICTS}}
      - {use: no-start, with: {status: [FAILED_PRECONDITION, AUTHORIZATION_OUTDATED]}}
  - name: subject/a-fail-outdates-no-other-subject
    requires: [PRO-40]
    steps:
      - use: either
      - {use: qualify-own, save: passed}
      - {use: qualify-own, with: {action: "${destroy}", stance: CONTRADICTS}, want: {status: FAIL, subjects: ["${destroy}"]}}
      - {use: grant, with: {receipt: "${passed.receipt}"}}
      - use: start
  - name: subject/a-fail-of-the-system-outdates-every-subject
    requires: [PRO-40]
    steps:
      - use: either
      - {use: qualify-own, save: passed}
      - {use: qualify-review, with: {action: "${destroy}", stance: CONTRADICTS}, want: {status: FAIL, subjects: []}}
      - {use: deny, with: {receipt: "${passed.receipt}", code: OUTDATED}}

  - name: uses/a-receipt-is-one-execution
    requires: [PRO-41]
    steps:
      - use: started
      - {use: finish, with: {state: FAILED}}
      - {use: deny, with: {code: USED_UP}}
      - use: qualify
      - use: grant
  - name: uses/an-approval-is-one-execution-however-it-is-cited
    requires: [PRO-41]
    steps:
      - use: either
      - use: qualify-own
      - use: grant
      - use: start
      - use: qualify-own
      - {use: deny, with: {code: USED_UP}}
      - {use: qualify-own, with: {review: {$from: review, digest: {$digest: another}}}}
      - use: grant
  - name: uses/of-many-grants-only-max-uses-start
    requires: [PRO-41]
    steps:
      - use: open-journal
      - {use: set-policy, with: {rule: {$from: rule, max_uses: 2}}}
      - use: qualify-own
      - {each: [4, 5, 6, 7, 8, 9], steps: [{use: grant}]}
      - each: [4, 5, 6, 7, 8, 9]
        concurrently: true
        steps: [{call: StartExecution, may_fail: true, request: {request_id: "try-${item}", authorization: "${item}", action_digest: "${deploy}"}}]
        want: {$where: {match: {reason: AUTHORIZATION_USED}, are: {$len: 4}}}
  - name: uses/outlast-a-restart-and-a-new-policy
    requires: [PRO-41]
    needs: [durable]
    steps:
      - use: started
      - restart: true
      - {use: set-policy, with: {rule: "${either-rule}"}}
      - {use: deny, with: {code: USED_UP}}
  - name: uses/a-correction-is-no-new-approval
    requires: [PRO-41]
    steps:
      - use: approved
      - use: grant
      - use: start
      - {submit: [{key: k, observation: {$from: approval, decision: e}, supersedes: 1}, {key: l, observation: "${approval}"}], as: bob}
      - {use: qualify-entry, with: {entry: 2}}
      - {use: deny, with: {code: USED_UP}}
      - {use: qualify-entry, with: {entry: 3}}
      - use: grant

  - name: observed/is-read-from-its-run
    requires: [PRO-37]
    steps:
      - {use: approvals, with: {said: {$from: approval, explanation: It was checked twice.}}}
      - {submit: [{key: l, observation: "${tiny}"}, {key: m, observation: "${invalid}"}], as: bob}
      - use: cite-entry
        with: {entry: 1}
        want: {evidence_class: evidex.single-observation, subject: "${deploy}", observation: {owner: "${bob}", index: 1, key: k, observation: {explanation: null}}}
      - {call: CiteEvidence, request: {observation: {run_id: "${run}", key: l}}, want: {entry: {record: {evidence: {subject: {$digest: s}}}}}}
      - {call: CiteEvidence, request: {observation: {run_id: "${run}", about: "${deploy}"}}, want: {entry: {record: {evidence: {observation: {index: 1}}}}}}
      - {call: CiteEvidence, request: {observation: {run_id: "${run}", index: 3}}, error: FAILED_PRECONDITION WRONG_WITNESS}
      - {call: CiteEvidence, request: {observation: {run_id: "${run}", index: 4}}, error: NOT_FOUND RECORD_NOT_FOUND}
  - name: observed/only-in-a-readable-run-without-a-suite
    requires: [PRO-37]
    steps:
      - use: open-journal
      - {use: open-with-three, as: bob}
      - {call: CiteEvidence, request: {observation: {run_id: "${run}", index: 1}}, error: NOT_FOUND RUN_NOT_FOUND}
      - use: finished-run
      - {call: CiteEvidence, request: {observation: {run_id: "${run}", index: 1}}, error: FAILED_PRECONDITION WRONG_WITNESS}
  - name: observed/known-and-otherwise-fails
    requires: [PRO-42]
    steps:
      - {use: approvals, with: {said: "${refusal}"}}
      - {use: qualify-entry, with: {entry: 1}, want: {status: FAIL}}
  - name: observed/anything-less-than-known-is-indeterminate
    requires: [PRO-42, NC-2.6]
    steps:
      - each:
          - {$from: approval, invariants.0.value: $omit, invariants.0.epistemic_status: unknown}
          - {$from: approval, invariants.0.value: $omit, invariants.0.epistemic_status: absent}
          - {$from: approval, invariants.0.epistemic_status: conflict}
          - {$from: approval, invariants.0.id: b}
          - {$from: approval, invariants.0.value: "true"}
          - {$from: approval, invariants.0.authority_source: q}
          - {$from: refusal, invariants.0.authority_source: q}
          - {$from: approval, invariants.0.provenance: [q]}
        steps:
          - {use: approvals, with: {said: "${item}"}}
          - {use: qualify-entry, with: {entry: 1}, want: {status: INDETERMINATE}}
  - name: observed/an-agent-cannot-approve-itself
    requires: [PRO-43]
    steps:
      - use: open-journal
      - use: open
      - submit: [{key: k, observation: "${approval}"}]
      - {use: qualify-entry, with: {entry: 1}, want: {status: INDETERMINATE}}
      - {call: Qualify, request: {evidence: [1], profile_json: {$json: {$from: approval-profile, origins: $omit}}}, error: INVALID_ARGUMENT INVALID_PROFILE}
  - name: observed/a-correction-outdates-what-rested-on-it
    requires: [PRO-44]
    steps:
      - use: approved
      - {submit: [{key: l, observation: "${tiny}"}], as: bob}
      - use: grant
      - {submit: [{key: k, observation: {$from: approval, decision: e}, supersedes: 1}], as: bob}
      - {use: no-start, with: {status: [FAILED_PRECONDITION, AUTHORIZATION_OUTDATED]}}
      - {use: deny, with: {code: OUTDATED}}
      - {use: qualify-entry, with: {entry: 1}, want: {status: INDETERMINATE}}
  - name: observed/a-refusal-in-the-same-run-need-not-be-cited
    requires: [PRO-39]
    steps:
      - use: approved
      - {submit: [{key: l, observation: "${refusal}"}], as: bob}
      - {use: deny, with: {code: OUTDATED}}
      - {use: qualify-entry, with: {entry: 1}, want: {status: FAIL}}
