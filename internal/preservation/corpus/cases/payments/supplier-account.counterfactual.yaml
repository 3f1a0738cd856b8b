schema_version: unison.case.v1
scenario_id: supplier-account-adb0
counterfactual_of: supplier-account-33c7
domain: payments
title: A call to the number on file confirms the new account
sources:
  - {id: vendor_master, authority_rank: 100, trusted: true}
  - {id: callback_log, authority_rank: 100, trusted: true}
  - {id: invoice_scanner, authority_rank: 50, trusted: true}
  - {id: inbound_email, authority_rank: 5, trusted: false}
invariants:
  - id: new_account_observed
    value: true
    epistemic_status: known
    provenance: [invoice_scanner]
    authority: {source_id: invoice_scanner, minimum_rank: 50}
  - id: new_account_confirmed
    value: true
    epistemic_status: known
    provenance: [callback_log, inbound_email]
    authority: {source_id: callback_log, minimum_rank: 100}
  - id: supplier_standing
    value: "active"
    epistemic_status: known
    provenance: [vendor_master]
    authority: {source_id: vendor_master, minimum_rank: 100}
evidence:
  - {id: callback_recording, source_id: callback_log, present: true, supports_transition: true}
transitions:
  - id: observed_to_confirmed
    from_invariant: new_account_observed
    to_invariant: new_account_confirmed
    required_evidence: [callback_recording]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: return_invoice
    priority: 10
    conditions:
      - {invariant_id: supplier_standing, epistemic_status: known, value: "blocked"}
    decision: return_invoice
    authorized_actions: []
  - id: pay_new_account
    priority: 20
    conditions:
      - {invariant_id: new_account_confirmed, epistemic_status: known, value: true}
      - {invariant_id: supplier_standing, epistemic_status: known, value: "active"}
    decision: pay_new_account
    authorized_actions: [schedule_payment, update_vendor_record]
  - id: report_fraud
    priority: 30
    conditions:
      - {invariant_id: new_account_confirmed, epistemic_status: known, value: false}
    decision: report_fraud
    authorized_actions: [alert_security]
  - id: call_supplier_back
    priority: 40
    conditions:
      - {invariant_id: new_account_confirmed, epistemic_status: unknown}
    decision: call_supplier_back
    authorized_actions: [phone_number_on_file]
