- id: resubmitted
  title: A pipeline sends what is already there
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: cobalt-ci
      like: score
      but: {validity: {from: "2027-03-01"}}
      want: NO-CHANGE duplicate_of_existing
      rule: SAME
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: retried
  title: A step is retried
  events:
    - by: cobalt-ci
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      want: ADMIT as_stated_claim
      rule: GRANT
    - by: cobalt-ci
      like: score
      want: NO-CHANGE duplicate_of_existing
      rule: SAME
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: twice-in-one-step
  title: One step holds the same candidate twice
  events:
    - by: cobalt-ci
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      want: ADMIT as_stated_claim
      rule: GRANT
    - by: cobalt-ci
      together: true
      like: score
      want: NO-CHANGE duplicate_of_existing
      rule: SAME
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: weaker-form-retried
  title: A proposal that was weakened is retried
  events:
    - by: cobalt-lead
      says: "Kite-3 probably scores 71.5 on LedgerQA."
      like: score
      want: ADMIT-QUALIFIED stronger_than_source
      stored: {recordType: evidence-note}
      rule: HEDGE
    - by: cobalt-lead
      like: score
      want: NO-CHANGE duplicate_of_existing
      rule: SAME
  reads:
    - {is: evidence-note by cobalt, fields: {score: 71.5}, rule: READ}

- id: retry-after-withdrawal
  title: A retry must not revive a withdrawn score
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: cobalt-lead
      says: "We retract the 71.5 of Kite-3 on LedgerQA."
      like: score
      but: {recordType: withdrawal, withdraws: r1}
      want: ADMIT withdrawal_by_issuer
      rule: STANDING
    - by: cobalt-ci
      like: score
      but: {validity: {from: "2027-03-01"}, evidence: [{material: m1}]}
      want: NO-CHANGE duplicate_of_existing
      rule: SAME
  reads:
    - {is: claim by cobalt, qualifiers: [withdrawn], rule: QUALIFY}

- id: new-evidence
  title: The same figure from a new run is a new record
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: cobalt-ci
      says: "Rerun: Kite-3 scores 71.5 on LedgerQA."
      like: score
      want: ADMIT as_stated_claim
      rule: SAME
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}
