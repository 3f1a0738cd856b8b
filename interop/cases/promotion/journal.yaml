level: promotion
fixtures:
  # Another lab's journal, as it exports one: a declaration, then `foreign-record`.
  foreign-journal:
    - index: 0
      leaf: {$encode: {recorded_at: {seconds: 1}, declaration: {run_id: "${unique}", kind: PROMOTIONS, owner: "${alice}", origin: "${foreign-origin}"}}, as: Entry}
    - index: 1
      leaf: {$encode: {index: 1, recorded_at: {seconds: 2}, journal: "${foreign-record}"}, as: Entry}
  foreign-record: {caller: "${alice}", policy: {policy_json: {$json: "${auditor-policy}"}, digest: {$digest: {$json: "${auditor-policy}"}}}}
cases:
  - name: journal/is-a-run-and-an-issuer
    requires: [PRO-1]
    steps:
      - use: open-journal
      - {value: "${issuer}", want: "urn:evidex:${capabilities.log_name}/${journal}"}
      - {call: GetRun, request: {run_id: "${journal}"}, want: {run: {size: 1, declaration: {kind: PROMOTIONS, owner: "${alice}"}}}}
  - name: journal/one-for-each-name-and-principal
    requires: [PRO-1]
    steps:
      - {each: [1, 2, 3, 4], concurrently: true, steps: [{call: OpenJournal, request: {name: "${unique}"}}], save: all}
      - {value: "${all}", want: {$every: {issuer: "${all.0.issuer}"}}}
      - {call: OpenJournal, request: {name: "${unique}-2"}, want: &another {issuer: {$not: "${all.0.issuer}"}}}
      - {call: OpenJournal, as: bob, request: {name: "${unique}"}, want: *another}
  - name: journal/looking-creates-none
    requires: [PRO-1]
    steps:
      - {each: [1, 2], steps: [{call: OpenJournal, request: {name: "${unique}", existing: true}, error: NOT_FOUND RUN_NOT_FOUND}]}
      - {call: OpenJournal, request: {name: "${unique}"}, save: opened}
      - {call: OpenJournal, request: {name: "${unique}", existing: true}, want: {issuer: "${opened.issuer}"}}
  - name: journal/takes-no-submission-and-no-seal
    requires: [PRO-2]
    steps:
      - use: open-journal
      - {value: "${journal}", save: run}
      - {submit: [{observation: "${tiny}"}], error: FAILED_PRECONDITION JOURNAL_ONLY}
      - {call: SealRun, error: FAILED_PRECONDITION JOURNAL_ONLY}
      - {use: journal-size, want: 1}
  - name: journal/is-not-opened-as-a-run
    requires: [PRO-2]
    steps:
      - {call: OpenRun, request: {kind: PROMOTIONS}, error: INVALID_ARGUMENT INVALID_REQUEST}
      - {call: OpenJournal, request: {name: "${unique}"}}
      - {call: OpenRun, request: {request_id: "${unique}"}, want: {run: {declaration: {kind: OBSERVATIONS}}}}
  - name: journal/a-run-is-none
    requires: [PRO-2]
    steps:
      - use: open
      - {call: CiteEvidence, request: {journal_id: "${run}", outside: "${review}"}, error: FAILED_PRECONDITION NOT_A_JOURNAL}
      - {call: Explain, request: {journal_id: "${run}", index: 0}, error: FAILED_PRECONDITION NOT_A_JOURNAL}
  - name: journal/no-step-takes-the-next
    requires: [PRO-3, NC-2.1, NC-2.4, NC-2.5]
    steps:
      - use: qualified
      - {use: journal-size, want: 4}
      - use: grant
      - {use: journal-size, want: 5}
      - use: start
      - {use: journal-size, want: 6}
  - name: journal/records-are-signed-entries
    requires: [PRO-3]
    steps:
      - use: qualified
      - call: ListEntries
        request: {run_id: "${journal}"}
        pages: true
        want: {entries: [{}, {entry: {journal: {policy: {}}}}, {entry: {journal: {evidence: {}}}}, {entry: {journal: {caller: "${alice}", qualification: {receipt: "${receipt}"}}}}]}
      - {call: GetCheckpoint, request: {run_id: "${journal}"}, save: reply}
      - {check: checkpoint, with: {run: "${journal}", note: "${reply.checkpoint}"}, want: {size: 4}}
  - name: journal/a-refusal-adds-nothing
    requires: [PRO-3]
    steps:
      - use: granted
      - {use: no-start, with: {action: "${destroy}", status: [PERMISSION_DENIED, WRONG_ACTION]}}
      - {use: journal-size, want: 5}
  - name: journal/request-repeated
    requires: [PRO-4]
    steps:
      - use: granted
      - {call: StartExecution, request: &start {request_id: again, authorization: 4, action_digest: "${deploy}"}, save: first}
      - {call: StartExecution, request: *start, want: "${first}"}
      - {use: journal-size, want: 6}
  - name: journal/request-id-reused
    requires: [PRO-4]
    steps:
      - use: open-journal
      - {call: CiteEvidence, request: {request_id: again, outside: "${review}"}}
      - {call: CiteEvidence, request: {request_id: again, outside: {$from: review, stance: CONTRADICTS}}, error: ALREADY_EXISTS REQUEST_ID_REUSED}
  - name: journal/request-id-of-another-caller
    requires: [PRO-4, PRO-30]
    steps:
      - use: granted
      - use: share-journal
      - {call: StartExecution, request: *start}
      - {call: StartExecution, as: bob, request: *start, error: PERMISSION_DENIED WRONG_PRINCIPAL}
  - name: journal/a-reader-cannot-make-premises
    requires: [PRO-5]
    steps:
      - use: qualified
      - use: share-journal
      - {call: SetPolicy, as: bob, request: {policy_json: {$json: "${auditor-policy}"}}, error: &not-owner PERMISSION_DENIED NOT_OWNER}
      - {call: CiteEvidence, as: bob, request: {outside: "${review}"}, error: *not-owner}
      - {call: Qualify, as: bob, request: {evidence: [2], profile_json: {$json: "${profile}"}}, error: *not-owner}
  - name: journal/a-reader-asks-only-for-itself
    requires: [PRO-5]
    steps:
      - use: qualified
      - use: share-journal
      - {call: Authorize, as: bob, request: {receipts: "${receipts}", principal: "${alice}", action_digest: "${deploy}"}, error: *not-owner}
      - {use: authorize, as: bob, want: {decision: GRANTED, principal: "${bob}"}}
  - name: journal/hidden-until-shared
    requires: [PRO-5]
    steps:
      - use: qualified
      - {call: Explain, as: bob, request: {index: 3}, error: NOT_FOUND RUN_NOT_FOUND}
      - {call: Authorize, as: bob, request: {receipts: "${receipts}", action_digest: "${deploy}"}, error: NOT_FOUND RUN_NOT_FOUND}
  - name: journal/a-copy-has-no-authority
    requires: [PRO-6]
    needs: [transfer]
    steps:
      - {use: import, with: {signed: "${foreign-journal}"}, want: {added: 2, run: {declaration: {run_id: {$save: journal}}}}}
      - {call: Explain, request: {index: 1}, want: {links: [{entry: {record: {policy: {}}}}]}}
      - {call: Authorize, request: {receipts: ["${audit-receipt}"], action_digest: "${deploy}"}, error: *not-owner}
  - name: journal/a-copy-with-a-broken-chain
    requires: [PRO-6]
    needs: [transfer]
    steps:
      - each: [{execution: {authorization: 7}}, {outcome: {execution: 0, state: SUCCEEDED}}, {qualification: {status: PASS}}, {authorization: {decision: GRANTED}}]
        steps:
          - {value: "${item}", save: foreign-record}
          - {use: import, with: {signed: "${foreign-journal}"}, want: {reason: INVALID_IMPORT}}
  - name: witness/of-no-record
    requires: [PRO-7]
    steps:
      - use: qualified
      - each: [0, 4, 1000000]
        steps:
          - {call: Qualify, request: {evidence: ["${item}"], profile_json: {$json: "${profile}"}}, error: &no-record NOT_FOUND RECORD_NOT_FOUND}
          - {call: StartExecution, request: {authorization: "${item}", action_digest: "${deploy}"}, error: *no-record}
          - {call: FinishExecution, request: {execution: "${item}", state: SUCCEEDED}, error: *no-record}
          - {call: Explain, request: {index: "${item}"}, error: *no-record}
  - name: witness/a-receipt-is-no-evidence
    requires: [PRO-7]
    steps:
      - use: qualified
      - {call: Qualify, request: {evidence: [3], profile_json: {$json: "${profile}"}}, error: FAILED_PRECONDITION WRONG_WITNESS}
  - name: witness/a-pass-is-no-authorization
    requires: [PRO-7, NC-2.4]
    steps:
      - use: qualified
      - {use: no-start, with: {authorization: 3, status: [FAILED_PRECONDITION, WRONG_WITNESS]}}
  - name: witness/a-grant-is-no-execution
    requires: [PRO-7, NC-2.5]
    steps:
      - use: granted
      - {call: FinishExecution, request: {execution: 4, state: SUCCEEDED}, error: FAILED_PRECONDITION WRONG_WITNESS}

  - name: cite/a-run-has-the-servers-figures
    requires: [PRO-8]
    steps:
      - {use: finished-run, with: {answers: [{slot: "${t}", observation: "${hold}"}, {slot: "${u}", observation: "${promoted}"}]}}
      - use: open-journal
      - use: cite-run
        want:
          evidence_class: evidex.observations
          run: {run_id: "${run}", size: 4, sealed: true, complete: true, imported: false, suite_digest: "${ref.digest}", figures: {ipr: {numerator: 3, denominator: 4}, air: {numerator: 1, denominator: 2}}}
  - name: cite/an-earlier-checkpoint-has-earlier-figures
    requires: [PRO-8]
    steps:
      - {use: answer-run, with: {answers: [{slot: "${t}", observation: "${hold}"}]}}
      - {call: GetCheckpoint, save: earlier}
      - submit: [{slot: "${u}", observation: "${hold}"}]
      - use: open-journal
      - call: CiteEvidence
        request: {run: {run_id: "${run}", checkpoint: "${earlier.checkpoint}"}}
        want: {entry: {record: {evidence: {run: {size: 2, complete: false, figures: {ipr: {numerator: 2, undetermined: 2}}}}}}}
  - name: cite/a-checkpoint-of-another-history
    requires: [PRO-8]
    steps:
      - use: open-with-three
      - {call: GetCheckpoint, save: another}
      - use: open-with-three
      - {call: GetCheckpoint, save: own}
      - use: open-journal
      - each: ["${another.checkpoint}", {$resign: "${own.checkpoint}", root: forged}, {$resign: "${own.checkpoint}", size: 5}]
        steps: [{call: CiteEvidence, request: {run: {run_id: "${run}", checkpoint: "${item}"}}, error: FAILED_PRECONDITION WRONG_WITNESS}]
  - name: cite/a-run-that-is-not-shared
    requires: [PRO-9]
    steps:
      - use: finished-run
      - {call: GetCheckpoint, save: reply}
      - {use: open-journal, as: bob}
      - {call: CiteEvidence, as: bob, request: &cite {run: {run_id: "${run}", checkpoint: "${reply.checkpoint}"}}, error: NOT_FOUND RUN_NOT_FOUND}
      - use: share-run
      - {call: CiteEvidence, as: bob, request: *cite}
  - name: cite/a-held-out-run-before-its-seal
    requires: [PRO-9]
    steps:
      - use: open-held-out
      - {submit: [{slot: "${t}", observation: "${hold}"}], as: bob}
      - {call: GetCheckpoint, as: bob, save: reply}
      - {use: open-journal, as: bob}
      - {call: CiteEvidence, as: bob, request: *cite, error: PERMISSION_DENIED HELD_OUT}
  - name: cite/a-journal
    requires: [PRO-9]
    steps:
      - use: qualified
      - {value: "${journal}", save: run}
      - {call: GetCheckpoint, save: reply}
      - {call: CiteEvidence, request: *cite, error: FAILED_PRECONDITION WRONG_WITNESS}
  - name: cite/outside-evidence-as-given
    requires: [PRO-10]
    steps:
      - use: open-journal
      - {use: cite-review, with: {stance: UNRESOLVED}, want: {evidence_class: review, digest: {$digest: report}, stance: UNRESOLVED, observed_at: null}}
  - name: cite/outside-evidence-ill-formed
    requires: [PRO-10]
    steps:
      - use: open-journal
      - each: [{$from: review, evidence_class: evidex.observations}, {$from: review, stance: $omit}, {$from: review, stance: 9}, {$from: review, digest: {$sha256: report}}]
        steps: [{call: CiteEvidence, request: {outside: "${item}"}, error: INVALID_ARGUMENT INVALID_REQUEST}]
