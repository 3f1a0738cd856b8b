# shellcheck shell=bash
.ci/buf lint
.ci/buf format --diff --exit-code

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
.ci/generate "$fresh"
for path in gen internal/httpapi/schema/proto.zip client/python/src/evidex/{v1,_blocking.py,_journal.py} client/typescript/src/gen; do
  diff --recursive --brief --exclude __pycache__ "$fresh/$path" "$path" || { echo "$path is stale; run 'make generate'" && exit 1; }
done
