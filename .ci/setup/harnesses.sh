# shellcheck shell=bash
# Installs the evaluation harnesses that evidex is tested against, and puts them on PATH.
# Neither Python harness needs torch to call a served model. promptfoo 0.121 is the last series that
# runs on Node.js 20; of its optional packages, only its database driver is needed.

harnesses="$EVIDEX_CACHE/harnesses-inspect0.3.298-lmeval0.4.13-promptfoo0.121.20"
if [ ! -e "$harnesses/ready" ]; then
  mkdir -p "$harnesses/bin" "$harnesses/node"
  python3 -m venv "$harnesses/python"
  "$harnesses/python/bin/pip" install --quiet --disable-pip-version-check --no-compile \
    inspect-ai==0.3.298 openai 'lm-eval[api]==0.4.13'
  npm install --prefix "$harnesses/node" --silent --no-audit --no-fund --no-update-notifier --ignore-scripts --omit=optional \
    promptfoo@0.121.20 "@libsql/linux-$(node -p process.arch)-gnu@0.5"
  ln -sf "$harnesses"/python/bin/{inspect,lm-eval} "$harnesses/node/node_modules/.bin/promptfoo" "$harnesses/bin"
  touch "$harnesses/ready"
fi
export PATH="$harnesses/bin:$PATH"
