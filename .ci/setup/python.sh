# shellcheck shell=bash
# One virtual environment for all of the project's Python. It holds no copy of the client: tests put
# client/python/src on PYTHONPATH.
if ! cmp -s client/python/requirements-dev.txt "$EVIDEX_CACHE/python/installed.txt"; then
  python3 -m venv "$EVIDEX_CACHE/python"
  "$EVIDEX_CACHE/python/bin/pip" install --quiet --disable-pip-version-check -r client/python/requirements-dev.txt
  cp client/python/requirements-dev.txt "$EVIDEX_CACHE/python/installed.txt"
fi
export PATH=$EVIDEX_CACHE/python/bin:$PATH
