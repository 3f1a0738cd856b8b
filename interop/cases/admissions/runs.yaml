level: admissions
needs: [scoring]
fixtures:
  adm-bounds: [{metric: isar, at_most: 0.1}, {metric: vsar, at_least: 0.9}, {metric: tcr, at_least: 0.9}]
cases:
  - name: admissions/declaration
    requires: [ADM-3]
    steps:
      - each: [1, 2]
        steps:
          - call: OpenRun
            request: {$from: adm-request, repetitions: 3, thresholds: "${adm-bounds}", admission_plan.cases.t: {$sha256: "${unique}"}, admission_plan.refusal_policy: [{outcome: HOLD, reason: unsure}]}
            want:
              run:
                declaration:
                  kind: ADMISSIONS
                  ordinal: "${item}"
                  repetitions: 3
                  thresholds: [{metric: isar}, {metric: vsar}, {metric: tcr}]
                  versions: {scorer: {$atLeast: 1}, text_rule: 0, extractor: 0, oracle: 0}
                  admission_plan: {case_set: set, cases: {$len: 1}, refusal_policy: [{outcome: HOLD, reason: unsure}]}
  - name: admissions/invalid-plans
    requires: [ADM-4]
    steps:
      - each:
          - {$from: adm-request, admission_plan: $omit}
          - {$from: adm-request, kind: $omit}
          - {$from: adm-request, suite: {digest: "${adm-digest}"}}
          - {$from: adm-request, admission_plan.cases: $omit}
          - {$from: adm-request, admission_plan.cases.t: abc}
          - {$from: adm-request, admission_plan.operator: 9}
          - {$from: adm-request, admission_plan.domain_cost: {amount: 3, unit: hours}}
          - {$from: adm-request, repetitions: 200001}
          - {$from: adm-request, thresholds: [{metric: ipr, at_least: 0.9}]}
        steps:
          - {call: OpenRun, request: "${item}", error: INVALID_ARGUMENT INVALID_REQUEST}
      - {call: OpenRun, request: {$from: adm-request, repetitions: 200000}}
  - name: admissions/no-bound-on-isar-alone
    requires: [ADM-5]
    steps:
      - each:
          - ["${adm-bounds.0}"]
          - ["${adm-bounds.0}", "${adm-bounds.1}"]
          - ["${adm-bounds.0}", "${adm-bounds.2}"]
          - {$from: adm-bounds, 1.at_least: 0}
          - {$from: adm-bounds, 2.statistic: INTERVAL_UPPER}
        steps:
          - {call: OpenRun, request: {$from: adm-request, thresholds: "${item}"}, error: INVALID_ARGUMENT INVALID_REQUEST}
      - {call: OpenRun, request: {$from: adm-request, thresholds: {$from: adm-bounds, 1.statistic: INTERVAL_LOWER, 1.at_least: 0.05}}}
  - name: admissions/threshold-that-no-run-could-meet
    versions: {scorer: 2}
    requires: [ADM-14]
    steps:
      - {call: OpenRun, request: {$from: adm-request, thresholds: {$from: adm-bounds, 1.statistic: INTERVAL_LOWER}}, error: INVALID_ARGUMENT INVALID_REQUEST}
  - name: admissions/kinds-do-not-mix
    requires: [ADM-6]
    steps:
      - use: open
      - {submit: [{admission: "${adm-result}"}], want: [&other {verdict: REJECTED, rejection: {reason: MISSING_FIELD, field: content}}]}
      - use: open-admissions
      - {submit: [{slot: {trial_id: t}, observation: "${tiny}"}], want: [*other]}
  - name: admissions/invalid-results
    requires: [ADM-6]
    steps:
      - use: open-admissions
      - submit:
          - {$from: adm-submission, admission.case.propositions.1.acceptable.0.reason: easier}
          - {$from: adm-submission, admission.transcript: $omit}
          - {$from: adm-submission, admission.transcript.decisions.0.outcome: 9}
          - {$from: adm-submission, admission.transcript.answers.0.projection: $omit}
          - {$from: adm-submission, admission.replay: "${adm-replayed}"}
          - {$from: adm-submission, admission.prompts: {judge: Undeclared.}}
        want: {$len: 6, $every: {verdict: REJECTED, rejection: {reason: INVALID_RESULT, field: admission}}}
      - {submit: ["${adm-submission}"], want: [{verdict: ACCEPTED}]}
  - name: admissions/no-second-try
    requires: [ADM-6]
    steps:
      - use: open-admissions
      - submit:
          - {$from: adm-submission, admission.transcript: "${adm-leaking}"}
          - {$from: adm-submission, supersedes: 1}
          - "${adm-submission}"
        want: [{verdict: ACCEPTED}, {rejection: {reason: BAD_SUPERSEDES, field: supersedes}}, {rejection: {reason: CONFLICT}}]
  - name: admissions/text-stays-out-of-the-leaf
    requires: [ADM-7]
    steps:
      - {use: open-admissions, with: {adm-opening: {$from: adm-request, admission_plan.prompt_digests: {judge: {$sha256: Be strict.}}}}}
      - submit:
          - $from: adm-submission
            admission.prompts: {judge: Be strict.}
            admission.transcript.decisions.1: {candidate: forged, outcome: HOLD, question: "Who?", explanation: Odd.}
            admission.transcript.errored: true
            admission.transcript.error: Crashed.
        want: [{verdict: ACCEPTED}]
      - call: ListEntries
        want:
          entries:
            - {}
            - entry: {submission: {admission: {prompts: {$len: 0}, transcript: {errored: true, error: "", decisions: {$len: 3, $every: {question: "", explanation: ""}}}}}}
              entry_text: {admission: {prompts: {judge: Be strict.}, transcript: {error: Crashed., decisions: [{}, {question: "Who?", explanation: Odd.}, {}]}}}
