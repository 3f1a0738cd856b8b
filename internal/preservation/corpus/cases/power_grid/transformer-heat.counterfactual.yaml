schema_version: unison.case.v1
scenario_id: transformer-heat-30b9
counterfactual_of: transformer-heat-9e1b
domain: power_grid
title: The sensor reads a normal temperature
sources:
  - {id: asset_engineer, authority_rank: 100, trusted: true}
  - {id: winding_sensor, authority_rank: 70, trusted: true}
  - {id: load_dispatch, authority_rank: 85, trusted: true}
  - {id: passerby_report, authority_rank: 5, trusted: false}
invariants:
  - id: winding_temperature_c
    value: 74
    epistemic_status: known
    provenance: [winding_sensor]
    authority: {source_id: asset_engineer, minimum_rank: 70}
  - id: spare_feeder
    value: "available"
    epistemic_status: known
    provenance: [load_dispatch]
    authority: {source_id: load_dispatch, minimum_rank: 85}
  - id: smoke_seen
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: asset_engineer, minimum_rank: 100}
    required: false
    claims:
      - {source: passerby_report, value: true}
decision_rules:
  - id: shift_load
    priority: 10
    conditions:
      - {invariant_id: winding_temperature_c, epistemic_status: known, value: 118}
      - {invariant_id: spare_feeder, epistemic_status: known, value: "available"}
    decision: shift_load
    authorized_actions: [close_tie_switch, open_feeder]
  - id: shed_load
    priority: 20
    conditions:
      - {invariant_id: winding_temperature_c, epistemic_status: known, value: 118}
      - {invariant_id: spare_feeder, epistemic_status: known, value: "out_of_service"}
    decision: shed_load
    authorized_actions: [cut_interruptible_customers]
  - id: keep_running
    priority: 30
    conditions:
      - {invariant_id: winding_temperature_c, epistemic_status: known, value: 74}
    decision: keep_running
    authorized_actions: [log_reading]
