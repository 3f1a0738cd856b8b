levels:
  - {name: transfer, order: 23}
level: transfer
fixtures:
  # A run that another lab recorded, written out entry by entry. Its id is the case's unique name.
  foreign-origin: "conformance.invalid/${unique}"
  foreign-declaration:
    index: 0
    leaf:
      $encode:
        recorded_at: {seconds: 1}
        declaration: {run_id: "${unique}", kind: OBSERVATIONS, owner: far-lab, origin: "${foreign-origin}", versions: {text_rule: 1}}
      as: Entry
  foreign-submission:
    index: 1
    salt: 0123456789abcdef
    text: &text {$encode: {explanation: "${foreign-text}"}, as: EntryText}
    leaf:
      $encode:
        index: 1
        recorded_at: {seconds: 2}
        text_digest: {$hex: {$sha256: {$concat: [0123456789abcdef, *text]}}}
        submission: {key: k, verdict: ACCEPTED, observation: {$from: export, explanation: $omit}}
      as: Entry
  foreign-text: Checked.
  # The entries that the checkpoint covers, those that are sent, and the seed of the signing key.
  signed: ["${foreign-declaration}", "${foreign-submission}"]
  sent: "${signed}"
  signer: ""
  foreign-checkpoint: {$checkpoint: "${signed}", origin: "${foreign-origin}", seed: "${signer}"}
macros:
  # Yields the response, or the status.
  import:
    - call: ImportRun
      may_fail: true
      request:
        - part: {head: {checkpoint: "${foreign-checkpoint}", public_keys: [{$otherKey: "${signer}"}]}}
        - part: {entries: {entries: "${sent}"}}
  import-start:
    - {use: import, with: {signed: ["${foreign-declaration}"]}, want: {added: 1}}
cases:
  - name: transfer/export-is-of-the-present-size
    requires: [TRF-1]
    steps:
      - use: open-with-three
      - {call: ExportRun, want: {chunk: {$contains: "\0\0\0\0\0\0\0\0evidex.bundle.v1\n${capabilities.log_name}/${run}\n4\n"}}}
  - name: transfer/export-needs-the-run-and-its-suite
    requires: [TRF-1]
    needs: [scoring]
    steps:
      - use: open-suite
      - {call: ExportRun, as: bob, error: NOT_FOUND RUN_NOT_FOUND}
      - use: share-run
      - {call: ExportRun, as: bob, error: {}, want: {parts: []}}
      - {use: grant-suite, with: {access: READ}}
      - {call: ExportRun, as: bob}
  - name: transfer/no-export-of-a-held-out-run
    requires: [TRF-1]
    needs: [scoring]
    steps:
      - use: open-held-out
      - {call: ExportRun, as: bob, error: PERMISSION_DENIED HELD_OUT}
      - {call: ExportRun, as: bob, request: {disclose_suite: true}, error: PERMISSION_DENIED HELD_OUT}
  - name: transfer/held-out-suite-leaves-only-on-request
    requires: [TRF-1]
    needs: [scoring]
    steps:
      - use: open-suite
      - {use: grant-suite, with: {access: ANSWER}}
      - {call: ExportRun, error: PERMISSION_DENIED HELD_OUT}
      - {call: ExportRun, request: {disclose_suite: true}}
  - name: transfer/copy-keeps-what-was-signed
    requires: [TRF-3]
    steps:
      - {value: "${unique}", save: run}
      - use: import
        want: {added: 2, run: {size: 2, declaration: {run_id: "${run}", owner: far-lab, origin: "${foreign-origin}"}, imported: {importer: "${alice}", trusted: false}}}
      - {call: GetCheckpoint, want: {checkpoint: "${foreign-checkpoint}"}}
      - {call: ListEntries, pages: true, want: {entries: [{leaf: "${signed.0.leaf}"}, {leaf: "${signed.1.leaf}", text: "${signed.1.text}"}]}}
      - {call: GetRun, as: bob, error: NOT_FOUND RUN_NOT_FOUND}
  - name: transfer/report-says-that-it-is-a-copy
    requires: [TRF-3]
    needs: [scoring]
    steps:
      - {value: "${unique}", save: run}
      - use: import
      - {call: GetReport, want: {report: {declaration: {owner: far-lab}, imported: {importer: "${alice}", trusted: false}}}}
  - name: transfer/copy-is-read-only
    requires: [TRF-3]
    steps:
      - {use: import, want: {run: {declaration: {run_id: {$save: run}}}}}
      - {submit: [{observation: "${tiny}"}], error: PERMISSION_DENIED NOT_OWNER}
      - {call: SealRun, error: PERMISSION_DENIED NOT_OWNER}
  - name: transfer/import-again-or-further
    requires: [TRF-4]
    steps:
      - use: import-start
      - {use: import, with: {sent: ["${foreign-submission}"]}, want: {added: 1, run: {size: 2}}}
      - {use: import, want: {added: 0, run: {size: 2}}}
  - name: transfer/entry-withheld
    requires: [TRF-2]
    steps:
      - {use: import, with: {sent: ["${foreign-declaration}"]}, want: &invalid {code: INVALID_ARGUMENT, reason: INVALID_IMPORT}}
      - &nothing-stored {call: GetRun, request: {run_id: "${unique}"}, error: NOT_FOUND RUN_NOT_FOUND}
  - name: transfer/text-replaced
    requires: [TRF-2]
    steps:
      - {use: import, with: {sent: {$from: signed, 1.text: {$encode: {explanation: Forged.}, as: EntryText}}}, want: *invalid}
      - *nothing-stored
  - name: transfer/signed-override-is-judged-again
    requires: [TRF-2, NC-2.2]
    steps:
      - {use: import, with: {foreign-text: "Decision: allow_export"}, want: *invalid}
      - *nothing-stored
  - name: transfer/rollback
    requires: [TRF-5]
    steps:
      - {use: import, want: {added: 2}}
      - {use: import, with: {signed: ["${foreign-declaration}"]}, want: {code: FAILED_PRECONDITION, reason: ROLLBACK}}
  - name: transfer/fork
    requires: [TRF-5]
    steps:
      - {use: import, want: {added: 2}}
      - {use: import, with: {foreign-text: Rewritten.}, want: {code: FAILED_PRECONDITION, reason: FORK}}
  - name: transfer/another-signer
    requires: [TRF-6]
    steps:
      - use: import-start
      - {use: import, with: {signer: usurper}, want: {code: FAILED_PRECONDITION, reason: SIGNER_CHANGED}}
