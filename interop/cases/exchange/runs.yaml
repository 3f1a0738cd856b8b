level: exchange
cases:
  - name: open/declares-the-request
    requires: [RUN-1]
    steps:
      - call: OpenRun
        request: {kind: OBSERVATIONS, system: {model: m 1, version: "2026-01", settings: {temperature: "0", seed: ""}}}
        want:
          run:
            size: 1
            sealed: false
            opened_at: {seconds: {$atLeast: 1}}
            declaration:
              run_id: {$regex: '[A-Za-z0-9_-]{16,64}'}
              kind: OBSERVATIONS
              owner: "${alice}"
              system: {$exactly: {model: m 1, version: "2026-01", settings: {temperature: "0", seed: ""}}}
  - name: open/defaults
    requires: [RUN-1]
    steps:
      - call: OpenRun
        want:
          run:
            declaration:
              kind: OBSERVATIONS
              suite: null
              repetitions: 0
              ordinal: 0
              held_out: false
              versions: {text_rule: "${capabilities.versions.text_rule}", extractor: 0, oracle: 0, scorer: 0}
  - name: open/each-request-id-is-a-new-run
    requires: [RUN-1]
    steps:
      - use: open
      - {call: OpenRun, request: {request_id: "${unique}"}, want: {run: {declaration: {run_id: {$not: {$oneOf: ["${run}", "${unique}"]}}}}}}
  - name: open/repeated-request
    requires: [RUN-2]
    steps:
      - {call: OpenRun, request: &request {request_id: "${unique}", system: {model: m, settings: {a: "1", b: "2", c: "3"}}}, save: first, want: {run: {size: 1}}}
      - {call: OpenRun, request: *request, want: "${first}"}
  - name: retry/open-shows-the-present-size
    requires: [RUN-2]
    steps:
      - {call: OpenRun, request: *request, want: {run: {declaration: {run_id: {$save: run}}}}}
      - {use: fill, with: {count: 2}}
      - {call: OpenRun, request: *request, want: {run: {size: 3, declaration: {run_id: "${run}"}}}}
  - name: open/repeated-concurrently
    requires: [RUN-2]
    steps:
      - {each: [1, 2, 3, 4, 5, 6], concurrently: true, steps: [{call: OpenRun, request: *request}], save: all}
      - {value: "${all}", want: {$every: {run: {declaration: {run_id: "${all.0.run.declaration.run_id}"}}}}}
  - name: open/request-id-reused
    requires: [RUN-2, CALL-2]
    steps:
      - {call: OpenRun, request: *request}
      - {call: OpenRun, request: {request_id: "${unique}", system: {model: another}}, error: ALREADY_EXISTS REQUEST_ID_REUSED}
  - name: open/at-every-limit
    requires: [RUN-5]
    steps:
      - call: OpenRun
        request:
          request_id: {$pad: "${unique}", with: x, to: 512}
          system:
            model: {$repeat: m, times: 1024}
            version: {$repeat: v, times: 1024}
            settings: {$object: {$concat: [{$list: ["s${i}", v], times: 63}, [[long, {$repeat: v, times: 65536}]]]}}
        want: {run: {declaration: {system: {settings: {$len: 64}}}}}
  - name: open/no-request-id
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {request_id: ""}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/request-id-is-prose
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {request_id: my first run}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/undefined-kind
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {kind: 77}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/model-too-long
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {system: {model: {$repeat: m, times: 1025}}}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/version-too-long
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {system: {version: {$repeat: v, times: 1025}}}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/too-many-settings
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {system: {settings: {$object: {$list: ["s${i}", v], times: 65}}}}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/setting-key-is-prose
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {system: {settings: {top p: "1"}}}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/setting-too-long
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {system: {settings: {s: {$repeat: v, times: 65537}}}}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/request-of-1-mib
    requires: [RUN-5]
    steps:
      - call: OpenRun
        request:
          $fit: &laden {request_id: "${unique}", system: {settings: {$object: {$list: ["s${i}", {$repeat: v, times: 65536}], times: 15}}}}
          as: OpenRunRequest
          pad: system.settings.rest
          to: 1048576
        want: {run: {size: 1}}
  - name: open/request-past-1-mib
    requires: [RUN-5]
    steps:
      - {call: OpenRun, request: {$fit: *laden, as: OpenRunRequest, pad: system.settings.rest, to: 1048577}, error: INVALID_ARGUMENT INVALID_REQUEST}
  - name: open/repetitions-without-suite
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {repetitions: 2}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: open/thresholds-without-suite
    requires: [RUN-5]
    steps: [{call: OpenRun, request: {thresholds: [{metric: ipr, at_least: 0.5}]}, error: INVALID_ARGUMENT INVALID_REQUEST}]

  - name: runs/get-shows-the-present-size
    requires: [RUN-4]
    steps:
      - {call: OpenRun, request: {system: {model: m}}, save: opened, want: {run: {declaration: {run_id: {$save: run}}}}}
      - submit: [{observation: "${tiny}"}, {observation: "${invalid}"}]
      - {call: GetRun, want: {run: {$from: opened.run, size: 3}}}
  - name: runs/listed-oldest-first
    requires: [RUN-4, CALL-8]
    steps:
      - use: open-with-three
      - {value: "${run}", save: older}
      - use: open
      - call: ListRuns
        pages: true
        want:
          runs:
            $where:
              match: {declaration: {run_id: {$oneOf: ["${older}", "${run}"]}}}
              are: [{size: 4, declaration: {run_id: "${older}"}}, {size: 1}]
  - name: runs/entries-stay-as-they-were
    requires: [RUN-3, NC-4.1]
    steps:
      - use: open
      - submit: [{key: a, observation: "${invalid}"}, {key: b, observation: "${tiny}"}]
      - {call: ListSubmissions, pages: true, save: before}
      - submit: [{key: a, observation: "${tiny}"}, {key: b, observation: "${other}"}]
      - {call: ListSubmissions, pages: true, want: {submissions: ["${before.submissions.0}", "${before.submissions.1}", {}, {}]}}
