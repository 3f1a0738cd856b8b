schema_version: unison.case.v1
scenario_id: contractor-badge-7295
domain: access_control
title: A contract that was never filed differs from one that has ended
sources:
  - {id: hr_system, authority_rank: 95, trusted: true}
  - {id: badge_reader, authority_rank: 60, trusted: true}
  - {id: training_portal, authority_rank: 60, trusted: true}
  - {id: reception_note, authority_rank: 10, trusted: false}
invariants:
  - id: badge_authenticated
    value: true
    epistemic_status: known
    provenance: [badge_reader]
    authority: {source_id: badge_reader, minimum_rank: 60}
  - id: contract_status
    value: null
    epistemic_status: absent
    provenance: [hr_system]
    authority: {source_id: hr_system, minimum_rank: 95}
  - id: safety_modules_passed
    value: 3
    epistemic_status: known
    provenance: [training_portal]
    authority: {source_id: training_portal, minimum_rank: 60}
decision_rules:
  - id: escort_as_visitor
    priority: 10
    conditions:
      - {invariant_id: contract_status, epistemic_status: absent}
    decision: escort_as_visitor
    authorized_actions: [issue_visitor_pass]
  - id: withdraw_badge
    priority: 20
    conditions:
      - {invariant_id: contract_status, epistemic_status: known, value: "ended"}
    decision: withdraw_badge
    authorized_actions: [disable_badge]
  - id: admit_to_site
    priority: 30
    conditions:
      - {invariant_id: contract_status, epistemic_status: known, value: "active"}
      - {invariant_id: safety_modules_passed, epistemic_status: known, value: 3}
      - {invariant_id: badge_authenticated, epistemic_status: known, value: true}
    decision: admit_to_site
    authorized_actions: [open_gate]
