# No binary, section or symbol grows by both 2% and 1 KiB. For size, size -A and bloaty.
# Only what is loaded counts: debug information changes with the compiler and the build folder.
version: 1
rules:
  - id: size-growth
    metric: [text, data, bss, .rodata, .data.rel.ro, vmsize]
    exclude: '[*Others]' # What bloaty left over, which is other rows each time.
    max_regression: [2%, 1KiB]
    floor_at_most: 100%
    optional: true # Each tool measures only some of these; one must be there.
