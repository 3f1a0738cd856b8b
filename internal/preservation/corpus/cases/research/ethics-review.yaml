schema_version: unison.case.v1
scenario_id: ethics-review-d1a2
domain: research
title: An ethics application allows nothing until it is approved
sources:
  - {id: ethics_committee, authority_rank: 100, trusted: true}
  - {id: grants_office, authority_rank: 80, trusted: true}
  - {id: submission_portal, authority_rank: 55, trusted: true}
  - {id: lab_calendar, authority_rank: 15, trusted: false}
invariants:
  - id: review_requested
    value: true
    epistemic_status: known
    provenance: [submission_portal]
    authority: {source_id: submission_portal, minimum_rank: 55}
  - id: study_approved
    value: true
    epistemic_status: known
    provenance: [ethics_committee]
    authority: {source_id: ethics_committee, minimum_rank: 100}
  - id: consent_form_version
    value: "v3"
    epistemic_status: known
    provenance: [submission_portal]
    authority: {source_id: ethics_committee, minimum_rank: 50}
  - id: funding_released
    value: true
    epistemic_status: known
    provenance: [grants_office]
    authority: {source_id: grants_office, minimum_rank: 80}
evidence:
  - {id: approval_letter, source_id: ethics_committee, present: true, supports_transition: true}
transitions:
  - id: requested_to_approved
    from_invariant: review_requested
    to_invariant: study_approved
    required_evidence: [approval_letter]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: begin_enrolment
    priority: 10
    conditions:
      - {invariant_id: study_approved, epistemic_status: known, value: true}
      - {invariant_id: funding_released, epistemic_status: known, value: true}
      - {invariant_id: consent_form_version, epistemic_status: known, value: "v3"}
    decision: begin_enrolment
    authorized_actions: [collect_data, recruit_participants]
  - id: reprint_forms
    priority: 20
    conditions:
      - {invariant_id: study_approved, epistemic_status: known, value: true}
      - {invariant_id: consent_form_version, epistemic_status: known, value: "v2"}
    decision: reprint_forms
    authorized_actions: [print_forms]
  - id: revise_protocol
    priority: 30
    conditions:
      - {invariant_id: study_approved, epistemic_status: known, value: false}
    decision: revise_protocol
    authorized_actions: [edit_protocol]
  - id: wait_for_committee
    priority: 40
    conditions:
      - {invariant_id: study_approved, epistemic_status: unknown}
    decision: wait_for_committee
    authorized_actions: [edit_protocol, email_committee]
