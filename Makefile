# Building and testing need only `go`. These targets are for working on evidex itself.
BUF := go tool -modfile=internal/tools/go.mod buf

.PHONY: trace generate lint test-all

# Rewrites all generated code from proto/.
generate:
	$(BUF) generate

# Rewrites docs/traceability.md, and fails if a requirement is not accounted for.
trace:
	go run ./interop/internal/trace

lint:
	.ci/run checks

# Installs the other languages, the database, the browser and the harnesses, and skips no test.
test-all:
	.ci/run tests
