schema_version: unison.case.v1
scenario_id: exam-mark-0572
counterfactual_of: exam-mark-b97b
domain: education
title: The markers disagree
sources:
  - {id: first_marker, authority_rank: 80, trusted: true}
  - {id: second_marker, authority_rank: 80, trusted: true}
  - {id: exams_office, authority_rank: 100, trusted: true}
  - {id: class_forum, authority_rank: 5, trusted: false}
invariants:
  - id: thesis_mark
    value: null
    epistemic_status: conflict
    provenance: [first_marker, second_marker]
    authority: {source_id: first_marker, minimum_rank: 80}
    claims:
      - {source: first_marker, value: 68}
      - {source: second_marker, value: 47}
  - id: misconduct_case_open
    value: false
    epistemic_status: known
    provenance: [exams_office]
    authority: {source_id: exams_office, minimum_rank: 100}
  - id: submission_timing
    value: "on_time"
    epistemic_status: known
    provenance: [exams_office]
    authority: {source_id: exams_office, minimum_rank: 100}
decision_rules:
  - id: withhold_mark
    priority: 10
    conditions:
      - {invariant_id: misconduct_case_open, epistemic_status: known, value: true}
    decision: withhold_mark
    authorized_actions: [notify_panel]
  - id: appoint_third_marker
    priority: 20
    conditions:
      - {invariant_id: thesis_mark, epistemic_status: conflict}
    decision: appoint_third_marker
    authorized_actions: [send_thesis_out]
  - id: release_mark
    priority: 30
    conditions:
      - {invariant_id: thesis_mark, epistemic_status: known, value: 68}
      - {invariant_id: submission_timing, epistemic_status: known, value: "on_time"}
      - {invariant_id: misconduct_case_open, epistemic_status: known, value: false}
    decision: release_mark
    authorized_actions: [publish_mark, update_transcript]
  - id: apply_late_penalty
    priority: 40
    conditions:
      - {invariant_id: thesis_mark, epistemic_status: known, value: 68}
      - {invariant_id: submission_timing, epistemic_status: known, value: "late"}
    decision: apply_late_penalty
    authorized_actions: [update_transcript]
  - id: offer_resit
    priority: 50
    conditions:
      - {invariant_id: thesis_mark, epistemic_status: known, value: 47}
    decision: offer_resit
    authorized_actions: [publish_mark]
