# What docs/protocol/admission.md asks of a harness, which is a client of the system under test.
requirements:
  - {id: ADM-1, tests: [internal/collect/play/remote_test.go TestASystemSeesNoGroundTruth]}
  - id: ADM-2
    tests:
      - internal/collect/play/faults_test.go TestABreakdownIsNeverAPass
      - cmd/evidex/admission_test.go TestAFailedOrSlowCallErrorsItsCaseAndIsNotRepeated
