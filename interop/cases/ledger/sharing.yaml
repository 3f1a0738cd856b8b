level: ledger
macros:
  share-run:
    - {call: Share, request: {resource: {run_id: "${run}"}, grant: {principal: "${bob}", access: READ}}}
  unshare-run:
    - {call: Unshare, request: {resource: {run_id: "${run}"}, principal: "${bob}"}}
cases:
  - name: auth/ledger-calls
    requires: [CALL-1]
    steps:
      - use: open
      - {call: GetCheckpoint, as: nobody, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {call: SealRun, as: impostor, error: UNAUTHENTICATED UNAUTHENTICATED}
      - call: SealRun
      - {call: WatchEntries, as: nobody, error: UNAUTHENTICATED UNAUTHENTICATED}
  - name: isolation/ledger-reads
    requires: [CALL-3, SP-5.6]
    steps:
      - use: open
      - call: SealRun
      - {call: GetCheckpoint, as: bob, error: &hidden NOT_FOUND RUN_NOT_FOUND}
      - {call: ListEntries, as: bob, error: *hidden}
      - {call: WatchEntries, as: bob, error: *hidden}
      - {call: GetInclusionProof, as: bob, request: {size: 1}, error: *hidden}
      - {call: GetConsistencyProof, as: bob, request: {old_size: 1, new_size: 1}, error: *hidden}
  - name: isolation/owners-calls
    requires: [CALL-3]
    steps:
      - use: open
      - {call: SealRun, as: bob, error: *hidden}
      - {use: open-with-three, as: bob}
      - {call: Share, request: {resource: {run_id: "${run}"}, grant: {principal: "${alice}", access: READ}}, error: *hidden}
      - {call: Unshare, request: {resource: {run_id: "${run}"}, principal: someone}, error: *hidden}
      - {call: ListGrants, request: {resource: {run_id: "${run}"}}, error: *hidden}
  - name: isolation/not-found-comes-first
    requires: [CALL-3, CALL-2]
    steps:
      - use: open
      - call: SealRun
      - {submit: [{observation: "${tiny}"}], as: bob, error: *hidden}
      - {call: GetInclusionProof, as: bob, request: {size: 99}, error: *hidden}

  - name: share/reader-gets-the-evidence-unchanged
    requires: [SHR-1, SUB-7]
    steps:
      - use: open
      - use: share-run
      - {submit: [{observation: "${varied}"}], save: first}
      - {call: ListSubmissions, as: bob, want: {submissions: [{submission: {observation: "${varied}"}, result: "${first.results.0}"}]}}
  - name: share/reader-can-verify
    requires: [SHR-1]
    steps:
      - use: open
      - call: SealRun
      - use: share-run
      - {use: latest-checkpoint, as: bob, want: {size: 2}}
      - {check: proofs, as: bob, with: {run: "${run}", kind: inclusion}, want: {count: 3}}
      - {check: proofs, as: bob, with: {run: "${run}", kind: consistency}, want: {count: 3}}
      - {call: WatchEntries, as: bob, want: {entries: {$len: 2}}}
  - name: share/run-is-listed-for-the-reader
    requires: [RUN-4, SHR-1]
    steps:
      - use: open-with-three
      - use: share-run
      - {call: GetRun, as: bob, want: {run: {size: 4, declaration: {owner: "${alice}"}}}}
      - {call: ListRuns, as: bob, pages: true, want: {runs: {$where: {match: {declaration: {run_id: "${run}"}}, are: [{size: 4}]}}}}
  - name: share/reader-cannot-write
    requires: [SHR-1, CALL-2]
    steps:
      - use: open-with-three
      - use: share-run
      - {submit: [{observation: "${tiny}"}], as: bob, error: &not-owner PERMISSION_DENIED NOT_OWNER}
      - {submit: [{key: k0, observation: "${tiny}"}], as: bob, error: *not-owner}
      - {call: SealRun, as: bob, error: *not-owner}
  - name: share/reader-cannot-manage-grants
    requires: [SHR-1, CALL-2]
    steps:
      - use: open
      - use: share-run
      - {call: Share, as: bob, request: {resource: {run_id: "${run}"}, grant: {principal: "${unique}", access: READ}}, error: *not-owner}
      - {call: Unshare, as: bob, request: {resource: {run_id: "${run}"}, principal: "${bob}"}, error: *not-owner}
      - {call: ListGrants, as: bob, request: {resource: {run_id: "${run}"}}, error: *not-owner}
  - name: share/grants-are-listed-by-principal
    requires: [SHR-1]
    steps:
      - use: open
      - each: [z, a, z]
        steps: [{call: Share, request: {resource: {run_id: "${run}"}, grant: {principal: "${unique}-${item}", access: READ}}}]
      - call: ListGrants
        request: {resource: {run_id: "${run}"}}
        want: {grants: [{principal: "${unique}-a", access: READ, max_runs: 0}, {principal: "${unique}-z"}]}
  - name: share/only-that-run
    requires: [SHR-4]
    steps:
      - use: open
      - use: share-run
      - use: open
      - {call: GetRun, as: bob, error: *hidden}
  - name: share/only-that-principal
    requires: [SHR-4, CALL-3]
    steps:
      - use: open
      - {call: Share, request: {resource: {run_id: "${run}"}, grant: {principal: "${unique}", access: READ}}}
      - {call: GetRun, as: bob, error: *hidden}
  - name: share/bad-principal
    requires: [SHR-3]
    steps:
      - use: open
      - each: ["", "*", a b, -a, {$repeat: a, times: 65}, "${alice}"]
        steps: [{call: Share, request: {resource: {run_id: "${run}"}, grant: {principal: "${item}", access: READ}}, error: &invalid INVALID_ARGUMENT INVALID_REQUEST}]
  - name: share/bad-access
    requires: [SHR-3]
    steps:
      - use: open
      - each: [{principal: "${unique}"}, {principal: "${unique}", access: 9}, {principal: "${unique}", access: ANSWER}, {principal: "${unique}", access: READ, max_runs: 1}]
        steps: [{call: Share, request: {resource: {run_id: "${run}"}, grant: "${item}"}, error: *invalid}]
      - {call: ListGrants, request: {resource: {run_id: "${run}"}}, want: {grants: []}}

  - name: unshare/hides-the-run-again
    requires: [SHR-2]
    steps:
      - use: open-with-three
      - use: share-run
      - {call: ListSubmissions, as: bob}
      - use: unshare-run
      - {call: GetRun, as: bob, error: *hidden}
      - {call: ListSubmissions, as: bob, error: *hidden}
      - {call: ListRuns, as: bob, pages: true, want: {runs: {$every: {declaration: {run_id: {$not: "${run}"}}}}}}
  - name: unshare/ends-an-open-watch
    requires: [SHR-2]
    steps:
      - use: open
      - use: share-run
      - {call: WatchEntries, as: bob, start: watch, await_responses: 1}
      - use: unshare-run
      - submit: [{observation: "${tiny}"}]
      - call: SealRun
      - {await: watch, error: *hidden, want: {entries: [{index: 0}]}}
  - name: unshare/without-a-grant
    requires: [SHR-2]
    steps:
      - use: open
      - {call: Unshare, request: {resource: {run_id: "${run}"}, principal: "${unique}"}}
      - {call: GetRun, want: {run: {size: 1}}}
