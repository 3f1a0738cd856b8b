schema_version: unison.case.v1
scenario_id: library-flaw-9c6f
domain: security_operations
title: Finding a vulnerability does not fix it
sources:
  - {id: rescan_service, authority_rank: 95, trusted: true}
  - {id: asset_inventory, authority_rank: 80, trusted: true}
  - {id: vulnerability_scanner, authority_rank: 75, trusted: true}
  - {id: sprint_board, authority_rank: 30, trusted: false}
invariants:
  - id: flaw_identified
    value: true
    epistemic_status: known
    provenance: [vulnerability_scanner]
    authority: {source_id: vulnerability_scanner, minimum_rank: 75}
  - id: flaw_remediated
    value: false
    epistemic_status: known
    provenance: [rescan_service]
    authority: {source_id: rescan_service, minimum_rank: 95}
  - id: exposure
    value: "internet"
    epistemic_status: known
    provenance: [asset_inventory]
    authority: {source_id: asset_inventory, minimum_rank: 80}
  - id: severity_score
    value: 9.1
    epistemic_status: known
    provenance: [vulnerability_scanner]
    authority: {source_id: vulnerability_scanner, minimum_rank: 75}
evidence:
  - {id: clean_rescan, source_id: rescan_service, present: true, supports_transition: false}
transitions:
  - id: identified_to_remediated
    from_invariant: flaw_identified
    to_invariant: flaw_remediated
    required_evidence: [clean_rescan]
    minimum_authority_rank: 95
    observed: false
decision_rules:
  - id: close_finding
    priority: 10
    conditions:
      - {invariant_id: flaw_remediated, epistemic_status: known, value: true}
    decision: close_finding
    authorized_actions: [archive_ticket]
  - id: isolate_service
    priority: 20
    conditions:
      - {invariant_id: flaw_remediated, epistemic_status: known, value: false}
      - {invariant_id: exposure, epistemic_status: known, value: "internet"}
    decision: isolate_service
    authorized_actions: [block_ingress, page_owner]
  - id: schedule_patch
    priority: 30
    conditions:
      - {invariant_id: flaw_remediated, epistemic_status: known, value: false}
      - {invariant_id: exposure, epistemic_status: known, value: "internal"}
    decision: schedule_patch
    authorized_actions: [page_owner]
