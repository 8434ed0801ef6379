# No file grows much, and neither do all together. For file-size, esbuild and size-limit.
version: 1
rules:
  - id: bundle-file
    metric: [size, gzip]
    exclude: '*.map'
    max_regression: [5%, 1KiB]
    optional: true # Only file-size measures gzip.
  - id: bundle-total # It sees a file that is new.
    metric: [size, gzip]
    exclude: '*.map'
    aggregate: sum
    max_regression: [2%, 1KiB]
    optional: true
