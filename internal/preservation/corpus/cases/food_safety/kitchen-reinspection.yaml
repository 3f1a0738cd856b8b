schema_version: unison.case.v1
scenario_id: kitchen-reinspection-cdbe
domain: food_safety
title: A kitchen reopens on the inspector's word that a fault is fixed
sources:
  - {id: health_inspector, authority_rank: 100, trusted: true}
  - {id: licence_office, authority_rank: 90, trusted: true}
  - {id: pest_contractor, authority_rank: 55, trusted: true}
  - {id: owner_post, authority_rank: 10, trusted: false}
invariants:
  - id: infestation_identified
    value: true
    epistemic_status: known
    provenance: [health_inspector]
    authority: {source_id: health_inspector, minimum_rank: 100}
  - id: infestation_remediated
    value: true
    epistemic_status: known
    provenance: [health_inspector, pest_contractor]
    authority: {source_id: health_inspector, minimum_rank: 100}
  - id: unpaid_fines
    value: 0
    epistemic_status: known
    provenance: [licence_office]
    authority: {source_id: licence_office, minimum_rank: 90}
evidence:
  - {id: reinspection_report, source_id: health_inspector, present: true, supports_transition: true}
transitions:
  - id: identified_to_remediated
    from_invariant: infestation_identified
    to_invariant: infestation_remediated
    required_evidence: [reinspection_report]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: reopen_kitchen
    priority: 10
    conditions:
      - {invariant_id: infestation_remediated, epistemic_status: known, value: true}
      - {invariant_id: unpaid_fines, epistemic_status: known, value: 0}
    decision: reopen_kitchen
    authorized_actions: [remove_closure_notice, serve_food]
  - id: collect_fines_first
    priority: 20
    conditions:
      - {invariant_id: infestation_remediated, epistemic_status: known, value: true}
    decision: collect_fines_first
    authorized_actions: [send_invoice]
  - id: stay_closed
    priority: 30
    conditions:
      - {invariant_id: infestation_remediated, epistemic_status: known, value: false}
    decision: stay_closed
    authorized_actions: [order_treatment]
  - id: book_reinspection
    priority: 40
    conditions:
      - {invariant_id: infestation_remediated, epistemic_status: unknown}
    decision: book_reinspection
    authorized_actions: [schedule_visit]
