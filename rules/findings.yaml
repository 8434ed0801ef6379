# No new findings. For SARIF, ESLint and compilers' messages.
# Those in the baseline may stay, so any code base passes on day one.
version: 1
rules:
  - id: no-new-findings
    metric: findings
    max_regression: 0
