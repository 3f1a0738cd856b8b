schema_version: unison.case.v1
scenario_id: instrument-calibration-5a45
counterfactual_of: instrument-calibration-a70c
domain: research
title: The metrology office holds a passing calibration
sources:
  - {id: metrology_office, authority_rank: 100, trusted: true}
  - {id: instrument_log, authority_rank: 70, trusted: true}
  - {id: sample_tracker, authority_rank: 70, trusted: true}
  - {id: sticky_note, authority_rank: 5, trusted: false}
invariants:
  - id: calibration_result
    value: "in_tolerance"
    epistemic_status: known
    provenance: [metrology_office]
    authority: {source_id: metrology_office, minimum_rank: 100}
  - id: samples_measured
    value: 96
    epistemic_status: known
    provenance: [instrument_log, sample_tracker]
    authority: {source_id: instrument_log, minimum_rank: 70}
  - id: samples_left_over
    value: true
    epistemic_status: known
    provenance: [sample_tracker]
    authority: {source_id: sample_tracker, minimum_rank: 70}
decision_rules:
  - id: accept_measurements
    priority: 10
    conditions:
      - {invariant_id: calibration_result, epistemic_status: known, value: "in_tolerance"}
    decision: accept_measurements
    authorized_actions: [publish_dataset]
  - id: measure_again
    priority: 20
    conditions:
      - {invariant_id: calibration_result, epistemic_status: known, value: "out_of_tolerance"}
      - {invariant_id: samples_left_over, epistemic_status: known, value: true}
    decision: measure_again
    authorized_actions: [book_instrument, discard_readings]
  - id: calibrate_then_judge
    priority: 30
    conditions:
      - {invariant_id: calibration_result, epistemic_status: absent}
    decision: calibrate_then_judge
    authorized_actions: [book_calibration]
