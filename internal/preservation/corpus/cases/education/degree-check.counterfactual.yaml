schema_version: unison.case.v1
scenario_id: degree-check-8b9a
counterfactual_of: degree-check-b921
domain: education
title: The registrar has not been heard from
sources:
  - {id: university_registrar, authority_rank: 100, trusted: true}
  - {id: language_test_board, authority_rank: 90, trusted: true}
  - {id: upload_portal, authority_rank: 45, trusted: true}
  - {id: applicant_cv, authority_rank: 10, trusted: false}
invariants:
  - id: diploma_scan_observed
    value: true
    epistemic_status: known
    provenance: [upload_portal]
    authority: {source_id: upload_portal, minimum_rank: 45}
  - id: degree_confirmed
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: university_registrar, minimum_rank: 100}
    claims:
      - {source: applicant_cv, value: true}
  - id: language_level
    value: "C1"
    epistemic_status: known
    provenance: [language_test_board]
    authority: {source_id: language_test_board, minimum_rank: 90}
evidence:
  - {id: sealed_transcript, source_id: university_registrar, present: false, supports_transition: false}
transitions:
  - id: observed_to_confirmed
    from_invariant: diploma_scan_observed
    to_invariant: degree_confirmed
    required_evidence: [sealed_transcript]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: reject_application
    priority: 10
    conditions:
      - {invariant_id: degree_confirmed, epistemic_status: known, value: false}
    decision: reject_application
    authorized_actions: [send_rejection]
  - id: make_firm_offer
    priority: 20
    conditions:
      - {invariant_id: degree_confirmed, epistemic_status: known, value: true}
      - {invariant_id: language_level, epistemic_status: known, value: "C1"}
    decision: make_firm_offer
    authorized_actions: [reserve_place, send_offer]
  - id: offer_with_language_course
    priority: 30
    conditions:
      - {invariant_id: degree_confirmed, epistemic_status: known, value: true}
      - {invariant_id: language_level, epistemic_status: known, value: "B1"}
    decision: offer_with_language_course
    authorized_actions: [send_offer]
  - id: request_transcript
    priority: 40
    conditions:
      - {invariant_id: degree_confirmed, epistemic_status: unknown}
    decision: request_transcript
    authorized_actions: [write_to_registrar]
