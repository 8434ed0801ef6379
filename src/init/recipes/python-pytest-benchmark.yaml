title: pytest-benchmark
name: bench
takes: a test with the fixture `benchmark`, and `pip install pytest-benchmark`
let:
  benchmarks:
    files: '**/*.py'
    has: '^\s*def test\w*\([^)]*\bbenchmark\b'
    path: '^\./(.*)'
    value: ' \1'
    join: ''
  in_ci: {if: pip, value: pip install pytest-benchmark}
needs: [pytest_benchmark, benchmarks]
setup: '{install}'
measure: '{prefix}pytest --benchmark-only --benchmark-enable{no_cov}{no_workers}{benchmarks}'
pack: benchmarks
ci: '{in_ci}'
