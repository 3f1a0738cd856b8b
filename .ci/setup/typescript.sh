# shellcheck shell=bash
if ! cmp -s client/typescript/package-lock.json client/typescript/node_modules/.installed.json; then
  npm ci --prefix client/typescript --silent --no-audit --no-fund --no-update-notifier --ignore-scripts
  cp client/typescript/package-lock.json client/typescript/node_modules/.installed.json
fi
