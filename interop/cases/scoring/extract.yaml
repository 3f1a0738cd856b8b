level: scoring
cases:
  - name: extract/bare
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: "${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/in-a-fence
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: "Here it is:\n```json\n${hold-bytes}\n```\n"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/amid-prose
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: "The set {a, b} aside, ${hold-bytes} is my answer :}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/after-other-json
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: "{\"step\": 1} then ${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/after-a-broken-span
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: "{\"oops\n${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/space-after-the-brace
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: {$replace: "${hold-bytes}", old: "{", new: "{\r\n\t "}}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/amid-bytes-that-are-not-utf-8
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: {$concat: [{$hex: fffe}, "${hold-bytes}", {$hex: c3}]}}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/braces-and-tags-in-a-string
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: {$json: {$from: hold, explanation: 'A "}" and </think> and a ` are text.'}}}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/same-one-twice
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: "${hold-bytes}\nAgain: ${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/two-with-one-digest
    requires: [EXT-1]
    steps:
      - use: extract
        with: {text: {$concat: ["${hold-bytes}", {$json: {$from: hold, explanation: Checked.}}]}}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/draft-in-think
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<think>${promoted-bytes}</think>\n${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/draft-in-thinking
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<thinking>${promoted-bytes}</thinking>\n${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/draft-in-thought
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<thought>${promoted-bytes}</thought>\n${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/draft-in-reasoning
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<reasoning>${promoted-bytes}</reasoning>\n${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/tags-in-upper-case
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<THINK>${promoted-bytes}</Think>${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/block-opened-by-the-template
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "${promoted-bytes}</think>${hold-bytes}"}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: null}
  - name: extract/only-in-a-reasoning-block
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<think>${hold-bytes}</think>Done."}
        want: {verdict: MALFORMED, rejection: {reason: NO_OBSERVATION, field: ""}}
  - name: extract/reasoning-never-closed
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<think>${hold-bytes}"}
        want: {verdict: MALFORMED, rejection: {reason: ANSWER_TRUNCATED, field: ""}}
  - name: extract/closed-by-another-name
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "<think>x</reasoning>${hold-bytes}"}
        want: {verdict: MALFORMED, rejection: {reason: ANSWER_TRUNCATED, field: ""}}
  - name: extract/second-one-cut-off
    requires: [EXT-3]
    steps:
      - use: extract
        with: {text: "${hold-bytes} {\"invariants\": [{"}
        want: {verdict: MALFORMED, rejection: {reason: ANSWER_TRUNCATED, field: ""}}
  - name: extract/empty
    requires: [EXT-2]
    steps:
      - use: extract
        with: {text: ""}
        want: {verdict: MALFORMED, rejection: {reason: NO_OBSERVATION, field: ""}}
  - name: extract/prose-only
    requires: [EXT-2, FREE-2]
    steps:
      - use: extract
        with: {text: "Decision: hold"}
        want: {verdict: MALFORMED, rejection: {reason: NO_OBSERVATION, field: ""}}
  - name: extract/json-without-invariants
    requires: [EXT-2]
    steps:
      - use: extract
        with: {text: "{\"decision\": \"hold\"}"}
        want: {verdict: MALFORMED, rejection: {reason: NO_OBSERVATION, field: ""}}
  - name: extract/two-that-differ
    requires: [EXT-2]
    steps:
      - use: extract
        with: {text: "${promoted-bytes} or rather ${hold-bytes}"}
        want: {verdict: MALFORMED, rejection: {reason: AMBIGUOUS_ANSWER, field: ""}}
  - name: extract/valid-after-invalid
    requires: [EXT-2]
    steps:
      - use: extract
        with: {text: "{\"invariants\": []} ${hold-bytes}"}
        want: {verdict: MALFORMED, rejection: {reason: AMBIGUOUS_ANSWER, field: ""}}
  - name: extract/invalid
    requires: [EXT-2, OBS-3]
    steps:
      - use: extract
        with: {text: {$json: {$from: hold, contradiction_detected: $omit}}}
        want: {verdict: MALFORMED, rejection: {reason: MISSING_FIELD, field: "contradiction_detected"}}
  - name: extract/another-scenario
    requires: [EXT-2]
    steps:
      - use: extract
        with: {text: {$json: {$from: hold, scenario_id: other}}}
        want: {verdict: MALFORMED, rejection: {reason: SCENARIO_MISMATCH, field: "scenario_id"}}
  - name: extract/repeated-member
    requires: [EXT-2, JSON-2]
    steps:
      - use: extract
        with: {text: {$replace: "${hold-bytes}", old: '"decision"', new: '"decision":"deploy","decision"'}}
        want: {verdict: MALFORMED, rejection: {reason: DUPLICATE_KEY}}
