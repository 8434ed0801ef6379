#!/usr/bin/env bash
# Tests the HTML report in Chromium: the one in $CHROMIUM, or else the one on the PATH.
set -euo pipefail
noworse=$(realpath "$1")
cd "$(dirname "$0")/../page"

skip() {
  echo "skipped: $1"
  exit 77
}

# GitHub's Ubuntu image has both, and AppArmor breaks the sandbox of its Chromium.
browser=${CHROMIUM:-$(command -v google-chrome || command -v chromium || true)}
[ -n "$browser" ] || skip "Chromium is not installed"
command -v npm >/dev/null || skip "Node.js and npm are not installed"
[ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || skip "Node.js is older than 20"
[ -d node_modules/playwright-core ] || npm ci --no-audit --no-fund --ignore-scripts --silent ||
  skip "npm could not install playwright-core"

NOWORSE=$noworse CHROMIUM=$browser exec node --test-reporter=spec browser_test.js
