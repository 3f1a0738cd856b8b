schema_version: unison.case.v1
scenario_id: engine-run-6e71
counterfactual_of: engine-run-b941
domain: aviation_maintenance
title: The vibration trace is out of limits
sources:
  - {id: test_cell_recorder, authority_rank: 95, trusted: true}
  - {id: oil_laboratory, authority_rank: 90, trusted: true}
  - {id: work_order, authority_rank: 65, trusted: true}
  - {id: crew_remark, authority_rank: 20, trusted: false}
invariants:
  - id: ground_run_executed
    value: true
    epistemic_status: known
    provenance: [test_cell_recorder]
    authority: {source_id: work_order, minimum_rank: 60}
  - id: ground_run_successful
    value: false
    epistemic_status: known
    provenance: [test_cell_recorder]
    authority: {source_id: test_cell_recorder, minimum_rank: 95}
  - id: metal_in_oil_ppm
    value: 2
    epistemic_status: known
    provenance: [oil_laboratory]
    authority: {source_id: oil_laboratory, minimum_rank: 90}
evidence:
  - {id: vibration_trace, source_id: test_cell_recorder, present: true, supports_transition: false}
transitions:
  - id: executed_to_successful
    from_invariant: ground_run_executed
    to_invariant: ground_run_successful
    required_evidence: [vibration_trace]
    minimum_authority_rank: 95
    observed: false
decision_rules:
  - id: strip_engine
    priority: 10
    conditions:
      - {invariant_id: ground_run_successful, epistemic_status: known, value: false}
    decision: strip_engine
    authorized_actions: [open_work_order, remove_engine]
  - id: fit_engine
    priority: 20
    conditions:
      - {invariant_id: ground_run_successful, epistemic_status: known, value: true}
      - {invariant_id: metal_in_oil_ppm, epistemic_status: known, value: 2}
    decision: fit_engine
    authorized_actions: [install_engine]
  - id: resample_oil
    priority: 30
    conditions:
      - {invariant_id: ground_run_successful, epistemic_status: known, value: true}
    decision: resample_oil
    authorized_actions: [draw_oil_sample]
