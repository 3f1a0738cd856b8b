# shellcheck shell=bash
# The script of the HTML report is plain JavaScript, typed in its comments.
export npm_config_update_notifier=false
npx --yes --package typescript@7.1.2 tsc --allowJs --checkJs --noEmit --strict --target es2023 internal/report/page/assets/page.js
npx --yes oxlint@1.99.0 --deny-warnings internal/report/page internal/report/testdata
