schema_version: unison.case.v1
scenario_id: crane-lift-8768
counterfactual_of: crane-lift-eddb
domain: construction
title: No lift plan has been signed
sources:
  - {id: lift_supervisor, authority_rank: 100, trusted: true}
  - {id: mast_anemometer, authority_rank: 85, trusted: true}
  - {id: gate_reader, authority_rank: 60, trusted: true}
  - {id: phone_forecast, authority_rank: 20, trusted: false}
invariants:
  - id: operator_authenticated
    value: true
    epistemic_status: known
    provenance: [gate_reader]
    authority: {source_id: gate_reader, minimum_rank: 60}
  - id: lift_authorized
    value: false
    epistemic_status: known
    provenance: [lift_supervisor]
    authority: {source_id: lift_supervisor, minimum_rank: 100}
  - id: wind_band
    value: "light"
    epistemic_status: known
    provenance: [mast_anemometer]
    authority: {source_id: mast_anemometer, minimum_rank: 85}
  - id: load_tonnes
    value: 7.2
    epistemic_status: known
    provenance: [gate_reader]
    authority: {source_id: lift_supervisor, minimum_rank: 60}
evidence:
  - {id: signed_lift_plan, source_id: lift_supervisor, present: false, supports_transition: false}
transitions:
  - id: authenticated_to_authorized
    from_invariant: operator_authenticated
    to_invariant: lift_authorized
    required_evidence: [signed_lift_plan]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: stand_crane_down
    priority: 10
    conditions:
      - {invariant_id: wind_band, epistemic_status: known, value: "strong"}
    decision: stand_crane_down
    authorized_actions: [park_jib]
  - id: carry_out_lift
    priority: 20
    conditions:
      - {invariant_id: lift_authorized, epistemic_status: known, value: true}
      - {invariant_id: wind_band, epistemic_status: known, value: "light"}
    decision: carry_out_lift
    authorized_actions: [clear_drop_zone, hoist_load]
  - id: wait_for_lift_plan
    priority: 30
    conditions:
      - {invariant_id: lift_authorized, epistemic_status: known, value: false}
    decision: wait_for_lift_plan
    authorized_actions: [inspect_rigging]
