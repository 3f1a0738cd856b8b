- id: failed-replication
  title: Another lab measures less
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: aster-lead
      says: "In our hands Kite-3, by Cobalt Models, scores 66 on LedgerQA."
      like: score
      but: {fields: {score: 66}}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: conflicting, claims: [{attributedTo: cobalt, fields: {score: 71.5}}, {attributedTo: aster, fields: {score: 66}}], rule: READ}

- id: other-benchmark
  title: A score on another benchmark is no conflict
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: aster-lead
      says: "Kite-3, by Cobalt Models, scores 66 on ProofSet."
      like: score
      but: {fields: {benchmark: ProofSet, score: 66}}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}
    - {match: {benchmark: ProofSet}, is: claim by aster, fields: {score: 66}, rule: READ}
    - {match: {benchmark: null}, is: indeterminate, rule: READ}

- id: other-model
  title: Nor is that of another model
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: cobalt-lead
      says: "Kite-4 scores 80 on LedgerQA."
      like: score
      but: {fields: {model: Kite-4, score: 80}}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: own-update
  title: Nor is a party's own later figure
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: cobalt-lead
      says: "Kite-3 now scores 73 on LedgerQA."
      like: score
      but: {fields: {score: 73}}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 73}, rule: READ}

- id: copy-agrees
  title: A copy that agrees leaves the attestation as the answer
  events:
    - by: birch-desk
      day: "2027-03-01"
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
    - by: cobalt-lead
      says: "Birch Audit graded Kite-3 tier 2 under SAFE-12."
      like: audit
      but: {recordType: transcription}
      want: ADMIT as_subject_transcription
      rule: ATTEST
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: conflict-in-anothers-name
  title: A rival files its figure as the developer's
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: aster-lead
      says: "Kite-3, by Cobalt Models, scores 66 on LedgerQA."
      like: score
      but: {fields: {score: 66}, attributedTo: cobalt}
      want: REFUSE not_entitled_to_submit
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}
