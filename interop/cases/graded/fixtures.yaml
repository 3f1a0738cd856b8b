levels:
  - {name: graded, order: 23}
fixtures:
  gra-score: {name: grade, scale: {labels: {C: 1, P: 0.5, I: 0}, bounds: {lower: 0, upper: 1}}}
  gra-plan: {task: quiz, samples: 4, epochs: 1, scores: ["${gra-score}"], source: {tool: tool}}
  gra-claim: {score: grade, name: accuracy, stated: 0.5, rule: {}}

  # The grade of one sample, and its observation.
  gra-C: {id: grade, value: C, epistemic_status: known, provenance: [judge], authority_source: judge}
  gra-P: {$from: gra-C, value: P}
  gra-I: {$from: gra-C, value: I}
  gra-x: {$from: gra-C, value: x}
  gra-unknown: {id: grade, epistemic_status: unknown, provenance: []}
  gra-observation: {$from: tiny, decision: none}

  # Each row is a sample, its invariant and its labels.
  gra-error: [d, "${gra-unknown}", {cause: error}]
  gra-rows: [[a, "${gra-C}", {}], [b, "${gra-C}", {}], [c, "${gra-I}", {}], "${gra-error}"]

macros:
  # Opens `run` on `gra-plan`, and submits `gra-rows`.
  graded-run:
    - call: OpenRun
      request: {kind: GRADED, graded_plan: "${gra-plan}", system: {model: m}}
      want: {run: {declaration: {run_id: {$save: run}}}}
    - each: "${gra-rows}"
      steps:
        - submit: [{labels: "${item.2}", observation: {$from: gra-observation, scenario_id: "${item.0}", invariants: ["${item.1}"]}}]
          want: [{verdict: ACCEPTED}]
  graded-report:
    - {call: GetReport, save: reply}
    - value: "${reply.report.graded}"
  graded: [{use: graded-run}, {use: graded-report}]
