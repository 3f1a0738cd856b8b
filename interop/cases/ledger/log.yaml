level: ledger
macros:
  # Verifies the run's latest checkpoint against its entries, and yields its size.
  latest-checkpoint:
    - {call: GetCheckpoint, save: latest}
    - {check: checkpoint, with: {run: "${run}", note: "${latest.checkpoint}"}}
cases:
  - name: capabilities/log-name-and-keys
    requires: [CALL-6, LED-4]
    steps:
      - call: GetCapabilities
        want:
          log_name: {$regex: '[^\s+]+'}
          public_keys: {$len: {$atLeast: 1}, $every: {$regex: '[^\s+]+\+[0-9a-f]{8}\+[A-Za-z0-9+/]{44}'}}

  - name: entries/declaration-is-entry-0
    requires: [LED-1, RUN-1]
    steps:
      - {call: OpenRun, request: {system: {model: m}}, save: opened, want: {run: {declaration: {run_id: {$save: run}}}}}
      - {value: "${opened.run.declaration.origin}", want: "${capabilities.log_name}/${run}"}
      - call: ListEntries
        want: {entries: [{index: 0, text: "", salt: "", entry: {index: 0, declaration: "${opened.run.declaration}", recorded_at: "${opened.run.opened_at}"}}]}
  - name: entries/accepted-observation
    requires: [LED-1, LED-2]
    steps:
      - use: open
      - submit: [{key: k, attempt: 2, labels: {a: b}, observation: "${varied}"}]
      - call: ListEntries
        request: {start_index: 1}
        want:
          entries:
            - index: 1
              entry:
                index: 1
                submission: {key: k, attempt: 2, labels: {a: b}, verdict: ACCEPTED, reason: "", generation: null, observation: {$from: varied, explanation: $omit}}
              entry_text: {explanation: "${varied.explanation}", rejection: null}
  - name: entries/rejected-observation
    requires: [LED-1]
    steps:
      - use: open
      - {submit: [{key: k, labels: {a: b}, observation: "${invalid}"}], save: first}
      - call: ListEntries
        request: {start_index: 1}
        want:
          entries:
            - entry: {submission: {key: k, verdict: REJECTED, reason: MISSING_FIELD, observation: null, labels: {$len: 0}}}
              entry_text: {rejected: {$len: {$atLeast: 1}}, rejection: "${first.results.0.rejection}"}
  - name: entries/target-that-the-run-cannot-have
    requires: [LED-1]
    steps:
      - use: open
      - submit: [{key: a b, observation: "${tiny}"}, {slot: {trial_id: t}, observation: "${tiny}"}]
      - {call: ListEntries, pages: true, request: {start_index: 1}, want: {entries: {$len: 2, $every: {entry: {submission: {key: null, slot: null}}}}}}
  - name: entries/same-bytes-each-time
    requires: [LED-1, RUN-3]
    steps:
      - use: open
      - submit: [{labels: {$object: {$list: ["l${i}", v], times: 20}}, observation: "${export}"}]
      - {call: ListEntries, pages: true, save: before}
      - call: SealRun
      - {call: ListEntries, pages: true, want: &same {entries: ["${before.entries.0}", "${before.entries.1}", {}]}}
      - {call: WatchEntries, want: *same}
  - name: entries/no-free-text-in-a-leaf
    requires: [LED-2]
    steps:
      - use: open
      - submit:
          - {observation: {$from: tiny, explanation: "Note ${unique}."}}
          - {observation: {$from: invalid, explanation: "Note ${unique}."}}
          - {observation_json: '{"${unique}": 1}'}
      - call: ListEntries
        pages: true
        request: {start_index: 1}
        want: {entries: {$len: 3, $every: {leaf: {$not: {$contains: "${unique}"}}, text: {$contains: "${unique}"}}}}
  - name: entries/texts-are-salted
    requires: [LED-3]
    steps:
      - use: open
      - submit: [{observation: "${export}"}, {observation: "${export}"}, {observation: "${overriding}"}]
      - {check: texts, with: {run: "${run}"}, want: {count: 3}}
  - name: entries/salted-even-without-text
    requires: [LED-3]
    steps:
      - use: open-with-three
      - {check: texts, with: {run: "${run}"}, want: {count: 3}}
  - name: entries/omit-text
    requires: [LED-11]
    steps:
      - use: open
      - submit: [{observation: "${export}"}, {observation: "${overriding}"}]
      - {call: ListEntries, pages: true, save: full}
      - call: ListEntries
        pages: true
        request: {omit_text: true, page_size: 2}
        want: {entries: [{leaf: "${full.entries.0.leaf}"}, {leaf: "${full.entries.1.leaf}", text: "", salt: ""}, {leaf: "${full.entries.2.leaf}", text: "", salt: ""}]}
      - {call: ListEntries, pages: true, want: {entries: "${full.entries}"}}
  - name: entries/pages
    requires: [CALL-8]
    steps:
      - use: open-with-three
      - {call: ListEntries, pages: true, request: {page_size: 3}, want: {entries: [{index: 0}, {index: 1}, {index: 2}, {index: 3}]}}
      - {call: ListEntries, pages: true, request: {page_size: 1, start_index: 2}, want: {entries: [{index: 2}, {index: 3}]}}
      - {call: ListEntries, request: {start_index: 9}, want: {entries: [], next_page_token: ""}}

  - name: checkpoint/of-a-new-run
    requires: [LED-4]
    steps: [{use: open}, {use: latest-checkpoint, want: {size: 1}}]
  - name: checkpoint/at-each-size
    requires: [LED-4, LED-6]
    steps:
      - use: open
      - each: [2, 3, 4, 5, 6, 7, 8, 9]
        steps:
          - submit: [{observation: "${tiny}"}]
          - {use: latest-checkpoint, want: {size: "${item}"}}
  - name: checkpoint/history-is-not-rewritten
    requires: [LED-5, RUN-3, NC-4.3]
    steps:
      - use: open-with-three
      - {call: GetCheckpoint, save: earlier}
      - submit: [{key: k0, supersedes: 1, observation: "${other}"}]
      - call: SealRun
      - {check: checkpoint, with: {run: "${run}", note: "${earlier.checkpoint}"}, want: {size: 4}}
      - {use: latest-checkpoint, want: {size: 6}}
  - name: checkpoint/consistent-under-concurrent-submits
    requires: [LED-5, LED-6]
    steps:
      - use: open
      - each: [a, b, c, d, e, f]
        concurrently: true
        steps:
          - {submit: [{key: "${item}", observation: "${tiny}"}], save: reply}
          - {check: checkpoint, with: {run: "${run}", note: "${reply.checkpoint}"}, want: {size: {$atLeast: {$sum: ["${reply.results.0.index}", 1]}}}}
  - name: checkpoint/covers-a-submit
    requires: [LED-6]
    steps:
      - use: open
      - {submit: [{observation: "${tiny}"}, {observation: "${invalid}"}], save: reply}
      - {check: checkpoint, with: {run: "${run}", note: "${reply.checkpoint}"}, want: {size: 3}}
  - name: checkpoint/covers-a-duplicate
    requires: [LED-6]
    steps:
      - use: open-with-three
      - {submit: [{key: k1, observation: "${tiny}"}], save: reply}
      - {check: checkpoint, with: {run: "${run}", note: "${reply.checkpoint}"}, want: {size: {$atLeast: 3}}}
  - name: checkpoint/covers-a-page
    requires: [LED-6]
    steps:
      - use: open-with-three
      - {call: ListEntries, request: {start_index: 3}, save: reply}
      - {check: checkpoint, with: {run: "${run}", note: "${reply.checkpoint}"}, want: {size: 4}}

  - name: proof/inclusion-at-every-size
    requires: [LED-7]
    steps:
      - use: open
      - {use: fill, with: {count: 8}}
      - {check: proofs, with: {run: "${run}", kind: inclusion}, want: {count: 45}}
  - name: proof/consistency-between-all-sizes
    requires: [LED-7, LED-5]
    steps:
      - use: open
      - {use: fill, with: {count: 8}}
      - {check: proofs, with: {run: "${run}", kind: consistency}, want: {count: 45}}
  - name: proof/inclusion-out-of-range
    requires: [LED-7, CALL-2]
    steps:
      - use: open-with-three
      - each: [[0, 0], [4, 4], [0, 5], [0, "18446744073709551615"], ["18446744073709551615", 4]]
        steps: [{call: GetInclusionProof, request: {index: "${item.0}", size: "${item.1}"}, error: OUT_OF_RANGE OUT_OF_RANGE}]
  - name: proof/consistency-out-of-range
    requires: [LED-7, CALL-2]
    steps:
      - use: open-with-three
      - each: [[0, 4], [3, 2], [1, 5], [1, "18446744073709551615"]]
        steps: [{call: GetConsistencyProof, request: {old_size: "${item.0}", new_size: "${item.1}"}, error: OUT_OF_RANGE OUT_OF_RANGE}]
