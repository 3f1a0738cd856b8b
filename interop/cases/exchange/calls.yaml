level: exchange
cases:
  - name: capabilities/levels-limits-and-versions
    requires: [CALL-6]
    steps:
      - call: GetCapabilities
        want:
          principal: {$regex: '[A-Za-z0-9][A-Za-z0-9._@-]{0,63}'}
          levels: {$contains: EXCHANGE, $every: {$not: UNSPECIFIED}}
          limits: {max_request_bytes: {$atLeast: 4194304}, max_batch_items: {$atLeast: 500}, max_page_items: {$atLeast: 1}}
          versions: {text_rule: {$atLeast: 1}}
      - {call: GetCapabilities, when: scoring, want: {levels: {$contains: LEDGER}}}
      - {call: GetCapabilities, when: promotion, want: {levels: {$contains: SCORING}}}
  - name: capabilities/nothing-of-levels-not-claimed
    requires: [CALL-6, CALL-2]
    steps:
      - use: open
      - {call: GetCheckpoint, unless: ledger, error: UNIMPLEMENTED}
      - {call: GetCheckpoint, when: ledger}
      - {call: ListSuites, unless: scoring, error: UNIMPLEMENTED}
      - {call: ListSuites, when: scoring}

  - name: auth/no-token
    requires: [CALL-1, CALL-2]
    steps:
      - {call: GetCapabilities, as: nobody, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {call: OpenRun, as: nobody, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {call: ListRuns, as: nobody, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {call: Validate, as: nobody, request: {items: [{observation: "${tiny}"}]}, error: UNAUTHENTICATED UNAUTHENTICATED}
  - name: auth/wrong-token
    requires: [CALL-1]
    steps:
      - use: open
      - {call: GetRun, as: impostor, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {call: ListSubmissions, as: impostor, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {submit: [{observation: "${tiny}"}], as: impostor, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {call: GetRun, want: {run: {size: 1}}}
  - name: auth/before-the-request-is-read
    requires: [CALL-1]
    steps:
      - {call: Validate, as: nobody, error: UNAUTHENTICATED UNAUTHENTICATED}
      - {call: GetRun, as: nobody, request: {run_id: "${missing-run}"}, error: UNAUTHENTICATED UNAUTHENTICATED}

  - name: isolation/anothers-run-is-not-found
    requires: [CALL-3, SP-5.6]
    steps:
      - use: open-with-three
      - {call: GetRun, as: bob, error: NOT_FOUND RUN_NOT_FOUND}
      - {call: ListSubmissions, as: bob, error: NOT_FOUND RUN_NOT_FOUND}
  - name: isolation/anothers-run-takes-no-submission
    requires: [CALL-3]
    steps:
      - use: open
      - {submit: [{key: k, observation: "${tiny}"}], as: bob, error: NOT_FOUND RUN_NOT_FOUND}
      - {call: GetRun, want: {run: {size: 1}}}
  - name: isolation/same-words-as-for-a-missing-run
    requires: [CALL-3]
    steps:
      - use: open
      - {call: GetRun, as: bob, request: {run_id: "${missing-run}"}, error: NOT_FOUND RUN_NOT_FOUND, save: missing}
      - call: GetRun
        as: bob
        error: {message: {$substitute: "${missing.message}", old: "${missing-run}", new: "${run}"}}
  - name: isolation/anothers-run-is-not-listed
    requires: [CALL-3]
    steps:
      - use: open
      - {call: ListRuns, as: bob, pages: true, want: {runs: {$every: {declaration: {run_id: {$not: "${run}"}}}}}}
  - name: isolation/equal-request-ids
    requires: [CALL-4, SP-5.6]
    steps:
      - {call: OpenRun, request: {request_id: "${unique}"}, want: {run: {declaration: {run_id: {$save: run}}}}}
      - {call: OpenRun, as: bob, request: {request_id: "${unique}"}, want: {run: {declaration: {run_id: {$not: "${run}"}, owner: "${bob}"}}}}
  - name: isolation/equal-keys-and-labels
    requires: [CALL-4, SP-5.6]
    steps:
      - use: open
      - submit: [{key: "${unique}", labels: {tenant: blue}, observation: "${tiny}"}]
      - {use: open, as: bob}
      - submit: [{key: "${unique}", labels: {tenant: blue}, observation: "${other}"}]
        as: bob
        want: [{verdict: ACCEPTED, index: 1, duplicate: false}]
      - {call: ListSubmissions, as: bob, want: {submissions: [{submission: {observation: {decision: e}}}]}}
  - name: isolation/page-token-gives-no-access
    requires: [CALL-4]
    steps:
      - use: open-with-three
      - {call: ListSubmissions, request: {page_size: 1}, save: first}
      - call: ListSubmissions
        as: bob
        request: {page_token: "${first.next_page_token}"}
        error: {reason: {$oneOf: [RUN_NOT_FOUND, INVALID_PAGE_TOKEN]}}

  - name: errors/missing-run
    requires: [CALL-2]
    steps:
      - {value: "${missing-run}", save: run}
      - {call: GetRun, error: NOT_FOUND RUN_NOT_FOUND}
      - {call: ListSubmissions, error: NOT_FOUND RUN_NOT_FOUND}
      - {submit: [{observation: "${tiny}"}], error: NOT_FOUND RUN_NOT_FOUND}
  - name: errors/ill-formed-run-id
    requires: [CALL-2]
    steps:
      - each: ["", ../x, "' OR 1=1 --", "%", "a\0b"]
        steps: [{call: GetRun, request: {run_id: "${item}"}, error: NOT_FOUND RUN_NOT_FOUND}]
  - name: errors/empty-batch
    requires: [CALL-2]
    steps:
      - {call: Validate, error: INVALID_ARGUMENT INVALID_REQUEST}
      - use: open
      - {call: Submit, error: INVALID_ARGUMENT INVALID_REQUEST}

  - name: undecodable/string-is-not-utf-8
    requires: [CALL-5]
    steps:
      - use: open
      - submit: [{key: a, observation: "${tiny}"}, {key: b, observation: {$from: tiny, explanation: {$hex: 61ff62}}}]
        error: &undecodable {code: {$oneOf: [INTERNAL, INVALID_ARGUMENT]}}
      - {call: GetRun, want: {run: {size: 1}}}
  - name: undecodable/cut-off-field
    requires: [CALL-5]
    steps:
      - use: open
      - {call: Submit, request: {submissions: [{key: a, observation: "${tiny}"}], _raw: {$hex: 12 10 0a}}, error: *undecodable}
      - {call: GetRun, want: {run: {size: 1}}}
  - name: undecodable/in-validate
    requires: [CALL-5]
    steps:
      - {call: Validate, request: {items: [{observation: {$from: tiny, decision: {$hex: c328}}}]}, error: *undecodable}

  # Empty items keep these two within any server's limit on bytes.
  - name: batch/items-at-the-limit
    requires: [CALL-7]
    steps:
      - use: open
      - {submit: {$list: {}, times: "${capabilities.limits.max_batch_items}"}, want: {$len: "${capabilities.limits.max_batch_items}"}}
  - name: batch/items-past-the-limit
    requires: [CALL-7, CALL-2]
    steps:
      - {value: {$list: {}, times: {$sum: ["${capabilities.limits.max_batch_items}", 1]}}, save: items}
      - {call: Validate, request: {items: "${items}"}, error: INVALID_ARGUMENT BATCH_TOO_LARGE}
      - use: open
      - {submit: "${items}", error: INVALID_ARGUMENT BATCH_TOO_LARGE}
      - {call: GetRun, want: {run: {size: 1}}}
  - name: batch/bytes-at-the-limit
    requires: [CALL-7]
    steps:
      - call: Validate
        request: {$fit: {items: [{observation: "${tiny}"}, {}]}, as: ValidateRequest, pad: items.1.observation_json, to: "${capabilities.limits.max_request_bytes}"}
        want: {results: [{scoring_digest: "${tiny-digest}"}, {rejection: {reason: TOO_LARGE}}]}
  - name: batch/bytes-past-the-limit
    requires: [CALL-7]
    steps:
      - call: Validate
        request: {$fit: {items: [{}]}, as: ValidateRequest, pad: items.0.observation_json, to: {$sum: ["${capabilities.limits.max_request_bytes}", 1]}}
        error: {code: {$oneOf: [RESOURCE_EXHAUSTED, OUT_OF_RANGE]}}

  - name: validation/one-result-for-each-item
    requires: [CALL-9]
    steps:
      - call: Validate
        request: {items: [{observation: "${invalid}"}, {observation: "${tiny}"}, {observation_json: "{"}, {observation: "${tiny}"}]}
        want:
          results:
            - {rejection: {reason: MISSING_FIELD, message: {$len: {$atLeast: 1}}}}
            - {scoring_digest: "${tiny-digest}"}
            - {rejection: {reason: INVALID_JSON}}
            - {scoring_digest: "${tiny-digest}"}
  - name: validation/item-without-content
    requires: [CALL-9]
    steps:
      - {call: Validate, request: {items: [{}]}, want: {results: [{rejection: {reason: MISSING_FIELD, field: content}}]}}

  - name: pages/each-item-once
    requires: [CALL-8]
    steps:
      - use: open
      - {use: fill, with: {count: 6}}
      - each: [0, 1, 2, 4, 6, 7, 4000000000]
        steps:
          - call: ListSubmissions
            pages: true
            request: {page_size: "${item}"}
            want: {submissions: [{result: {index: 1}}, {result: {index: 2}}, {result: {index: 3}}, {result: {index: 4}}, {result: {index: 5}}, {result: {index: 6}}]}
  - name: pages/empty-listing
    requires: [CALL-8]
    steps:
      - use: open
      - {call: ListSubmissions, want: {submissions: [], next_page_token: ""}}
  - name: pages/start-index
    requires: [CALL-8]
    steps:
      - use: open-with-three
      - {call: ListSubmissions, pages: true, request: {start_index: 2, page_size: 1}, want: {submissions: [{result: {index: 2}}, {result: {index: 3}}]}}
  - name: pages/start-past-the-end
    requires: [CALL-8]
    steps:
      - use: open-with-three
      - each: [4, 1000, "18446744073709551615"]
        steps: [{call: ListSubmissions, request: {start_index: "${item}"}, want: {submissions: [], next_page_token: ""}}]
  - name: pages/at-most-4-mib
    requires: [CALL-8]
    steps:
      - use: open
      - each: [a, b, c, d, e]
        steps: [{submit: [{key: "${item}", observation: "${bulky}"}], want: [{verdict: ACCEPTED}]}]
      - {call: ListSubmissions, pages: true, want: {submissions: {$len: 5}}}
  - name: pages/run-grows-between-pages
    requires: [CALL-8]
    steps:
      - use: open-with-three
      - {call: ListSubmissions, request: {page_size: 1}, save: first}
      - submit: [{key: late, observation: "${tiny}"}]
      - {call: ListSubmissions, request: {page_size: 1, page_token: "${first.next_page_token}"}, want: {submissions: [{result: {index: 2}}]}}
  - name: pages/invented-token
    requires: [CALL-2, CALL-8]
    steps:
      - use: open
      - {call: ListSubmissions, request: {page_token: "not a token!"}, error: INVALID_ARGUMENT INVALID_PAGE_TOKEN}
      - {call: ListRuns, request: {page_token: "not a token!"}, error: INVALID_ARGUMENT INVALID_PAGE_TOKEN}
