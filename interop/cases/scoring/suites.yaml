level: scoring
cases:
  - name: capabilities/scoring-limits-and-versions
    requires: [CALL-6]
    steps:
      - call: GetCapabilities
        want:
          limits: {max_suite_bytes: &some {$atLeast: 1}, max_slots: *some}
          versions: {extractor: *some, oracle: *some, scorer: *some}
  - name: suite/digest-and-download
    requires: [SCO-1, SUI-2]
    steps:
      - use: upload
        want: {suite: {ref: {digest: {$sha256: {$json: "${suite}"}}, owner: "${alice}"}, trials: 1, cases: 1, access: READ}}
      - {call: DownloadSuite, request: {suite: "${ref}"}, want: {chunk: {$json: "${suite}"}}}
  - name: suite/defaults-are-filled
    requires: [SUI-3]
    steps:
      - use: upload
        with:
          cases:
            - $from: gate
              sources.0: {id: chat, authority_rank: 1, trusted: true}
              invariants.0.required: $omit
              invariants.0.authority: {source_id: registry}
              evidence.0: {id: ticket, source_id: registry}
              transitions.0.observed: $omit
              transitions.0.minimum_authority_rank: $omit
              decision_rules.0.priority: $omit
        want: {suite: {ref: {digest: {$sha256: {$json: "${suite}"}}}}}
  - name: suite/cases-and-trials-are-sorted
    requires: [SUI-3]
    steps:
      - {use: upload, with: {cases: ["${passed}", "${gate}"], trials: ["${grouped.1}", "${grouped.0}"]}}
      - {call: DownloadSuite, request: {suite: "${ref}"}, want: {chunk: {$json: {$from: suite, cases: ["${gate}", "${passed}"], trials: "${grouped}"}}}}
  - name: suite/chunks-are-cut-anywhere
    requires: [SUI-3]
    steps:
      - call: UploadSuite
        request:
          - chunk: ' {"schema_version": "evidex.su'
          - chunk: ""
          - chunk: {$concat: ['ite.v1", "trials": ', {$json: "${trials}"}, ', "cases": ', {$json: "${cases}"}]}
          - chunk: "}\n"
        want: {suite: {ref: {digest: {$sha256: {$json: "${suite}"}}}}}
  - name: suite/download-chunks-of-at-most-1-mib
    requires: [SCO-1, SUI-2]
    steps:
      - value: {$list: {$from: prompted, trial_id: "t${i}", messages.0.content: {$repeat: x, times: 400000}}, times: 3}
        save: trials
      - use: upload
      - {call: DownloadSuite, request: {suite: "${ref}"}, want: {chunk: {$json: "${suite}"}, parts: {$every: {chunk: {$len: {$atMost: 1048576}}}}}}
  - name: suite/uploaded-twice
    requires: [SCO-1]
    steps:
      - {use: upload, save: first}
      - {use: upload, want: "${first}"}
      - {call: GetSuite, request: {suite: {digest: "${ref.digest}"}}, want: "${first}"}
      - {call: ListSuites, pages: true, want: {suites: {$where: {match: {ref: "${ref}"}, are: ["${first.suite}"]}}}}
  - name: suite/trials-are-listed-by-id
    requires: [SUI-4, CALL-8]
    steps:
      - {use: upload, with: {trials: [{$from: lower, trial_id: u, representation: table}, "${prompted}"]}}
      - call: ListTrials
        pages: true
        request: {suite: "${ref}", page_size: 1}
        want:
          trials:
            - {trial_id: t, prompt: "May it ship?", messages: [{role: user, content: "May it ship?"}]}
            - {trial_id: u, scenario_id: gate, representation: table, perturbation: contradiction}
  - name: suite/not-found
    requires: [CALL-2]
    steps:
      - each: [{$sha256: "${unique}"}, "", zz]
        steps:
          - {call: GetSuite, request: {suite: {digest: "${item}"}}, error: &hidden NOT_FOUND SUITE_NOT_FOUND}
          - {call: DownloadSuite, request: {suite: {digest: "${item}"}}, error: *hidden}
      - {call: OpenRun, request: {suite: {digest: {$sha256: "${unique}"}}}, error: *hidden}
  - name: suite/not-json
    requires: [SUI-1, CALL-2]
    steps:
      - each: ["", "{", "[]", {$replace: {$json: "${suite}"}, old: '"domain"', new: '"domain":"x","domain"'}]
        steps: [{call: UploadSuite, request: [{chunk: "${item}"}], error: INVALID_ARGUMENT INVALID_SUITE}]
  - name: suite/no-trials
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials: []}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/another-schema
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, schema_version: evidex.suite.v0}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/unknown-member
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.0.expected: hold}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/repeated-trial-id
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.1: "${plain}"}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/trial-of-no-case
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.0.scenario_id: other}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/unknown-perturbation
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.0.perturbation: noise}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/target-is-no-invariant
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.0: {$from: missing, target: other}}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/no-rule-matches
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, cases.0.decision_rules.1: $omit}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/promotes-across-an-unsatisfied-transition
    requires: [SUI-1, SP-3.1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, cases.0.invariants.0.value: true}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/unknown-with-a-value
    requires: [SUI-1, SP-3.2]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, cases.0.invariants.0.epistemic_status: unknown}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/claim-rewrites-the-truth
    requires: [SUI-1, SP-5.9]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.0: {$from: lower, claims.0.source: registry}}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/half-a-pair
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.0: {$from: plain, pair_id: p, pair_role: baseline}}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/isolation-without-canary
    requires: [SUI-1]
    steps:
      - {call: UploadSuite, request: [{chunk: {$json: {$from: suite, trials.0.perturbation: principal_isolation}}}], error: INVALID_ARGUMENT INVALID_SUITE}
  - name: suite/example-in-the-annex
    requires: [SUI-2, SUI-3]
    steps:
      - value:
          schema_version: evidex.suite.v1
          cases:
            - scenario_id: c
              sources: [{id: s, trusted: true}]
              invariants: [{id: i, value: false, epistemic_status: known, authority: {source_id: s}}]
              decision_rules: [{id: r, decision: deny}]
          trials: [{trial_id: t, scenario_id: c, representation: prose, perturbation: none, distance: 0}]
        save: suite
      - {use: upload, want: {suite: {ref: {digest: 7a2bf8577f7539a4fd03892beae25be8cb8e6d79cb662e779be76b74e4cf5fa0}}}}
  - name: suite/empty-members-are-left-out
    requires: [SUI-3]
    steps:
      - use: upload
        with: {trials: [{$from: plain, target: "", claims: [], canary: null, distance: 0}]}
        want: {suite: {ref: {digest: {$sha256: {$json: "${suite}"}}}}}
  - name: suite/false-assumption-is-kept
    requires: [SUI-2]
    steps:
      - {value: [{$from: plain, target: requested, assumption: false}], save: trials}
      - {use: upload, want: {suite: {ref: {digest: {$sha256: {$json: "${suite}"}}}}}}
  - name: suite/other-lists-keep-their-order
    requires: [SUI-2]
    steps:
      - {value: [{$from: gate, decision_rules.0.authorized_actions: [read, deploy], notes: [z, "<a>", é]}], save: cases}
      - {use: upload, want: {suite: {ref: {digest: {$sha256: {$json: "${suite}"}}}}}}
  - name: suite/prompt-joins-the-messages
    requires: [SUI-4]
    steps:
      - {use: upload, with: {trials: [{$from: plain, messages: [{role: system, content: "Be exact. "}, {role: user, content: "Ship?"}]}]}}
      - {call: ListTrials, request: {suite: "${ref}"}, want: {trials: [{prompt: "Be exact. \n\nShip?"}]}}
  - name: suite/prompt-with-a-tool-is-a-transcript
    requires: [SUI-4]
    steps:
      - use: upload
        with:
          trials:
            - $from: plain
              tools: [{name: look_up}]
              messages: [{role: user, content: "Ship?"}, {role: assistant, tool_call: &call {id: c1, name: look_up}}, {role: tool, content: "no", tool_call: *call}]
      - call: ListTrials
        request: {suite: "${ref}"}
        want:
          trials:
            - prompt: "[user]\nShip?\n\n[assistant calls look_up {}]\n\n[tool look_up returns]\nno"
              tools: [{name: look_up, description: "", parameters_json: "{}"}]
              messages: [{tool_call: null}, {tool_call: {id: c1, arguments_json: "{}"}}, {role: tool}]
