# A receipt is verified without a server, so tests cover that part of docs/protocol/promotion.md.
requirements:
  - id: PRO-20
    tests:
      - internal/receipt/vectors_test.go TestOutsideVectors
      - internal/receipt/receipt_test.go TestNoAddressIsOpened
      - internal/receipt/receipt_test.go TestWhatTheVerifierLacksMakesAReceiptUnverifiable
  - {id: PRO-21, tests: [internal/receipt/receipt_test.go TestWhatRetiresAPass]}
  - {id: PRO-31, tests: [server/promotion_test.go TestAnAuthorizationIsUsedOnceAcrossReplicas]}
