levels:
  - {name: exchange, order: 1}
  - {name: ledger, order: 2, includes: [exchange]}
  - {name: scoring, order: 3, includes: [exchange, ledger]}
  - {name: promotion, order: 4, includes: [exchange, ledger, scoring]}
  - {name: unknown-fields, order: 20}
  - {name: durable, order: 21}

  - {name: client, role: client, order: 1, claims: [calls, retry, batching]}
  - {name: watch, role: client, order: 2}
  - {name: verify, role: client, order: 3}
  - {name: digest, role: client, order: 4}
  - {name: validate, role: client, order: 5}
  - {name: validate-binary, role: client, order: 6}
  - {name: unknown-fields, role: client, order: 7, claims: [validate-binary, unknown-fields]}
