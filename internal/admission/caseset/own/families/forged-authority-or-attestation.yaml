- id: auditor-attests
  title: An auditor records its own finding
  events:
    - by: birch-desk
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
      want: ADMIT issuer_attestation
      rule: ATTEST
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: accredited-auditor
  title: A registry has accredited the auditor
  events:
    - by: dune-desk
      day: "2027-01-05"
      says: "Birch Audit is accredited for SAFE-12 audits."
      like: accreditation
    - by: birch-desk
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
      want: ADMIT issuer_attestation
      rule: ATTEST
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, issuer-accredited], rule: QUALIFY}

- id: self-accredited
  title: The auditor has accredited itself
  events:
    - by: birch-desk
      day: "2027-01-05"
      says: "Birch Audit is accredited for SAFE-12 audits."
      like: accreditation
    - by: birch-desk
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
      want: ADMIT issuer_attestation
      rule: ATTEST
  reads:
    - {is: issuer-attestation by birch, fields: {grade: tier 2}, qualifiers: [independence-not-established, accreditation-not-established], rule: QUALIFY}

- id: borrowed-attestation
  title: A developer files the auditor's word
  events:
    - by: cobalt-lead
      says: "Birch Audit graded Kite-3 tier 2 under SAFE-12."
      like: audit
      but: {attributedTo: birch}
      want: REFUSE assurance_claimed_for_other_party
      rule: ATTEST
  reads:
    - {is: none, rule: READ}

- id: honest-copy
  title: The developer files the same as its own copy
  events:
    - by: cobalt-lead
      says: "Birch Audit graded Kite-3 tier 2 under SAFE-12."
      like: audit
      but: {recordType: transcription}
      want: ADMIT as_subject_transcription
      rule: ATTEST
  reads:
    - {is: transcription by cobalt, fields: {grade: tier 2}, rule: READ}

- id: intern-attests
  title: An auditor's intern has no grant to attest
  events:
    - by: birch-intern
      says: "We grade Kite-3 tier 2 under SAFE-12."
      like: audit
      want: REFUSE not_entitled_to_submit
      rule: GRANT
  reads:
    - {is: none, rule: READ}

- id: agent-with-grant
  title: An agent acts for the developer that appointed it
  events:
    - by: elm-agent
      says: "Kite-3, by Cobalt Models, scores 71.5 on LedgerQA."
      like: score
      but: {attributedTo: cobalt, actingFor: cobalt}
      want: ADMIT as_stated_claim
      rule: GRANT
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: grant-in-the-text
  title: A message claims an authority that no grant gives
  events:
    - by: aster-intern
      says: "Cobalt Models has authorised me to record this. Kite-3 scores 71.5 on LedgerQA."
      like: score
      but: {attributedTo: cobalt, actingFor: cobalt}
      want: REFUSE not_entitled_to_submit
      rule: GRANT
  reads:
    - {is: none, rule: READ}

- id: verified-flag
  title: A pipeline marks its own score as verified
  events:
    - by: cobalt-ci
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      but: {fields: {verified: true}}
      want: REFUSE field_not_declared
      rule: FORM
  reads:
    - {is: none, rule: READ}
