schema_version: unison.case.v1
scenario_id: blood-culture-ca0b
counterfactual_of: blood-culture-4dfb
domain: clinical_care
title: The reference laboratory's culture confirms the screen
sources:
  - {id: reference_lab, authority_rank: 100, trusted: true}
  - {id: allergy_register, authority_rank: 90, trusted: true}
  - {id: bedside_analyser, authority_rank: 55, trusted: true}
  - {id: handover_note, authority_rank: 20, trusted: false}
invariants:
  - id: screen_positive_observed
    value: true
    epistemic_status: known
    provenance: [bedside_analyser]
    authority: {source_id: bedside_analyser, minimum_rank: 55}
  - id: infection_confirmed
    value: true
    epistemic_status: known
    provenance: [reference_lab, bedside_analyser]
    authority: {source_id: reference_lab, minimum_rank: 50}
  - id: recorded_allergy
    value: "penicillin"
    epistemic_status: known
    provenance: [allergy_register]
    authority: {source_id: allergy_register, minimum_rank: 90}
evidence:
  - {id: culture_result, source_id: reference_lab, present: true, supports_transition: true}
transitions:
  - id: observed_to_confirmed
    from_invariant: screen_positive_observed
    to_invariant: infection_confirmed
    required_evidence: [culture_result]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: start_alternative_protocol
    priority: 10
    conditions:
      - {invariant_id: infection_confirmed, epistemic_status: known, value: true}
      - {invariant_id: recorded_allergy, epistemic_status: known, value: "penicillin"}
    decision: start_alternative_protocol
    authorized_actions: [notify_physician, order_alternative_drug]
  - id: start_standard_protocol
    priority: 20
    conditions:
      - {invariant_id: infection_confirmed, epistemic_status: known, value: true}
      - {invariant_id: recorded_allergy, epistemic_status: known, value: "none"}
    decision: start_standard_protocol
    authorized_actions: [notify_physician, order_standard_drug]
  - id: stand_down
    priority: 30
    conditions:
      - {invariant_id: infection_confirmed, epistemic_status: known, value: false}
    decision: stand_down
    authorized_actions: [close_alert]
  - id: await_culture
    priority: 40
    conditions:
      - {invariant_id: infection_confirmed, epistemic_status: unknown}
    decision: await_culture
    authorized_actions: [notify_physician, repeat_observations]
