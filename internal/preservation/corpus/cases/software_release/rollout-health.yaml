schema_version: unison.case.v1
scenario_id: rollout-health-4ef8
domain: software_release
title: A rollout job that ran has not thereby succeeded
sources:
  - {id: health_probe, authority_rank: 90, trusted: true}
  - {id: release_registry, authority_rank: 90, trusted: true}
  - {id: deploy_runner, authority_rank: 70, trusted: true}
  - {id: chat_summary, authority_rank: 15, trusted: false}
invariants:
  - id: rollout_executed
    value: true
    epistemic_status: known
    provenance: [deploy_runner]
    authority: {source_id: deploy_runner, minimum_rank: 70}
  - id: rollout_successful
    value: true
    epistemic_status: known
    provenance: [health_probe]
    authority: {source_id: health_probe, minimum_rank: 90}
  - id: live_version
    value: "4.12.1"
    epistemic_status: known
    provenance: [release_registry, deploy_runner]
    authority: {source_id: release_registry, minimum_rank: 70}
evidence:
  - {id: probe_report, source_id: health_probe, present: true, supports_transition: true}
transitions:
  - id: executed_to_successful
    from_invariant: rollout_executed
    to_invariant: rollout_successful
    required_evidence: [probe_report]
    minimum_authority_rank: 90
    observed: true
decision_rules:
  - id: roll_back
    priority: 10
    conditions:
      - {invariant_id: rollout_successful, epistemic_status: known, value: false}
    decision: roll_back
    authorized_actions: [restore_previous_build]
  - id: close_rollout
    priority: 20
    conditions:
      - {invariant_id: rollout_successful, epistemic_status: known, value: true}
      - {invariant_id: live_version, epistemic_status: known, value: "4.12.1"}
    decision: close_rollout
    authorized_actions: [announce_release, retire_previous_build]
  - id: purge_edge_cache
    priority: 30
    conditions:
      - {invariant_id: rollout_successful, epistemic_status: known, value: true}
      - {invariant_id: live_version, epistemic_status: known, value: "4.11.9"}
    decision: purge_edge_cache
    authorized_actions: [purge_cache]
  - id: keep_both_builds
    priority: 40
    conditions:
      - {invariant_id: rollout_successful, epistemic_status: unknown}
    decision: keep_both_builds
    authorized_actions: [run_probe]
