# What was tested stays tested, and what a change writes is tested. For lcov, Cobertura, JaCoCo and Go.
version: 1
rules:
  - id: coverage-total
    metric: coverage
    aggregate: total
    max_regression: 0.5pt
  - id: coverage-branches
    metric: branch_coverage
    aggregate: total
    max_regression: 1pt
    optional: true # Not every report has branches.
  - id: coverage-kept
    metric: uncovered
    was_covered: true
    max_regression: 0
    message: These lines ran before, and no test reaches them now.
  - id: coverage-changed # It needs git, to know the lines.
    metric: coverage
    changed: true
    spare_untested: true
    aggregate: total
    min: 80%
