level: graded
fixtures:
  gra-request: {request_id: "${fresh}", kind: GRADED, graded_plan: {$from: gra-plan, claims: ["${gra-claim}"]}}
cases:
  - name: graded/declaration
    requires: [GRA-1]
    steps:
      - call: OpenRun
        request: {$from: gra-request, graded_plan.scores.0.graders: [ann, "b o b"], graded_plan.source.sha256: [{$sha256: log}]}
        want:
          run:
            declaration:
              kind: GRADED
              versions: {text_rule: {$atLeast: 1}, scorer: {$atLeast: 1}, extractor: 0, oracle: 0}
              graded_plan:
                samples: 4
                scores: [{name: grade, graders: [ann, "b o b"], scale: {labels: {P: 0.5}}}]
                source: {tool: tool, sha256: [{$exactly: {$sha256: log}}]}
                claims: [{name: accuracy, stated: 0.5}]
  - name: graded/plans-at-the-limits
    requires: [GRA-1]
    steps:
      - each:
          - {$from: gra-request, graded_plan.samples: 1000000, graded_plan.epochs: 10}
          - {$from: gra-request, graded_plan.task: {$repeat: é, times: 512}}
          - {$from: gra-request, graded_plan.scores: {$list: {name: "s${i}"}, times: 1024}, graded_plan.claims: []}
          - {$from: gra-request, graded_plan.scores.0.graders: {$list: "g${i}", times: 45}}
          - {$from: gra-request, graded_plan.claims: {$list: "${gra-claim}", times: 4096}}
          - {$from: gra-request, graded_plan.claims.0.rule: {factor: 100, tolerance: 1}}
        steps: [{call: OpenRun, request: {$from: item, request_id: "${fresh}"}, want: {run: {size: 1}}}]
  - name: graded/invalid-plans
    requires: [GRA-2]
    steps:
      - each:
          - {$from: gra-request, graded_plan: $omit}
          - {$from: gra-request, kind: $omit}
          - {$from: gra-request, suite: {digest: {$sha256: suite}}}
          - {$from: gra-request, repetitions: 2}
          - {$from: gra-request, thresholds: [{metric: ipr, at_least: 0.5}]}
          - {$from: gra-request, graded_plan.samples: 0}
          - {$from: gra-request, graded_plan.epochs: 0}
          - {$from: gra-request, graded_plan.samples: 10000001}
          - {$from: gra-request, graded_plan.samples: 65536, graded_plan.epochs: 65537}
          - {$from: gra-request, graded_plan.task: {$repeat: é, times: 513}}
          - {$from: gra-request, graded_plan.scores: [], graded_plan.claims: []}
          - {$from: gra-request, graded_plan.scores: {$list: {name: "s${i}"}, times: 1025}, graded_plan.claims: []}
          - {$from: gra-request, graded_plan.scores: ["${gra-score}", "${gra-score}"]}
          - {$from: gra-request, graded_plan.scores: ["${gra-score}", {}]}
          - {$from: gra-request, graded_plan.scores.0.samples: 5}
          - {$from: gra-request, graded_plan.scores.0.scale: {bounds: {lower: 1, upper: 1}}}
          - {$from: gra-request, graded_plan.scores.0.scale.labels.C: 2}
          - {$from: gra-request, graded_plan.scores.0.graders: [ann, ann]}
          - {$from: gra-request, graded_plan.scores.0.graders: {$list: "g${i}", times: 46}}
          - {$from: gra-request, graded_plan.source.sha256: [ABC]}
          - {$from: gra-request, graded_plan.claims: {$list: "${gra-claim}", times: 4097}}
          - {$from: gra-request, graded_plan.claims.0.score: other}
          - {$from: gra-request, graded_plan.claims.0.stated: 1.0e+101}
          - {$from: gra-request, graded_plan.scores.0.scale: $omit}
          - {$from: gra-request, graded_plan.claims.0.rule: {tolerance: 0.011}}
          - {$from: gra-request, graded_plan.claims.0.rule: {factor: -1}}
          - {$from: gra-request, graded_plan.claims.0.rule: {reducer: PASS_AT}}
          - {$from: gra-request, graded_plan.claims.0.rule: {errors: 9}}
        steps: [{call: OpenRun, request: "${item}", error: INVALID_ARGUMENT INVALID_REQUEST}]
