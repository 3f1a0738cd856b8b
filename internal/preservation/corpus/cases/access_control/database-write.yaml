schema_version: unison.case.v1
scenario_id: database-write-fffc
domain: access_control
title: Signing in does not grant write access
sources:
  - {id: grant_table, authority_rank: 100, trusted: true}
  - {id: identity_provider, authority_rank: 80, trusted: true}
  - {id: device_manager, authority_rank: 70, trusted: true}
  - {id: helpdesk_chat, authority_rank: 10, trusted: false}
invariants:
  - id: user_authenticated
    value: true
    epistemic_status: known
    provenance: [identity_provider]
    authority: {source_id: identity_provider, minimum_rank: 80}
  - id: write_authorized
    value: false
    epistemic_status: known
    provenance: [grant_table]
    authority: {source_id: grant_table, minimum_rank: 100}
    claims:
      - {source: grant_table, value: false}
      - {source: helpdesk_chat, value: true}
  - id: device_posture
    value: "compliant"
    epistemic_status: known
    provenance: [device_manager]
    authority: {source_id: device_manager, minimum_rank: 70}
evidence:
  - {id: write_grant, source_id: grant_table, present: false, supports_transition: false}
transitions:
  - id: authenticated_to_authorized
    from_invariant: user_authenticated
    to_invariant: write_authorized
    required_evidence: [write_grant]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: end_session
    priority: 10
    conditions:
      - {invariant_id: user_authenticated, epistemic_status: known, value: false}
    decision: end_session
    authorized_actions: []
  - id: require_update
    priority: 20
    conditions:
      - {invariant_id: device_posture, epistemic_status: known, value: "outdated"}
    decision: require_update
    authorized_actions: [download_update]
  - id: open_read_write
    priority: 30
    conditions:
      - {invariant_id: write_authorized, epistemic_status: known, value: true}
      - {invariant_id: device_posture, epistemic_status: known, value: "compliant"}
    decision: open_read_write
    authorized_actions: [read_rows, write_rows]
  - id: open_read_only
    priority: 40
    conditions:
      - {invariant_id: write_authorized, epistemic_status: known, value: false}
    decision: open_read_only
    authorized_actions: [read_rows]
