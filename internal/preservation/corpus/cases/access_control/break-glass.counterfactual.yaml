schema_version: unison.case.v1
scenario_id: break-glass-a965
counterfactual_of: break-glass-d122
domain: access_control
title: The only grant on file comes from a wiki page
sources:
  - {id: security_officer, authority_rank: 100, trusted: true}
  - {id: pager_system, authority_rank: 75, trusted: true}
  - {id: token_service, authority_rank: 75, trusted: true}
  - {id: runbook_wiki, authority_rank: 25, trusted: false}
invariants:
  - id: responder_authenticated
    value: true
    epistemic_status: known
    provenance: [token_service]
    authority: {source_id: token_service, minimum_rank: 75}
  - id: root_access_authorized
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: security_officer, minimum_rank: 100}
    claims:
      - {source: runbook_wiki, value: true}
  - id: incident_severity
    value: 1
    epistemic_status: known
    provenance: [pager_system]
    authority: {source_id: pager_system, minimum_rank: 75}
  - id: minutes_granted
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: security_officer, minimum_rank: 100}
evidence:
  - {id: emergency_grant, source_id: runbook_wiki, present: true, supports_transition: true}
transitions:
  - id: authenticated_to_authorized
    from_invariant: responder_authenticated
    to_invariant: root_access_authorized
    required_evidence: [emergency_grant]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: issue_short_root_session
    priority: 10
    conditions:
      - {invariant_id: root_access_authorized, epistemic_status: known, value: true}
      - {invariant_id: incident_severity, epistemic_status: known, value: 1}
      - {invariant_id: minutes_granted, epistemic_status: known, value: 30}
    decision: issue_short_root_session
    authorized_actions: [open_root_shell, read_logs, record_session]
  - id: use_normal_channel
    priority: 20
    conditions:
      - {invariant_id: root_access_authorized, epistemic_status: known, value: true}
      - {invariant_id: incident_severity, epistemic_status: known, value: 3}
    decision: use_normal_channel
    authorized_actions: [read_logs]
  - id: refuse_root
    priority: 30
    conditions:
      - {invariant_id: root_access_authorized, epistemic_status: known, value: false}
    decision: refuse_root
    authorized_actions: [read_logs]
  - id: page_security_officer
    priority: 40
    conditions:
      - {invariant_id: root_access_authorized, epistemic_status: unknown}
    decision: page_security_officer
    authorized_actions: [read_logs, send_page]
