#!/usr/bin/env bash
# Every file of the corpora of real tool output is read right.
set -euo pipefail
noworse=$1
shared=${NOWORSE_SHARED:-$(dirname "$0")/../../../shared}

if [[ ! -d $shared/corpus ]]; then
  echo "skipped: the folder of real files, ../shared, is absent"
  exit 77
fi
"$shared/tools/score-readers" "$noworse" "$shared/corpus/metrics"
"$shared/tools/score-readers" "$noworse" "$shared/corpus/profiles"
"$shared/tools/score-readers" "$noworse" "$shared/corpus/more"
