schema_version: unison.case.v1
scenario_id: customs-release-2e3b
counterfactual_of: customs-release-4d9a
domain: logistics
title: Only the broker says that customs has released the goods
sources:
  - {id: customs_authority, authority_rank: 100, trusted: true}
  - {id: terminal_system, authority_rank: 75, trusted: true}
  - {id: broker_portal, authority_rank: 55, trusted: true}
  - {id: driver_text, authority_rank: 10, trusted: false}
invariants:
  - id: clearance_requested
    value: true
    epistemic_status: known
    provenance: [broker_portal]
    authority: {source_id: broker_portal, minimum_rank: 55}
  - id: clearance_approved
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: customs_authority, minimum_rank: 100}
    claims:
      - {source: broker_portal, value: true}
  - id: seal_number
    value: "SL-40917"
    epistemic_status: known
    provenance: [terminal_system, broker_portal]
    authority: {source_id: terminal_system, minimum_rank: 75}
evidence:
  - {id: release_notice, source_id: broker_portal, present: true, supports_transition: true}
transitions:
  - id: requested_to_approved
    from_invariant: clearance_requested
    to_invariant: clearance_approved
    required_evidence: [release_notice]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: release_container
    priority: 10
    conditions:
      - {invariant_id: clearance_approved, epistemic_status: known, value: true}
      - {invariant_id: seal_number, epistemic_status: known, value: "SL-40917"}
    decision: release_container
    authorized_actions: [book_truck, open_gate]
  - id: inspect_seal
    priority: 20
    conditions:
      - {invariant_id: clearance_approved, epistemic_status: known, value: true}
    decision: inspect_seal
    authorized_actions: [move_to_inspection_bay]
  - id: hold_in_bond
    priority: 30
    conditions:
      - {invariant_id: clearance_approved, epistemic_status: known, value: false}
    decision: hold_in_bond
    authorized_actions: [notify_importer]
  - id: query_customs
    priority: 40
    conditions:
      - {invariant_id: clearance_approved, epistemic_status: unknown}
    decision: query_customs
    authorized_actions: [send_status_request]
