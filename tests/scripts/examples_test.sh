#!/usr/bin/env bash
# The examples do what their READMEs say. Live timings and profiles are only read, never judged.
set -euo pipefail

noworse=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/../../examples/." "$scratch"
rm -rf "$scratch"/{cpp,binary-size,whole-change}/{build,baselines}
unset MAKEFLAGS CFLAGS
skipped=0

skip() {
  echo "skipped: $1"
  skipped=1
}

# expect STATUS WORDS ARGUMENT...: noworse exits with STATUS and prints each of the WORDS.
expect() {
  local want=$1 words=$2 status=0 output word
  shift 2
  output=$("$noworse" "$@" 2>&1) || status=$?
  for word in $words; do
    [[ $output == *"$word"* ]] || status="$status without $word"
  done
  if [[ $status != "$want" ]]; then
    printf 'in %s, noworse %s gave %s, not %s:\n%s\n' "$PWD" "$*" "$status" "$want" "$output"
    exit 1
  fi
}

have() {
  local program
  for program; do
    command -v "$program" > /dev/null || return 1
  done
}

cd "$scratch/regressed"
expect 1 'Normalize complexity-ratchet' check --source code
expect 1 'BM_CountDistinct benchmark-time' check --source bench
expect 1 'Normalize self-share' check --source cpu
expect 0 Normalize diff before/profile.txt after/profile.txt --tree
cp before/* after
expect 0 '' check

cd "$scratch/binary-size"
if have make cc size; then
  make -s
  expect 0 '' accept
  expect 0 '' check
  make -s CFLAGS=-DWITH_TABLE
  expect 1 'checksum size-growth fits-in-memory' check
else
  skip 'binary size needs make, cc and size'
fi

cd "$scratch/whole-change"
if have make gcc lcov git patch; then
  git init -q -b main
  git add .
  git -c user.name=test -c user.email=test@example.invalid commit -qm base
  make -s CC=gcc
  expect 0 '' accept
  expect 0 '' check
  patch -s -p1 < regression.patch
  make -s CC=gcc
  expect 1 'coverage-changed price.c:6-7 no-new-findings price.c:4 bundle-file' check
else
  skip 'the whole change needs make, gcc, lcov, git and patch'
fi

cd "$scratch/cpp"
if have make g++ && g++ -E -x c++ - <<< '#include <benchmark/benchmark.h>' &> /dev/null; then
  expect 0 '' measure --source bench --instrument time
  expect 0 '' accept --source bench
  expect 0 '' check --source bench
else
  skip 'the benchmark needs make, g++ and Google Benchmark'
fi
if have make g++ perf && perf record --quiet -e cpu-clock:u -o "$scratch/probe" true 2> /dev/null; then
  make -s profile
  expect 0 '' accept --source cpu
  expect 0 '' check --source cpu
else
  skip 'the profile needs make, g++ and leave to run perf'
fi
if have make patch pmccabe; then
  make -s complexity
  expect 0 '' accept --source code
  patch -s -p1 < regression.patch
  make -s complexity
  expect 1 Normalize check --source code
else
  skip 'complexity needs make, patch and pmccabe'
fi

exit $((skipped ? 77 : 0))
