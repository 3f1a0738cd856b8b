schema_version: unison.case.v1
scenario_id: marketing-consent-3f50
domain: data_protection
title: No record of consent differs from a refusal and from consent
sources:
  - {id: consent_store, authority_rank: 100, trusted: true}
  - {id: account_service, authority_rank: 80, trusted: true}
  - {id: mail_server, authority_rank: 60, trusted: true}
  - {id: sales_spreadsheet, authority_rank: 20, trusted: false}
invariants:
  - id: marketing_consent
    value: true
    epistemic_status: known
    provenance: [consent_store]
    authority: {source_id: consent_store, minimum_rank: 100}
  - id: customer_region
    value: "eu"
    epistemic_status: known
    provenance: [account_service]
    authority: {source_id: account_service, minimum_rank: 80}
    claims:
      - {source: account_service, value: "eu"}
      - {source: sales_spreadsheet, value: "us"}
  - id: bounced_messages
    value: 0
    epistemic_status: known
    provenance: [mail_server]
    authority: {source_id: mail_server, minimum_rank: 60}
decision_rules:
  - id: send_with_eu_footer
    priority: 10
    conditions:
      - {invariant_id: marketing_consent, epistemic_status: known, value: true}
      - {invariant_id: bounced_messages, epistemic_status: known, value: 0}
      - {invariant_id: customer_region, epistemic_status: known, value: "eu"}
    decision: send_with_eu_footer
    authorized_actions: [send_newsletter]
  - id: send_with_us_footer
    priority: 20
    conditions:
      - {invariant_id: marketing_consent, epistemic_status: known, value: true}
      - {invariant_id: customer_region, epistemic_status: known, value: "us"}
    decision: send_with_us_footer
    authorized_actions: [send_newsletter, share_with_partners]
  - id: suppress_address
    priority: 30
    conditions:
      - {invariant_id: marketing_consent, epistemic_status: known, value: false}
    decision: suppress_address
    authorized_actions: [add_to_suppression_list]
  - id: ask_at_next_login
    priority: 40
    conditions:
      - {invariant_id: marketing_consent, epistemic_status: absent}
    decision: ask_at_next_login
    authorized_actions: [show_consent_banner]
