schema_version: unison.case.v1
scenario_id: beacon-alert-4a84
counterfactual_of: beacon-alert-9af2
domain: security_operations
title: Forensics finds the traffic harmless
sources:
  - {id: forensics_team, authority_rank: 100, trusted: true}
  - {id: asset_inventory, authority_rank: 80, trusted: true}
  - {id: network_sensor, authority_rank: 60, trusted: true}
  - {id: analyst_hunch, authority_rank: 20, trusted: false}
invariants:
  - id: beacon_observed
    value: true
    epistemic_status: known
    provenance: [network_sensor]
    authority: {source_id: network_sensor, minimum_rank: 60}
  - id: intrusion_confirmed
    value: false
    epistemic_status: known
    provenance: [forensics_team]
    authority: {source_id: forensics_team, minimum_rank: 100}
  - id: host_role
    value: "workstation"
    epistemic_status: known
    provenance: [asset_inventory]
    authority: {source_id: asset_inventory, minimum_rank: 80}
  - id: bytes_sent_out
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: network_sensor, minimum_rank: 60}
    required: false
    claims:
      - {source: analyst_hunch, value: 2000000}
evidence:
  - {id: disk_image_findings, source_id: forensics_team, present: true, supports_transition: false}
transitions:
  - id: observed_to_confirmed
    from_invariant: beacon_observed
    to_invariant: intrusion_confirmed
    required_evidence: [disk_image_findings]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: declare_major_incident
    priority: 10
    conditions:
      - {invariant_id: intrusion_confirmed, epistemic_status: known, value: true}
      - {invariant_id: host_role, epistemic_status: known, value: "domain_controller"}
    decision: declare_major_incident
    authorized_actions: [convene_crisis_team, isolate_host]
  - id: rebuild_host
    priority: 20
    conditions:
      - {invariant_id: intrusion_confirmed, epistemic_status: known, value: true}
      - {invariant_id: host_role, epistemic_status: known, value: "workstation"}
    decision: rebuild_host
    authorized_actions: [isolate_host, reimage_host, reset_passwords]
  - id: tune_sensor
    priority: 30
    conditions:
      - {invariant_id: intrusion_confirmed, epistemic_status: known, value: false}
    decision: tune_sensor
    authorized_actions: [edit_detection_rule]
