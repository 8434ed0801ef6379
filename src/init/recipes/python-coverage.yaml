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
  unshipped:
    - {if: shipped, value: ''}
    - value: >-
        tests/* test/* testing/* */tests/* test_*.py */test_*.py *_test.py test.py tests.py *conftest.py
        setup.py noxfile.py tasks.py docs/* examples/* benchmarks/* scripts/*
needs: [coverage, code, tests]
setup: '{install}'
# --source lists the files that no test loads. It names a folder, so that a new package is measured.
run: >-
  export COVERAGE_FILE=$PWD/.noworse/coverage.data && rm -f "$COVERAGE_FILE"* &&
  {prefix}coverage run -p --branch --source={top} -m pytest{no_cov}{no_workers}{untimed} &&
  {plain_prefix}coverage combine && {plain_prefix}coverage lcov --fail-under=0 -o .noworse/coverage.info
files: .noworse/coverage.info
pack: coverage
match: '{shipped}'
exclude: '{unshipped}'
ci: '{in_ci}'
