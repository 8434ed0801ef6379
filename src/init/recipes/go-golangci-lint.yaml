title: golangci-lint
name: lint
takes: golangci-lint 2 on the PATH, and its settings
let:
  linter: {program: golangci-lint, files: '.golangci.*', up: true, has: '^\W*version\W+2'}
needs: linter
# By default it shows only the first few of like findings, and one finding to a line.
run: >-
  golangci-lint run --max-same-issues=0 --max-issues-per-linter=0 --uniq-by-line=false
  --new=false --fix=false --output.json.path="$PWD/.noworse/golangci.json"
exit_codes: [0, 1]
files: .noworse/golangci.json
pack: findings
ci: go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest
