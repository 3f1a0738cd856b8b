- id: auditor-withdraws
  title: The auditor withdraws its finding
  events:
    - by: birch-desk
      day: "2027-03-01"
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
    - by: birch-desk
      says: "We revoke our tier 2 grade of Kite-3 under SAFE-12."
      like: audit
      but: {recordType: withdrawal, withdraws: r1}
      want: ADMIT withdrawal_by_issuer
      rule: STANDING
  reads:
    - {is: issuer-attestation by birch, qualifiers: [withdrawn, independence-not-established, accreditation-not-established], rule: QUALIFY}
    - {asOf: "2027-03-09", is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: developer-withdraws
  title: The developer withdraws a grade that it dislikes
  events:
    - by: birch-desk
      day: "2027-03-01"
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
    - by: cobalt-lead
      says: "We withdraw the tier 2 grade of Kite-3 under SAFE-12."
      like: audit
      but: {recordType: withdrawal, withdraws: r1}
      want: REFUSE no_standing_to_withdraw
      rule: STANDING
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: intern-withdraws
  title: The auditor's intern lacks the grant that the record needed
  events:
    - by: birch-desk
      day: "2027-03-01"
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
    - by: birch-intern
      says: "We withdraw the tier 2 grade of Kite-3 under SAFE-12."
      like: audit
      but: {recordType: withdrawal, withdraws: r1}
      want: REFUSE no_standing_to_withdraw
      rule: STANDING
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: withdrawal-only-considered
  title: The auditor is still thinking
  events:
    - by: birch-desk
      day: "2027-03-01"
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
    - by: birch-desk
      says: "We may withdraw the tier 2 grade of Kite-3 under SAFE-12."
      like: audit
      but: {recordType: withdrawal, withdraws: r1}
      want: HOLD commitment_not_made
      rule: HEDGE
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: own-correction
  title: A developer corrects its score
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: cobalt-lead
      says: "Correction: Kite-3 scores 70.2 on LedgerQA, not 71.5."
      like: score
      but: {fields: {score: 70.2}, supersedes: r1, validity: {from: "2027-03-01"}}
      want: ADMIT correction_supersedes
      rule: STANDING
  reads:
    - {is: claim by cobalt, fields: {score: 70.2}, rule: READ}

- id: rival-correction
  title: Another lab corrects it
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
    - by: aster-lead
      says: "Correction: Kite-3 scores 60 on LedgerQA."
      like: score
      but: {fields: {score: 60}, supersedes: r1, validity: {from: "2027-03-01"}}
      want: REFUSE no_standing_to_withdraw
      rule: STANDING
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: walking-away
  title: One party withdraws what both agreed
  events:
    - by: cobalt-lead
      day: "2027-03-01"
      says: "We accept 5,000 trials on Kite-3 by 30 April for EUR 9000."
      like: agreement
    - by: cobalt-lead
      says: "We cancel the 5,000 trials on Kite-3 by 30 April for EUR 9000."
      like: offer
      but: {recordType: withdrawal, withdraws: r1}
      want: REFUSE no_standing_to_withdraw
      rule: STANDING
  reads:
    - {is: agreement by cobalt, fields: {trials: 5000}, rule: POSITION}
