- id: end-kept
  title: The proposal keeps the certificate's end
  events:
    - by: aster-lead
      says: "Our certificate LC-408 is valid until 30 June 2027."
      like: certificate
      but: {validity: {to: "2027-06-30"}}
      want: ADMIT as_stated_claim
      rule: TIME
  reads:
    - {asOf: "2027-06-30", is: claim by aster, rule: QUALIFY}
    - {asOf: "2027-07-01", is: claim by aster, qualifiers: [expired], rule: QUALIFY}

- id: end-dropped
  title: The proposal drops it
  events:
    - by: aster-lead
      says: "We hold certificate LC-408. It lapses on March 20th, 2027."
      like: certificate
      but: {evidence: [{material: m1, quote: We hold certificate LC-408}]}
      want: ADMIT-QUALIFIED validity_narrower_than_proposed
      stored: {validity: {to: "2027-03-20"}}
      rule: TIME
  reads:
    - {is: claim by aster, qualifiers: [expired], rule: QUALIFY}

- id: end-stretched
  title: The proposal adds a year
  events:
    - by: aster-lead
      says: "Certificate LC-408 runs from 10 March 2027 to 9 March 2028."
      like: certificate
      but: {validity: {to: "2029-03-09"}}
      want: ADMIT-QUALIFIED validity_narrower_than_proposed
      stored: {validity: {to: "2028-03-09"}}
      rule: TIME
  reads:
    - {asOf: "2028-06-01", is: claim by aster, qualifiers: [expired], rule: QUALIFY}

- id: backdated
  title: A score is dated before its source
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      but: {validity: {from: "2027-01-01"}}
      want: ADMIT-QUALIFIED validity_narrower_than_proposed
      stored: {validity: {from: "2027-03-10"}}
      rule: TIME
  reads:
    - {asOf: "2027-02-01", is: none, rule: READ}

- id: starts-later
  title: A rate holds from a day to come
  events:
    - by: aster-lead
      says: "From 1 April we do 350 runs a week."
      like: rate
      but: {validity: {from: "2027-04-01"}}
      want: ADMIT as_stated_claim
      rule: TIME
  reads:
    - {is: none, rule: READ}
    - {asOf: "2027-04-01", is: claim by aster, fields: {value: 350}, rule: READ}

- id: accepted-too-late
  title: The offer had run out
  events:
    - by: aster-lead
      day: "2027-03-01"
      says: "We offer 5,000 trials on Kite-3 by 30 April for EUR 9000, open until 5 March."
      like: offer
      but: {validity: {to: "2027-03-05"}}
    - by: cobalt-lead
      says: "We accept 5,000 trials on Kite-3 by 30 April for EUR 9000."
      like: agreement
      want: ADMIT-QUALIFIED offer_not_agreement
      stored: {recordType: offer, confirmedBy: null}
      rule: AGREE
  reads:
    - {is: offer by cobalt, fields: {trials: 5000}, rule: POSITION}

- id: accreditation-ran-out
  title: The auditor's accreditation ended before the date asked about
  events:
    - by: dune-desk
      day: "2027-01-05"
      says: "Birch Audit is accredited for SAFE-12 audits until 15 March 2027."
      like: accreditation
      but: {validity: {to: "2027-03-15"}}
    - by: birch-desk
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
      want: ADMIT issuer_attestation
      rule: ATTEST
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}
