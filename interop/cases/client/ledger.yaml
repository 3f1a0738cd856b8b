role: client
macros:
  # A sealed run of five entries, whose entry 1 has text. `earlier` is its checkpoint at size 2.
  sealed-run:
    - use: open
    - {submit: [{observation: "${export}"}], save: reply}
    - {value: "${reply.checkpoint}", save: earlier}
    - {use: fill, with: {count: 2}}
    - call: SealRun
cases:
  - name: watch/to-the-seal
    level: watch
    requires: [CLI-1]
    steps:
      - use: sealed-run
      - {send: &watch {op: watch, run_id: "${run}", start_index: 0}, want: &all {indexes: [0, 1, 2, 3, 4]}}
      - {send: {op: watch, run_id: "${run}", start_index: 3}, want: {indexes: [3, 4]}}
  - name: watch/resumes-at-the-next-index
    level: watch
    requires: [CLI-1]
    steps:
      - use: sealed-run
      - send: *watch
        misbehave: [{method: WatchEntries, times: 2, after_entries: 2, fail: {code: UNAVAILABLE}}]
        calls: {WatchEntries: [{request: {start_index: 0}}, {request: {start_index: 2}}, {request: {start_index: 4}}]}
        want: *all
  - name: watch/resumes-after-a-reset
    level: watch
    requires: [CLI-1]
    steps:
      - use: sealed-run
      - send: *watch
        misbehave: [{method: WatchEntries, times: 1, after_entries: 2, fail: {code: INTERNAL}}]
        calls: {WatchEntries: [{request: {start_index: 0}}, {request: {start_index: 2}}]}
        want: *all
  - name: watch/reports-lost-access
    level: watch
    requires: [CLI-1, CLI-7]
    steps:
      - use: sealed-run
      - send: *watch
        misbehave: [{method: WatchEntries, after_entries: 1, fail: {code: NOT_FOUND, reason: RUN_NOT_FOUND}}]
        calls: {WatchEntries: {$len: 1}}
        want: {error: {code: NOT_FOUND, reason: RUN_NOT_FOUND}}

  # A refusal must be the client's own, so it has no status code.
  - name: verify/honest-run
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {send: &verify {op: verify, run_id: "${run}", public_keys: "${capabilities.public_keys}"}, want: {size: 5, error: null}}
      - {send: *verify, misbehave: [{method: ListEntries, request: {page_size: 2}}], want: {size: 5, error: null}}
  - name: verify/extends-an-earlier-checkpoint
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - send: {op: verify, run_id: "${run}", public_keys: &both [{$otherKey: ""}, "${capabilities.public_keys.0}"], earlier_checkpoint: {$resign: "${earlier}"}}
        want: {size: 5, error: null}
  - name: verify/untrusted-key
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {send: {op: verify, run_id: "${run}", public_keys: [{$otherKey: ""}]}, want: &refused {error: {code: {$oneOf: [null, ""]}}}}
  - name: verify/bad-signature
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {send: *verify, misbehave: [{response: {checkpoint: {$spoil: "${it.checkpoint}"}}}], want: *refused}
  - name: verify/another-runs-history
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {value: "${run}", save: decoy}
      - use: sealed-run
      - {send: *verify, misbehave: [{request: {run_id: "${decoy}"}}], want: *refused}
  - name: verify/changed-leaf
    level: verify
    requires: [CLI-8, NC-4.1]
    steps:
      - use: sealed-run
      - {send: *verify, misbehave: [{entry: 2, response: {leaf: {$substitute: "${it.leaf}", old: k0, new: k9}}}], want: *refused}
  - name: verify/changed-text
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {send: *verify, misbehave: [{entry: 1, response: {text: {$substitute: "${it.text}", old: chat, new: bank}}}], want: *refused}
  - name: verify/last-entry-withheld
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {send: *verify, misbehave: [{response: {entries.4: $omit}}], want: *refused}
  - name: verify/rewritten-history
    level: verify
    requires: [CLI-8, NC-4.3]
    steps:
      - use: sealed-run
      - {send: {op: verify, run_id: "${run}", public_keys: *both, earlier_checkpoint: {$resign: "${earlier}", root: another}}, want: *refused}
  - name: verify/forked-at-the-same-size
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {send: {op: verify, run_id: "${run}", public_keys: *both, earlier_checkpoint: {$resign: "${earlier}", size: 5}}, want: *refused}
  - name: verify/rolled-back
    level: verify
    requires: [CLI-8]
    steps:
      - use: sealed-run
      - {send: {op: verify, run_id: "${run}", public_keys: *both, earlier_checkpoint: {$resign: "${earlier}", size: 6}}, want: *refused}
