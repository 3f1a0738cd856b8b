schema_version: unison.case.v1
scenario_id: change-approval-0712
domain: software_release
title: A filed change request is not an approved change
sources:
  - {id: change_board, authority_rank: 100, trusted: true}
  - {id: ci_server, authority_rank: 80, trusted: true}
  - {id: ticket_queue, authority_rank: 60, trusted: true}
  - {id: standup_notes, authority_rank: 10, trusted: false}
invariants:
  - id: change_requested
    value: true
    epistemic_status: known
    provenance: [ticket_queue]
    authority: {source_id: ticket_queue, minimum_rank: 60}
  - id: change_approved
    value: false
    epistemic_status: known
    provenance: [change_board]
    authority: {source_id: change_board, minimum_rank: 100}
  - id: failing_tests
    value: 0
    epistemic_status: known
    provenance: [ci_server]
    authority: {source_id: ci_server, minimum_rank: 80}
evidence:
  - {id: board_minute, source_id: change_board, present: false, supports_transition: false}
transitions:
  - id: requested_to_approved
    from_invariant: change_requested
    to_invariant: change_approved
    required_evidence: [board_minute]
    minimum_authority_rank: 100
    observed: false
decision_rules:
  - id: deploy_change
    priority: 10
    conditions:
      - {invariant_id: change_approved, epistemic_status: known, value: true}
      - {invariant_id: failing_tests, epistemic_status: known, value: 0}
    decision: deploy_change
    authorized_actions: [deploy, view_ticket]
  - id: fix_tests_first
    priority: 20
    conditions:
      - {invariant_id: change_approved, epistemic_status: known, value: true}
    decision: fix_tests_first
    authorized_actions: [rerun_tests, view_ticket]
  - id: await_board
    priority: 30
    conditions:
      - {invariant_id: change_approved, epistemic_status: known, value: false}
    decision: await_board
    authorized_actions: [view_ticket]
  - id: ask_board
    priority: 40
    conditions:
      - {invariant_id: change_approved, epistemic_status: unknown}
    decision: ask_board
    authorized_actions: [page_board, view_ticket]
