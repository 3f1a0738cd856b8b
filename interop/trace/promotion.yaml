# A receipt is verified without a server, so tests cover that part of docs/protocol/promotion.md.
requirements:
  - id: PRO-20
    tests:
      - internal/promotion/receipt/vectors_test.go TestOutsideVectors
      - internal/promotion/receipt/receipt_test.go TestNoAddressIsOpened
      - internal/promotion/receipt/receipt_test.go TestWhatTheVerifierLacksMakesAReceiptUnverifiable
  - {id: PRO-21, tests: [internal/promotion/receipt/receipt_test.go TestWhatRetiresAPass]}
  - {id: PRO-41, tests: [server/guard_model_test.go TestGuardsAgreeWithAModelOfManySubjects]}
  - {id: PRO-31, tests: [server/promotion_test.go TestAnAuthorizationIsUsedOnceAcrossReplicas]}
