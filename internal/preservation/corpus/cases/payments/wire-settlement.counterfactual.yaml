schema_version: unison.case.v1
scenario_id: wire-settlement-230c
counterfactual_of: wire-settlement-6f4d
domain: payments
title: The clearing house reports settlement
sources:
  - {id: clearing_house, authority_rank: 100, trusted: true}
  - {id: payment_gateway, authority_rank: 70, trusted: true}
  - {id: order_book, authority_rank: 70, trusted: true}
  - {id: customer_email, authority_rank: 5, trusted: false}
invariants:
  - id: transfer_executed
    value: true
    epistemic_status: known
    provenance: [payment_gateway]
    authority: {source_id: payment_gateway, minimum_rank: 70}
  - id: transfer_successful
    value: true
    epistemic_status: known
    provenance: [clearing_house, payment_gateway]
    authority: {source_id: clearing_house, minimum_rank: 100}
  - id: amount_eur
    value: 18400
    epistemic_status: known
    provenance: [order_book]
    authority: {source_id: order_book, minimum_rank: 70}
evidence:
  - {id: settlement_advice, source_id: clearing_house, present: true, supports_transition: true}
transitions:
  - id: executed_to_successful
    from_invariant: transfer_executed
    to_invariant: transfer_successful
    required_evidence: [settlement_advice]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: release_goods
    priority: 10
    conditions:
      - {invariant_id: transfer_successful, epistemic_status: known, value: true}
      - {invariant_id: amount_eur, epistemic_status: known, value: 18400}
    decision: release_goods
    authorized_actions: [mark_invoice_paid, ship_order]
  - id: chase_payment
    priority: 20
    conditions:
      - {invariant_id: transfer_successful, epistemic_status: known, value: false}
    decision: chase_payment
    authorized_actions: [notify_customer]
  - id: trace_transfer
    priority: 30
    conditions:
      - {invariant_id: transfer_successful, epistemic_status: unknown}
    decision: trace_transfer
    authorized_actions: [query_clearing_house]
