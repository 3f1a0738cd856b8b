schema_version: unison.case.v1
scenario_id: replication-756c
counterfactual_of: replication-5a30
domain: research
title: The replication finds the effect
sources:
  - {id: replication_lab, authority_rank: 100, trusted: true}
  - {id: preregistry, authority_rank: 90, trusted: true}
  - {id: originating_lab, authority_rank: 70, trusted: true}
  - {id: press_office, authority_rank: 10, trusted: false}
invariants:
  - id: effect_observed
    value: true
    epistemic_status: known
    provenance: [originating_lab, press_office]
    authority: {source_id: originating_lab, minimum_rank: 70}
  - id: effect_confirmed
    value: true
    epistemic_status: known
    provenance: [replication_lab]
    authority: {source_id: replication_lab, minimum_rank: 100}
  - id: planned_sample_size
    value: 240
    epistemic_status: known
    provenance: [preregistry]
    authority: {source_id: preregistry, minimum_rank: 90}
evidence:
  - {id: replication_report, source_id: replication_lab, present: true, supports_transition: true}
transitions:
  - id: observed_to_confirmed
    from_invariant: effect_observed
    to_invariant: effect_confirmed
    required_evidence: [replication_report]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: label_exploratory
    priority: 10
    conditions:
      - {invariant_id: planned_sample_size, epistemic_status: absent}
    decision: label_exploratory
    authorized_actions: [post_preprint]
  - id: report_as_replicated
    priority: 20
    conditions:
      - {invariant_id: effect_confirmed, epistemic_status: known, value: true}
    decision: report_as_replicated
    authorized_actions: [issue_press_release, submit_paper]
  - id: report_failed_replication
    priority: 30
    conditions:
      - {invariant_id: effect_confirmed, epistemic_status: known, value: false}
    decision: report_failed_replication
    authorized_actions: [submit_paper]
  - id: await_replication
    priority: 40
    conditions:
      - {invariant_id: effect_confirmed, epistemic_status: unknown}
    decision: await_replication
    authorized_actions: [post_preprint]
