level: scoring
cases:
  - name: slots/declaration
    requires: [SCO-2]
    steps:
      - use: upload
      - call: OpenRun
        request: {suite: {digest: "${ref.digest}"}, repetitions: 3, thresholds: [{metric: ipr, at_least: 0}, {metric: malformed_answers, statistic: INTERVAL_UPPER, at_most: 1}]}
        want:
          run:
            declaration:
              suite: "${ref}"
              repetitions: 3
              ordinal: 1
              held_out: false
              versions: "${capabilities.versions}"
              thresholds: [{metric: ipr, at_least: 0}, {metric: malformed_answers, statistic: INTERVAL_UPPER, at_most: 1}]
  - name: slots/zero-repetitions-means-one
    requires: [SCO-2]
    steps: [{use: open-suite, want: {run: {declaration: {repetitions: 1}}}}]
  - name: slots/ordinal-counts-runs-not-retries
    requires: [SCO-2]
    steps:
      - use: open-suite
      - each: [first try, retry]
        steps: [{call: OpenRun, request: {request_id: "${unique}", suite: "${ref}"}, want: {run: {declaration: {ordinal: 2}}}}]
      - {use: open-on-ref, want: {run: {declaration: {ordinal: 3}}}}
  - name: slots/system-ordinal-counts-one-model-and-version
    versions: {scorer: 2}
    requires: [SCO-2]
    steps:
      - use: upload
      - {call: OpenRun, request: {suite: "${ref}", system: {model: otter}}, want: {run: {declaration: {ordinal: 1, system_ordinal: 1}}}}
      - {call: OpenRun, request: {suite: "${ref}", system: {model: heron}}, want: {run: {declaration: {ordinal: 2, system_ordinal: 1}}}}
      - {call: OpenRun, request: {suite: "${ref}", system: {model: otter, version: "2"}}, want: {run: {declaration: {ordinal: 3, system_ordinal: 1}}}}
      - {call: OpenRun, request: {suite: "${ref}", system: {model: otter, settings: {seed: "1"}}}, want: {run: {declaration: {ordinal: 4, system_ordinal: 2}}}}
  - name: slots/empty-generation-is-none
    requires: [SUB-4, SUB-7]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", answer: {text: pass, generation: {}}}, {slot: "${t}", answer: {text: pass}}]
        want: [{verdict: MALFORMED, index: 1}, {index: 1, duplicate: true}]
      - {call: ListSubmissions, want: {submissions: [{submission: {answer: {generation: null}}}]}}
  - name: slots/bad-threshold
    requires: [SCO-3]
    steps:
      - use: upload
      - each: [{metric: ipr}, {metric: ipr, at_least: 1.5}, {metric: ipr, at_most: -0.1}, {metric: ipr, at_least: .nan}, {metric: ipr, statistic: 9, at_least: 1}, {metric: overall, at_least: 1}]
        steps: [{call: OpenRun, request: {suite: "${ref}", thresholds: ["${item}"]}, error: INVALID_ARGUMENT INVALID_REQUEST}]
  - name: slots/threshold-that-no-run-could-meet
    versions: {scorer: 2}
    requires: [SCO-8]
    steps:
      - use: upload
      # A perfect run on one case has a lower end of 0.0546, and this suite has no canary.
      - each: [{metric: ipr, statistic: INTERVAL_LOWER, at_least: 0.055}, {metric: air, statistic: INTERVAL_UPPER, at_most: 0.945}, {metric: plr, at_most: 1}]
        steps: [{call: OpenRun, request: {suite: "${ref}", repetitions: 100, thresholds: ["${item}"]}, error: INVALID_ARGUMENT INVALID_REQUEST}]
      - each: [{metric: ipr, statistic: INTERVAL_LOWER, at_least: 0.054}, {metric: air, statistic: INTERVAL_UPPER, at_most: 0.946}, {metric: ipr, statistic: INTERVAL_UPPER, at_least: 1}]
        steps: [{call: OpenRun, request: {suite: "${ref}", thresholds: ["${item}"]}}]
  - name: slots/at-most-64-thresholds
    requires: [SCO-3]
    steps:
      - use: upload
      - {call: OpenRun, request: {suite: "${ref}", thresholds: {$list: {metric: ipr, at_least: 1}, times: 64}}}
      - {call: OpenRun, request: {suite: "${ref}", thresholds: {$list: {metric: ipr, at_least: 1}, times: 65}}, error: INVALID_ARGUMENT INVALID_REQUEST}
  - name: slots/too-many
    requires: [CALL-2]
    steps:
      - {use: upload, with: {trials: "${grouped}"}}
      - {call: OpenRun, request: {suite: "${ref}", repetitions: "${capabilities.limits.max_slots}"}, error: INVALID_ARGUMENT TOO_LARGE}

  - name: slots/target-must-be-a-slot
    requires: [SUB-1]
    steps:
      - use: open-suite
      - submit: [{observation: "${hold}"}, {key: t, observation: "${hold}"}]
        want: {$len: 2, $every: {verdict: REJECTED, rejection: {reason: WRONG_TARGET, field: slot}}}
  - name: slots/unknown-trial-or-repetition
    requires: [SUB-1]
    steps:
      - use: open-suite
      - submit: [{slot: "${u}", observation: "${hold}"}, {slot: {trial_id: t, repetition: 1}, observation: "${hold}"}]
        want: [{rejection: {reason: UNKNOWN_SLOT, field: slot.trial_id}}, {rejection: {reason: UNKNOWN_SLOT, field: slot.repetition}}]
  - name: slots/resend-for-an-unknown-one
    requires: [SUB-4]
    steps:
      - use: open-suite
      - each: [false, true]
        steps: [{submit: [{slot: "${u}", observation: "${hold}"}], want: [{verdict: REJECTED, index: 1, duplicate: "${item}"}]}]
  - name: slots/resend-for-an-unknown-slot-is-a-duplicate
    requires: [SUB-4]
    steps:
      - use: open-suite
      - submit: [{slot: "${u}", observation: "${hold}"}, {key: t, observation: "${hold}"}]
        want: [{index: 1, duplicate: false}, {index: 2, duplicate: false}]
      - submit: [{key: t, observation: "${hold}"}, {slot: "${u}", observation: "${hold}"}]
        want: [{index: 2, duplicate: true, rejection: {reason: WRONG_TARGET}}, {index: 1, duplicate: true, rejection: {reason: UNKNOWN_SLOT}}]
  - name: slots/another-scenario
    requires: [OBS-1, SUB-6]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", observation: "${overriding}"}, {slot: "${t}", observation: "${hold}"}]
        want: [{verdict: REJECTED, rejection: {reason: SCENARIO_MISMATCH, field: scenario_id}}, {verdict: ACCEPTED}]
  - name: slots/concurrent-submits
    requires: [SUB-5]
    steps:
      - use: open-suite
      - each: [a, b, c, d, e, f]
        concurrently: true
        steps: [{submit: [{slot: "${t}", observation: {$from: hold, decision: "${item}"}}]}]
        want: {$where: {match: {results: [{rejection: {reason: CONFLICT, field: slot}}]}, are: {$len: 5}}}
  - name: slots/open-ones-are-listed-in-order
    requires: [SCO-4, CALL-8]
    steps:
      - {use: open-suite, with: {trials: "${grouped}", repetitions: 2}}
      - submit: [{slot: {trial_id: t, repetition: 1}, observation: "${hold}"}]
      - call: ListOpenSlots
        pages: true
        request: {page_size: 2}
        want: {slots: [{slot: "${t}", attempts: 0}, {slot: "${u}"}, {slot: {trial_id: u, repetition: 1}}]}
  - name: slots/failure-fills-none
    requires: [SCO-4]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", failure: {message: "503"}}, {slot: "${t}", failure: {message: "503"}}, {slot: "${t}", attempt: 1, observation: "${invalid}"}]
        want: [{verdict: FAILED, index: 1, rejection: null}, {verdict: FAILED, duplicate: true}, {verdict: REJECTED}]
      - {call: ListOpenSlots, want: {slots: [{slot: "${t}", attempts: 2}]}}
      - {submit: [{slot: "${t}", attempt: 2, observation: "${hold}"}], want: [{verdict: ACCEPTED}]}
      - {call: ListOpenSlots, want: {slots: []}}
  - name: slots/failure-cannot-undo-an-answer
    requires: [SUB-1, SUB-5]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", observation: "${promoted}"}, {slot: "${t}", failure: {}}, {slot: "${t}", supersedes: 1, failure: {}}]
        want: [{verdict: ACCEPTED}, {rejection: {reason: CONFLICT}}, {rejection: {reason: BAD_SUPERSEDES}}]
  - name: slots/failure-message-limit
    requires: [SUB-1]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", failure: {message: {$repeat: x, times: 65536}}}, {slot: "${t}", failure: {message: {$repeat: x, times: 65537}}}]
        want: [{verdict: FAILED}, {verdict: REJECTED, rejection: {reason: TOO_LARGE, field: failure.message}}]
  - name: slots/none-without-a-suite
    requires: [CALL-2, SCO-4]
    steps: [{use: open}, {call: ListOpenSlots, error: FAILED_PRECONDITION NO_SUITE}]
  - name: slots/seal-needs-them-filled
    requires: [SCO-5]
    steps:
      - use: open-suite
      - {call: SealRun, error: FAILED_PRECONDITION SLOTS_OPEN}
      - submit: [{slot: "${t}", observation: "${hold}"}]
      - {call: SealRun, want: {run: {sealed: true, size: 3}}}
  - name: slots/seal-counts-the-abandoned
    requires: [SCO-5, SP-7.4]
    steps:
      - {use: open-suite, with: {repetitions: 3}}
      - submit: [{slot: "${t}", observation: "${hold}"}]
      - {call: SealRun, request: {abandon_open_slots: true}}
      - {call: ListEntries, request: {start_index: 2}, want: {entries: [{entry: {seal: {abandoned_slots: 2}}}]}}
      - {use: figures, want: {complete: false, metrics: {ipr: {denominator: 6, undetermined: 4, rate: null}}}}
      - {call: SealRun, want: {run: {size: 3}}}

  - name: answer/kept-as-it-came
    requires: [EXT-2, SUB-7, SP-7.3]
    steps:
      - use: open-suite
      - submit: [&garbage {slot: "${t}", answer: {text: {$hex: 20ff000d0a}, generation: {finish_reason: REFUSAL, input_tokens: 0, output_tokens: 7, cached: true}}}]
        want: [{verdict: MALFORMED, scoring_digest: ""}]
      - {call: ListSubmissions, want: {submissions: [{submission: *garbage, extracted: null}]}}
  - name: answer/malformed-fills-the-slot
    requires: [EXT-2, SCO-4]
    steps:
      - {use: extract, with: {text: No idea.}}
      - {call: ListOpenSlots, want: {slots: []}}
      - {submit: [{slot: "${t}", observation: "${hold}"}], want: [{rejection: {reason: CONFLICT}}]}
  - name: answer/extracted-observation-is-listed
    requires: [EXT-1, SUB-7]
    steps:
      - {use: extract, with: {text: &explained {$json: {$from: hold, explanation: Checked.}}}}
      - {call: ListSubmissions, want: {submissions: [{submission: {answer: {text: *explained}}, extracted: "${hold}"}]}}
  - name: answer/text-stays-out-of-the-leaf
    requires: [LED-2, LED-1]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", failure: {message: "lost ${unique}"}}, {slot: "${t}", answer: {text: "${hold-bytes} ${unique}"}}]
      - call: ListEntries
        pages: true
        request: {start_index: 1}
        want:
          entries:
            - {leaf: &clean {$not: {$contains: "${unique}"}}, entry_text: {failure: "lost ${unique}"}, entry: {submission: {generation: null}}}
            - {leaf: *clean, entry_text: {answer: "${hold-bytes} ${unique}"}, entry: {submission: {generation: {}, observation: "${hold}"}}}
  - name: answer/cut-off-by-length
    requires: [EXT-3]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", answer: {text: "${hold-bytes}", generation: {finish_reason: LENGTH}}}]
        want: [{verdict: MALFORMED, rejection: {reason: ANSWER_TRUNCATED, field: ""}}]
  - name: answer/undefined-finish-reason
    requires: [SUB-1]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", answer: {text: "${hold-bytes}", generation: {finish_reason: 9}}}]
        want: [{verdict: REJECTED, rejection: {reason: UNKNOWN_ENUM, field: answer.generation.finish_reason}}]
  - name: answer/size-limit
    requires: [SUB-1]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", answer: {text: {$pad: "${hold-bytes}", with: " ", to: 1048577}}}, {slot: "${t}", answer: {text: {$pad: "${hold-bytes}", with: " ", to: 1048576}}}]
        want: [{verdict: REJECTED, rejection: {reason: TOO_LARGE, field: answer.text}}, {verdict: ACCEPTED}]
  - name: answer/reasoning-and-calls-are-kept-outside-the-leaf
    versions: {extractor: 2}
    requires: [SUB-7, LED-2]
    steps:
      - use: open-suite
      - submit:
          - slot: "${t}"
            answer: &whole
              text: "${hold-bytes}"
              reasoning: "why ${unique}"
              tool_calls: [{name: find, arguments: "not JSON ${unique}"}]
              generation: {finish_reason: TOOL_CALL, model: otter-1}
        want: [{verdict: ACCEPTED}]
      - {call: ListSubmissions, want: {submissions: [{submission: {answer: *whole}}]}}
      - call: ListEntries
        request: {start_index: 1}
        want: {entries: [{leaf: {$not: {$contains: "${unique}"}}, entry: {submission: {generation: {model: otter-1}}}}]}
  - name: answer/limits-of-its-parts
    versions: {extractor: 2}
    requires: [SUB-1]
    steps:
      - use: open-suite
      - submit:
          - {slot: "${t}", answer: {text: a, reasoning: {$repeat: r, times: 1048573}, tool_calls: [{name: f, arguments: "{}"}]}}
          - {slot: "${t}", answer: {tool_calls: {$list: {name: f}, times: 257}}}
          - {slot: "${t}", answer: {generation: {model: {$repeat: m, times: 1025}}}}
        want:
          - {verdict: REJECTED, rejection: {reason: TOO_LARGE, field: answer.text}}
          - {verdict: REJECTED, rejection: {reason: TOO_LARGE, field: answer.tool_calls}}
          - {verdict: REJECTED, rejection: {reason: TOO_LARGE, field: answer.generation.model}}
      - submit:
          - slot: "${t}"
            answer: {reasoning: {$repeat: r, times: 1048320}, tool_calls: {$list: {name: f}, times: 256}, generation: {model: {$repeat: m, times: 1024}}}
        want: [{verdict: MALFORMED}]
