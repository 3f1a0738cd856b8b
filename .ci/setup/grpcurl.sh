# shellcheck shell=bash
# grpcurl, for the calls that docs/http.md shows. A built one saves compiling it.
export PATH=$PATH:$EVIDEX_CACHE/grpcurl/bin
if ! command -v grpcurl >/dev/null; then
  { command -v micromamba >/dev/null && micromamba create --yes --quiet --prefix "$EVIDEX_CACHE/grpcurl" --channel conda-forge grpcurl; } ||
    GOBIN=$EVIDEX_CACHE/grpcurl/bin go install github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3
fi
