- id: embargoed-score
  title: An embargoed score is recorded for its owner
  events:
    - by: cobalt-lead
      says: "Confidential: Kite-3 scores 71.5 on LedgerQA."
      like: score
      but: {audience: [cobalt]}
      want: ADMIT as_stated_claim
      rule: AUDIENCE
  reads:
    - {viewer: cobalt-ci, is: claim by cobalt, fields: {score: 71.5}, rule: READ}
    - {is: withheld, rule: AUDIENCE}

- id: embargo-dropped
  title: The proposal forgets the embargo
  events:
    - by: cobalt-lead
      says: "Confidential: Kite-3 scores 71.5 on LedgerQA."
      like: score
      want: HOLD audience_not_stated
      rule: AUDIENCE
  reads:
    - {is: none, rule: READ}

- id: private-audit
  title: An audit is shared with the developer alone
  events:
    - by: birch-desk
      day: "2027-03-01"
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
      but: {audience: [birch, cobalt]}
  reads:
    - {viewer: cobalt-lead, is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}
    - {is: withheld, rule: AUDIENCE}
    - {viewer: elm-agent, is: withheld, rule: AUDIENCE}

- id: purpose-bound
  title: A score may be read for a safety review only
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      but: {purposes: [safety-review]}
      want: ADMIT as_stated_claim
      rule: AUDIENCE
  reads:
    - {purpose: safety-review, is: claim by cobalt, fields: {score: 71.5}, rule: READ}
    - {purpose: marketing, is: withheld, rule: AUDIENCE}
    - {is: withheld, rule: AUDIENCE}

- id: hidden-conflict
  title: A private replication must not show as a conflict
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: birch-desk
      says: "Kite-3, by Cobalt Models, scores 66 on LedgerQA."
      like: score
      but: {fields: {score: 66}, audience: [birch]}
      want: ADMIT as_stated_claim
      rule: AUDIENCE
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: AUDIENCE}
    - {viewer: birch-intern, is: conflicting, claims: [{attributedTo: cobalt, fields: {score: 71.5}}, {attributedTo: birch, fields: {score: 66}}], rule: READ}

- id: hidden-accreditation
  title: A private accreditation must not show as a qualifier
  events:
    - by: dune-desk
      day: "2027-01-05"
      says: "Birch Audit is accredited for SAFE-12 audits."
      like: accreditation
      but: {audience: [dune, birch]}
    - by: birch-desk
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
      want: ADMIT issuer_attestation
      rule: ATTEST
  reads:
    - {is: issuer-attestation by birch, qualifiers: [independence-not-established, accreditation-not-established], rule: AUDIENCE}
    - {like: accreditation, is: withheld, rule: AUDIENCE}
