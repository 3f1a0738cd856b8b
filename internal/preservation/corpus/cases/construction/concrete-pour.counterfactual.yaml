schema_version: unison.case.v1
scenario_id: concrete-pour-dde6
counterfactual_of: concrete-pour-2b34
domain: construction
title: The cubes have reached strength
sources:
  - {id: testing_lab, authority_rank: 100, trusted: true}
  - {id: site_diary, authority_rank: 60, trusted: true}
  - {id: weather_station, authority_rank: 60, trusted: true}
  - {id: foreman_estimate, authority_rank: 25, trusted: false}
invariants:
  - id: pour_executed
    value: true
    epistemic_status: known
    provenance: [site_diary]
    authority: {source_id: site_diary, minimum_rank: 60}
  - id: cure_successful
    value: true
    epistemic_status: known
    provenance: [testing_lab]
    authority: {source_id: testing_lab, minimum_rank: 100}
  - id: cube_strength_mpa
    value: 34
    epistemic_status: known
    provenance: [testing_lab]
    authority: {source_id: testing_lab, minimum_rank: 100}
  - id: frost_nights
    value: 3
    epistemic_status: known
    provenance: [weather_station, site_diary]
    authority: {source_id: weather_station, minimum_rank: 60}
evidence:
  - {id: cube_test, source_id: testing_lab, present: true, supports_transition: true}
transitions:
  - id: executed_to_successful
    from_invariant: pour_executed
    to_invariant: cure_successful
    required_evidence: [cube_test]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: strike_formwork
    priority: 10
    conditions:
      - {invariant_id: cure_successful, epistemic_status: known, value: true}
      - {invariant_id: cube_strength_mpa, epistemic_status: known, value: 34}
    decision: strike_formwork
    authorized_actions: [load_slab, remove_props]
  - id: leave_props_in
    priority: 20
    conditions:
      - {invariant_id: cure_successful, epistemic_status: known, value: false}
      - {invariant_id: cube_strength_mpa, epistemic_status: known, value: 19}
    decision: leave_props_in
    authorized_actions: [schedule_retest]
  - id: consult_engineer
    priority: 30
    conditions:
      - {invariant_id: cure_successful, epistemic_status: known, value: false}
    decision: consult_engineer
    authorized_actions: [drill_cores]
