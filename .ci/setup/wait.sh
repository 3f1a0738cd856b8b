# shellcheck shell=bash
# shellcheck disable=SC2154 # builds.sh sets it.
for build in "${builds[@]}"; do wait "$build"; done
