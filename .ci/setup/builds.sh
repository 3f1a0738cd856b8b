# shellcheck shell=bash
# Starts the slow builds first, to overlap them with the other scripts' downloads. wait.sh collects them.
export CARGO_TARGET_DIR=$EVIDEX_CACHE/cargo
builds=()
nice cargo build --quiet --locked --manifest-path interop/rust/Cargo.toml &
builds+=($!)
nice mvn --batch-mode --quiet --file interop/java compile &
builds+=($!)
nice go build ./... &
builds+=($!)
