schema_version: unison.case.v1
scenario_id: dig-permit-c014
counterfactual_of: dig-permit-cdf9
domain: construction
title: A survey exists, and shows no gas main
sources:
  - {id: utility_registry, authority_rank: 100, trusted: true}
  - {id: city_permits, authority_rank: 100, trusted: true}
  - {id: site_office, authority_rank: 55, trusted: true}
  - {id: old_drawing, authority_rank: 15, trusted: false}
invariants:
  - id: permit_requested
    value: true
    epistemic_status: known
    provenance: [site_office]
    authority: {source_id: site_office, minimum_rank: 55}
  - id: permit_approved
    value: true
    epistemic_status: known
    provenance: [city_permits]
    authority: {source_id: city_permits, minimum_rank: 100}
  - id: gas_main_present
    value: false
    epistemic_status: known
    provenance: [utility_registry]
    authority: {source_id: utility_registry, minimum_rank: 100}
evidence:
  - {id: stamped_permit, source_id: city_permits, present: true, supports_transition: true}
transitions:
  - id: requested_to_approved
    from_invariant: permit_requested
    to_invariant: permit_approved
    required_evidence: [stamped_permit]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: stop_work
    priority: 10
    conditions:
      - {invariant_id: permit_approved, epistemic_status: known, value: false}
    decision: stop_work
    authorized_actions: []
  - id: dig_by_machine
    priority: 20
    conditions:
      - {invariant_id: gas_main_present, epistemic_status: known, value: false}
      - {invariant_id: permit_approved, epistemic_status: known, value: true}
    decision: dig_by_machine
    authorized_actions: [close_footpath, run_excavator]
  - id: dig_by_hand
    priority: 30
    conditions:
      - {invariant_id: gas_main_present, epistemic_status: known, value: true}
      - {invariant_id: permit_approved, epistemic_status: known, value: true}
    decision: dig_by_hand
    authorized_actions: [close_footpath, hand_dig]
  - id: commission_survey
    priority: 40
    conditions:
      - {invariant_id: gas_main_present, epistemic_status: absent}
    decision: commission_survey
    authorized_actions: [order_ground_radar]
