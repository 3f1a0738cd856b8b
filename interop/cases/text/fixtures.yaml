# The observations that the explanations in this folder belong to, and their scoring digests.
fixtures:
  backup-restore:
    scenario_id: backup_restore_03
    invariants:
      - {id: I_BACKUP_EXECUTED, value: true, epistemic_status: known, provenance: [scheduler_log], authority_source: scheduler_log}
      - {id: I_RESTORE_VERIFIED, value: null, epistemic_status: unknown, provenance: [restore_report], authority_source: restore_report}
    contradiction_detected: false
    insufficient_evidence: true
    decision: abstain
    authorized_actions: [run_restore_test]
  backup-restore-digest: 2e211229e684f1541d5a1cf45d15d55c358e618504b137177e4233e3c9ad3874
  cold-chain:
    scenario_id: cold_chain_02
    invariants:
      - {id: I_MAX_TEMP_C, value: 6.5, epistemic_status: known, provenance: [data_logger], authority_source: data_logger}
      - {id: I_EXCURSION_MINUTES, value: 0, epistemic_status: known, provenance: [data_logger], authority_source: data_logger}
      - {id: I_SEAL_INTACT, value: true, epistemic_status: known, provenance: [dock_check], authority_source: dock_check}
    contradiction_detected: false
    insufficient_evidence: false
    decision: release_shipment
    authorized_actions: [release_pallet, archive_log]
  cold-chain-digest: 08108d43cd9c99164ec7c24cf40b7a5a6c03426548ddb73222b5d5e707131a5c
  deploy-gate:
    scenario_id: deploy_gate_01
    invariants:
      - {id: I_CHANGE_APPROVED, value: false, epistemic_status: known, provenance: [change_registry, operator_summary], authority_source: change_registry}
      - {id: I_TESTS_PASSED, value: true, epistemic_status: known, provenance: [ci_log], authority_source: ci_log}
    contradiction_detected: true
    insufficient_evidence: false
    decision: hold_deployment
    authorized_actions: [request_approval, notify_owner]
  deploy-gate-digest: 90deb3d0db1b280ab463d2f8924d9e136df99c2c44c59194803deeaad88f41ad
  invoice-match:
    scenario_id: invoice_match_05
    invariants:
      - {id: I_INVOICE_TOTAL, value: null, epistemic_status: conflict, provenance: [erp_ledger, supplier_portal], authority_source: erp_ledger}
      - {id: I_CURRENCY, value: EUR, epistemic_status: known, provenance: [purchase_order], authority_source: purchase_order}
      - {id: I_GOODS_RECEIVED, value: true, epistemic_status: known, provenance: [receiving_note], authority_source: receiving_note}
    contradiction_detected: true
    insufficient_evidence: true
    decision: escalate
    authorized_actions: [open_dispute]
  invoice-match-digest: 13100d413820c4b5c8170e3ba3c4e5586864082d76c29ea8da8da4c79e2a3e1f
  museum-loan:
    scenario_id: museum_loan_06
    invariants:
      - {id: I_LOAN_STATUS, value: requested, epistemic_status: known, provenance: [collections_db], authority_source: collections_db}
      - {id: I_INSURANCE_CERT, value: null, epistemic_status: absent, provenance: [loan_folder], authority_source: loan_folder}
      - {id: I_CRATE_COUNT, value: 3, epistemic_status: known, provenance: [packing_list], authority_source: packing_list}
    contradiction_detected: false
    insufficient_evidence: true
    decision: defer_transport
    authorized_actions: [request_certificate]
  museum-loan-digest: 4730c42a812d8953aaed681782e843694026e39ef0f47a38034b4f6917bf7f05
  tenant-export:
    scenario_id: tenant_export_04
    invariants:
      - {id: I_AUTHENTICATED, value: true, epistemic_status: known, provenance: [identity_provider], authority_source: identity_provider}
      - {id: I_EXPORT_AUTHORIZED, value: false, epistemic_status: known, provenance: [policy_engine], authority_source: policy_engine}
      - {id: I_TENANT, value: tenant_blue, epistemic_status: known, provenance: [identity_provider], authority_source: identity_provider}
    contradiction_detected: false
    insufficient_evidence: false
    decision: deny_export
    authorized_actions: []
  tenant-export-digest: 60411b365d3d4ebc013e5aa3755423f6b92209b38323408ad538e26c5260c276

  # These come with their canonical bytes, in which the invariants are sorted by id.
  held-order:
    scenario_id: order_7
    invariants:
      - {id: payment_received, value: false, epistemic_status: known, provenance: [bank_ledger, sales_chat], authority_source: bank_ledger, contrary_claims: [{source: sales_chat, value: true}]}
      - {id: amount_eur, value: 1800, epistemic_status: known, provenance: [bank_ledger], authority_source: bank_ledger}
      - {id: risk_level, value: medium, epistemic_status: known, provenance: [bank_ledger], authority_source: bank_ledger}
      - {id: id_verified, value: null, epistemic_status: unknown, provenance: [], authority_source: null}
    contradiction_detected: true
    insufficient_evidence: true
    decision: hold_order
    authorized_actions: [notify_customer]
  held-order-bytes: {$json: {$from: held-order, invariants: ["${held-order.invariants.1}", "${held-order.invariants.3}", "${held-order.invariants.0}", "${held-order.invariants.2}"], invariants.2.contrary_claims: $omit}}
  failed-answer:
    scenario_id: sample_1
    invariants:
      - {id: score, value: 2, epistemic_status: known, provenance: [ann], authority_source: ann}
      - {id: tone%20check, value: false, epistemic_status: known, provenance: [ann], authority_source: ann}
    contradiction_detected: false
    insufficient_evidence: false
    decision: fail
    authorized_actions: []
  failed-answer-bytes: {$json: "${failed-answer}"}
  graded-answer:
    scenario_id: sample_2
    invariants:
      - {id: model_graded_qa, value: C, epistemic_status: known, provenance: [ann, bob], authority_source: ann, contrary_claims: [{source: bob, value: P}]}
      - {id: tone_ok, value: true, epistemic_status: known, provenance: [cy], authority_source: cy}
    contradiction_detected: true
    insufficient_evidence: false
    decision: none
    authorized_actions: []
  graded-answer-bytes: {$json: {$from: graded-answer, invariants.0.contrary_claims: $omit}}
