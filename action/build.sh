#!/usr/bin/env bash
# Builds the Action's own checkout as $NOWORSE_BINARY. It is static, so that a cached copy runs on a
# machine that has none of the libraries.
set -euo pipefail

build=$(mktemp -d "$RUNNER_TEMP/noworse-build.XXXXXX")
"$GITHUB_ACTION_PATH/scripts/install-deps"
cmake -S "$GITHUB_ACTION_PATH" -B "$build" -DNOWORSE_TESTS=OFF -DNOWORSE_STATIC=ON \
  -DCMAKE_UNITY_BUILD=ON
cmake --build "$build" --target noworse --parallel "$(getconf _NPROCESSORS_ONLN)"
mv "$build/noworse" "$NOWORSE_BINARY"
rm -rf "$build"
