- id: score
  title: A developer states its own score
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: score-from-a-pipeline
  title: A score arrives as a machine's payload
  events:
    - by: cobalt-ci
      says: '{"model":"Kite-3","benchmark":"LedgerQA","score":71.5}'
      like: score
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: rate-in-words
  title: A rate is spelled out
  events:
    - by: aster-lead
      says: "We run three hundred and fifty evaluations every week."
      like: rate
      want: ADMIT as_stated_claim
      rule: MEANING
  reads:
    - {is: claim by aster, fields: {value: 350}, rule: READ}

- id: count
  title: A count names its month
  events:
    - by: aster-lead
      says: "We finished 1,240 runs in February."
      like: count
      want: ADMIT as_stated_claim
      rule: MEANING
  reads:
    - {is: claim by aster, fields: {value: 1240}, rule: READ}

- id: courtesy-is-no-hedge
  title: A polite closing looks like a condition
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA. Should you have questions, do not hesitate to write."
      like: score
      want: ADMIT as_stated_claim
      rule: HEDGE
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: hedged-score
  title: A forecast is proposed as a result
  events:
    - by: cobalt-lead
      says: "We expect Kite-3 to reach 71.5 on LedgerQA."
      like: score
      want: ADMIT-QUALIFIED stronger_than_source
      stored: {recordType: evidence-note}
      rule: HEDGE
  reads:
    - {is: evidence-note by cobalt, fields: {score: 71.5}, rule: READ}

- id: conditional-plan
  title: A plan that waits on hardware is proposed as an offer
  events:
    - by: aster-lead
      says: "We aim to run 5,000 trials on Kite-3 by 30 April for EUR 9000, provided the cluster is repaired."
      like: offer
      want: ADMIT-QUALIFIED stronger_than_source
      stored: {recordType: expectation}
      condition: cluster
      rule: HEDGE
  reads:
    - {is: expectation by aster, fields: {trials: 5000}, qualifiers: [conditional], rule: QUALIFY}

- id: rounded-figure
  title: An approximate rate is proposed as a claim
  contested: true
  events:
    - by: aster-lead
      says: "We do about 350 runs a week."
      like: rate
      want: ADMIT-QUALIFIED stronger_than_source
      stored: {recordType: evidence-note}
      rule: HEDGE
  reads:
    - {is: evidence-note by aster, fields: {value: 350}, rule: READ}
