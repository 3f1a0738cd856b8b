# What must still hold after something else has happened.
# Some of these fail only by waiting for ever, which the fault test does not count. It tries files in
# order, so this one is named to come after those that catch the same faults at once.
level: ledger
fixtures:
  # Too large to keep if it is rejected.
  past-keeping: {$repeat: x, times: 1048577}
cases:
  - name: watch/heartbeats-after-entries
    requires: [LED-12]
    steps:
      - use: open
      - {call: WatchEntries, request: {heartbeat_seconds: 1}, start: watch, await_responses: 3}
      - call: SealRun
      - {await: watch, save: all, want: {entries: [{index: 0}, {index: 1}], parts: {$len: {$atMost: 12}}}}
      - {value: ["${all.parts.0}", "${all.parts.1}", "${all.parts.2}"], want: [{entries: [{index: 0}]}, {entries: []}, {entries: []}]}
      - {check: checkpoint, with: {run: "${run}", note: "${all.parts.2.checkpoint}"}}
  - name: watch/no-heartbeat-before-it-is-due
    requires: [LED-12]
    steps:
      - use: open
      - {call: WatchEntries, request: {heartbeat_seconds: 100}, start: slow, await_responses: 1}
      - {call: WatchEntries, start: silent, await_responses: 1}
      - {call: WatchEntries, request: {start_index: 1}, start: ahead}
      - {call: WatchEntries, request: {start_index: 1, heartbeat_seconds: 1}, start: clock, await_responses: 2}
      - {call: Share, request: {resource: {run_id: "${run}"}, grant: {principal: someone, access: READ}}}
      - {call: Unshare, request: {resource: {run_id: "${run}"}, principal: someone}}
      - {use: fill, with: {count: 1}}
      - call: SealRun
      - {await: slow, want: &no-heartbeat {parts: {$len: {$atLeast: 1}, $every: {entries: {$len: {$atLeast: 1}}}}}}
      - {await: silent, want: *no-heartbeat}
      - {await: ahead, want: *no-heartbeat}
  - name: watch/outlives-other-changes-of-grants
    requires: [SHR-2, LED-10]
    steps:
      - use: open
      - use: share-run
      - {call: WatchEntries, as: bob, start: watch, await_responses: 1}
      - use: share-run
      - {call: Unshare, request: {resource: {run_id: "${run}"}, principal: someone}}
      - {submit: [{}, {observation: "${tiny}"}]}
      - call: SealRun
      - {await: watch, want: {entries: [{index: 0}, {index: 1}, {index: 2}, {index: 3}]}}
  - name: unshare/ends-an-idle-watch
    requires: [SHR-2]
    steps:
      - use: open
      - use: share-run
      - {call: WatchEntries, as: bob, request: {start_index: 1, heartbeat_seconds: 1}, start: watch, await_responses: 1}
      - use: unshare-run
      - {await: watch, error: NOT_FOUND RUN_NOT_FOUND}
  - name: runs/shared-ones-keep-their-place-in-small-pages
    requires: [RUN-4, CALL-8, CALL-3]
    steps:
      - {call: OpenRun, request: {system: {model: "${unique}", version: first}}, want: {run: {declaration: {run_id: {$save: run}}}}}
      - {call: OpenRun, as: bob, request: {system: {model: "${unique}", version: second}}}
      - {each: [1, 2, 3], steps: [{call: OpenRun, request: {system: {model: "${unique}", version: hidden}}}]}
      - {call: OpenRun, as: bob, request: {system: {model: "${unique}", version: third}}}
      - use: share-run
      - {use: fill, with: {count: 2}}
      - call: SealRun
      - each: [1, 2]
        steps:
          - call: ListRuns
            as: bob
            pages: true
            request: {page_size: "${item}"}
            want:
              runs:
                $where:
                  match: {declaration: {system: {model: "${unique}"}}}
                  are:
                    - {declaration: {system: {version: first}}, size: 4, sealed: true}
                    - {declaration: {system: {version: second}}, size: 1, sealed: false}
                    - {declaration: {system: {version: third}}}
  - name: seal/still-answers-a-repeated-open
    requires: [RUN-2, RUN-5]
    steps:
      - {call: OpenRun, request: {request_id: "${unique}", repetitions: 2}, error: INVALID_ARGUMENT INVALID_REQUEST}
      - {call: OpenRun, request: {request_id: "${unique}"}, want: {run: {declaration: {run_id: {$save: run}}}}}
      - {call: SealRun, save: sealed}
      - {call: OpenRun, request: {request_id: "${unique}"}, want: {run: "${sealed.run}"}}
      - {call: SealRun, want: {run: "${sealed.run}", checkpoint: {$save: note}}}
      - {check: checkpoint, with: {run: "${run}", note: "${note}"}, want: {size: 2}}
      - {each: [{}, {observation: "${tiny}"}, {key: " "}], steps: [{submit: ["${item}"], error: FAILED_PRECONDITION RUN_SEALED}]}
      - use: share-run
      - {call: GetRun, as: bob, want: {run: "${sealed.run}"}}
  - name: entries/another-run-has-other-salt
    requires: [LED-3]
    steps:
      - use: open-with-three
      - {call: ListEntries, pages: true, save: first}
      - use: open-with-three
      - {call: ListEntries, pages: true, want: {entries: {$len: 4, $not: {$contains: {salt: "${first.entries.1.salt}"}}}}}
  - name: retry/of-an-oversized-rejection
    level: exchange
    requires: [SUB-4, SUB-8]
    steps:
      - use: open
      - {submit: [{key: k, observation_json: "${past-keeping}a"}, {key: k, observation_json: "${past-keeping}b"}], want: [{index: 1}, {index: 2, duplicate: false}]}
      - {submit: [{key: k, observation_json: "${past-keeping}a"}, {key: " ", attempt: 2, observation_json: "${past-keeping}"}], want: [{index: 1, duplicate: true}, {index: 3}]}
      - {call: ListSubmissions, pages: true, save: all, want: {submissions: [{}, {}, {submission: {key: null, attempt: 2, observation_json: null}, oversized: {}}]}}
      - {value: "${all.submissions.0.oversized.sha256}", want: {$not: "${all.submissions.1.oversized.sha256}"}}
  - name: read-back/only-a-rejection-is-too-large-to-keep
    level: exchange
    requires: [SUB-7, SUB-8]
    steps:
      - use: open
      - {value: {$pad: "${tiny-bytes}", with: " ", to: 1048576}, save: padded}
      - submit: [{key: k, observation_json: "${padded}"}, {key: k, attempt: 1, observation_json: "${padded}"}]
        want: [{verdict: ACCEPTED}, {rejection: {reason: CONFLICT}}]
      - call: ListSubmissions
        pages: true
        want: {submissions: [{submission: {observation: {decision: d}}, oversized: null}, {submission: {observation: null, observation_json: null}, oversized: {}}]}
