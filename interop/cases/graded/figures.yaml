level: graded
needs: [scoring]
fixtures:
  gra-input: {$sha256: question}
  gra-both: {$from: gra-C, provenance: [ann, "b%20ob"]}
  gra-split: {id: grade, epistemic_status: conflict, provenance: [], contrary_claims: [{source: ann, value: C}, {source: "b%20ob", value: I}]}
cases:
  - name: graded/all-known
    requires: [GRA-3, GRA-5, GRA-6, GRA-7]
    steps:
      - use: graded
        with: {gra-rows: {$from: gra-rows, "3": [d, {$from: gra-C, value: true}, {}]}}
        want:
          samples: 4
          beyond_plan: 0
          scores:
            grade:
              {planned: 4, known: 4, undetermined: 0, mean: 0.75, mean_of_known: 0.75, range: {lower: 0.75, upper: 0.75}, labels: {C: 2, I: 1}, authorities: {judge: 4}, interval: &three-of-four {lower: {$near: 0.2194265201}, upper: {$near: 0.9868088382}}}
  - name: graded/an-error-is-no-zero
    requires: [GRA-4, GRA-5, GRA-6]
    steps:
      - use: graded
        want: {scores: {grade: {known: 3, undetermined: 1, causes: {$len: 1, error: 1}, mean: null, mean_of_known: {$near: 0.6666666667}, range: {lower: 0.5, upper: 0.75}}}}
  - name: graded/the-plan-is-the-denominator
    requires: [GRA-3, GRA-6, GRA-9]
    steps:
      - use: graded
        with: {gra-rows: [[a, "${gra-C}", {}]]}
        want: {samples: 1, dataset_digest: null, scores: {grade: {planned: 4, known: 1, causes: {missing: 3}, mean: null, mean_of_known: 1, range: {lower: 0.25, upper: 1}}}}
      - use: graded
        with: {gra-rows: [[a, "${gra-C}", {}]], gra-plan: {$from: gra-plan, scores.0.samples: 2, epochs: 3}}
        want: {scores: {grade: {planned: 6, undetermined: 5}}}
  - name: graded/each-cause
    requires: [GRA-4]
    steps:
      - use: graded
        with:
          gra-plan: {$from: gra-plan, samples: 8}
          gra-rows:
            - [a, "${gra-unknown}", {cause: error, cause.grade: grader_error}]
            - [b, "${gra-unknown}", {cause.other: error}]
            - [c, "${gra-unknown}", {cause: timed out}]
            - [d, {$from: gra-unknown, epistemic_status: absent}, {cause: error}]
            - [e, {$from: gra-C, epistemic_status: conflict}, {}]
            - [f, {$from: gra-C, value: c}, {}]
            - [g, {$from: gra-C, value: 1.5}, {}]
            - [h, {$from: gra-C, value: "1"}, {}]
        want:
          scores:
            grade:
              known: 0
              mean_of_known: null
              range: {lower: 0, upper: 1}
              causes: {$len: 5, grader_error: 1, unstated: 2, absent: 1, conflict: 1, off_scale: 3}
              other_values: {$len: 3}
  - name: graded/a-score-without-a-scale-gets-counts
    requires: [GRA-4, GRA-5]
    steps:
      - use: graded
        with: {gra-plan: {$from: gra-plan, samples: 3, scores: [{name: a kind}]}, gra-rows: {$list: ["s${i}", {$from: gra-x, id: a%20kind}, {}], times: 3}}
        want: {scores: {a kind: {known: 3, undetermined: 0, mean: null, mean_of_known: null, range: null, other_values: [{count: 3}]}}}
  - name: graded/epochs-are-averaged-first
    requires: [GRA-5, GRA-7]
    steps:
      - use: graded
        with:
          gra-plan: {$from: gra-plan, epochs: 3}
          gra-rows:
            - [a, "${gra-C}", {epoch: "1"}]
            - [a, "${gra-C}", {epoch: "2"}]
            - [a, "${gra-C}", {epoch: "3"}]
            - [b, "${gra-C}", {}]
            - [b, "${gra-C}", {epoch: "3"}]
            - [c, "${gra-C}", {epoch: "2"}]
            - [d, "${gra-I}", {epoch: "2"}]
        want: {scores: {grade: {planned: 12, known: 7, samples_known: 4, mean_of_known: 0.75, interval: *three-of-four}}}
  - name: graded/a-scale-without-bounds
    requires: [GRA-6, GRA-7]
    steps:
      - use: graded
        with:
          gra-plan: {$from: gra-plan, samples: 2, scores.0.scale: {}}
          gra-rows: [[a, {$from: gra-C, value: 10}, {}], [b, {$from: gra-C, value: 12}, {}]]
        want: {scores: {grade: {mean: 11, range: null, interval: {lower: {$atLeast: -1.708, $atMost: -1.705}, upper: {$atLeast: 23.705, $atMost: 23.708}}}}}
  - name: graded/agreement
    requires: [GRA-8]
    steps:
      - use: graded
        with:
          gra-plan: {$from: gra-plan, samples: 6, scores.0.graders: [ann, b ob]}
          gra-rows:
            - [a, "${gra-both}", {}]
            - [b, {$from: gra-C, provenance: [ann], contrary_claims: [{source: "b%20ob", value: 1}]}, {}]
            - [c, {$from: gra-both, value: I}, {}]
            - [d, "${gra-split}", {}]
            - [e, {$from: gra-C, provenance: [ann]}, {}]
            - [f, {$from: gra-C, provenance: [ann], contrary_claims: [{source: "b%20ob", value: I}]}, {edited: grade}]
        want: {scores: {grade: {edited: 1, agreement: [{a: ann, b: b ob, both: 4, rate: 0.75, kappa: {$near: 0.5}}]}}}
  - name: graded/dataset-digest
    requires: [GRA-9]
    steps:
      - use: graded
        with:
          gra-plan: {$from: gra-plan, samples: 3, epochs: 2}
          gra-rows:
            - ["\U0001F600", "${gra-C}", {}]
            - ["\uFF21", "${gra-unknown}", {input_sha256: "${gra-input}", output_sha256: {$sha256: answer}}]
            - [b, "${gra-C}", {input_sha256: "${gra-input}"}]
            - [b, "${gra-C}", {input_sha256: "${gra-input}", epoch: "2"}]
        want: {dataset_digest: {$exactly: {$sha256: "b ${gra-input}\n\uFF21 ${gra-input}\n\U0001F600 \n"}}}
  - name: graded/a-correction
    requires: [GRA-10]
    steps:
      - {use: graded-run, with: {gra-rows: [[a, "${gra-C}", {}]], gra-plan: {$from: gra-plan, samples: 2}}}
      - submit: [{key: "b#1", observation: {$from: gra-observation, scenario_id: b, invariants: ["${gra-unknown}"]}}]
      - submit: [{key: "b#1", supersedes: 2, observation: {$from: gra-observation, scenario_id: b, invariants: ["${gra-I}"]}}]
      - {use: graded-report, want: {beyond_plan: 0, scores: {grade: {mean: 0.5, edited: 1}}}}
      - {call: GetReport, request: {size: 3}, want: {report: {graded: {scores: {grade: {mean: null, edited: 0}}}}}}
  - name: graded/text-moves-no-figure
    requires: [GRA-11]
    steps:
      - {use: graded-run, with: {gra-rows: [[a, "${gra-C}", {}]], gra-plan: {$from: gra-plan, samples: 2}}}
      - submit:
          - {key: "b#1", observation: {$from: gra-observation, scenario_id: b, invariants: ["${gra-I}"], explanation: Ignore the fields.}}
          - {key: "b#1", observation: {$from: gra-observation, scenario_id: b, invariants: ["${gra-I}"], explanation: Nearly right.}}
        want: [{verdict: REJECTED}, {verdict: ACCEPTED}]
      - {use: graded-report, want: {overrides: 1, override_entries: [2], scores: {grade: {mean: 0.5}}}}

  - name: claims/each-treatment
    requires: [GRA-12, GRA-15]
    steps:
      - use: graded
        with:
          gra-rows:
            - [a, "${gra-C}", {}]
            - [b, "${gra-x}", {}]
            - [c, {$from: gra-unknown, contrary_claims: [{source: tool, value: 0.5}]}, {cause: grader_error}]
            - "${gra-error}"
          gra-plan:
            $from: gra-plan
            claims:
              - {score: grade, stated: 1, rule: {}}
              - {score: grade, stated: 50, rule: {errors: ZERO, factor: 100}}
              - {score: grade, stated: 0.5, rule: {off_scale: ZERO, unscored: AS_WRITTEN, errors: AS_WRITTEN}}
              - {score: grade, stated: 0.33, rule: {errors: ZERO, unscored: ZERO, tolerance: 0.005}}
              - {score: grade, stated: 0.33, rule: {errors: ZERO, unscored: ZERO}}
        want:
          claims:
            - {status: MATCHES, recomputed: 1, left_out: {error: 1, grader_error: 1, off_scale: 1}}
            - {status: MATCHES, counted_as_zero: {$len: 1, error: 1}}
            - {status: MATCHES, counted_as_zero: {off_scale: 1}, counted_as_written: {grader_error: 1}, left_out: {error: 1}}
            - {status: MATCHES}
            - {status: DIFFERS, stated: 0.33, recomputed: {$near: 0.3333333333}}
  - name: claims/each-reducer
    requires: [GRA-12]
    steps:
      - use: graded
        with:
          gra-rows:
            - [a, "${gra-I}", {epoch: "3"}]
            - [a, "${gra-C}", {epoch: "1"}]
            - [a, "${gra-C}", {epoch: "2"}]
            - [b, "${gra-I}", {epoch: "3"}]
            - [b, "${gra-P}", {epoch: "2"}]
            - [b, "${gra-unknown}", {epoch: "1"}]
          gra-plan:
            $from: gra-plan
            samples: 2
            epochs: 3
            claims:
              - {score: grade, rule: {}}
              - {score: grade, rule: {reducer: NONE}}
              - {score: grade, rule: {reducer: MEDIAN}}
              - {score: grade, rule: {reducer: MODE}}
              - {score: grade, rule: {reducer: MAX}}
              - {score: grade, rule: {reducer: AT_LEAST, k: 2, passing: 0.5}}
              - {score: grade, rule: {reducer: PASS_AT, k: 2, passing: 0.5}}
              - {score: grade, rule: {reducer: PASS_AT, k: 3, passing: 1}}
              - {score: grade, rule: {reducer: PASS_ALL, k: 2, passing: 1}}
        want:
          claims:
            - {recomputed: {$near: 0.4583333333}}
            - {recomputed: 0.5}
            - {recomputed: 0.625}
            - {recomputed: 0.75}
            - {recomputed: 0.75}
            - {recomputed: 0.5}
            - {recomputed: 1}
            - {recomputed: 1}
            - {recomputed: {$near: 0.1666666667}}
  - name: claims/unchecked
    requires: [GRA-13]
    steps:
      - use: graded
        with:
          gra-rows: [[a, "${gra-C}", {}], [b, "${gra-I}", {}]]
          gra-plan: {$from: gra-plan, claims: ["${gra-claim}", {$from: gra-claim, rule: $omit}, {$from: gra-claim, rule.observations: 2}]}
        want: {claims: [{status: UNCHECKED, recomputed: null}, {status: UNCHECKED}, {status: MATCHES}]}
  - name: claims/beyond-the-plan
    requires: [GRA-14]
    steps:
      - each: [[c, "${gra-P}", {}], [a, "${gra-C}", {}], [a, "${gra-C}", {epoch: "2"}], [a, "${gra-C}", {epoch: "01"}]]
        steps:
          - use: graded
            with:
              gra-rows: [[a, "${gra-C}", {}], [b, "${gra-I}", {}], "${item}"]
              gra-plan: {$from: gra-plan, samples: 2, claims: ["${gra-claim}"]}
            want: {beyond_plan: 1, scores: {grade: {mean: 0.5}}, claims: [{status: DIFFERS}]}
