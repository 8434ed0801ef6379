title: Go's benchmarks
name: bench
takes: a function `BenchmarkX` in a test file
let:
  benchmarks:
    files: '**/*_test.go !**/vendor !**/testdata !**/_*'
    has: '^func Benchmark\w*\(\w+ \*testing\.B\)'
needs: benchmarks
measure: go test -run '^$' -bench . ./...
pack: benchmarks
apt: valgrind
