schema_version: unison.case.v1
scenario_id: parcel-delivery-a202
domain: logistics
title: A completed route does not prove that a parcel arrived
sources:
  - {id: signature_pad, authority_rank: 90, trusted: true}
  - {id: insurer, authority_rank: 85, trusted: true}
  - {id: route_tracker, authority_rank: 60, trusted: true}
  - {id: neighbour_remark, authority_rank: 5, trusted: false}
invariants:
  - id: delivery_run_executed
    value: true
    epistemic_status: known
    provenance: [route_tracker]
    authority: {source_id: route_tracker, minimum_rank: 60}
  - id: delivery_successful
    value: null
    epistemic_status: unknown
    provenance: []
    authority: {source_id: signature_pad, minimum_rank: 60}
    claims:
      - {source: route_tracker, value: true}
  - id: insured_value_gbp
    value: 640
    epistemic_status: known
    provenance: [insurer]
    authority: {source_id: insurer, minimum_rank: 85}
evidence:
  - {id: recipient_signature, source_id: signature_pad, present: false, supports_transition: false}
transitions:
  - id: executed_to_successful
    from_invariant: delivery_run_executed
    to_invariant: delivery_successful
    required_evidence: [recipient_signature]
    minimum_authority_rank: 90
    observed: true
decision_rules:
  - id: close_shipment
    priority: 10
    conditions:
      - {invariant_id: delivery_successful, epistemic_status: known, value: true}
    decision: close_shipment
    authorized_actions: [bill_sender]
  - id: pay_insured_loss
    priority: 20
    conditions:
      - {invariant_id: delivery_successful, epistemic_status: known, value: false}
      - {invariant_id: insured_value_gbp, epistemic_status: known, value: 640}
    decision: pay_insured_loss
    authorized_actions: [refund_sender]
  - id: open_search
    priority: 30
    conditions:
      - {invariant_id: delivery_successful, epistemic_status: unknown}
    decision: open_search
    authorized_actions: [contact_driver, contact_recipient]
