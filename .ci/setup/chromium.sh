# shellcheck shell=bash
# The HTML report is tested in Debian's Chromium.
if ! command -v chromium >/dev/null; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi

# Puppeteer drives it, with real keys, and axe-core checks what it shows. Neither downloads a browser.
browser=$EVIDEX_CACHE/browser-puppeteer24.43.1-axe4.14.1
if [ ! -e "$browser/ready" ]; then
  mkdir -p "$browser"
  npm install --prefix "$browser" --silent --no-audit --no-fund --no-update-notifier --ignore-scripts puppeteer-core@24.43.1 axe-core@4.14.1
  touch "$browser/ready"
fi
export EVIDEX_BROWSER_MODULES=$browser/node_modules
