# Building and testing need only `go`. These targets are for working on evidex itself.

.PHONY: dist baseline trace generate lint test-all

# Rewrites all generated code from proto/, in every language. It needs Python and Node.js too.
generate:
	.ci/generate

# Rewrites docs/traceability.md, and fails if a requirement is not accounted for.
trace:
	go run ./interop/internal/trace

lint:
	.ci/run checks

# Installs the other languages, the database, the browser and the harnesses, and runs the tests with them.
test-all:
	.ci/run tests

# Builds the binaries, the wheel and the npm tarball of a release into dist/.
dist:
	.ci/dist

# Records the present schema, Go API and flags as released. See docs/compatibility.md.
baseline:
	mkdir -p .ci/baseline
	.ci/buf build --exclude-source-info -o .ci/baseline/proto.binpb
	for package in client verify server interop; do \
		GOFLAGS=-trimpath go tool -modfile=internal/tools/go.mod apidiff -w .ci/baseline/$$package.api ./$$package || exit 1; done
	go test ./cmd/evidex -run NoReleasedCommand -update-baseline
