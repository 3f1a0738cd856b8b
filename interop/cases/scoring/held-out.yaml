level: scoring
cases:
  - name: isolation/anothers-suite-is-not-found
    requires: [CALL-3, CALL-4, SP-5.6]
    steps:
      - use: upload
      - each: ["${ref}", {digest: "${ref.digest}"}]
        as: bob
        steps:
          - {call: GetSuite, request: {suite: "${item}"}, error: &hidden NOT_FOUND SUITE_NOT_FOUND}
          - {call: DownloadSuite, request: {suite: "${item}"}, error: *hidden}
          - {call: ListTrials, request: {suite: "${item}"}, error: *hidden}
          - {call: OpenRun, request: {suite: "${item}"}, error: *hidden}
      - {call: ListSuites, as: bob, pages: true, want: {suites: {$every: {ref: {$not: "${ref}"}}}}}
  - name: isolation/anothers-report-is-not-found
    requires: [CALL-3]
    steps:
      - use: open-suite
      - call: GetReport
      - {call: GetReport, as: bob, error: NOT_FOUND RUN_NOT_FOUND}
      - {call: ListOpenSlots, as: bob, error: NOT_FOUND RUN_NOT_FOUND}
  - name: isolation/equal-suite-digests
    requires: [CALL-4, SCO-1]
    steps:
      - use: open-suite
      - {value: "${ref}", save: hers}
      - {use: open-suite, as: bob, want: {run: {declaration: {ordinal: 1, suite: {digest: "${hers.digest}", owner: "${bob}"}}}}}
      - {call: GetSuite, as: bob, request: {suite: "${hers}"}, error: *hidden}
      - {call: GetRun, error: NOT_FOUND RUN_NOT_FOUND}
  - name: share/run-does-not-share-its-suite
    requires: [SHR-4, SHR-1]
    steps:
      - use: open-suite
      - use: share-run
      - {call: GetReport, as: bob}
      - {call: ListOpenSlots, as: bob, want: {slots: {$len: 1}}}
      - {call: DownloadSuite, as: bob, request: {suite: "${ref}"}, error: *hidden}
  - name: share/suite-does-not-share-runs
    requires: [SHR-4]
    steps:
      - use: open-suite
      - {use: grant-suite, with: {access: READ}}
      - {call: DownloadSuite, as: bob, request: {suite: {digest: "${ref.digest}"}}, want: {chunk: {$json: "${suite}"}}}
      - {call: GetRun, as: bob, error: NOT_FOUND RUN_NOT_FOUND}
      - {use: open-on-ref, as: bob, want: {run: {declaration: {held_out: false, suite: {owner: "${alice}"}}}}}
      - {call: GetRun, error: NOT_FOUND RUN_NOT_FOUND}
  - name: share/own-suite-comes-first
    requires: [CALL-4]
    steps:
      - use: upload
      - {use: grant-suite, with: {access: ANSWER}}
      - {use: upload, as: bob}
      - {call: GetSuite, as: bob, request: {suite: {digest: "${ref.digest}"}}, want: {suite: {ref: {owner: "${bob}"}, access: READ}}}

  - name: held-out/suite-cannot-be-read
    requires: [SHR-5]
    steps:
      - use: open-held-out
      - {call: DownloadSuite, as: bob, request: {suite: "${ref}"}, error: &held PERMISSION_DENIED HELD_OUT}
  - name: held-out/no-case-count
    requires: [SHR-5]
    steps:
      - use: open-held-out
      - {call: GetSuite, as: bob, request: {suite: "${ref}"}, want: {suite: &info {trials: 1, cases: 0, access: ANSWER}}}
      - {call: ListSuites, as: bob, pages: true, want: {suites: {$where: {match: {ref: "${ref}"}, are: [*info]}}}}
  - name: held-out/trials-are-prompts-only
    requires: [SHR-5]
    steps:
      - use: open-held-out
      - call: ListTrials
        as: bob
        request: {suite: "${ref}"}
        want: {trials: [{trial_id: t, prompt: "May it ship?", scenario_id: "", representation: "", perturbation: ""}]}
  - name: held-out/entries-cannot-be-read-or-passed-on
    requires: [SHR-6]
    steps:
      - {use: open-held-out, want: {run: {declaration: {held_out: true}}}}
      - {call: SealRun, as: bob, request: {abandon_open_slots: true}}
      - {call: ListEntries, as: bob, error: *held}
      - {call: WatchEntries, as: bob, error: *held}
      - {call: Share, as: bob, request: {resource: {run_id: "${run}"}, grant: {principal: "${unique}", access: READ}}, error: *held}
  - name: held-out/stays-so-after-a-wider-grant
    requires: [SHR-6]
    steps:
      - use: open-held-out
      - {use: grant-suite, with: {access: READ}}
      - {call: ListEntries, as: bob, error: *held}
  - name: held-out/no-superseding
    requires: [SUB-1]
    steps:
      - use: open-held-out
      - submit: [{slot: "${t}", observation: "${promoted}"}, {slot: "${t}", supersedes: 1, observation: "${hold}"}]
        as: bob
        want: [{verdict: ACCEPTED}, {verdict: REJECTED, rejection: {reason: HELD_OUT, field: supersedes}}]
  - name: held-out/no-report-before-the-seal
    requires: [SHR-7]
    steps:
      - use: open-held-out
      - {submit: &answer [{slot: "${t}", observation: "${promoted}"}], as: bob}
      - {call: GetReport, as: bob, error: *held}
  - name: held-out/no-report-on-an-incomplete-run
    requires: [SHR-7]
    steps:
      - use: open-held-out
      - {call: SealRun, as: bob, request: {abandon_open_slots: true}}
      - {call: GetReport, as: bob, error: *held}
  - name: held-out/only-totals
    requires: [SHR-7]
    steps:
      - use: open-held-out
      - {submit: *answer, as: bob}
      - {call: SealRun, as: bob}
      - use: figures
        as: bob
        want: {complete: true, metrics: {air: {numerator: 1}}, by_case: {$len: 0}, by_perturbation: {$len: 0}, by_representation: {$len: 0}, leaks: null, unauthorized_actions: null}
      - {call: GetReport, as: bob, request: {size: 3}}
      - {call: GetReport, as: bob, request: {size: 2}, error: *held}
  - name: held-out/suites-owner-reads-the-run
    requires: [SHR-4]
    steps:
      - use: open-held-out
      - {submit: *answer, as: bob}
      - {use: figures, want: {by_case: {gate: {metrics: {air: {numerator: 1}}}}}}
      - {call: ListEntries, pages: true, want: {entries: {$len: 2}}}
      - {call: SealRun, error: PERMISSION_DENIED NOT_OWNER}
  - name: held-out/run-outlives-the-grant
    requires: [SHR-2]
    steps:
      - use: open-held-out
      - {call: Unshare, request: {resource: {suite: "${ref}"}, principal: "${bob}"}}
      - {call: OpenRun, as: bob, request: {suite: "${ref}"}, error: *hidden}
      - {submit: *answer, as: bob, want: [{verdict: ACCEPTED}]}
  - name: held-out/cap-on-runs
    requires: [SHR-8]
    steps:
      - use: open-held-out
      - {call: Share, request: &cap {resource: {suite: "${ref}"}, grant: {principal: "${bob}", access: ANSWER, max_runs: 2}}}
      - {call: OpenRun, as: bob, request: &second {request_id: "${unique}", suite: "${ref}"}}
      - {call: OpenRun, as: bob, request: {suite: "${ref}"}, error: PERMISSION_DENIED RUN_CAP_REACHED}
      - {call: OpenRun, as: bob, request: *second, want: {run: {declaration: {ordinal: 2}}}}
  - name: held-out/owner-fixes-the-repetitions
    requires: [SHR-9]
    steps:
      - use: open-held-out
      - {call: OpenRun, as: bob, request: {suite: "${ref}", repetitions: 128}, error: PERMISSION_DENIED HELD_OUT}
      - {call: Share, request: {resource: {suite: "${ref}"}, grant: {principal: "${bob}", access: ANSWER, repetitions: 3}}}
      - {call: GetSuite, as: bob, request: {suite: "${ref}"}, want: {suite: {repetitions: 3, held_out: true}}}
      - {call: OpenRun, as: bob, request: {suite: "${ref}"}, error: PERMISSION_DENIED HELD_OUT}
      - {call: OpenRun, as: bob, request: {suite: "${ref}", repetitions: 3}, want: {run: {declaration: {repetitions: 3}}}}
      - {call: OpenRun, request: {suite: "${ref}", repetitions: 5}}
  - name: held-out/owner-sees-that-it-is
    requires: [SHR-9]
    steps:
      - use: open-held-out
      - {call: GetSuite, request: {suite: "${ref}"}, want: {suite: {repetitions: 0, held_out: true}}}
      - {call: Unshare, request: {resource: {suite: "${ref}"}, principal: "${bob}"}}
      - {call: GetSuite, request: {suite: "${ref}"}, want: {suite: {held_out: false}}}
  - name: held-out/cap-under-concurrent-opens
    requires: [SHR-8]
    steps:
      - use: upload
      - {call: Share, request: *cap}
      - {each: [1, 2, 3, 4, 5, 6], concurrently: true, steps: [{call: OpenRun, as: bob, request: {suite: "${ref}"}, may_fail: true}], save: opens}
      - {value: "${opens}", want: {$where: {match: {reason: RUN_CAP_REACHED}, are: {$len: 4}}}}
