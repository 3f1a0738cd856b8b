# shellcheck shell=bash
# Holds the schema and the exported Go API to what was released. See docs/compatibility.md.
.ci/buf breaking --against .ci/baseline/proto.binpb

for package in client verify server interop; do
  broken=$(go tool -modfile=internal/tools/go.mod apidiff -incompatible ".ci/baseline/$package.api" "./$package")
  [ -z "$broken" ] || { printf '%s breaks released programs:\n%s\n' "$package" "$broken" && exit 1; }
done
