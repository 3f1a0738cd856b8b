# shellcheck shell=bash
cd client/python || exit
ruff check
ruff format --check
mypy src tests examples generate.py
