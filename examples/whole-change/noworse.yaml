version: 1
sources:
  coverage: build/lcov.info
  lint: {files: build/warnings.txt, format: diagnostics}
  size: {files: build/price.o, format: file-size}
include:
  - {pack: coverage, source: coverage}
  - {pack: findings, source: lint}
  - {pack: bundle-size, source: size}
