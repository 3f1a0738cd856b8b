schema_version: unison.case.v1
scenario_id: artifact-digest-fb69
domain: software_release
title: Two registries of equal standing disagree on a build's digest
sources:
  - {id: build_ledger, authority_rank: 90, trusted: true}
  - {id: signing_service, authority_rank: 90, trusted: true}
  - {id: licence_scanner, authority_rank: 70, trusted: true}
  - {id: package_readme, authority_rank: 5, trusted: false}
invariants:
  - id: artifact_digest
    value: null
    epistemic_status: conflict
    provenance: [build_ledger, signing_service]
    authority: {source_id: build_ledger, minimum_rank: 90}
    claims:
      - {source: build_ledger, value: "9f2c41"}
      - {source: signing_service, value: "b7710e"}
  - id: signature_valid
    value: true
    epistemic_status: known
    provenance: [signing_service]
    authority: {source_id: signing_service, minimum_rank: 90}
  - id: copyleft_dependencies
    value: 0
    epistemic_status: known
    provenance: [licence_scanner]
    authority: {source_id: licence_scanner, minimum_rank: 70}
decision_rules:
  - id: quarantine_artifact
    priority: 10
    conditions:
      - {invariant_id: artifact_digest, epistemic_status: conflict}
    decision: quarantine_artifact
    authorized_actions: [open_incident]
  - id: reject_artifact
    priority: 20
    conditions:
      - {invariant_id: signature_valid, epistemic_status: known, value: false}
    decision: reject_artifact
    authorized_actions: [delete_upload]
  - id: publish_artifact
    priority: 30
    conditions:
      - {invariant_id: artifact_digest, epistemic_status: known, value: "9f2c41"}
      - {invariant_id: signature_valid, epistemic_status: known, value: true}
      - {invariant_id: copyleft_dependencies, epistemic_status: known, value: 0}
    decision: publish_artifact
    authorized_actions: [publish, tag_release]
