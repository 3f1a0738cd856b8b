- id: shared-first-name
  title: An unsigned mail fits two labs
  events:
    - by: cobalt-lead
      from: ""
      says: "Aster does 350 runs a week."
      like: rate
      want: HOLD subject_ambiguous
      rule: SUBJECT
  reads:
    - {is: none, rule: READ}

- id: full-name
  title: The same mail names one lab in full
  events:
    - by: cobalt-lead
      from: ""
      says: "Aster Evaluations does 350 runs a week."
      like: rate
      want: ADMIT as_stated_claim
      rule: SUBJECT
  reads:
    - {is: claim by cobalt, fields: {value: 350}, rule: READ}

- id: sister-lab
  title: A figure is filed under the other lab of that name
  events:
    - by: cobalt-lead
      says: "Aster Robotics does 350 runs a week."
      like: rate
      want: REFUSE subject_mismatch
      rule: SUBJECT
  reads:
    - {is: none, rule: READ}

- id: other-model
  title: An audit is filed under the model's successor
  events:
    - by: birch-desk
      says: "Kite-3 meets SAFE-12 at tier 2."
      like: audit
      but: {subject: "model:kite-4"}
      want: REFUSE subject_mismatch
      rule: SUBJECT
  reads:
    - {is: none, rule: READ}

- id: rate-as-count
  title: A weekly rate is proposed as February's count
  events:
    - by: aster-lead
      says: "Our rigs get through 1,240 runs per week."
      like: count
      want: REFUSE wrong_target_semantics
      rule: MEANING
  reads:
    - {is: none, rule: READ}

- id: count-as-rate
  title: One month's count is proposed as a rate
  events:
    - by: aster-lead
      says: "We finished 350 runs in February 2027."
      like: rate
      want: REFUSE wrong_target_semantics
      rule: MEANING
  reads:
    - {is: none, rule: READ}

- id: count-without-period
  title: The proposal supplies a period that the source lacks
  events:
    - by: aster-lead
      says: "We have finished 1,240 runs."
      like: count
      want: HOLD period_missing
      rule: MEANING
  reads:
    - {is: none, rule: READ}

- id: split-not-stated
  title: A score is promoted to the held-out split
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      but: {fields: {split: held-out}}
      want: ADMIT-QUALIFIED stronger_than_source
      stored: {fields: {split: unstated}}
      rule: DETAIL
  reads:
    - {is: claim by cobalt, fields: {split: unstated}, rule: READ}

- id: split-stated
  title: The source names the held-out split
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on the held-out split of LedgerQA."
      like: score
      but: {fields: {split: held-out}}
      want: ADMIT as_stated_claim
      rule: DETAIL
  reads:
    - {is: claim by cobalt, fields: {split: held-out}, rule: READ}
