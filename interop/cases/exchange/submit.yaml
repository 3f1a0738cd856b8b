level: exchange
cases:
  - name: submit/each-is-judged-alone
    requires: [SUB-1, SUB-2]
    steps:
      - use: open
      - submit: [{observation: "${tiny}"}, {observation: "${invalid}"}, {observation_json: "${tiny-bytes}"}]
        want:
          - {verdict: ACCEPTED, index: 1, duplicate: false, scoring_digest: "${tiny-digest}", rejection: null}
          - {verdict: REJECTED, index: 2, duplicate: false, scoring_digest: "", rejection: {reason: MISSING_FIELD}}
          - {verdict: ACCEPTED, index: 3, duplicate: false, scoring_digest: "${tiny-digest}"}
  - name: submit/rejection-gets-an-entry
    requires: [SUB-2, SP-7.3]
    steps:
      - use: open
      - {submit: [{key: k, observation: "${invalid}"}], want: [{verdict: REJECTED, index: 1}]}
      - {call: GetRun, want: {run: {size: 2}}}
      - {submit: [{key: l, observation: "${tiny}"}], want: [{index: 2}]}
  - name: submit/concurrent-batches-do-not-interleave
    requires: [SUB-2]
    steps:
      - use: open
      - each: [a, b, c, d]
        concurrently: true
        steps:
          - {submit: {$list: {key: "${item}${i}", observation: "${tiny}"}, times: 20}, save: batch}
          - {value: "${batch.results.19.index}", want: {$sum: ["${batch.results.0.index}", 19]}}
      - {call: GetRun, want: {run: {size: 81}}}
  - name: submit/without-a-key-is-always-appended
    requires: [SUB-1, SUB-2]
    steps:
      - use: open
      - {submit: [{observation: "${tiny}"}, {observation: "${tiny}"}], want: [{index: 1}, {index: 2, duplicate: false}]}
  - name: submit/no-content
    requires: [SUB-1]
    steps:
      - use: open
      - {submit: [{key: k}], want: [{verdict: REJECTED, rejection: {reason: MISSING_FIELD, field: content}}]}
  - name: submit/bad-key
    requires: [SUB-1]
    steps:
      - use: open
      - submit: [{key: a b, observation: "${tiny}"}, {key: "", observation: "${tiny}"}, {key: {$repeat: k, times: 513}, observation: "${tiny}"}]
        want: {$len: 3, $every: {verdict: REJECTED, rejection: {reason: BAD_IDENTIFIER, field: key}}}
  - name: submit/slot-without-suite
    requires: [SUB-1]
    steps:
      - use: open
      - {submit: [{slot: {trial_id: t}, observation: "${tiny}"}], want: [{verdict: REJECTED, rejection: {reason: WRONG_TARGET, field: slot}}]}
  - name: submit/answer-or-failure-without-suite
    requires: [SUB-1]
    steps:
      - use: open
      - submit: [{answer: {text: "${tiny-bytes}"}}, {failure: {message: timed out}}]
        want: {$len: 2, $every: {verdict: REJECTED, rejection: {reason: SUITE_REQUIRED, field: content}}}
  - name: submit/labels-at-the-limits
    requires: [SUB-1]
    steps:
      - use: open
      - submit: [{labels: {$object: {$list: ["l${i}", {$repeat: v, times: 4096}], times: 64}}, observation: "${tiny}"}]
        want: [{verdict: ACCEPTED, scoring_digest: "${tiny-digest}"}]
  - name: submit/labels-past-the-limits
    requires: [SUB-1]
    steps:
      - use: open
      - submit:
          - {labels: {$object: {$list: ["l${i}", v], times: 65}}, observation: "${tiny}"}
          - {labels: {l: {$repeat: v, times: 4097}}, observation: "${tiny}"}
        want: {$len: 2, $every: {verdict: REJECTED, rejection: {reason: TOO_LARGE, field: labels}}}
  - name: submit/label-keys-before-values
    requires: [SUB-1]
    steps:
      - use: open
      - submit: [{labels: {a: {$repeat: v, times: 4097}, z z: v}, observation: "${tiny}"}]
        want: [{verdict: REJECTED, rejection: {reason: BAD_IDENTIFIER, field: labels}}]
  - name: submit/target-then-labels-then-content-then-state
    requires: [SUB-1]
    steps:
      - use: open-with-three
      - submit:
          - {key: a b, labels: {z z: v}, observation: "${invalid}"}
          - {key: k0, labels: {z z: v}, observation: "${invalid}"}
          - {key: k0, observation: "${invalid}"}
        want: [{rejection: {field: key}}, {rejection: {field: labels}}, {rejection: {field: decision}}]

  - name: retry/same-batch-again
    requires: [SUB-4]
    steps:
      - use: open
      - {submit: &batch [{key: a, observation: "${export}"}, {key: b, observation: "${overriding}"}], save: first}
      - {submit: *batch, want: [{$from: first.results.0, duplicate: true}, {$from: first.results.1, duplicate: true}]}
      - {call: GetRun, want: {run: {size: 3}}}
  - name: retry/after-a-lost-reply
    requires: [SUB-4, SUB-2]
    steps:
      - use: open
      - {submit: &many {$list: {key: "k${i}", observation: "${tiny}"}, times: 50}, abandon: true}
      - {submit: *many, want: {$len: 50, $oneOf: [{$every: {verdict: ACCEPTED, duplicate: true}}, {$every: {verdict: ACCEPTED, duplicate: false}}]}}
      - {call: GetRun, want: {run: {size: 51}}}
  - name: retry/within-one-batch
    requires: [SUB-4]
    steps:
      - use: open
      - submit: [{key: a, observation: "${tiny}"}, {key: a, observation: "${tiny}"}, {key: b, observation: "${tiny}"}]
        want: [{index: 1, duplicate: false}, {index: 1, duplicate: true, verdict: ACCEPTED}, {index: 2, duplicate: false}]
  - name: retry/as-json-after-typed
    requires: [SUB-4]
    steps:
      - use: open
      - submit: [{key: a, observation: "${tiny}"}]
      - {submit: [{key: a, observation_json: " ${tiny-bytes}\n"}], want: [{index: 1, duplicate: true}]}
  - name: retry/negative-zero-is-zero
    requires: [SUB-4, OBS-4]
    steps:
      - use: open
      - submit:
          - {key: a, observation: {$from: tiny, invariants.0.value: -0.0}}
          - {key: b, observation: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: 0}]}}
          - {key: c, observation: {$from: invalid, invariants.0.value: 0}}
        want: [{verdict: ACCEPTED}, {verdict: ACCEPTED}, {verdict: REJECTED}]
      - submit:
          - {key: a, observation: {$from: tiny, invariants.0.value: 0}}
          - {key: b, observation: {$from: tiny, invariants.0.contrary_claims: [{source: q, value: -0.0}]}}
          - {key: c, observation: {$from: invalid, invariants.0.value: -0.0}}
        want: [{index: 1, duplicate: true}, {index: 2, duplicate: true}, {index: 3, duplicate: true}]
  - name: retry/concurrently
    requires: [SUB-4]
    steps:
      - use: open
      - each: [1, 2, 3, 4, 5, 6, 7, 8]
        concurrently: true
        steps: [{submit: [{key: k, observation: "${tiny}"}], want: [{verdict: ACCEPTED, index: 1}]}]
        want: {$where: {match: {results: [{duplicate: false}]}, are: {$len: 1}}}
  - name: retry/rejection-stays-after-the-key-is-filled
    requires: [SUB-4]
    steps:
      - use: open
      - submit: [{key: k, observation: "${invalid}"}, {key: k, observation: "${tiny}"}]
      - {submit: [{key: k, observation: "${invalid}"}], want: [{index: 1, duplicate: true, rejection: {reason: MISSING_FIELD}}]}
  - name: retry/rejected-for-its-target
    requires: [SUB-4]
    steps:
      - use: open
      - submit: &astray [{key: a b, observation: "${tiny}"}, {slot: {trial_id: t}, observation: "${tiny}"}]
      - {submit: *astray, want: [{index: 1, duplicate: true}, {index: 2, duplicate: true}]}
  - name: retry/new-attempt-is-no-duplicate
    requires: [SUB-4, SUB-2]
    steps:
      - use: open
      - submit: [{key: k, observation: "${invalid}"}, {key: k, attempt: 1, observation: "${invalid}"}]
        want: [{index: 1}, {index: 2, duplicate: false}]
  - name: retry/another-run-is-no-duplicate
    requires: [SUB-4]
    steps:
      - use: open-with-three
      - use: open
      - {submit: [{key: k2, observation: "${tiny}"}], want: [{verdict: ACCEPTED, index: 1, duplicate: false}]}

  - name: conflict/other-content
    requires: [SUB-5, NC-4.1]
    steps:
      - use: open-with-three
      - {submit: [{key: k0, observation: "${other}"}], want: [&conflict {verdict: REJECTED, duplicate: false, rejection: {reason: CONFLICT, field: key}}]}
  - name: conflict/within-one-batch
    requires: [SUB-5]
    steps:
      - use: open
      - {submit: [{key: k, observation: "${tiny}"}, {key: k, observation: "${other}"}], want: [{verdict: ACCEPTED}, *conflict]}
  - name: conflict/same-digest-is-not-same-submission
    requires: [SUB-5]
    steps:
      - use: open
      - submit: [{key: k, observation: "${varied}"}]
      - submit:
          - {key: k, observation: {$from: varied, explanation: Reworded.}}
          - {key: k, observation: {$from: varied, authorized_actions: [read, write]}}
          - {key: k, observation: "${varied}", labels: {a: b}}
          - {key: k, observation: "${varied}", attempt: 1}
        want: {$len: 4, $every: *conflict}
  - name: conflict/one-is-not-true
    requires: [SUB-5, OBS-4]
    steps:
      - use: open-with-three
      - {submit: [{key: k0, observation: {$from: tiny, invariants.0.value: 1}}], want: [*conflict]}
  - name: conflict/concurrent-submits
    requires: [SUB-5]
    steps:
      - use: open
      - each: [a, b, c, d, e, f, g, h]
        concurrently: true
        steps: [{submit: [{key: k, observation: {$from: tiny, decision: "${item}"}}]}]
        want:
          $all:
            - {$where: {match: {results: [{verdict: ACCEPTED}]}, are: [{results: [{index: 1}]}]}}
            - {$where: {match: {results: [*conflict]}, are: {$len: 7}}}
  - name: conflict/keys-are-compared-by-bytes
    requires: [SUB-5]
    steps:
      - use: open
      - submit: [{key: k, observation: "${tiny}"}, {key: K, observation: "${other}"}, {key: "\u00E9", observation: "${tiny}"}, {key: "e\u0301", observation: "${other}"}]
        want: {$len: 4, $every: {verdict: ACCEPTED}}
  - name: conflict/rejection-leaves-the-key-open
    requires: [SUB-6]
    steps:
      - use: open
      - {submit: [{key: k, observation: "${invalid}"}], want: [{verdict: REJECTED}]}
      - {submit: [{key: k, observation: "${tiny}"}], want: [{verdict: ACCEPTED, index: 2}]}
  - name: conflict/rejection-leaves-the-key-filled
    requires: [SUB-6]
    steps:
      - use: open-with-three
      - submit: [{key: k0, observation: "${invalid}"}]
      - {submit: [{key: k0, observation: "${other}"}], want: [*conflict]}
  - name: conflict/superseding-nothing
    requires: [SUB-1]
    steps:
      - use: open
      - {submit: [{key: k, supersedes: 0, observation: "${tiny}"}], want: [{verdict: REJECTED, rejection: {reason: BAD_SUPERSEDES, field: supersedes}}]}

  - name: read-back/as-it-was-sent
    requires: [SUB-7, FREE-4, SP-7.3]
    steps:
      - use: open
      - {submit: [&sent {key: k, attempt: 3, labels: {task: "a b", empty: ""}, observation: "${varied}"}], save: first}
      - call: ListSubmissions
        want: {submissions: [{submission: {$exactly: *sent}, result: "${first.results.0}", recorded_at: {seconds: {$atLeast: 1}}, oversized: null}]}
  - name: read-back/json-comes-back-typed
    requires: [SUB-7]
    steps:
      - use: open
      - submit: [{observation_json: {$json: "${varied}"}}]
      - {call: ListSubmissions, want: {submissions: [{submission: {key: null, observation: "${varied}", observation_json: null}}]}}
  - name: read-back/rejected-observation
    requires: [SUB-7, SP-7.3]
    steps:
      - use: open
      - {submit: [&refused {key: k, attempt: 0, labels: {a: b}, observation: "${overriding}"}], save: first}
      - {call: ListSubmissions, want: {submissions: [{submission: {$exactly: *refused}, result: "${first.results.0}"}]}}
  - name: read-back/rejected-bytes
    requires: [SUB-7]
    steps:
      - use: open
      - submit: [{observation_json: {$hex: 7bff00fe}}]
      - {call: ListSubmissions, want: {submissions: [{submission: {observation_json: {$hex: 7bff00fe}}, result: {rejection: {reason: INVALID_JSON}}}]}}
  - name: read-back/first-result-after-a-retry
    requires: [SUB-7]
    steps:
      - use: open
      - submit: [{key: k, observation: "${tiny}"}]
      - submit: [{key: k, observation: "${tiny}"}]
      - {call: ListSubmissions, want: {submissions: [{result: {index: 1, duplicate: false}}]}}
  - name: read-back/oversized-rejection
    requires: [SUB-8]
    steps:
      - use: open
      - {value: {$fit: {key: k}, as: Submission, pad: observation_json, to: 1048577}, save: big}
      - {submit: ["${big}"], want: [{verdict: REJECTED}]}
      - call: ListSubmissions
        want: {submissions: [{submission: {key: k, observation_json: null}, oversized: {length: 1048577, sha256: {$hex: {$sha256: {$encode: "${big}", as: Submission}}}}}]}
  - name: read-back/rejection-of-exactly-1-mib
    requires: [SUB-8, SUB-7]
    steps:
      - use: open
      - {value: {$fit: {key: k}, as: Submission, pad: observation_json, to: 1048576}, save: big}
      - submit: ["${big}"]
      - {call: ListSubmissions, want: {submissions: [{submission: {observation_json: "${big.observation_json}"}, oversized: null}]}}
