# No file grows much, and neither do all together. For file-size, esbuild and size-limit.
version: 1
rules:
  - id: bundle-file
    metric: [size, gzip]
    exclude: '*.map'
    max_regression: [5%, 1KiB]
    floor_at_most: 10%
    optional: true # Only file-size measures gzip.
  - id: bundle-total # It sees a file that is new.
    metric: [size, gzip]
    exclude: '*.map'
    aggregate: sum
    max_regression: [2%, 1KiB]
    floor_at_most: 10%
    optional: true
  - id: bundle-budget
    metric: size_past_budget
    max: 0
    ratchet: true
    on_removed: ignore
    optional: true # Only size-limit has budgets.
    message: It is past the budget that size-limit has for it.
