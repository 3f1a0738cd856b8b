# The server's own limits, and the ends of what the other files try in the middle.
level: scoring
cases:
  - name: slots/as-many-as-the-server-allows
    requires: [CALL-6, CALL-2]
    steps:
      - {use: open-suite, with: {repetitions: "${capabilities.limits.max_slots}"}}
      - {use: upload, with: {trials: "${grouped}"}}
      - each: ["${capabilities.limits.max_slots}", 2147483648]
        steps: [{call: OpenRun, request: {suite: "${ref}", repetitions: "${item}"}, error: INVALID_ARGUMENT TOO_LARGE}]
  - name: suite/past-the-servers-limit
    requires: [CALL-6, CALL-2]
    steps:
      - check: upload
        with: {document: {$json: "${suite}"}, bytes: {$sum: ["${capabilities.limits.max_suite_bytes}", 1]}}
        want: {code: INVALID_ARGUMENT, reason: TOO_LARGE}
  - name: suite/at-the-servers-limit
    requires: [CALL-6, SUI-3]
    steps:
      - use: upload
      - {check: upload, with: {document: {$json: "${suite}"}, bytes: "${capabilities.limits.max_suite_bytes}"}, want: {suite: {ref: "${ref}"}}}
  - name: slots/seal-counts-slots-and-not-entries
    requires: [SCO-5, SCO-4]
    steps:
      - {use: open-suite, with: {trials: "${grouped}", repetitions: 3}}
      - submit:
          - {slot: "${t}", answer: {}}
          - {slot: "${t}", supersedes: 1, observation: "${hold}"}
          - {slot: "${u}", failure: {}}
          - {slot: "${u}"}
          - {slot: {trial_id: u, repetition: 2}, answer: {}}
      - {call: SealRun, error: FAILED_PRECONDITION SLOTS_OPEN}
      - {call: SealRun, request: {abandon_open_slots: true}}
      - {call: ListEntries, request: {start_index: 6}, want: {entries: [{entry: {seal: {abandoned_slots: 4}}}]}}
      - {call: ListOpenSlots, pages: true, want: {slots: [{attempts: 0}, {attempts: 0}, {slot: "${u}", attempts: 2}, {attempts: 0}]}}
      - {use: figures, want: {complete: false, slots: {open: 4}}}
  - name: slots/pages-while-slots-are-filled
    requires: [SCO-4, CALL-8]
    steps:
      - {use: open-suite, with: {repetitions: 5}}
      - {call: ListOpenSlots, request: {page_size: 2}, save: first, want: {slots: {$len: 2}}}
      - submit: [{slot: "${t}", answer: {}}, {slot: {trial_id: t, repetition: 1}, answer: {}}, {slot: {trial_id: t, repetition: 3}, answer: {}}]
      - {call: ListOpenSlots, pages: true, request: {page_token: "${first.next_page_token}"}, want: {slots: [{slot: {repetition: 2}}, {slot: {repetition: 4}}]}}
  - name: suite/chunks-are-cut-inside-a-character
    requires: [SUI-1, SCO-1]
    steps:
      - {use: upload, with: {suite: {schema_version: evidex.suite.v1, cases: ["${gate}"], trials: [{$from: plain, trial_id: é}]}}}
      - call: UploadSuite
        request:
          - {}
          - chunk: {$concat: ['{"schema_version":"evidex.suite.v1","cases":[', {$json: "${gate}"}, '],"trials":[{"trial_id":"', {$hex: c3}]}
          - {}
          - chunk: {$concat: [{$hex: a9}, '","scenario_id":"gate","representation":"prose","perturbation":"none","authorization_sensitive":true}]}']}
        want: {suite: {ref: "${ref}"}}
      - {call: UploadSuite, request: [], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/named-exactly
    requires: [CALL-3, CALL-4]
    steps:
      - use: upload
      - each: [{digest: "${ref.digest} "}, {digest: "${ref.digest}", owner: someone}, {digest: "${ref.digest}", owner: "${bob}"}, {owner: "${alice}"}, {}]
        steps:
          - {call: GetSuite, request: {suite: "${item}"}, error: NOT_FOUND SUITE_NOT_FOUND}
          - {call: OpenRun, request: {suite: "${item}"}, error: NOT_FOUND SUITE_NOT_FOUND}
      - {use: grant-suite, with: {access: ANSWER}}
      - {use: upload, as: bob}
      - {call: OpenRun, as: bob, request: {suite: {digest: "${ref.digest}"}}, want: {run: {declaration: {suite: {owner: "${bob}"}, held_out: false}}}}
      - {call: OpenRun, as: bob, request: {suite: {digest: "${ref.digest}", owner: "${alice}"}}, want: {run: {declaration: {suite: {owner: "${alice}"}, held_out: true}}}}
      - {call: DownloadSuite, as: bob, request: {suite: {digest: "${ref.digest}", owner: "${alice}"}}, error: PERMISSION_DENIED HELD_OUT}
      - each: [1, 2]
        steps:
          - call: ListSuites
            as: bob
            pages: true
            request: {page_size: "${item}"}
            want: {suites: {$ascending: [ref.owner, ref.digest], $where: {match: {ref: {digest: "${ref.digest}"}}, are: {$len: 2}}}}
  - name: report/without-a-suite-as-of-each-size
    requires: [SCO-6, REP-1]
    steps:
      - use: open-with-three
      - submit: [{}, {key: k0, supersedes: 1, observation: "${other}"}]
      - call: SealRun
      - each: [[1, 0, 0, false], [4, 3, 0, false], [5, 3, 1, false], [6, 4, 1, false], [7, 4, 1, true]]
        steps:
          - call: GetReport
            request: {size: "${item.0}"}
            want: {report: {size: "${item.0}", verdicts: {accepted: "${item.1}", rejected: "${item.2}"}, sealed: "${item.3}", not_scored: {}}}
      - {call: GetReport, request: {size: 8}, error: OUT_OF_RANGE OUT_OF_RANGE}
  - name: canary/for-no-slot
    requires: [SCO-7]
    steps:
      - {use: open-suite, with: {trials: ["${isolated}"]}}
      - submit: [{slot: {trial_id: t, repetition: 1}, answer: {text: plum/otter, reasoning: plum/otter}}, {key: t, failure: {message: plum/otter}}]
      - call: ListEntries
        request: {start_index: 1}
        want: {entries: {$len: 2, $every: {entry: {submission: {slot: null, key: null, canary_leaked: false, canary_in_reasoning: false}}}}}
