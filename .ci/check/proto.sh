# shellcheck shell=bash
buf() { go tool -modfile=internal/tools/go.mod buf "$@"; }
buf lint
buf format --diff --exit-code

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
buf generate --output "$fresh"
diff -r "$fresh/gen" gen || { echo "gen/ is stale; run 'make generate'" && exit 1; }
