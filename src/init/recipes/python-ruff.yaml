title: Ruff
name: lint
takes: '`pip install ruff`'
let:
  ruff:
    - {if: manager, files: '{manager}.lock', up: true, has: '^name = "ruff"', value: '{prefix}ruff'}
    - {program: ruff, value: ruff, otherwise: ruff}
  in_ci:
    - {if: manager, files: '{manager}.lock', up: true, has: '^name = "ruff"', value: ''}
    - {value: pip install ruff}
needs: [ruff, code]
setup: '{install}'
run: '{ruff} check --no-cache --no-fix --output-format sarif -o .noworse/ruff.sarif'
exit_codes: [0, 1]
files: .noworse/ruff.sarif
pack: findings
ci: '{in_ci}'
