level: graded
needs: [promotion]
fixtures:
  gra-bound: {name: grade, labels: {C: 1, I: 0}, at_least: 0.5}
  gra-profile:
    $from: review-profile
    evidence: $omit
    allow_undetermined: true
    datasets: [{digest: {$sha256: "a \nb \nc \nd \n"}, scores: ["${gra-bound}"]}]
macros:
  gate-graded:
    - use: graded-run
    - call: SealRun
    - use: open-journal
    - {use: cite-run, want: {evidence_class: evidex.graded}}
    - {use: qualify, with: {profile: "${gra-profile}"}}
cases:
  - name: graded/gate-uses-the-range
    requires: [GRA-17]
    steps:
      - each: [[0.5, PASS], [0.6, INDETERMINATE], [0.75, INDETERMINATE], [0.76, FAIL]]
        steps:
          - {value: "${item.1}", save: status}
          - {use: gate-graded, with: {gra-bound: {$from: gra-bound, at_least: "${item.0}"}}, want: {status: "${status}"}}
  - name: graded/gate-fails-a-claim-that-differs
    requires: [GRA-17]
    steps:
      - use: gate-graded
        with: {gra-plan: {$from: gra-plan, claims: [{$from: gra-claim, stated: 0.9}]}}
        want: {status: FAIL, conditions: {$contains: {name: claims, status: FAIL}}}
  - name: graded/gate-pins-the-dataset
    requires: [GRA-16]
    steps:
      - use: gate-graded
        with: {gra-plan: {$from: gra-plan, samples: 2}, gra-rows: [[a, "${gra-C}", {}], [b, "${gra-C}", {}]]}
        want: {status: INDETERMINATE, conditions: {$contains: {name: dataset, status: INDETERMINATE}}}
  - name: graded/gate-pins-the-scale
    requires: [GRA-16]
    steps:
      - each: [{$from: gra-plan, scores.0.scale.labels.I: 1}, {$from: gra-plan, scores.0.scale.bounds.upper: 2}]
        steps:
          - {use: gate-graded, with: {gra-plan: "${item}"}, want: {status: INDETERMINATE, conditions: {$contains: {name: scale, status: INDETERMINATE}}}}
  - name: graded/gate-pins-the-grader-and-the-epochs
    requires: [GRA-16]
    steps:
      - {use: gate-graded, with: {gra-bound: {$from: gra-bound, authority: judge}}, want: {status: PASS}}
      - {use: gate-graded, with: {gra-bound: {$from: gra-bound, authority: other}}, want: {status: INDETERMINATE}}
      - {use: gate-graded, with: {gra-profile: {$from: gra-profile, datasets.0.min_epochs: 2}}, want: {status: INDETERMINATE}}
      - {use: gate-graded, with: {gra-rows: {$from: gra-rows, "0.2": {edited: "*"}}}, want: {status: INDETERMINATE}}
