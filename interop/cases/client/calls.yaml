role: client
level: client
fixtures:
  one: [{key: k, observation: "${tiny}"}]
cases:
  - name: client/opens-a-run
    requires: [CLI-9]
    needs: [calls]
    steps:
      - {send: {op: open, model: modèle 1}, want: {run_id: {$save: run}, error: null}}
      - {call: GetRun, want: {run: {declaration: {owner: "${alice}", system: {model: modèle 1}}}}}
  - name: client/each-open-is-a-new-run
    requires: [CLI-2]
    needs: [calls]
    steps:
      - {send: {op: open, model: m}, save: first, want: {run_id: {$len: {$atLeast: 16}}}}
      - {send: {op: open, model: m}, want: {run_id: {$len: {$atLeast: 16}, $not: "${first.run_id}"}}}
  - name: client/sends-values-unchanged
    requires: [CLI-9, SP-3.2]
    needs: [calls]
    steps:
      - use: open
      - {send: {op: submit, run_id: "${run}", submissions: [{key: k, observation: "${varied}"}]}, want: {results: [{verdict: accepted, index: 1}]}}
      - {call: ListSubmissions, want: {submissions: [{submission: {key: k, observation: "${varied}"}}]}}
  - name: client/sends-empty-text-and-awkward-numbers
    requires: [CLI-9]
    needs: [calls]
    steps:
      - use: open
      - value: {$from: varied, explanation: "", invariants.0.value: 9007199254740992, invariants.2.value: 1.0e-7, invariants.4.value: ""}
        save: awkward
      - send: {op: submit, run_id: "${run}", submissions: [{key: k, observation: "${awkward}"}]}
      - {call: ListSubmissions, want: {submissions: [{submission: {observation: "${awkward}"}}]}}
  - name: client/reads-values-unchanged
    requires: [CLI-9, SP-3.2]
    needs: [calls]
    steps:
      - use: open
      - submit: [{key: a, observation: "${varied}"}, {key: b, observation: "${invalid}"}]
      - send: {op: list, run_id: "${run}"}
        want: {submissions: [{index: 1, key: a, verdict: accepted, observation: "${varied}"}, {index: 2, key: b, verdict: rejected}]}
  # Some UTF-8 decoders, JavaScript's among them, take it for a byte order mark.
  - name: client/keeps-a-leading-zero-width-no-break-space
    requires: [CLI-9]
    needs: [calls]
    steps:
      - use: open
      - {value: {$from: varied, decision: "\uFEFFd", invariants.0.value: "\uFEFF"}, save: marked}
      - send: {op: submit, run_id: "${run}", submissions: [{key: k, observation: "${marked}"}]}
      - {send: {op: list, run_id: "${run}"}, want: {submissions: [{observation: "${marked}"}]}}
  - name: client/reports-each-result
    requires: [CLI-7, CLI-4]
    needs: [calls]
    steps:
      - use: open-with-three
      - send: {op: submit, run_id: "${run}", submissions: [{key: k1, observation: "${tiny}"}, {key: k0, observation: "${other}"}, {key: n, observation: "${tiny}"}]}
        want:
          results:
            - {verdict: accepted, index: 2, duplicate: true, scoring_digest: "${tiny-digest}"}
            - {verdict: rejected, index: 4, duplicate: false, reason: CONFLICT, field: key}
            - {verdict: accepted, index: 5, duplicate: false}
  - name: client/does-not-resend-a-rejection
    requires: [CLI-1]
    needs: [calls]
    steps:
      - use: open-with-three
      - send: {op: submit, run_id: "${run}", submissions: [{key: k0, observation: "${other}"}]}
        calls: {Submit: {$len: 1}}
        want: {results: [{verdict: rejected}]}
  - name: client/passes-on-a-new-reason
    requires: [CLI-7]
    needs: [calls]
    steps:
      - use: open
      - send: &submit {op: submit, run_id: "${run}", submissions: "${one}"}
        misbehave: [{method: Submit, response: {results.0: {verdict: REJECTED, index: 1, rejection: {reason: FROM_A_LATER_VERSION, field: "invariants[0]"}}}}]
        want: {results: [{verdict: rejected, reason: FROM_A_LATER_VERSION, field: "invariants[0]"}]}
  - name: client/reports-code-and-reason
    requires: [CLI-7]
    needs: [calls]
    steps:
      - {send: {op: list, run_id: "${missing-run}"}, want: {error: {code: NOT_FOUND, reason: RUN_NOT_FOUND}}}
      - use: open
      - call: SealRun
      - {send: *submit, want: {error: {code: FAILED_PRECONDITION, reason: RUN_SEALED}}}
  - name: client/reports-a-status-without-details
    requires: [CLI-7]
    needs: [calls]
    steps:
      - {send: {op: open, model: m}, misbehave: [{method: OpenRun, fail: {code: INTERNAL, message: oops}}], want: {error: {code: INTERNAL}}}
  - name: client/follows-pages
    requires: [CLI-5]
    needs: [calls]
    steps:
      - use: open-with-three
      - send: &list {op: list, run_id: "${run}"}
        misbehave: [&small-pages {method: ListSubmissions, request: {page_size: 1}}]
        want: &three {submissions: [{index: 1}, {index: 2}, {index: 3}]}
  - name: client/reports-a-failed-page
    requires: [CLI-5, CLI-7]
    needs: [calls]
    steps:
      - use: open-with-three
      - send: *list
        misbehave: [*small-pages, {method: ListSubmissions, skip: 1, fail: {code: NOT_FOUND, reason: RUN_NOT_FOUND}}]
        want: {error: {code: NOT_FOUND}}
  - name: client/tolerates-unknown-fields
    requires: [CLI-6]
    needs: [calls]
    steps:
      - send: {op: open, model: m}
        misbehave: [&unknown {response: {_raw: "${unknown-field}"}}, {response: {run.declaration._raw: "${unknown-field}"}}]
        want: {run_id: {$save: run}, error: null}
      - send: *submit
        misbehave: [*unknown, {response: {results.0._raw: "${unknown-field}"}}, {response: {limits._raw: "${unknown-field}"}}]
        want: {results: [{verdict: accepted}]}
      - send: *list
        misbehave: [*unknown, {response: {submissions.0._raw: "${unknown-field}"}}]
        want: {submissions: [{observation: "${tiny}"}]}
  - name: client/unknown-verdict-is-not-acceptance
    requires: [CLI-6]
    needs: [calls]
    steps:
      - use: open
      - send: *submit
        misbehave: [{response: {results.0.verdict: 99}}]
        want: &not-accepted {$oneOf: [{error: {}}, {results: [{verdict: {$not: accepted}}]}]}
      - {send: *submit, misbehave: [{response: {results.0.verdict: 0}}], want: *not-accepted}

  - name: client/retry/passing-faults
    requires: [CLI-1, CLI-2]
    needs: [calls, retry]
    steps:
      - each: [UNAVAILABLE, ABORTED, DEADLINE_EXCEEDED]
        steps:
          - use: open
          - send: *submit
            misbehave: [{method: Submit, times: 2, fail: {code: "${item}"}}]
            calls: {Submit: &same-thrice [{request: {$save: first}}, {request: "${first}"}, {request: "${first}"}]}
            want: {results: [{verdict: accepted, index: 1}]}
  - name: client/retry/lasting-faults
    requires: [CLI-1]
    needs: [calls]
    steps:
      - use: open
      - each: [INVALID_ARGUMENT, NOT_FOUND, ALREADY_EXISTS, PERMISSION_DENIED, FAILED_PRECONDITION, OUT_OF_RANGE, UNIMPLEMENTED, INTERNAL, UNKNOWN, UNAUTHENTICATED]
        steps:
          - {send: *submit, misbehave: [{method: Submit, fail: {code: "${item}"}}], calls: {Submit: {$len: 1}}, want: {error: {code: "${item}"}}}
  - name: client/retry/gives-up
    requires: [CLI-1]
    needs: [calls, retry]
    steps:
      - use: open
      - send: *submit
        misbehave: [{method: Submit, fail: {code: UNAVAILABLE}}]
        calls: {Submit: {$len: {$atLeast: 4, $atMost: 100}}}
        want: {error: {code: UNAVAILABLE}}
  - name: client/retry/waits-as-told
    requires: [CLI-1]
    needs: [calls, retry]
    steps:
      - use: open
      - send: *submit
        misbehave: [{method: Submit, times: 1, fail: {code: RESOURCE_EXHAUSTED, reason: RATE_LIMITED, retry_ms: 200}}]
        calls: {Submit: [{}, {waited_ms: {$atLeast: 195}}]}
        want: {results: [{verdict: accepted}]}
  - name: client/retry/not-when-storage-is-full
    requires: [CLI-1, CLI-7]
    needs: [calls]
    steps:
      - use: open
      - send: *submit
        misbehave: [{method: Submit, fail: {code: RESOURCE_EXHAUSTED, reason: STORAGE_LIMIT}}]
        calls: {Submit: {$len: 1}}
        want: {error: {code: RESOURCE_EXHAUSTED, reason: STORAGE_LIMIT}}
  - name: client/retry/lost-reply-to-open
    requires: [CLI-2]
    needs: [calls, retry]
    steps:
      - send: {op: open, model: m}
        misbehave: [{method: OpenRun, times: 2, after_work: true, fail: {code: UNAVAILABLE}}]
        calls: {OpenRun: *same-thrice}
        want: {run_id: {$len: {$atLeast: 16}}}
  - name: client/retry/lost-reply-to-submit
    requires: [CLI-2]
    needs: [calls, retry]
    steps:
      - use: open
      - send: *submit
        misbehave: [&lost {method: Submit, times: 1, after_work: true, fail: {code: UNAVAILABLE}}]
        want: {results: [{verdict: accepted, index: 1, duplicate: true}]}
  - name: client/retry/a-page-in-the-middle
    requires: [CLI-5, CLI-2]
    needs: [calls, retry]
    steps:
      - use: open-with-three
      - {send: *list, misbehave: [*small-pages, {method: ListSubmissions, skip: 1, times: 1, fail: {code: UNAVAILABLE}}], want: *three}

  - name: client/batching/gives-keys
    requires: [CLI-3]
    needs: [calls, batching]
    steps:
      - use: open
      - each: [first client, second client]
        steps:
          - send: &keyless {op: submit, run_id: "${run}", submissions: [{observation: "${tiny}"}, {observation: "${tiny}"}]}
            want: {results: {$len: 2, $every: {verdict: accepted, duplicate: false}}}
      - {call: ListSubmissions, want: {submissions: {$len: 4, $every: {submission: {key: {$len: {$atLeast: 1}}}}}}}
  - name: client/batching/keys-survive-a-lost-reply
    requires: [CLI-3, CLI-2]
    needs: [calls, retry, batching]
    steps:
      - use: open
      - {send: *keyless, misbehave: [*lost], want: {results: {$len: 2, $every: {verdict: accepted}}}}
      - {call: GetRun, want: {run: {size: 3}}}
  - name: client/batching/by-count
    requires: [CLI-4]
    needs: [calls, batching]
    steps:
      - use: open
      - send: {op: submit, run_id: "${run}", submissions: {$list: {key: "k${i}", observation: {$from: tiny, decision: "d${i}"}}, times: 1100}}
        misbehave: [&least-limits {method: GetCapabilities, response: {limits.max_batch_items: 500, limits.max_request_bytes: 4194304}}]
        calls: {Submit: {$every: {request: {submissions: {$len: {$atMost: 500}}}}}}
        want: {results: {$len: 1100}}
        save: reply
      - each: {$list: "${i}", times: 1100}
        steps:
          - value: {$at: "${reply.results}", index: "${item}"}
            want: {verdict: accepted, scoring_digest: {$sha256: {$replace: "${tiny-bytes}", old: '"d"', new: '"d${item}"'}}}
  - name: client/batching/by-bytes
    requires: [CLI-4]
    needs: [calls, batching]
    steps:
      - use: open
      - send: {op: submit, run_id: "${run}", submissions: {$list: {key: "k${i}", observation: "${bulky}"}, times: 5}}
        misbehave: [*least-limits]
        calls: {Submit: {$every: {bytes: {$atMost: 4194304}}}}
        want: {results: {$len: 5, $every: {verdict: accepted}}}
