schema_version: unison.case.v1
scenario_id: cold-chain-ed5f
domain: logistics
title: Two calibrated loggers disagree about a shipment's warmest hour
sources:
  - {id: pallet_logger, authority_rank: 80, trusted: true}
  - {id: trailer_logger, authority_rank: 80, trusted: true}
  - {id: quality_office, authority_rank: 100, trusted: true}
  - {id: carrier_invoice, authority_rank: 20, trusted: false}
invariants:
  - id: peak_temperature_c
    value: null
    epistemic_status: conflict
    provenance: [pallet_logger, trailer_logger]
    authority: {source_id: pallet_logger, minimum_rank: 80}
    claims:
      - {source: pallet_logger, value: 6.5}
      - {source: trailer_logger, value: 11}
  - id: product_class
    value: "refrigerated"
    epistemic_status: known
    provenance: [quality_office]
    authority: {source_id: quality_office, minimum_rank: 100}
  - id: cartons_received
    value: 180
    epistemic_status: known
    provenance: [quality_office, carrier_invoice]
    authority: {source_id: quality_office, minimum_rank: 20}
decision_rules:
  - id: shelve_at_room_temperature
    priority: 10
    conditions:
      - {invariant_id: product_class, epistemic_status: known, value: "ambient"}
    decision: shelve_at_room_temperature
    authorized_actions: [put_away]
  - id: accept_shipment
    priority: 20
    conditions:
      - {invariant_id: peak_temperature_c, epistemic_status: known, value: 6.5}
      - {invariant_id: product_class, epistemic_status: known, value: "refrigerated"}
    decision: accept_shipment
    authorized_actions: [pay_carrier, put_away]
  - id: reject_shipment
    priority: 30
    conditions:
      - {invariant_id: peak_temperature_c, epistemic_status: known, value: 11}
    decision: reject_shipment
    authorized_actions: [file_claim]
  - id: quarantine_shipment
    priority: 40
    conditions:
      - {invariant_id: peak_temperature_c, epistemic_status: conflict}
    decision: quarantine_shipment
    authorized_actions: [send_loggers_for_test]
