schema_version: unison.case.v1
scenario_id: cracked-bracket-c7d5
domain: aviation_maintenance
title: A defect written up is not a defect repaired
sources:
  - {id: licensed_inspector, authority_rank: 100, trusted: true}
  - {id: technical_log, authority_rank: 80, trusted: true}
  - {id: parts_store, authority_rank: 60, trusted: true}
  - {id: shift_whiteboard, authority_rank: 10, trusted: false}
invariants:
  - id: crack_identified
    value: true
    epistemic_status: known
    provenance: [technical_log]
    authority: {source_id: technical_log, minimum_rank: 80}
  - id: crack_remediated
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: licensed_inspector, minimum_rank: 80}
    claims:
      - {source: technical_log, value: true}
  - id: part_certificate
    value: "on_file"
    epistemic_status: known
    provenance: [parts_store]
    authority: {source_id: parts_store, minimum_rank: 60}
evidence:
  - {id: release_certificate, source_id: licensed_inspector, present: false, supports_transition: false}
transitions:
  - id: identified_to_remediated
    from_invariant: crack_identified
    to_invariant: crack_remediated
    required_evidence: [release_certificate]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: replace_part_again
    priority: 10
    conditions:
      - {invariant_id: part_certificate, epistemic_status: known, value: "expired"}
    decision: replace_part_again
    authorized_actions: [order_part]
  - id: return_to_service
    priority: 20
    conditions:
      - {invariant_id: crack_remediated, epistemic_status: known, value: true}
      - {invariant_id: part_certificate, epistemic_status: known, value: "on_file"}
    decision: return_to_service
    authorized_actions: [assign_flight, tow_to_gate]
  - id: keep_in_hangar
    priority: 30
    conditions:
      - {invariant_id: crack_remediated, epistemic_status: known, value: false}
    decision: keep_in_hangar
    authorized_actions: [assign_mechanic]
  - id: call_inspector
    priority: 40
    conditions:
      - {invariant_id: crack_remediated, epistemic_status: unknown}
    decision: call_inspector
    authorized_actions: [book_inspection]
