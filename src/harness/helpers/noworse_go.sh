#!/bin/sh
# `go test -exec` starts this in place of a package's test binary, in that package's folder. If the
# package has benchmarks, it keeps the binary, and notes the folder and the binary's arguments.
set -eu
home=$(dirname "$0")
: > "$home/ran"
grep -qE 'func[[:space:]]+Benchmark' ./*_test.go || exit 0
kept=$(mktemp -d "$home/package.XXXXXX")
cp "$1" "$kept/test"
shift
printf '%s\0' "$(pwd -P)" "$@" > "$kept/start"
