# A bundle is verified without a server, so vectors cover docs/protocol/bundles.md.
requirements:
  - {id: BUN-1, tests: [&vectors cmd/evidex/verify_test.go TestVerifyAgreesWithTheBundleVectors]}
  - {id: BUN-2, tests: [*vectors, internal/transfer/verify/bundle_test.go TestEveryChangedOrMissingByteIsDetected]}
  - {id: BUN-3, tests: [*vectors]}
  - {id: BUN-4, tests: [*vectors]}
  - {id: BUN-5, tests: [*vectors]}
  - {id: BUN-6, tests: [*vectors]}
  - {id: BUN-7, tests: [*vectors]}
  - {id: BUN-8, tests: [*vectors]}
