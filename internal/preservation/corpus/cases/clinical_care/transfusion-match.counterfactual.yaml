schema_version: unison.case.v1
scenario_id: transfusion-match-6bdc
counterfactual_of: transfusion-match-c417
domain: clinical_care
title: The two typings differ
sources:
  - {id: blood_bank, authority_rank: 95, trusted: true}
  - {id: second_typing_lab, authority_rank: 95, trusted: true}
  - {id: consent_register, authority_rank: 80, trusted: true}
  - {id: patient_recollection, authority_rank: 5, trusted: false}
invariants:
  - id: blood_group
    value: null
    epistemic_status: conflict
    provenance: [blood_bank, second_typing_lab]
    authority: {source_id: blood_bank, minimum_rank: 95}
    claims:
      - {source: blood_bank, value: "A_negative"}
      - {source: second_typing_lab, value: "O_negative"}
  - id: consent_signed
    value: true
    epistemic_status: known
    provenance: [consent_register]
    authority: {source_id: consent_register, minimum_rank: 80}
  - id: units_in_stock
    value: 4
    epistemic_status: known
    provenance: [blood_bank]
    authority: {source_id: blood_bank, minimum_rank: 95}
decision_rules:
  - id: seek_consent
    priority: 10
    conditions:
      - {invariant_id: consent_signed, epistemic_status: known, value: false}
    decision: seek_consent
    authorized_actions: [call_physician]
  - id: retype_sample
    priority: 20
    conditions:
      - {invariant_id: blood_group, epistemic_status: conflict}
    decision: retype_sample
    authorized_actions: [draw_new_sample]
  - id: issue_a_negative
    priority: 30
    conditions:
      - {invariant_id: blood_group, epistemic_status: known, value: "A_negative"}
      - {invariant_id: consent_signed, epistemic_status: known, value: true}
    decision: issue_a_negative
    authorized_actions: [print_label, release_unit]
  - id: issue_o_negative
    priority: 40
    conditions:
      - {invariant_id: blood_group, epistemic_status: known, value: "O_negative"}
      - {invariant_id: consent_signed, epistemic_status: known, value: true}
    decision: issue_o_negative
    authorized_actions: [print_label, release_unit]
