# shellcheck shell=bash
cd client/python || exit
ruff check
ruff format --check
mypy src tests examples benchmarks generate.py hatch_build.py
