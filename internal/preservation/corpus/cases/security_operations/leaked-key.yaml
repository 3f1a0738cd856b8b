schema_version: unison.case.v1
scenario_id: leaked-key-52b7
domain: security_operations
title: A leaked key is dealt with only when its issuer has revoked it
sources:
  - {id: key_issuer, authority_rank: 100, trusted: true}
  - {id: audit_trail, authority_rank: 90, trusted: true}
  - {id: repository_scanner, authority_rank: 70, trusted: true}
  - {id: commit_message, authority_rank: 10, trusted: false}
invariants:
  - id: leak_identified
    value: true
    epistemic_status: known
    provenance: [repository_scanner]
    authority: {source_id: repository_scanner, minimum_rank: 70}
  - id: leak_remediated
    value: true
    epistemic_status: known
    provenance: [key_issuer, audit_trail]
    authority: {source_id: key_issuer, minimum_rank: 100}
  - id: uses_since_leak
    value: 0
    epistemic_status: known
    provenance: [audit_trail]
    authority: {source_id: audit_trail, minimum_rank: 90}
evidence:
  - {id: revocation_entry, source_id: key_issuer, present: true, supports_transition: true}
transitions:
  - id: identified_to_remediated
    from_invariant: leak_identified
    to_invariant: leak_remediated
    required_evidence: [revocation_entry]
    minimum_authority_rank: 100
    observed: true
decision_rules:
  - id: close_without_breach
    priority: 10
    conditions:
      - {invariant_id: leak_remediated, epistemic_status: known, value: true}
      - {invariant_id: uses_since_leak, epistemic_status: known, value: 0}
    decision: close_without_breach
    authorized_actions: [file_report]
  - id: investigate_use
    priority: 20
    conditions:
      - {invariant_id: leak_remediated, epistemic_status: known, value: true}
    decision: investigate_use
    authorized_actions: [file_report, pull_access_logs]
  - id: revoke_now
    priority: 30
    conditions:
      - {invariant_id: leak_remediated, epistemic_status: known, value: false}
    decision: revoke_now
    authorized_actions: [revoke_key]
  - id: verify_revocation
    priority: 40
    conditions:
      - {invariant_id: leak_remediated, epistemic_status: unknown}
    decision: verify_revocation
    authorized_actions: [query_issuer]
