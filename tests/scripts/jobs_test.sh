#!/usr/bin/env bash
# Reports and baselines are the same at any --jobs, on inputs large enough to be shared out among
# threads. This is also what runs under ThreadSanitizer.
set -euo pipefail
noworse=$(realpath "$1")
write_inputs=$(dirname "$noworse")/bench/write_inputs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Prints the output of a command that must fail a rule.
failing() { "$noworse" "$@" --format json || [[ $? == 1 ]]; }

compare() {
  local format=$1 items=$2 repetitions=$3 limit=$4 jobs
  "$write_inputs" . "$items" "$format" "$repetitions"
  cat >noworse.yaml <<RULES
sources: {data: data}
rules: [{id: limit, source: data, match: '*e*', max_regression: $limit}]
RULES
  for jobs in 1 4; do
    rm -rf baselines
    {
      failing diff "$format.base" "$format.new" --max-regression "$limit" --jobs $jobs
      cp "$format.base" data
      "$noworse" accept --jobs $jobs
      cp "$format.new" data
      failing check --jobs $jobs
      cksum baselines/*
    } >"output-$jobs"
  done
  grep -q '"status": *"fail".*planted' output-1
  cmp output-1 output-4
  echo "$format: the same"
}

compare function-table 70000 1 10%
compare go-bench 2000 10 10%
compare gbench-json 200 10 10%
compare folded 50000 1 3pt
compare perf-script 20000 1 3pt
compare perf-report 8000 1 3pt
