schema_version: unison.case.v1
scenario_id: fuel-load-2d69
domain: aviation_maintenance
title: The gauge and the fuel slip must agree before departure
sources:
  - {id: fuel_gauge, authority_rank: 85, trusted: true}
  - {id: fuel_slip, authority_rank: 85, trusted: true}
  - {id: dispatch_office, authority_rank: 100, trusted: true}
  - {id: ramp_radio, authority_rank: 15, trusted: false}
invariants:
  - id: fuel_on_board_kg
    value: null
    epistemic_status: conflict
    provenance: [fuel_gauge, fuel_slip]
    authority: {source_id: fuel_gauge, minimum_rank: 85}
    claims:
      - {source: fuel_gauge, value: 8200}
      - {source: fuel_slip, value: 6900}
  - id: departure_requested
    value: true
    epistemic_status: known
    provenance: [dispatch_office]
    authority: {source_id: dispatch_office, minimum_rank: 100}
  - id: route
    value: "northern"
    epistemic_status: known
    provenance: [dispatch_office]
    authority: {source_id: dispatch_office, minimum_rank: 100}
decision_rules:
  - id: measure_tanks_by_hand
    priority: 10
    conditions:
      - {invariant_id: fuel_on_board_kg, epistemic_status: conflict}
    decision: measure_tanks_by_hand
    authorized_actions: [dip_tanks]
  - id: add_fuel
    priority: 20
    conditions:
      - {invariant_id: fuel_on_board_kg, epistemic_status: known, value: 6900}
    decision: add_fuel
    authorized_actions: [call_fuel_truck]
  - id: accept_load
    priority: 30
    conditions:
      - {invariant_id: fuel_on_board_kg, epistemic_status: known, value: 8200}
      - {invariant_id: route, epistemic_status: known, value: "northern"}
    decision: accept_load
    authorized_actions: [close_doors, sign_load_sheet]
  - id: recompute_plan
    priority: 40
    conditions:
      - {invariant_id: fuel_on_board_kg, epistemic_status: known, value: 8200}
      - {invariant_id: route, epistemic_status: known, value: "southern"}
    decision: recompute_plan
    authorized_actions: [call_dispatch]
