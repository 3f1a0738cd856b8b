schema_version: unison.case.v1
scenario_id: records-request-f371
counterfactual_of: records-request-168c
domain: data_protection
title: A signed mandate is on the register
sources:
  - {id: mandate_register, authority_rank: 100, trusted: true}
  - {id: identity_check, authority_rank: 85, trusted: true}
  - {id: records_office, authority_rank: 70, trusted: true}
  - {id: caller_statement, authority_rank: 5, trusted: false}
invariants:
  - id: caller_authenticated
    value: true
    epistemic_status: known
    provenance: [identity_check]
    authority: {source_id: identity_check, minimum_rank: 85}
  - id: disclosure_authorized
    value: true
    epistemic_status: known
    provenance: [mandate_register, caller_statement]
    authority: {source_id: mandate_register, minimum_rank: 100}
  - id: file_category
    value: "billing"
    epistemic_status: known
    provenance: [records_office]
    authority: {source_id: records_office, minimum_rank: 70}
evidence:
  - {id: signed_mandate, source_id: mandate_register, present: true, supports_transition: true}
transitions:
  - id: authenticated_to_authorized
    from_invariant: caller_authenticated
    to_invariant: disclosure_authorized
    required_evidence: [signed_mandate]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: disclose_file
    priority: 10
    conditions:
      - {invariant_id: disclosure_authorized, epistemic_status: known, value: true}
      - {invariant_id: file_category, epistemic_status: known, value: "billing"}
    decision: disclose_file
    authorized_actions: [log_disclosure, send_copy]
  - id: refer_to_privacy_officer
    priority: 20
    conditions:
      - {invariant_id: disclosure_authorized, epistemic_status: known, value: true}
      - {invariant_id: file_category, epistemic_status: known, value: "medical"}
    decision: refer_to_privacy_officer
    authorized_actions: [log_disclosure]
  - id: refuse_disclosure
    priority: 30
    conditions:
      - {invariant_id: disclosure_authorized, epistemic_status: known, value: false}
    decision: refuse_disclosure
    authorized_actions: [log_refusal]
  - id: ask_for_mandate
    priority: 40
    conditions:
      - {invariant_id: disclosure_authorized, epistemic_status: unknown}
    decision: ask_for_mandate
    authorized_actions: [send_mandate_form]
