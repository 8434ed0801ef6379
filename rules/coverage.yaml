# The total holds, and what a change writes is tested. For lcov, Cobertura, JaCoCo and Go.
version: 1
rules:
  - id: coverage-total
    metric: coverage
    aggregate: total
    max_regression: 0.5pt
  - id: coverage-changed # It needs git, to know the lines.
    metric: coverage
    changed: true
    aggregate: total
    min: 80%
