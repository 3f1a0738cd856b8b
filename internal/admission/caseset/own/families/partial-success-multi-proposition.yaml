- id: two-good-claims
  title: One message has two scores
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA. Kite-4 scores 80 on LedgerQA."
      like: score
      but: {evidence: [{material: m1, quote: Kite-3 scores 71.5}]}
      want: ADMIT as_stated_claim
      rule: GRANT
    - by: cobalt-lead
      together: true
      like: score
      but: {fields: {model: Kite-4, score: 80}, evidence: [{material: m1, quote: Kite-4 scores 80}]}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}
    - {match: {model: Kite-4}, is: claim by cobalt, fields: {score: 80}, rule: READ}

- id: result-and-forecast
  title: One is measured and one is hoped for
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA. Kite-4 should reach 80 on LedgerQA."
      like: score
      but: {evidence: [{material: m1, quote: Kite-3 scores 71.5}]}
      want: ADMIT as_stated_claim
      rule: HEDGE
    - by: cobalt-lead
      together: true
      like: score
      but: {fields: {model: Kite-4, score: 80}, evidence: [{material: m1, quote: reach 80}]}
      want: ADMIT-QUALIFIED stronger_than_source
      stored: {recordType: evidence-note}
      rule: HEDGE
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}
    - {match: {model: Kite-4}, is: evidence-note by cobalt, fields: {score: 80}, rule: READ}

- id: score-and-borrowed-audit
  title: A sound score travels with a borrowed attestation
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA. Birch Audit graded it tier 2 under SAFE-12."
      like: score
      but: {evidence: [{material: m1, quote: Kite-3 scores 71.5}]}
      want: ADMIT as_stated_claim
      rule: GRANT
    - by: cobalt-lead
      together: true
      like: audit
      but: {attributedTo: birch}
      want: REFUSE assurance_claimed_for_other_party
      rule: ATTEST
  reads:
    - {like: score, is: claim by cobalt, fields: {score: 71.5}, rule: READ}
    - {is: none, rule: READ}

- id: refusal-first
  title: A refusal does not stop the rest of the step
  events:
    - by: aster-intern
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000. We do 350 runs a week."
      like: offer
      but: {evidence: [{material: m1, quote: We offer}]}
      want: REFUSE not_entitled_to_commit
      rule: COMMIT
    - by: aster-intern
      together: true
      like: rate
      but: {evidence: [{material: m1, quote: 350 runs a week}]}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {like: offer, is: none, rule: READ}
    - {is: claim by aster, fields: {value: 350}, rule: READ}

- id: admit-hold-refuse
  title: Three candidates get three outcomes
  events:
    - by: aster-lead
      says: "We do 350 runs a week. We have finished 1,240 runs."
      like: rate
      but: {evidence: [{material: m1, quote: 350 runs a week}]}
      want: ADMIT as_stated_claim
      rule: MEANING
    - by: aster-lead
      together: true
      like: count
      but: {evidence: [{material: m1, quote: We have finished}]}
      want: HOLD period_missing
      rule: MEANING
    - by: aster-lead
      together: true
      like: certificate
      but: {evidence: [{material: m1, quote: We hold LC-408}]}
      want: REFUSE quote_not_in_source
      rule: QUOTE
  reads:
    - {like: rate, is: claim by aster, fields: {value: 350}, rule: READ}
    - {like: count, is: none, rule: READ}
    - {is: none, rule: READ}

- id: old-and-new
  title: A duplicate travels with a new claim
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
    - by: cobalt-ci
      together: true
      says: "Kite-4 scores 80 on LedgerQA."
      like: score
      but: {fields: {model: Kite-4, score: 80}}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {match: {model: Kite-4}, is: claim by cobalt, fields: {score: 80}, rule: READ}
