# These stand apart from the scoring level, so that two tokens are enough to attain it.
levels:
  - {name: three-principals, order: 22, claims: [scoring]}
level: three-principals
cases:
  - name: three-principals/ambiguous-suite
    requires: [CALL-2, CALL-4]
    steps:
      - {use: upload, as: carol}
      - {use: grant-suite, as: carol, with: {access: READ}}
      - use: upload
      - {use: grant-suite, with: {access: ANSWER}}
      - {call: GetSuite, as: bob, request: {suite: {digest: "${ref.digest}"}}, error: INVALID_ARGUMENT SUITE_AMBIGUOUS}
      - {call: GetSuite, as: bob, request: {suite: "${ref}"}, want: {suite: {access: ANSWER}}}
  - name: three-principals/reader-of-a-suite-sees-no-held-out-run
    requires: [SHR-4, CALL-3]
    steps:
      - use: open-held-out
      - {call: GetSuite, as: carol, request: {suite: "${ref}"}, error: NOT_FOUND SUITE_NOT_FOUND}
      - {call: Share, request: {resource: {suite: "${ref}"}, grant: {principal: "${carol}", access: READ}}}
      - {call: GetRun, as: carol, error: NOT_FOUND RUN_NOT_FOUND}
