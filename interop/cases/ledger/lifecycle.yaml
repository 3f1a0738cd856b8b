level: ledger
cases:
  - name: supersede/keeps-the-old-entry
    requires: [LED-8, RUN-3, NC-4.2, NC-4.3]
    steps:
      - use: open
      - submit: [{key: k, observation: "${tiny}"}]
      - {submit: [{key: k, supersedes: 1, observation: "${other}"}], want: [{verdict: ACCEPTED, index: 2}]}
      - call: ListSubmissions
        pages: true
        want:
          submissions:
            - {submission: {observation: "${tiny}", supersedes: null}, result: {verdict: ACCEPTED}}
            - {submission: {observation: "${other}", supersedes: 1}}
  - name: supersede/chain-in-one-batch
    requires: [LED-8]
    steps:
      - use: open
      - submit: [{key: k, observation: "${tiny}"}, {key: k, supersedes: 1, observation: "${other}"}, {key: k, supersedes: 2, observation: "${third}"}]
        want: {$len: 3, $every: {verdict: ACCEPTED}}
  - name: supersede/entry-already-superseded
    requires: [LED-8]
    steps:
      - use: open-with-three
      - submit: [{key: k0, supersedes: 1, observation: "${other}"}]
      - {submit: [{key: k0, supersedes: 1, observation: "${third}"}], want: [&bad {verdict: REJECTED, rejection: {reason: BAD_SUPERSEDES, field: supersedes}}]}
  - name: supersede/wrong-entry
    requires: [LED-8, SUB-1]
    steps:
      - use: open-with-three
      - submit:
          - {key: k0, supersedes: 2, observation: "${other}"}
          - {key: k0, supersedes: 0, observation: "${other}"}
          - {key: k0, supersedes: 99, observation: "${other}"}
          - {key: new, supersedes: 1, observation: "${other}"}
          - {supersedes: 1, observation: "${other}"}
        want: {$len: 5, $every: *bad}
  - name: supersede/rejected-correction-changes-nothing
    requires: [SUB-6, LED-8]
    steps:
      - use: open-with-three
      - {submit: [{key: k0, supersedes: 1, observation: "${invalid}"}], want: [{verdict: REJECTED, index: 4}]}
      - {submit: [{key: k0, supersedes: 4, observation: "${other}"}, {key: k0, supersedes: 1, observation: "${other}"}], want: [*bad, {verdict: ACCEPTED}]}
  - name: supersede/concurrently
    requires: [LED-8, SUB-5]
    steps:
      - use: open-with-three
      - each: [u, v, w, x, y, z]
        concurrently: true
        steps: [{submit: [{key: k0, supersedes: 1, observation: {$from: tiny, decision: "${item}"}}]}]
        want: {$where: {match: {results: [*bad]}, are: {$len: 5}}}
  - name: supersede/retries-of-both
    requires: [SUB-4]
    steps:
      - use: open
      - submit: &both [{key: k, observation: "${tiny}"}, {key: k, supersedes: 1, observation: "${other}"}]
      - {submit: *both, want: [{verdict: ACCEPTED, index: 1, duplicate: true}, {verdict: ACCEPTED, index: 2, duplicate: true}]}

  - name: seal/is-the-last-entry
    requires: [LED-9, LED-6]
    steps:
      - use: open-with-three
      - {call: SealRun, want: {run: {size: 5, sealed: true}}, save: sealed}
      - {check: checkpoint, with: {run: "${run}", note: "${sealed.checkpoint}"}, want: {size: 5}}
      - {call: ListEntries, request: {start_index: 4}, want: {entries: [{entry: {index: 4, seal: {abandoned_slots: 0}}}]}}
      - {call: GetRun, want: {run: "${sealed.run}"}}
      - {call: ListSubmissions, pages: true, want: {submissions: {$len: 3}}}
  - name: seal/twice
    requires: [LED-9]
    steps:
      - use: open
      - call: SealRun
      - {call: SealRun, want: {run: {size: 2, sealed: true}}}
  - name: seal/concurrently
    requires: [LED-9]
    steps:
      - use: open
      - {each: [1, 2, 3, 4], concurrently: true, steps: [{call: SealRun, want: {run: {size: 2, sealed: true}}}]}
  - name: seal/refuses-new-entries
    requires: [LED-9, CALL-2]
    steps:
      - use: open-with-three
      - call: SealRun
      - each: [{key: new, observation: "${tiny}"}, {observation: "${invalid}"}, {key: k0, supersedes: 1, observation: "${other}"}]
        steps: [{submit: ["${item}"], error: FAILED_PRECONDITION RUN_SEALED}]
      - {call: GetRun, want: {run: {size: 5}}}
  - name: seal/still-answers-a-retry
    requires: [SUB-4]
    steps:
      - use: open-with-three
      - call: SealRun
      - {submit: [{key: k1, observation: "${tiny}"}], want: [{verdict: ACCEPTED, index: 2, duplicate: true}]}
  - name: seal/one-new-entry-fails-the-batch
    requires: [SUB-1, LED-9]
    steps:
      - use: open-with-three
      - call: SealRun
      - {submit: [{key: k1, observation: "${tiny}"}, {key: new, observation: "${tiny}"}], error: FAILED_PRECONDITION RUN_SEALED}

  - name: watch/sealed-run
    requires: [LED-10, LED-6]
    steps:
      - use: open-with-three
      - call: SealRun
      - call: WatchEntries
        want: {entries: [{index: 0}, {index: 1}, {index: 2}, {index: 3}, {index: 4}], parts: {$every: {entries: {$len: {$atLeast: 1}}}}}
        save: watched
      - {check: checkpoint, with: {run: "${run}", note: "${watched.checkpoint}"}, want: {size: 5}}
  - name: watch/follows-new-entries
    requires: [LED-10]
    steps:
      - use: open
      - {call: WatchEntries, start: watch, await_responses: 1}
      - submit: [{observation: "${tiny}"}]
      - submit: [{observation: "${invalid}"}]
      - call: SealRun
      - {await: watch, want: {entries: [{index: 0}, {index: 1}, {index: 2}, {index: 3, entry: {seal: {}}}]}}
  - name: watch/resumes
    requires: [LED-10]
    steps:
      - use: open-with-three
      - call: SealRun
      - {call: WatchEntries, request: {start_index: 3}, want: {entries: [{index: 3}, {index: 4}]}}
  - name: watch/from-the-end
    requires: [LED-10]
    steps:
      - use: open-with-three
      - {call: WatchEntries, request: {start_index: 4}, start: watch}
      - call: SealRun
      - {await: watch, want: {entries: [{index: 4}]}}
  - name: watch/heartbeat-before-any-entry
    requires: [LED-12]
    steps:
      - use: open
      - {call: WatchEntries, request: {start_index: 1, heartbeat_seconds: 1}, start: watch, await_responses: 1}
      - call: SealRun
      - {await: watch, want: {entries: [{index: 1}]}}
  - name: watch/after-the-seal
    requires: [LED-10]
    steps:
      - use: open
      - call: SealRun
      - {call: WatchEntries, request: {start_index: 2}, want: {entries: []}}
  - name: watch/past-the-end
    requires: [LED-10, CALL-2]
    steps:
      - use: open
      - {call: WatchEntries, request: {start_index: 2}, error: OUT_OF_RANGE OUT_OF_RANGE}
  - name: watch/no-gaps-under-concurrent-submits
    requires: [LED-10]
    steps:
      - use: open
      - {call: WatchEntries, start: watch}
      - {each: [1, 2, 3, 4, 5, 6], concurrently: true, steps: [{submit: {$list: {observation: "${tiny}"}, times: 5}}]}
      - call: SealRun
      - {call: ListEntries, pages: true, want: {entries: {$len: 32}}, save: listed}
      - {await: watch, want: {entries: "${listed.entries}"}}
  - name: watch/omit-text
    requires: [LED-11]
    steps:
      - use: open
      - submit: [{observation: "${export}"}]
      - call: SealRun
      - {call: WatchEntries, request: {omit_text: true}, want: {entries: [{}, {text: "", salt: "", entry: {text_digest: {$len: 32}}}, {}]}}
