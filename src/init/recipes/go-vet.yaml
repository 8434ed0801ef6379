title: go vet
name: lint
run: go vet ./... > .noworse/vet.txt 2>&1
exit_codes: [0, 1]
files: .noworse/vet.txt
format: diagnostics
pack: findings
