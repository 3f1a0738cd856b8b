# shellcheck shell=bash
cd interop/python || exit
ruff check
ruff format --check
mypy second_server
