schema_version: unison.case.v1
scenario_id: listeria-swab-0b20
domain: food_safety
title: A presumptive swab is not a confirmed contamination
sources:
  - {id: accredited_lab, authority_rank: 100, trusted: true}
  - {id: dispatch_records, authority_rank: 80, trusted: true}
  - {id: rapid_test_kit, authority_rank: 50, trusted: true}
  - {id: line_gossip, authority_rank: 5, trusted: false}
invariants:
  - id: presumptive_positive_observed
    value: true
    epistemic_status: known
    provenance: [rapid_test_kit]
    authority: {source_id: rapid_test_kit, minimum_rank: 50}
  - id: contamination_confirmed
    value: true
    epistemic_status: known
    provenance: [accredited_lab, rapid_test_kit]
    authority: {source_id: accredited_lab, minimum_rank: 100}
  - id: batch_location
    value: "in_shops"
    epistemic_status: known
    provenance: [dispatch_records]
    authority: {source_id: dispatch_records, minimum_rank: 80}
evidence:
  - {id: laboratory_certificate, source_id: accredited_lab, present: true, supports_transition: true}
transitions:
  - id: observed_to_confirmed
    from_invariant: presumptive_positive_observed
    to_invariant: contamination_confirmed
    required_evidence: [laboratory_certificate]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: recall_batch
    priority: 10
    conditions:
      - {invariant_id: contamination_confirmed, epistemic_status: known, value: true}
      - {invariant_id: batch_location, epistemic_status: known, value: "in_shops"}
    decision: recall_batch
    authorized_actions: [notify_regulator, publish_recall, stop_line]
  - id: destroy_batch
    priority: 20
    conditions:
      - {invariant_id: contamination_confirmed, epistemic_status: known, value: true}
      - {invariant_id: batch_location, epistemic_status: known, value: "in_warehouse"}
    decision: destroy_batch
    authorized_actions: [stop_line]
  - id: resume_production
    priority: 30
    conditions:
      - {invariant_id: contamination_confirmed, epistemic_status: known, value: false}
    decision: resume_production
    authorized_actions: [start_line]
  - id: hold_batch
    priority: 40
    conditions:
      - {invariant_id: contamination_confirmed, epistemic_status: unknown}
    decision: hold_batch
    authorized_actions: [stop_line]
