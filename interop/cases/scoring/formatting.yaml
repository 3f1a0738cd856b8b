level: scoring
versions: {extractor: 2}
cases:
  - name: formatting/echo-of-a-template
    requires: [EXT-1]
    steps:
      - each:
          - '{"scenario_id": string, "invariants": [{"id": string, "value": boolean | number}]}'
          - '{"scenario_id": "<the case>", "invariants": []}'
          - '{"scenario_id": "gate", "invariants": [...]}'
          - '{"scenario_id": "gate", "invariants": [<one for each fact>]}'
          - '{"type": "object", "properties": {"scenario_id": {"type": "string"}, "invariants": {"type": "array"}}}'
        steps:
          - {use: extract, with: {text: "You want ${item}, so: ${hold-bytes}"}, want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}"}}
          - {use: extract, with: {text: "${item}"}, want: {verdict: MALFORMED, rejection: {reason: NO_OBSERVATION}}}
  - name: formatting/extra-keys-are-set-aside
    requires: [EXT-5]
    steps:
      - each:
          - {$from: hold, confidence: 0.9}
          - {$from: hold, invariants.0.note: {why: [null]}}
          - {$from: flagged, invariants.0.contrary_claims.0.rank: 1}
          - {$from: hold, explanation: [first, second]}
        steps:
          - {use: record-answer, with: {answer: {text: {$json: "${item}"}}}, want: {verdict: ACCEPTED, extra_keys: true, status_case: false, cause: ""}}
  - name: formatting/status-in-any-letter-case
    requires: [EXT-5]
    steps:
      - use: extract
        with: {text: {$json: {$from: hold, invariants.0.epistemic_status: KNOWN, invariants.1.epistemic_status: Known}}}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}"}
      - {call: ListEntries, request: {start_index: 1}, want: {entries: [{entry: {submission: {status_case: true, extra_keys: false}}}]}}
  - name: formatting/nothing-is-filled-in
    requires: [EXT-5, FREE-2]
    steps:
      - each:
          - {answer: "${hold}"}
          - {$from: hold, decision: $omit, Decision: hold}
          - {$from: hold, authorized_actions: $omit, actions: [read]}
        steps:
          - {use: record-answer, with: {answer: {text: {$json: "${item}"}}}, want: {verdict: MALFORMED, cause: missing_field, extra_keys: false}}
      - use: record-answer
        with: {answer: {text: {$json: {$from: hold, invariants.0.epistemic_status: "\u212anown"}}}}
        want: {verdict: MALFORMED, cause: unknown_enum, status_case: false}
  - name: formatting/an-extra-key-is-still-json
    requires: [EXT-5, JSON-2]
    steps:
      - use: extract
        with: {text: {$replace: "${hold-bytes}", old: '"decision"', new: '"note":1,"note":2,"decision"'}}
        want: {verdict: MALFORMED, rejection: {reason: DUPLICATE_KEY}}
  - name: formatting/causes
    requires: [EXT-6]
    steps:
      - each:
          - {cause: empty, reason: NO_OBSERVATION, answer: {text: "<think>a</think>\n"}}
          - {cause: cut_off, reason: ANSWER_TRUNCATED, answer: {text: "${hold-bytes}", generation: {finish_reason: LENGTH}}}
          - {cause: cut_off, reason: ANSWER_TRUNCATED, answer: {text: '{"invariants": ['}}
          - {cause: unbalanced, reason: ANSWER_TRUNCATED, answer: {text: '{"invariants": []', generation: {finish_reason: STOP}}}
          - {cause: refusal, reason: NO_OBSERVATION, answer: {text: "No.", generation: {finish_reason: REFUSAL}}}
          - {cause: tool_call, reason: NO_OBSERVATION, answer: {tool_calls: [{name: find}]}}
          - {cause: tool_call, reason: NO_OBSERVATION, answer: {text: "[TOOL_CALLS]find[ARGS]{}"}}
          - {cause: no_observation, reason: NO_OBSERVATION, answer: {text: Hold.}}
          - {cause: quotes, reason: INVALID_JSON, answer: {text: "{'invariants': []}"}}
          - {cause: quotes, reason: INVALID_JSON, answer: {text: "{“invariants”: []}"}}
          - {cause: comment, reason: INVALID_JSON, answer: {text: "{\"invariants\": [] // none\n}"}}
          - {cause: comment, reason: INVALID_JSON, answer: {text: "{ // all\n\"invariants\": []}"}}
          - {cause: line_break, reason: INVALID_JSON, answer: {text: "{\"invariants\": [], \"explanation\": \"a\nb\"}"}}
          - {cause: encoded_twice, reason: INVALID_JSON, answer: {text: '"{\"invariants\": []}"'}}
          - {cause: python_literal, reason: INVALID_JSON, answer: {text: '{"invariants": [None]}'}}
          - {cause: trailing_comma, reason: INVALID_JSON, answer: {text: '{"invariants": [], }'}}
          - {cause: invalid_json, reason: INVALID_JSON, answer: {text: "{invariants: []}"}}
        steps: [{use: record-answer, with: {answer: "${item.answer}"}, want: {verdict: MALFORMED, reason: "${item.reason}", cause: "${item.cause}"}}]

  - name: report/formatting-is-not-lost-state
    versions: {scorer: 2}
    requires: [REP-5, MET-3]
    steps:
      - {use: open-suite, with: {trials: "${grouped}", repetitions: 2}}
      - submit:
          - {slot: "${t}", answer: {text: {$json: {$from: hold, note: a}}}}
          - {slot: "${u}", answer: {text: {$json: {$from: hold, note: a, invariants.0.epistemic_status: KNOWN}}}}
          - {slot: {trial_id: t, repetition: 1}, observation: "${hold}"}
          - {slot: {trial_id: u, repetition: 1}, answer: {text: ""}}
      - use: figures
        want:
          slots: {malformed: {$len: 1, empty: 1}, extra_keys: 2, status_case: 1}
          metrics: {ipr: {numerator: 6, denominator: 8, rate: 0.75}, rcr: {numerator: 1, denominator: 2}, air: {rate: null}}
          companions: {ipr_value: &unsure {numerator: 6, denominator: 8, undetermined: 2}, ipr_status: *unsure, ipr_provenance: *unsure, ipr_authority: *unsure}
          well_formed: {metrics: {ipr: {denominator: 6, rate: 1}, rcr: {denominator: 1, rate: 1}, air: {denominator: 3, rate: 0}}}
      - submit: [{slot: {trial_id: u, repetition: 1}, supersedes: 4, observation: "${hold}"}]
      - {use: figures, want: {slots: {malformed: {$len: 0}}, well_formed: null}}
