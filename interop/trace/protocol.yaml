# The requirements of docs/protocol.md that no case can reach.
requirements:
  - {id: CLI-10, tests: [client/loopback_test.go TestOnlyLoopbackGoesWithoutTLS]}
