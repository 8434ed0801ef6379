title: coverage.py
name: coverage
takes: tests, and `pip install coverage pytest`
let:
  coverage:
    - {if: manager, files: '{manager}.lock', up: true, has: '^name = "coverage"'}
    - {if: manager, value: ''}
    - {program: coverage}
  tests: {files: '**/test*.py **/*_test.py'}
  untimed: {if: pytest_benchmark, files: '{settings}', has: pytest.benchmark, value: ' --benchmark-disable'}
  in_ci: {if: pip, value: pip install coverage pytest}
  shipped: {files: 'src/**/*.py', value: 'src/*'}
needs: [coverage, code, tests]
setup: '{install}'
# --source lists the files that no test loads, and leaves out the tests.
run: >-
  export COVERAGE_FILE=$PWD/.noworse/coverage.data && rm -f "$COVERAGE_FILE"* &&
  {prefix}coverage run -p --branch --source={code} -m pytest{no_cov}{no_workers}{untimed} &&
  {plain_prefix}coverage combine && {plain_prefix}coverage lcov --fail-under=0 -o .noworse/coverage.info
files: .noworse/coverage.info
pack: coverage
match: '{shipped}'
ci: '{in_ci}'
