title: Go's coverage
name: coverage
takes: a test
let:
  tests: {files: '**/*_test.go'}
needs: tests
# With -coverpkg, a package also counts if it has no tests, or only those of other packages.
run: go test -count=1 -vet=off -coverpkg=./... -coverprofile=.noworse/cover.out ./...
files: .noworse/cover.out
pack: coverage
exclude: ['examples/*', 'example/*']
