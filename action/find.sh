#!/usr/bin/env bash
# Sets the step's output `binary` to a noworse on the PATH, else to the release's, downloaded and
# verified. If there is neither, `binary` is where to build one, and `cache-key` names that build.
set -euo pipefail

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

sha256() { sha256sum | cut -d ' ' -f 1; }

download() { curl --fail --silent --location --retry 3 --max-time 120 --output "$2" "$1"; }

if installed=$(command -v noworse); then
  output binary "$installed"
  exit
fi

system=${RUNNER_OS:-$(uname -s)}
if [ "$system" != Linux ]; then
  echo "::error title=noworse::noworse runs on Linux, and this runner has $system. Upload the" \
    "measured files as an artifact, and gate them in a job on ubuntu-24.04."
  exit 2
fi

platform=linux-$(uname -m)
version=$(tr -d '[:space:]' <"$GITHUB_ACTION_PATH/VERSION")
folder=$RUNNER_TEMP/noworse-bin
mkdir -p "$folder"
output binary "$folder/noworse"

# `uses: ./` has no repository: it asks for the code at hand, not for a release.
if [ -n "${NOWORSE_REPOSITORY:-}" ]; then
  release=$GITHUB_SERVER_URL/$NOWORSE_REPOSITORY/releases/download/v$version
  asset=noworse-$platform
  # A private Enterprise Server answers with its login page, which names no such file.
  if download "$release/SHA256SUMS" "$folder/SHA256SUMS" &&
    expected=$(grep -E "^[0-9a-f]{64} [ *]$asset\$" "$folder/SHA256SUMS" | cut -d ' ' -f 1) &&
    download "$release/$asset" "$folder/$asset"; then
    if [ "$(sha256 <"$folder/$asset")" != "$expected" ]; then
      echo "::error title=noworse::$asset of v$version does not match the release's SHA256SUMS"
      exit 2
    fi
    chmod +x "$folder/$asset"
    mv "$folder/$asset" "$folder/noworse"
    exit
  fi
  echo "Cannot download $release/$asset, so noworse is built from source."
fi

cd "$GITHUB_ACTION_PATH"
sources=$(find CMakeLists.txt VERSION cmake rules src -type f | LC_ALL=C sort |
  while IFS= read -r file; do echo "$file" && cat "$file"; done | sha256)
output cache-key "noworse-$platform-$sources"
