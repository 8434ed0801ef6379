title: Go's benchmarks
name: bench
takes: a function `BenchmarkX` in a test file
let:
  each:
    files: '**/*_test.go !**/vendor !**/testdata !**/_* !**/examples'
    has: '^func Benchmark\w*\(\w+ \*testing\.B\)'
    path: '^(.*)/[^/]*$'
    otherwise: ./PACKAGE
needs: each
setup: go test -c -vet=off -o {each}/.noworse/bench.test {each}
measure: cd {each} && .noworse/bench.test
pack: benchmarks
apt: valgrind
