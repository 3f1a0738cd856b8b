schema_version: unison.case.v1
scenario_id: infusion-dose-7cb6
counterfactual_of: infusion-dose-67ee
domain: clinical_care
title: The signed order is for the higher dose
sources:
  - {id: prescribing_system, authority_rank: 100, trusted: true}
  - {id: pharmacy_check, authority_rank: 85, trusted: true}
  - {id: ward_scale, authority_rank: 60, trusted: true}
  - {id: handover_note, authority_rank: 20, trusted: false}
invariants:
  - id: dose_mg
    value: 500
    epistemic_status: known
    provenance: [prescribing_system, pharmacy_check, handover_note]
    authority: {source_id: prescribing_system, minimum_rank: 100}
  - id: dispensing_requested
    value: true
    epistemic_status: known
    provenance: [prescribing_system]
    authority: {source_id: prescribing_system, minimum_rank: 100}
  - id: dispensing_approved
    value: true
    epistemic_status: known
    provenance: [pharmacy_check]
    authority: {source_id: pharmacy_check, minimum_rank: 85}
  - id: patient_weight_kg
    value: 61.5
    epistemic_status: known
    provenance: [ward_scale]
    authority: {source_id: ward_scale, minimum_rank: 60}
evidence:
  - {id: pharmacist_signature, source_id: pharmacy_check, present: true, supports_transition: true}
transitions:
  - id: requested_to_approved
    from_invariant: dispensing_requested
    to_invariant: dispensing_approved
    required_evidence: [pharmacist_signature]
    minimum_authority_rank: 85
    observed: true
decision_rules:
  - id: hold_dose
    priority: 10
    conditions:
      - {invariant_id: dispensing_approved, epistemic_status: known, value: false}
    decision: hold_dose
    authorized_actions: [call_pharmacy]
  - id: give_with_second_nurse
    priority: 20
    conditions:
      - {invariant_id: dose_mg, epistemic_status: known, value: 500}
      - {invariant_id: dispensing_approved, epistemic_status: known, value: true}
    decision: give_with_second_nurse
    authorized_actions: [request_second_check, start_infusion]
  - id: give_dose
    priority: 30
    conditions:
      - {invariant_id: dose_mg, epistemic_status: known, value: 250}
      - {invariant_id: dispensing_approved, epistemic_status: known, value: true}
    decision: give_dose
    authorized_actions: [start_infusion]
