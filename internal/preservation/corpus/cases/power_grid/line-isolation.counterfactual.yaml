schema_version: unison.case.v1
scenario_id: line-isolation-fde4
counterfactual_of: line-isolation-a368
domain: power_grid
title: The field test finds the line live
sources:
  - {id: field_voltage_test, authority_rank: 100, trusted: true}
  - {id: permit_office, authority_rank: 90, trusted: true}
  - {id: control_system, authority_rank: 75, trusted: true}
  - {id: radio_call, authority_rank: 20, trusted: false}
invariants:
  - id: switching_executed
    value: true
    epistemic_status: known
    provenance: [control_system]
    authority: {source_id: control_system, minimum_rank: 75}
  - id: isolation_successful
    value: false
    epistemic_status: known
    provenance: [field_voltage_test]
    authority: {source_id: field_voltage_test, minimum_rank: 100}
    claims:
      - {source: field_voltage_test, value: false}
      - {source: control_system, value: true}
  - id: earths_applied
    value: 2
    epistemic_status: known
    provenance: [permit_office]
    authority: {source_id: permit_office, minimum_rank: 90}
evidence:
  - {id: dead_line_test, source_id: field_voltage_test, present: true, supports_transition: false}
transitions:
  - id: executed_to_successful
    from_invariant: switching_executed
    to_invariant: isolation_successful
    required_evidence: [dead_line_test]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: keep_crew_clear
    priority: 10
    conditions:
      - {invariant_id: isolation_successful, epistemic_status: known, value: false}
    decision: keep_crew_clear
    authorized_actions: [inspect_breaker]
  - id: issue_work_permit
    priority: 20
    conditions:
      - {invariant_id: isolation_successful, epistemic_status: known, value: true}
      - {invariant_id: earths_applied, epistemic_status: known, value: 2}
    decision: issue_work_permit
    authorized_actions: [climb_tower, start_work]
  - id: apply_earths
    priority: 30
    conditions:
      - {invariant_id: isolation_successful, epistemic_status: known, value: true}
      - {invariant_id: earths_applied, epistemic_status: known, value: 0}
    decision: apply_earths
    authorized_actions: [fit_earth_leads]
