schema_version: unison.case.v1
scenario_id: backup-generator-1325
domain: power_grid
title: A fault found in a drill stays open until a retest clears it
sources:
  - {id: commissioning_engineer, authority_rank: 100, trusted: true}
  - {id: drill_report, authority_rank: 80, trusted: true}
  - {id: tank_sensor, authority_rank: 60, trusted: true}
  - {id: manager_slide, authority_rank: 15, trusted: false}
invariants:
  - id: starter_fault_identified
    value: true
    epistemic_status: known
    provenance: [drill_report]
    authority: {source_id: drill_report, minimum_rank: 80}
  - id: starter_fault_remediated
    value: false
    epistemic_status: known
    provenance: [commissioning_engineer]
    authority: {source_id: commissioning_engineer, minimum_rank: 100}
    claims:
      - {source: commissioning_engineer, value: false}
      - {source: manager_slide, value: true}
  - id: fuel_hours
    value: 72
    epistemic_status: known
    provenance: [tank_sensor]
    authority: {source_id: tank_sensor, minimum_rank: 60}
evidence:
  - {id: witnessed_restart, source_id: commissioning_engineer, present: false, supports_transition: false}
transitions:
  - id: identified_to_remediated
    from_invariant: starter_fault_identified
    to_invariant: starter_fault_remediated
    required_evidence: [witnessed_restart]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: declare_ready
    priority: 10
    conditions:
      - {invariant_id: starter_fault_remediated, epistemic_status: known, value: true}
      - {invariant_id: fuel_hours, epistemic_status: known, value: 72}
    decision: declare_ready
    authorized_actions: [list_as_restart_unit]
  - id: refuel_first
    priority: 20
    conditions:
      - {invariant_id: starter_fault_remediated, epistemic_status: known, value: true}
    decision: refuel_first
    authorized_actions: [order_fuel]
  - id: declare_unavailable
    priority: 30
    conditions:
      - {invariant_id: starter_fault_remediated, epistemic_status: known, value: false}
    decision: declare_unavailable
    authorized_actions: [hire_mobile_generator, notify_operator]
