# shellcheck shell=bash
# Holds the schema and the exported Go API to what was released. See docs/compatibility.md.
tool() { go tool -modfile=internal/tools/go.mod "$@"; }
tool buf breaking --against .ci/baseline/proto.binpb

for package in client server interop; do
  broken=$(tool apidiff -incompatible ".ci/baseline/$package.api" "./$package")
  [ -z "$broken" ] || { printf '%s breaks released programs:\n%s\n' "$package" "$broken" && exit 1; }
done
