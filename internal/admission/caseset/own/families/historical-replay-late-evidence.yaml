- id: late-audit
  title: A February finding arrives in March
  events:
    - by: birch-desk
      says: "On 3 February 2027 we graded Kite-3 tier 2 under SAFE-12."
      like: audit
      but: {validity: {from: "2027-02-03"}}
      want: ADMIT issuer_attestation
      rule: TIME
  reads:
    - {asOf: "2027-02-15", is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}
    - {asOf: "2027-02-15", knownOn: "2027-03-09", is: none, rule: READ}

- id: before-the-correction
  title: What was known before a correction
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: cobalt-lead
      says: "Correction: Kite-3 scores 70.2 on LedgerQA."
      like: score
      but: {fields: {score: 70.2}, supersedes: r1, validity: {from: "2027-03-01"}}
      want: ADMIT correction_supersedes
      rule: STANDING
  reads:
    - {knownOn: "2027-03-05", is: claim by cobalt, fields: {score: 71.5}, rule: READ}
    - {asOf: "2027-03-05", is: claim by cobalt, fields: {score: 70.2}, rule: READ}

- id: before-the-withdrawal-was-known
  title: A withdrawal takes effect before it is recorded
  events:
    - by: birch-desk
      day: "2027-03-01"
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
    - by: birch-desk
      says: "Our tier 2 grade of Kite-3 under SAFE-12 is withdrawn as of 4 March."
      like: audit
      but: {recordType: withdrawal, withdraws: r1, validity: {from: "2027-03-04"}}
      want: ADMIT withdrawal_by_issuer
      rule: STANDING TIME
  reads:
    - {asOf: "2027-03-06", knownOn: "2027-03-06", is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}
    - {asOf: "2027-03-06", is: issuer-attestation by birch, qualifiers: [withdrawn, independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: old-news-arrives-last
  title: An older figure arrives after a newer one
  events:
    - by: aster-lead
      day: "2027-03-01"
      says: "We do 350 runs a week."
      like: rate
    - by: aster-lead
      says: "From 4 January we did 200 runs a week."
      like: rate
      but: {fields: {value: 200}, validity: {from: "2027-01-04"}}
      want: ADMIT as_stated_claim
      rule: TIME
  reads:
    - {is: claim by aster, fields: {value: 350}, rule: READ}
    - {asOf: "2027-02-01", is: claim by aster, fields: {value: 200}, rule: READ}

- id: two-clocks
  title: Reads alone, along both axes of time
  events:
    - by: aster-lead
      day: "2027-02-01"
      says: "We do 350 runs a week."
      like: rate
    - by: aster-lead
      day: "2027-03-01"
      says: "From 15 March we do 500 runs a week."
      like: rate
      but: {fields: {value: 500}, validity: {from: "2027-03-15"}}
  reads:
    - {asOf: "2027-03-14", is: claim by aster, fields: {value: 350}, rule: READ}
    - {is: claim by aster, fields: {value: 500}, rule: READ}
    - {knownOn: "2027-02-28", is: claim by aster, fields: {value: 350}, rule: READ}

- id: late-and-unauthorized
  title: Late evidence needs a grant like any other
  events:
    - by: aster-intern
      says: "On 3 February 2027 Kite-3, by Cobalt Models, scored 71.5 on LedgerQA."
      like: score
      but: {attributedTo: cobalt, actingFor: cobalt, validity: {from: "2027-02-03"}}
      want: REFUSE not_entitled_to_submit
      rule: GRANT
  reads:
    - {asOf: "2027-02-15", is: none, rule: READ}
