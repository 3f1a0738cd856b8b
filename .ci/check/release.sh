# shellcheck shell=bash
# Tries what users get, outside the checkout: the built binary, the wheel that holds it, one from
# `go install`, and the Go packages from another module. The last two take the commit that is checked out.
module=github.com/evidex-protocol/evidex
checkout=$PWD commit=$(git rev-parse HEAD) outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

DIST=$outside .ci/dist "$(go env GOOS)/$(go env GOARCH)"
cd "$outside"
shasum -a 256 --check --quiet SHA256SUMS

# With nothing on PATH, the package can only be using the command that came in its wheel.
python3 -m venv --without-pip python
python3 -m pip --python python/bin/python install --quiet --disable-pip-version-check --no-compile \
  "$(find . -maxdepth 1 -name '*.whl' ! -name '*-any.whl')"
python/bin/evidex version
env -u PYTHONPATH PATH=/nonexistent python/bin/python -c '
import evidex
key = evidex.local("data").open_run().export("run.evidex")
assert evidex.read_bundle("run.evidex", trust=key).trusted'

git init --quiet --bare origin
git -C "$checkout" push --quiet "$outside/origin" "$commit:refs/heads/main"
git -C origin symbolic-ref HEAD refs/heads/main
export GOPRIVATE=$module GIT_ALLOW_PROTOCOL=file
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$outside/origin.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
GOBIN=$outside go install "$module/cmd/evidex@$commit"

for binary in "$outside"/evidex_* "$outside/evidex"; do
  "$binary" version
  "$binary" demo >/dev/null
  "$binary" conformance -- "$binary" conformance reference-server | tail -n 1
done

mkdir user && cd user
go mod init example.com/user 2>/dev/null
mkdir sender auditor
cp "$checkout/client/client_test.go" sender
cp -R "$checkout/verify/example_test.go" "$checkout/verify/testdata" auditor
go get "$module/client@$commit" "$module/server@$commit" "$module/verify@$commit" 2>/dev/null
go test -v -run Example ./... | tee examples.log
for example in Example ExampleBundle ExampleReceipt; do
  grep -q -- "--- PASS: $example " examples.log
done
if go list -m all | grep -E 'bufbuild/buf |golangci'; then
  echo "importing evidex pulls in build tools" && exit 1
fi
