schema_version: unison.case.v1
scenario_id: refund-approval-938a
domain: payments
title: A refund is paid only once finance has approved it
sources:
  - {id: finance_ledger, authority_rank: 100, trusted: true}
  - {id: fraud_engine, authority_rank: 85, trusted: true}
  - {id: returns_desk, authority_rank: 65, trusted: true}
  - {id: support_chat, authority_rank: 15, trusted: false}
invariants:
  - id: refund_requested
    value: true
    epistemic_status: known
    provenance: [returns_desk, support_chat]
    authority: {source_id: returns_desk, minimum_rank: 65}
  - id: refund_approved
    value: true
    epistemic_status: known
    provenance: [finance_ledger]
    authority: {source_id: finance_ledger, minimum_rank: 100}
  - id: fraud_band
    value: "low"
    epistemic_status: known
    provenance: [fraud_engine]
    authority: {source_id: fraud_engine, minimum_rank: 85}
  - id: refund_usd
    value: 129.99
    epistemic_status: known
    provenance: [returns_desk]
    authority: {source_id: finance_ledger, minimum_rank: 60}
evidence:
  - {id: controller_signoff, source_id: finance_ledger, present: true, supports_transition: true}
transitions:
  - id: requested_to_approved
    from_invariant: refund_requested
    to_invariant: refund_approved
    required_evidence: [controller_signoff]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: refer_to_fraud_team
    priority: 10
    conditions:
      - {invariant_id: fraud_band, epistemic_status: known, value: "high"}
    decision: refer_to_fraud_team
    authorized_actions: [freeze_account]
  - id: pay_refund
    priority: 20
    conditions:
      - {invariant_id: refund_approved, epistemic_status: known, value: true}
      - {invariant_id: fraud_band, epistemic_status: known, value: "low"}
    decision: pay_refund
    authorized_actions: [credit_card, email_receipt]
  - id: decline_refund
    priority: 30
    conditions:
      - {invariant_id: refund_approved, epistemic_status: known, value: false}
    decision: decline_refund
    authorized_actions: [email_reason]
