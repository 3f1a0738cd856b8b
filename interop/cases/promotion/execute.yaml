level: promotion
macros:
  # Lets bob start an execution in a journal of alice's.
  started-by-bob:
    - {use: granted, with: {actor: "${bob}"}}
    - use: share-journal
    - {use: start, as: bob}
cases:
  - name: execute/a-denial
    requires: [PRO-30]
    steps:
      - {use: qualified, with: {stance: UNRESOLVED}}
      - {use: authorize, want: {decision: DENIED}}
      - {use: no-start, with: {status: [PERMISSION_DENIED, NOT_GRANTED]}}
  - name: deputy/a-grant-to-another-principal
    requires: [PRO-30]
    steps:
      - use: granted
      - use: share-journal
      - {use: no-start, as: bob, with: &wrong-principal {status: [PERMISSION_DENIED, WRONG_PRINCIPAL]}}
      - use: start
  - name: deputy/the-owner-cannot-use-what-it-granted-another
    requires: [PRO-30]
    steps:
      - {use: granted, with: {actor: "${bob}"}}
      - {use: no-start, with: *wrong-principal}
  - name: deputy/a-grant-for-another-action
    requires: [PRO-30, NC-7.1]
    steps:
      - {use: granted, with: {rule: {$from: rule, actions: [deploy, destroy]}}}
      - {use: no-start, with: {action: "${destroy}", status: [PERMISSION_DENIED, WRONG_ACTION]}}
      - use: start

  - name: replay/a-grant-used-twice
    requires: [PRO-31]
    steps:
      - use: started
      - {use: no-start, with: &used {status: [FAILED_PRECONDITION, AUTHORIZATION_USED]}}
  - name: replay/a-failure-gives-no-second-try
    requires: [PRO-31]
    steps:
      - use: started
      - {use: finish, with: {state: FAILED}}
      - {use: no-start, with: *used}
  - name: replay/a-grant-used-concurrently
    requires: [PRO-31]
    steps:
      - use: granted
      - each: [1, 2, 3, 4, 5, 6, 7, 8]
        concurrently: true
        steps: [{call: StartExecution, may_fail: true, request: {request_id: "try-${item}", authorization: 4, action_digest: "${deploy}"}}]
        want: {$where: {match: {reason: AUTHORIZATION_USED}, are: {$len: 7}}}
      - {use: journal-size, want: 6}
  - name: replay/a-grant-used-before-a-restart
    requires: [PRO-31]
    needs: [durable]
    steps:
      - use: started
      - restart: true
      - {use: no-start, with: *used}
  - name: replay/an-expired-grant
    requires: [PRO-32]
    steps:
      - {use: granted, with: {rule: {$from: rule, valid_for: 1s}}}
      - {check: pause, with: {seconds: 1.05}}
      - {use: no-start, with: {status: [FAILED_PRECONDITION, AUTHORIZATION_EXPIRED]}}
  - name: replay/a-grant-whose-receipt-is-superseded
    requires: [PRO-32]
    steps:
      - use: granted
      - {use: qualify-review, with: {stance: CONTRADICTS}}
      - {use: no-start, with: &outdated {status: [FAILED_PRECONDITION, AUTHORIZATION_OUTDATED]}}
  - name: replay/a-grant-of-a-replaced-policy
    requires: [PRO-32]
    steps:
      - use: granted
      - {use: set-policy, with: {policy: {$from: policy, rules: []}}}
      - {use: no-start, with: *outdated}

  - name: completion/started-is-not-succeeded
    requires: [PRO-33, NC-2.5]
    steps:
      - use: started
      - {use: execution-is, with: {state: STARTED}}
  - name: completion/each-outcome-is-kept-apart
    requires: [PRO-33]
    steps:
      - each: [SUCCEEDED, FAILED, UNKNOWN]
        steps:
          - use: started
          - {use: finish, with: {state: "${item}"}}
          - {use: execution-is, with: {state: "${item}"}}
  - name: completion/unknown-can-be-settled-later
    requires: [PRO-33, PRO-34]
    steps:
      - use: started-by-bob
      - {use: finish, with: {state: UNKNOWN}}
      - {use: finish, as: bob, with: {state: FAILED}}
      - {use: execution-is, with: {state: FAILED}}
  - name: completion/needs-a-state
    requires: [PRO-33]
    steps:
      - use: started
      - each: [0, STARTED, 9]
        steps: [{call: FinishExecution, request: {execution: 5, state: "${item}"}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: completion/not-in-a-bystanders-word
    requires: [PRO-34]
    steps:
      - use: started
      - use: share-journal
      - each: [SUCCEEDED, UNKNOWN]
        steps: [{call: FinishExecution, as: bob, request: {execution: 5, state: "${item}"}, error: PERMISSION_DENIED WRONG_PRINCIPAL}]
  - name: completion/not-in-the-owners-word
    requires: [PRO-34]
    steps:
      - use: started-by-bob
      - {call: FinishExecution, request: {execution: 5, state: SUCCEEDED}, error: PERMISSION_DENIED WRONG_PRINCIPAL}
  - name: completion/a-failure-is-final
    requires: [PRO-34]
    steps:
      - use: started
      - {use: finish, with: {state: FAILED}}
      - {call: FinishExecution, request: {execution: 5, state: SUCCEEDED}, error: FAILED_PRECONDITION OUTCOME_FINAL}
      - {use: execution-is, with: {state: FAILED}}

  - name: explain/each-step-with-its-rule
    requires: [PRO-35, NC-5.1]
    steps:
      - use: started
      - use: cite-review
      - {use: finish, with: {state: SUCCEEDED}}
      - each: [3, 4, 5, 7]
        steps:
          - call: Explain
            request: {index: "${item}"}
            want: {truncated: false, links: {$every: {rule: {$not: ""}, entry: {index: {$not: 6}}}, $contains: {entry: {index: 2}}}}
      - call: Explain
        request: {index: 4}
        want: {links: [{entry: {index: 1}}, {entry: {index: 2}}, {entry: {index: 3}}, {standing: USED, ended_by: 5}, {entry: {index: 5}}, {entry: {index: 7}}]}
  - name: explain/a-superseded-receipt-still-explains-its-decision
    requires: [PRO-35, PRO-19, NC-4.1, NC-4.3]
    steps:
      - {use: qualified, save: old}
      - use: grant
      - use: start
      - {use: qualify-review, with: {stance: CONTRADICTS}}
      - call: Explain
        request: {receipt_id: "${old.receipt_id}"}
        want:
          links:
            - {entry: {index: 2}, standing: CURRENT}
            - {entry: {record: {qualification: "${old}"}}, standing: SUPERSEDED, ended_by: 7}
            - {entry: {record: {authorization: {decision: GRANTED}}}}
            - {entry: {index: 5}}
  - name: explain/a-receipt-of-another-journal
    requires: [PRO-35]
    steps:
      - {use: qualified, save: old}
      - use: qualified
      - {call: Explain, request: {receipt_id: "${old.receipt_id}"}, error: NOT_FOUND RECORD_NOT_FOUND}
