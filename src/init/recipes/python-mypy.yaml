title: mypy
name: types
takes: its settings, and `pip install mypy`
let:
  mypy:
    - {if: manager, files: '{manager}.lock', up: true, has: '^name = "mypy"'}
    - {if: manager, value: ''}
    - {program: mypy}
  configured: {files: '{settings}', has: '^\[(?:tool\.)?mypy\]'}
  with_tests: {files: '{settings}', has: '^(\[mypy-|module\s*=\W*)tests\b', value: ' tests'}
  targets:
    - {files: '{settings}', has: '^\[(tool\.)?mypy\](\n([^\[\n].*)?)*?\n(files|packages)\s*=', value: ''}
    - {files: 'src/**/*.py', value: ' src{with_tests}'}
    - {files: '*/__init__.py', shipped: true, path: '^\./([^/]+)/', value: ' \1', join: ''}
    - {value: ' .'}
  in_ci: {if: pip, value: pip install mypy}
needs: [mypy, configured, code]
setup: '{install}'
run: '{plain_prefix}mypy --cache-dir=.noworse/mypy --no-pretty --show-error-codes{targets} > .noworse/mypy.txt'
exit_codes: [0, 1]
files: .noworse/mypy.txt
format: diagnostics
pack: findings
ci: '{in_ci}'
