# shellcheck shell=bash
cd interop/rust || exit
cargo fmt --check
cargo clippy --quiet --locked -- --deny warnings
