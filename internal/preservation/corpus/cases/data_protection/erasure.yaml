schema_version: unison.case.v1
scenario_id: erasure-3dab
domain: data_protection
title: A deletion job that ran has not thereby erased the data
sources:
  - {id: storage_audit, authority_rank: 100, trusted: true}
  - {id: legal_register, authority_rank: 100, trusted: true}
  - {id: job_scheduler, authority_rank: 65, trusted: true}
  - {id: support_macro, authority_rank: 10, trusted: false}
invariants:
  - id: erasure_executed
    value: true
    epistemic_status: known
    provenance: [job_scheduler]
    authority: {source_id: job_scheduler, minimum_rank: 65}
  - id: erasure_successful
    value: false
    epistemic_status: known
    provenance: [storage_audit]
    authority: {source_id: storage_audit, minimum_rank: 100}
  - id: copies_remaining
    value: 2
    epistemic_status: known
    provenance: [storage_audit]
    authority: {source_id: storage_audit, minimum_rank: 100}
  - id: legal_hold
    value: false
    epistemic_status: known
    provenance: [legal_register]
    authority: {source_id: legal_register, minimum_rank: 100}
evidence:
  - {id: empty_search_result, source_id: storage_audit, present: true, supports_transition: false}
transitions:
  - id: executed_to_successful
    from_invariant: erasure_executed
    to_invariant: erasure_successful
    required_evidence: [empty_search_result]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: suspend_erasure
    priority: 10
    conditions:
      - {invariant_id: legal_hold, epistemic_status: known, value: true}
    decision: suspend_erasure
    authorized_actions: [inform_requester_of_hold]
  - id: certify_erasure
    priority: 20
    conditions:
      - {invariant_id: erasure_successful, epistemic_status: known, value: true}
      - {invariant_id: copies_remaining, epistemic_status: known, value: 0}
    decision: certify_erasure
    authorized_actions: [send_certificate]
  - id: erase_remaining_copies
    priority: 30
    conditions:
      - {invariant_id: erasure_successful, epistemic_status: known, value: false}
      - {invariant_id: legal_hold, epistemic_status: known, value: false}
    decision: erase_remaining_copies
    authorized_actions: [purge_backups]
