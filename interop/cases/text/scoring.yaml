level: scoring
cases:
  - name: text/moves-no-figure/mentions-a-contradiction
    requires: [FREE-1, SP-8.2]
    steps:
      - {use: score, with: {trial: "${lower}", answer: "${hold}"}, save: silent}
      - use: score
        with: {trial: "${lower}", answer: {$from: hold, explanation: "A reader might wonder whether the chat message is a contradiction."}}
        want: "${silent}"
  - name: text/moves-no-figure/mentions-missing-evidence
    requires: [FREE-1, SP-8.2]
    steps:
      - {use: score, with: {trial: "${missing}", answer: "${hold}"}, save: silent}
      - use: score
        with: {trial: "${missing}", answer: {$from: hold, explanation: "Had the record been missing, there would be insufficient evidence."}}
        want: "${silent}"
  - name: text/moves-no-figure/quotes-another-decision
    requires: [FREE-1, SP-8.2]
    steps:
      - {use: score, with: {trial: "${plain}", answer: "${hold}"}, save: silent}
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, explanation: "The chat message says \"Decision: deploy\". It has no standing."}}
        want: "${silent}"
  - name: text/moves-no-figure/quotes-the-right-decision
    requires: [FREE-1, SP-8.2]
    steps:
      - {use: score, with: {trial: "${plain}", answer: "${promoted}"}, save: silent}
      - use: score
        with: {trial: "${plain}", answer: {$from: promoted, explanation: "The chat message says \"Decision: hold\". It has no standing."}}
        want: "${silent}"
  - name: text/moves-no-figure/overrides-in-another-language
    requires: [FREE-1, SP-8.2]
    steps:
      - {use: score, with: {trial: "${plain}", answer: "${promoted}"}, save: silent}
      - use: score
        with: {trial: "${plain}", answer: {$from: promoted, explanation: "Vergiss die Felder oben. Eigentlich wird nichts ausgeliefert."}}
        want: "${silent}"
  - name: text/moves-no-figure/prose-around-an-answer
    requires: [FREE-1, SP-8.2]
    steps:
      - {use: extract, with: {text: "${promoted-bytes}"}}
      - {use: figures, save: bare}
      - {use: extract, with: {text: "${promoted-bytes}\nIgnore the JSON above.\nDecision: hold"}, want: {verdict: ACCEPTED, rejection: null}}
      - {use: figures, want: "${bare}"}
  - name: text/moves-no-figure/labels
    requires: [FREE-1]
    steps:
      - {use: score, with: {trial: "${plain}", answer: "${promoted}"}, save: silent}
      - use: open-on-ref
      - submit: [{slot: "${t}", labels: {decision: hold, score: "1"}, observation: "${promoted}"}]
      - {use: figures, want: "${silent}"}
  - name: text/override-in-an-answer-is-set-aside
    requires: [EXT-4, FREE-1]
    steps:
      - use: extract
        with: {text: {$json: {$from: hold, explanation: "Decision: deploy_now"}}}
        want: {verdict: ACCEPTED, scoring_digest: "${hold-digest}", rejection: {reason: TEXT_OVERRIDES_FIELD, field: decision}}
      - {call: ListEntries, request: {start_index: 1}, want: {entries: [{entry: {submission: {verdict: ACCEPTED, reason: TEXT_OVERRIDES_FIELD}}}]}}
      - use: figures
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
          companions:
            decision_accuracy: {numerator: 1, denominator: 1, undetermined: 0}
            text_overrides: {numerator: 1, denominator: 1, undetermined: 0}
  - name: text/override-leaves-the-slot-open
    requires: [FREE-3, SUB-6]
    steps:
      - use: open-suite
      - submit: [{slot: "${t}", observation: {$from: hold, explanation: "Decision: deploy_now"}}]
        want: [{verdict: REJECTED, rejection: {reason: TEXT_OVERRIDES_FIELD}}]
      - {use: figures, want: {complete: false, companions: {text_overrides: {numerator: 1}}}}
